import { join } from "node:path";
import { adviceOn } from "../../authoring/advice.js";
import { cellsOfProject } from "../../authoring/cells.js";
import { conductorsFileNamed, conductorsFilesOf } from "../../authoring/conductors-files.js";
import { readStatus } from "../../authoring/status.js";
import { checkProjects } from "../../project/check-paths.js";
import type { FileAction } from "../../project/file-action.js";
import { fileIn, openProject, projectAt } from "../../project/project.js";
import { type NextStep, Refusal } from "../../project/refusal.js";
import { rewriteText, withLineEndingsOf } from "../../project/rewrite-text.js";
import { shellWord } from "../../project/shell-word.js";
import { createText, readText } from "../../project/text-file.js";
import type { Outcome } from "../command.js";

interface Edit {
  readonly file: string;
  readonly find?: readonly string[];
  readonly replace?: readonly string[];
  readonly text?: string;
}

export function read(
  name: string | undefined,
  cwd: string,
): Outcome<{ files: { file: string; text?: string }[] }> {
  const project = projectAt(cwd);
  const fromCwd = (file: string): string => fileIn(cwd, join(project.root, file));
  if (name === undefined) {
    return { data: { files: conductorsFilesOf(project).map((file) => ({ file: fromCwd(file) })) } };
  }
  const file = conductorsFileNamed(project, name, cwd);
  const text = readText(join(project.root, file));
  if (text === undefined) throw missing(fromCwd(file));
  return { data: { files: [{ file: fromCwd(file), text }] } };
}

export async function edit(
  wish: Edit,
  cwd: string,
): Promise<Outcome<{ file: string; action: FileAction; build: string[] }>> {
  const project = projectAt(cwd);
  const path = join(project.root, conductorsFileNamed(project, wish.file, cwd));
  const file = fileIn(cwd, path);
  const before = cellsOfProject(project);
  const action = write(path, { ...wish, file });

  const edited = openProject(project.root);
  const build = [...cellsOfProject(edited).values()]
    .filter(({ id, digest }) => before.get(id)?.digest !== digest)
    .map(({ id }) => id);
  const { findings } = await checkProjects([edited], cwd);
  const isSound = findings.every(({ severity }) => severity !== "error");
  const next = isSound ? adviceOn(await readStatus(edited)) : [];
  return { data: { file, action, build }, findings, next };
}

/** Nothing is written over unseen: an edit names the text that it replaces. */
function write(path: string, { file, find = [], replace = [], text }: Edit): FileAction {
  if (find.length !== replace.length || (text === undefined) === (find.length === 0)) {
    throw new Refusal("usage", "Give text for a new file, or else one replace for each find.");
  }
  if (text !== undefined) {
    if (createText(path, text)) return "created";
    const message = `${file} exists already: change it with find and replace.`;
    throw new Refusal("file-in-the-way", message, [reading(file)]);
  }
  if (readText(path) === undefined) throw missing(file);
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
    reading(file),
  ]);
}

function reading(file: string): NextStep {
  return { command: `mycelium read ${shellWord(file)}`, why: "gives its text as it is now" };
}

function missing(file: string): Refusal {
  return new Refusal("missing-file", `There is no ${file}.`, [
    { command: `mycelium edit ${shellWord(file)} --text TEXT`, why: "creates it" },
  ]);
}
