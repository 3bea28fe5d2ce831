import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import { listCommitted, readCommitted } from "../git/committed-files.js";
import type { Repository } from "../git/repository.js";
import { hasManifestExtension } from "../manifest/files.js";
import { readText, replaceText } from "../system/text-file.js";
import { fileIn, openProject, type Project } from "./project.js";
import { LOCAL_SETTINGS_FILE, readSettings, SETTINGS_FILE } from "./settings.js";

const USUAL_FOLDERS = ["workflows", "fragments", "contracts"].flatMap((it) => [
  it,
  `resources/${it}`,
]);

/** Copies into an empty folder all that the contracts at a commit rest on, and opens that project. */
export async function projectAtCommit(
  repository: Repository,
  commit: string,
  folder: string,
): Promise<Project> {
  const { top, prefix } = repository;
  const root = join(folder, prefix);
  mkdirSync(root, { recursive: true });
  // Marks the repository's top, beyond which no file is quoted.
  mkdirSync(join(folder, ".git"));
  const tried = new Set<string>();
  const copy = async (files: readonly string[]): Promise<boolean> => {
    const wanted = files.filter(
      (it) => !tried.has(it) && !posix.join(prefix, it).startsWith("../"),
    );
    const read = await readCommitted(repository, commit, wanted);
    for (const file of wanted) {
      tried.add(file);
      const text = read(file);
      if (text !== undefined) replaceText(join(root, file), text);
    }
    return wanted.some((file) => read(file) !== undefined);
  };

  await copy([SETTINGS_FILE]);
  const local = readText(join(top, prefix, LOCAL_SETTINGS_FILE));
  if (local !== undefined) replaceText(join(root, LOCAL_SETTINGS_FILE), local);
  const { workflows, fragments, contracts } = readSettings(root).paths;
  const beside = ["fragments", "contracts"].map((it) =>
    posix.join(posix.dirname(workflows ?? "."), it),
  );
  const named = [workflows, fragments, contracts].filter((it) => it !== undefined);
  const folders = [...USUAL_FOLDERS, ...beside, ...named].map((it) =>
    posix.join(prefix, it, "/").replace(/^\.\//, ""),
  );
  const listed = await listCommitted(repository, commit, folders);
  await copy(listed.filter(hasManifestExtension).map((path) => path.slice(prefix.length)));

  // A fragment or a quoted file may lie anywhere, and only reading tells where.
  for (;;) {
    const asked: string[] = [];
    const project = openProject(root, (path) => void asked.push(fileIn(root, path)));
    if (!(await copy([...quotedFilesOf(project), ...asked]))) return project;
  }
}

function quotedFilesOf({ catalog }: Project): string[] {
  const steps = catalog.workflows().flatMap((workflow) => [...workflow.steps.values()]);
  const cells = [
    ...catalog.contracts(),
    ...steps.flatMap((it) => (it.kind === "cell" ? it.cell : [])),
  ];
  return cells.flatMap(({ context }) => context.map(({ name }) => name.replace(/#.*/s, "")));
}
