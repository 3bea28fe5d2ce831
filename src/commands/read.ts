import { join } from "node:path";
import * as z from "zod";
import { conductorsFileNamed, conductorsFilesOf } from "../project/conductors-files.js";
import { fileIn, projectAt } from "../project/project.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { shellWord } from "../system/shell-word.js";
import { readText } from "../system/text-file.js";
import { defineCommand } from "./command.js";

export const read = defineCommand({
  name: "read",
  title: "Read a Conductor's File",
  summary: "Give the text of a manifest, the resources, the fakes or an integration test",
  input: z.object({
    file: z.string().optional().describe("a workflow's id, or a path; by default, they are listed"),
  }),
  positionals: ["file"],
  examples: ["mycelium read", "mycelium read checkout", "mycelium read src/resources.ts"],
  data: z.object({
    files: z.array(z.object({ file: z.string(), text: z.string().optional() })),
  }),
  needsTrust: false,
  readsOnly: true,

  run({ file: name }, { cwd }) {
    const project = projectAt(cwd);
    const fromCwd = (file: string): string => fileIn(cwd, join(project.root, file));
    if (name === undefined) {
      return {
        data: { files: conductorsFilesOf(project).map((file) => ({ file: fromCwd(file) })) },
      };
    }
    const file = conductorsFileNamed(project, name, cwd);
    const text = readText(join(project.root, file));
    if (text === undefined) throw missingFile(fromCwd(file));
    return { data: { files: [{ file: fromCwd(file), text }] } };
  },

  describe: ({ files }) => files.map(({ file, text }) => text?.trimEnd() ?? file).join("\n"),
});

export function adviceToRead(file: string): NextStep {
  return { command: `mycelium read ${shellWord(file)}`, why: "gives its text as it is now" };
}

export function missingFile(file: string): Refusal {
  return new Refusal("missing-file", `There is no ${file}.`, [
    { command: `mycelium edit ${shellWord(file)} --text TEXT`, why: "creates it" },
  ]);
}
