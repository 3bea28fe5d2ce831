import { join } from "node:path";
import { cellsOfProject } from "../../project/cells.js";
import { checkProjects } from "../../project/check-paths.js";
import { conductorsFileNamed, conductorsFilesOf } from "../../project/conductors-files.js";
import { fileIn, openProject, projectAt } from "../../project/project.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import type { FileAction } from "../../system/file-action.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import { rewriteText, withLineEndingsOf } from "../../system/rewrite-text.js";
import { shellWord } from "../../system/shell-word.js";
import { createText, readText } from "../../system/text-file.js";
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
  options: Edit,
  cwd: string,
): Promise<Outcome<{ file: string; action: FileAction; build: string[] }>> {
  const project = projectAt(cwd);
  const path = join(project.root, conductorsFileNamed(project, options.file, cwd));
  const file = fileIn(cwd, path);
  const before = cellsOfProject(project);
  const action = write(path, { ...options, file });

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
