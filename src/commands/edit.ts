import { join } from "node:path";
import * as z from "zod";
import { cellsOfProject } from "../project/cells.js";
import { checkProjects } from "../project/check-paths.js";
import { conductorsFileNamed } from "../project/conductors-files.js";
import { fileIn, openProject, projectAt } from "../project/project.js";
import { adviceOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
import { fileAction, type FileAction } from "../system/file-action.js";
import { Refusal } from "../system/refusal.js";
import { rewriteText, withLineEndingsOf } from "../system/rewrite-text.js";
import { createText, readText } from "../system/text-file.js";
import { defineCommand } from "./command.js";
import { adviceToRead, missingFile } from "./read.js";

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
    "mycelium edit checkout --find 'totl: int' --replace 'total: int'",
    `mycelium edit workflows/refund.yaml --text "$(cat draft.yaml)"`,
  ],
  data: z.object({
    file: z.string(),
    action: fileAction,
    build: z.array(z.string()).describe("the cells that are new, or whose contracts changed"),
  }),
  needsTrust: true,

  async run(options, { cwd }) {
    const project = projectAt(cwd);
    const path = join(project.root, conductorsFileNamed(project, options.file, cwd));
    const file = fileIn(cwd, path);
    const before = cellsOfProject(project);
    const action = write(path, { ...options, file });

    const edited = openProject(project.root);
    const build = [...cellsOfProject(edited).values()]
      .filter(({ id, digest }) => before.get(id)?.digest !== digest)
      .map(({ id }) => id);
    const { findings } = checkProjects([edited], cwd);
    const isSound = findings.every(({ severity }) => severity !== "error");
    const next = isSound ? adviceOn(await readStatus(edited)) : [];
    return { data: { file, action, build }, findings, next };
  },

  describe: ({ file, action, build }) =>
    `${action.padEnd(8)}${file}${build.length > 0 ? `\nTo build: ${build.join(", ")}` : ""}`,
});

interface Edit {
  readonly file: string;
  readonly find?: readonly string[];
  readonly replace?: readonly string[];
  readonly text?: string;
}

/** Nothing is written over unseen: an edit names the text that it replaces. */
function write(path: string, { file, find = [], replace = [], text }: Edit): FileAction {
  if (find.length !== replace.length || (text === undefined) === (find.length === 0)) {
    throw new Refusal("usage", "Give text for a new file, or else one replace for each find.");
  }
  if (text !== undefined) {
    if (createText(path, text)) return "created";
    const message = `${file} exists already: change it with find and replace.`;
    throw new Refusal("file-in-the-way", message, [adviceToRead(file)]);
  }
  if (readText(path) === undefined) throw missingFile(file);
  const isChanged = rewriteText(path, (whole) =>
    find.reduce((sofar, old, at) => replaceOnce(sofar, old, replace[at] ?? "", file), whole),
  );
  return isChanged ? "updated" : "kept";
}

function replaceOnce(whole: string, old: string, replacement: string, file: string): string {
  const parts = whole.split(whole.includes(old) ? old : withLineEndingsOf(whole, old));
  if (parts.length === 2) return parts.join(withLineEndingsOf(whole, replacement));
  const fault =
    parts.length === 1
      ? `is not in ${file}`
      : `stands ${parts.length - 1} times in ${file}: give more of the text around it`;
  throw new Refusal("usage", `${JSON.stringify(old)} ${fault}. Nothing was changed.`, [
    adviceToRead(file),
  ]);
}
