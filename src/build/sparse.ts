import { join, posix } from "node:path";
import { PROGRAMS } from "../agents/programs.js";
import { installationOf, ownPackagesOf } from "../gate/packages/installed.js";
import { loadedFilesOf, sharedFilesOf } from "../gate/verification.js";
import { readCommitted } from "../git/committed-files.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { linkedManifestsOf, pathsBehind } from "../project/links.js";
import { fileIn } from "../project/project.js";
import { filesBehindTypes } from "../project/source-types/changes.js";
import { configurationIn, filesNamedIn, tsconfigsBehind } from "../project/source/configuration.js";
import { outsideImportsOf, withImports } from "../project/source/dependencies.js";
import { findsModules, isOfTestRunner, READS_NO_FILE } from "../project/source/file-kinds.js";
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
/** What the type checker and Node read without being sent there by an import. */
const ANYWHERE = ["*.d.ts", "*.d.mts", "*.d.cts", "tsconfig*.json", "package.json"];

/** The sparse-checkout patterns of a cell's worktree at `commit`: what it needs, and no other cell. */
export async function patternsFor(
  context: BuildContext,
  cell: ProjectCell,
  commit: string,
): Promise<string[]> {
  const own = new Set(allPaths(context, cell));
  if (!context.project.settings.sparse) return [EVERYTHING];
  const { project, repository } = context;
  const needs = cell.language ? undefined : await needsOf(context, cell, commit);
  const foreign = [...context.cellPaths].filter(
    (path) => !own.has(path) && !needs?.cellPaths.has(path),
  );
  // What such code reads is not known, so only the other cells are hidden.
  if (!needs || needs.mayReadFiles)
    return [EVERYTHING, ...foreign.map((path) => `!${exactly(path)}`)];

  const installation = installationOf(project.root);
  const folders = [...Object.values(project.folders), ...project.settings.include, ...AGENT_FOLDERS]
    .map((folder) => fromTop(context, folder))
    .concat(ownPackagesOf(installation).map((path) => fileIn(installation.top, path)));
  const files = needs.files
    .map((path) => fileIn(project.root, path))
    .flatMap((file) => pathsBehind(project.root, file))
    .concat(linkedManifestsOf(project), filesBehindTypes(project))
    .map((file) => fromTop(context, file));
  const hidden = new Set(foreign);
  const isInFolder = (path: string): boolean =>
    folders.some((folder) => folder === "." || path.startsWith(`${folder}/`));
  return [
    ...filesDownTo(repository.prefix),
    ...ANYWHERE,
    ...[...new Set([...own, ...files])]
      .filter((path) => !hidden.has(path) && !path.startsWith("../"))
      .map(exactly),
    ...folders.map((folder) => (folder === "." ? EVERYTHING : exactly(folder))),
    ...foreign.filter(isInFolder).map((path) => `!${exactly(path)}`),
  ];
}

/** The files, but not the folders, of the repository's top and of each folder down to the project. */
function filesDownTo(prefix: string): string[] {
  const parts = prefix.split("/").filter(Boolean);
  const levels = parts.map((_, depth) => exactly(parts.slice(0, depth + 1).join("/")));
  return [EVERYTHING, "!/*/", ...levels.flatMap((level) => [`${level}/`, `!${level}/*/`])];
}

interface Needs {
  /** Absolute. */
  readonly files: readonly string[];
  /** From the top. Shared code may import other cells, as through the bundle, and cannot load without them. */
  readonly cellPaths: ReadonlySet<string>;
  /** True where code may open files that no import names, as a fake does with its migrations. */
  readonly mayReadFiles: boolean;
}

async function needsOf(context: BuildContext, cell: ProjectCell, commit: string): Promise<Needs> {
  const { project, repository } = context;
  const { root } = project;
  const own = [cell.files.source, cell.files.test];
  const committed = await readCommitted(repository, commit, own);
  const read = (path: string): string | undefined =>
    committed(fileIn(root, path)) ?? readText(path);
  const inRoot = (file: string): string => join(root, file);
  const isOfCell = (path: string): boolean =>
    context.cellPaths.has(fromTop(context, fileIn(root, path)));
  const settings = configurationIn(root);
  const named = [...filesNamedIn(settings), ...tsconfigsBehind(settings)];
  const code = [...own, ...sharedFilesOf(cell, project.settings)].map(inRoot);
  const texts = cell.contracts.flatMap(({ quotes, step }) => [
    step.span.source.file,
    ...quotes.map(({ file }) => file),
  ]);

  const run = [...own, ...loadedFilesOf(cell, project.settings)].map(inRoot);
  const loaded = withImports(run, { read, withTypes: false });
  const setUp = withImports(filesNamedIn(settings.filter(isOfTestRunner)), {
    read,
    withTypes: false,
  });
  const shared = withImports(
    loaded.filter((path) => !isOfCell(path)),
    { read },
  );
  return {
    files: withImports(
      [...code, ...[cell.files.contract, ...texts].map(inRoot), ...settings, ...named],
      { read },
    ),
    cellPaths: new Set(shared.filter(isOfCell).map((path) => fromTop(context, fileIn(root, path)))),
    mayReadFiles:
      cell.contracts.some(({ step }) => step.cell.ambient.includes("files")) ||
      [...loaded, ...setUp].some((path) => mayReadFiles(path, read(path) ?? "")),
  };
}

function mayReadFiles(path: string, text: string): boolean {
  return (
    findsModules(text) ||
    outsideImportsOf(path, text).some(
      ({ specifier, isTypeOnly }) => !isTypeOnly && !READS_NO_FILE.test(specifier),
    )
  );
}

/** A pattern that matches this path alone. */
function exactly(path: string): string {
  return `/${posix.normalize(path).replace(/[\\*?[\] !#]/g, "\\$&")}`;
}
