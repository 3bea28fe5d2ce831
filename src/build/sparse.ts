import { existsSync, readdirSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { PROGRAMS } from "../agents/registry.js";
import { ownPackagesOf } from "../gate/link-dependencies.js";
import { sharedFilesOf } from "../gate/verification.js";
import { readCommitted } from "../git/committed-files.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { linkedManifestsOf, pathsBehind } from "../project/links.js";
import { fileIn } from "../project/project.js";
import { withImports } from "../project/source/dependencies.js";
import { readText } from "../system/text-file.js";
import { allPaths } from "./cell-branch.js";

/**
 * Given with each call, because `git sparse-checkout` would write these to the user's own config.
 * With them, git also notices a write to a path that the checkout hides.
 */
export const SPARSE_CONFIG = [
  "-c",
  "core.sparseCheckout=true",
  "-c",
  "core.sparseCheckoutCone=false",
];

const EVERYTHING = "/*";
/** Where agents keep a project's instructions and settings. */
const AGENT_FOLDERS = PROGRAMS.map(({ settingsFolder }) => settingsFolder);
const CONFIGURATION = /(\.config\.\w+|^tsconfig.*\.json|^\.mocharc.*|^package\.json)$/;

/** The sparse-checkout patterns of a cell's worktree at `commit`: what it needs, and no other cell. */
export async function patternsFor(
  context: BuildContext,
  cell: ProjectCell,
  commit: string,
): Promise<string[]> {
  const own = new Set(allPaths(context, cell));
  const isForeign = (path: string): boolean => context.cellPaths.has(path) && !own.has(path);
  if (!context.project.settings.sparse) return [EVERYTHING];
  if (cell.language) {
    // What code in another language imports is not known, so only the other cells are hidden.
    return [
      EVERYTHING,
      ...[...context.cellPaths].filter(isForeign).map((path) => `!${exactly(path)}`),
    ];
  }

  const { project, repository } = context;
  const folders = [...Object.values(project.folders), ...project.settings.include, ...AGENT_FOLDERS]
    .map((folder) => fromTop(context, folder))
    .concat(ownPackagesOf(context));
  const files = (await neededFiles(context, cell, commit))
    .map((path) => fileIn(project.root, path))
    .flatMap((file) => pathsBehind(project.root, file))
    .concat(linkedManifestsOf(project))
    .map((file) => fromTop(context, file));
  const hidden = [...context.cellPaths].filter(
    (path) =>
      isForeign(path) && folders.some((folder) => folder === "." || path.startsWith(`${folder}/`)),
  );
  return [
    ...filesDownTo(repository.prefix),
    ...[...new Set([...own, ...files])]
      .filter((path) => !isForeign(path) && !path.startsWith("../"))
      .map(exactly),
    ...folders.map((folder) => (folder === "." ? EVERYTHING : exactly(folder))),
    ...hidden.map((path) => `!${exactly(path)}`),
  ];
}

/** The files, but not the folders, of the repository's top and of each folder down to the project. */
function filesDownTo(prefix: string): string[] {
  const parts = prefix.split("/").filter(Boolean);
  const levels = parts.map((_, depth) => exactly(parts.slice(0, depth + 1).join("/")));
  return [EVERYTHING, "!/*/", ...levels.flatMap((level) => [`${level}/`, `!${level}/*/`])];
}

async function neededFiles(
  context: BuildContext,
  cell: ProjectCell,
  commit: string,
): Promise<string[]> {
  const { project, repository } = context;
  const { root } = project;
  const own = [cell.files.source, cell.files.test];
  const committed = await readCommitted(repository, commit, own);
  const named = [
    ...own,
    ...sharedFilesOf(cell, project.settings),
    ...cell.contracts.flatMap(({ quotes, step }) => [
      step.span.source.file,
      ...quotes.map(({ file }) => file),
    ]),
  ];
  return withImports(
    [...named.map((file) => join(root, file)), ...configurationOf(root)],
    (path) => {
      return committed(fileIn(root, path)) ?? readText(path);
    },
  );
}

/** The tools' settings, and the files that they name, such as a test runner's set-up. */
function configurationOf(root: string): string[] {
  const settings = readdirSync(root)
    .filter((name) => CONFIGURATION.test(name))
    .map((name) => join(root, name));
  const named = settings.flatMap((path) =>
    [...(readText(path) ?? "").matchAll(/[\w@./-]+\.(?:[cm]?[jt]s|json)\b/g)]
      .map(([name]) => resolve(dirname(path), name.replace(/^\//, "")))
      .filter((candidate) => existsSync(candidate)),
  );
  return [...settings, ...named];
}

/** A pattern that matches this path alone. */
function exactly(path: string): string {
  return `/${posix.normalize(path).replace(/[\\*?[\] !#]/g, "\\$&")}`;
}
