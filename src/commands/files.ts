import * as z from "zod";
import { fileAction } from "../system/file-action.js";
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

  run: async ({ file }, { cwd }) => (await import("./actions/files.js")).read(file, cwd),

  describe: ({ files }) => files.map(({ file, text }) => text?.trimEnd() ?? file).join("\n"),
});

export const edit = defineCommand({
  name: "edit",
  title: "Edit a Conductor's File",
  summary: "Change or create a manifest or another of the conductor's files, and check the project",
  input: z.object({
    file: z.string().describe("a workflow's id, or a path"),
    find: z.array(z.string().min(1)).optional().describe("texts that each stand once in the file"),
    replace: z.array(z.string()).optional().describe("what takes the place of each"),
    text: z.string().optional().describe("the whole of a new file"),
  }),
  positionals: ["file"],
  examples: [
    "mycelium edit checkout --find ':totl :int' --replace ':total :int'",
    `mycelium edit workflows/refund.edn --text "$(cat draft.edn)"`,
  ],
  data: z.object({
    file: z.string(),
    action: fileAction,
    build: z.array(z.string()).describe("the cells that are new, or whose contracts changed"),
  }),
  needsTrust: true,

  run: async (input, { cwd }) => (await import("./actions/files.js")).edit(input, cwd),

  describe: ({ file, action, build }) =>
    `${action.padEnd(8)}${file}${build.length > 0 ? `\nTo build: ${build.join(", ")}` : ""}`,
});
