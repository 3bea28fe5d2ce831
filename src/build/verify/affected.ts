// What a change can affect. Whatever cannot be shown to leave a cell alone affects it.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { sharedFilesOf } from "../../gate/verification.js";
import { pathsChangedBetween } from "../../git/trees.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { BuildContext } from "../../project/build-context.js";
import { integrationTestOf } from "../../project/cell-files.js";
import { cellsOfProject, termsOf, type ProjectCell } from "../../project/cells.js";
import { manifestFilesOf } from "../../project/manifest-files.js";
import { projectAtCommit } from "../../project/project-at-commit.js";
import type { Project } from "../../project/project.js";
import { withImports } from "../../project/source/dependencies.js";
import {
  AMBIENT_SCRIPT,
  declaresGlobals,
  FOR_PEOPLE,
  SCRIPT,
} from "../../project/source/file-kinds.js";
import { importsIn } from "../../project/source/imports.js";
import { nodesIn, parseTypeScript } from "../../project/source/syntax-tree.js";
import { dependenciesIn, foldersUpFrom, installedPackage } from "../../project/toolchain.js";
import { Refusal } from "../../system/refusal.js";
import { isWithin } from "../../system/sandbox/rules.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import { readText } from "../../system/text-file.js";

export interface Affected {
  readonly cells: readonly ProjectCell[];
  /** Those whose own tests are to run. */
  readonly workflows: readonly Workflow[];
  /** A changed file that may bear on any cell, where there is one. It is from the repository's top. */
  readonly cause?: string;
}

export function everythingIn({
  project,
  cells,
}: Pick<BuildContext, "project" | "cells">): Affected {
  return { cells: [...cells.values()], workflows: project.catalog.workflows() };
}

/** Between the commit `base` and `now`, which holds the files as they are saved. */
export async function affectedBetween(
  context: BuildContext,
  base: string,
  now: string,
): Promise<Affected> {
  const { project, repository } = context;
  const changed = await pathsChangedBetween(repository, base, now);
  if (changed.length === 0) return { cells: [], workflows: [] };
  const paths = changed.map((path) => join(repository.top, path));
  const before = await contractsAt(context, base);
  const manifests = new Set(
    [...manifestFilesOf(project), ...before.manifests].map((file) => join(project.root, file)),
  );
  const reaches = reachOf(
    paths,
    new Set([...context.cellPaths].map((it) => join(repository.top, it))),
  );
  const folders = foldersUpFrom(project.root);
  const packages = linkedPackages(folders, repository.top);
  const toolFiles = folders.flatMap((folder) =>
    TOOL_SETTINGS.map((name) => join(folder, name)).filter((path) => existsSync(path)),
  );
  const ofTools = reaches([...toolFiles, ...scriptsOfCommands(project)]);
  const cause = changed.find((file) => {
    const path = join(repository.top, file);
    if (ofTools.includes(path)) return true;
    if (manifests.has(path) || FOR_PEOPLE.test(file)) return false;
    const owner = packageOf(path, repository.top);
    if (packages.has(owner)) return true;
    if (!folders.includes(owner) && !isWithin(project.root, owner)) return false;
    return !SCRIPT.test(file) || AMBIENT_SCRIPT.test(file) || declaresGlobals(readText(path) ?? "");
  });
  if (cause !== undefined) return { ...everythingIn(context), cause };

  const isReached = (files: readonly string[]): boolean =>
    reaches(files.map((file) => join(project.root, file))).length > 0;
  const cells = [...context.cells.values()].filter((cell) => {
    const { contract, source, test } = cell.files;
    const files = [contract, source, test, ...sharedFilesOf(cell, project.settings)];
    return before.terms.get(cell.id) !== termsOf(cell) || isReached(files);
  });
  const { fakes, resources } = project.settings.paths;
  const isRewired = paths.some((path) => manifests.has(path));
  const workflows = project.catalog
    .workflows()
    .filter(
      (workflow) =>
        isRewired ||
        cells.some(({ workflows }) => workflows.includes(workflow.id)) ||
        isReached([integrationTestOf(project, workflow)]) ||
        (workflow.scenarios !== undefined && isReached([fakes, resources])),
    );
  return { cells, workflows };
}

const TOOL_SETTINGS = ["vitest.config", "vite.config", "jest.config", ".mocharc"].flatMap((name) =>
  ["ts", "mts", "cts", "js", "mjs", "cjs", "json"].map((extension) => `${name}.${extension}`),
);

/** The project's own scripts that the gate runs as `commands`. */
function scriptsOfCommands({ root, settings }: Project): string[] {
  const words = settings.commands.flatMap((line) => line.split(/["'\s=;&|]/));
  return words.filter((word) => SCRIPT.test(word)).map((word) => join(root, word));
}

/** Gives, for some files, the changed ones that they import, or name in a string, however deep. */
function reachOf(
  changed: readonly string[],
  ofCells: ReadonlySet<string>,
): (paths: readonly string[]) => string[] {
  const isChanged = new Set(changed);
  // A file that is gone is still what its importers ask for.
  const read = (path: string): string | undefined =>
    readText(path) ?? (isChanged.has(path) ? "" : undefined);
  const names = new Map<string, string[]>();
  return (paths) => {
    const reached = new Set(withImports(paths, { read }));
    for (const path of reached) names.set(path, names.get(path) ?? namesIn(path));
    const named = new Set([...reached].flatMap((path) => names.get(path) ?? []));
    const isNamed = (path: string): boolean =>
      !ofCells.has(path) &&
      [basename(path), moduleNameOf(path), basename(dirname(path))].some((it) => named.has(it));
    return changed.filter((path) => reached.has(path) || isNamed(path));
  };
}

/** The last part of each string that could be a path. Code may load a file, or a folder, by it. */
function namesIn(path: string): string[] {
  const text = readText(path) ?? "";
  const program = SCRIPT.test(path) ? parseTypeScript(text) : undefined;
  const imported = new Set(
    importsIn(text).flatMap(({ specifier, start }) => (specifier.startsWith(".") ? start : [])),
  );
  const strings = program
    ? nodesIn(program).flatMap((node) => {
        if (node.type === "TemplateElement") return node.value.raw;
        return node.type === "StringLiteral" && !imported.has(node.start ?? 0) ? node.value : [];
      })
    : text.split(/["'\s]/);
  return strings.flatMap((string) => {
    const mayBeModule = /^#|\//.test(string) || SCRIPT.test(string);
    return [basename(string), ...(mayBeModule ? [moduleNameOf(string.replace(/^#/, ""))] : [])];
  });
}

/** Code names a module with any extension, or with none. */
function moduleNameOf(path: string): string {
  return `${basename(path).replace(SCRIPT, "")}.js`;
}

/** Nothing, where the project could not be opened then. */
function contractsAt(
  { repository }: BuildContext,
  commit: string,
): Promise<{ terms: Map<string, string>; manifests: readonly string[] }> {
  return withScratchFolder(async (folder) => {
    try {
      const project = await projectAtCommit(repository, commit, folder);
      const cells = [...cellsOfProject(project).values()];
      const terms = new Map(cells.map((cell) => [cell.id, termsOf(cell)]));
      return { terms, manifests: manifestFilesOf(project) };
    } catch (error) {
      if (error instanceof Refusal) return { terms: new Map(), manifests: [] };
      throw error;
    }
  });
}

/** The folder of the nearest package.json, else the repository's top. */
function packageOf(path: string, top: string): string {
  const folders = foldersUpFrom(dirname(path));
  return folders.find((folder) => existsSync(join(folder, "package.json"))) ?? top;
}

/** The repository's own packages that those in these folders depend on, however deep. */
function linkedPackages(folders: readonly string[], top: string): Set<string> {
  const found = new Set(folders);
  for (const folder of found) {
    for (const name of dependenciesIn(readText(join(folder, "package.json")))) {
      const installed = installedPackage(folder, name);
      const real = installed && realpathSync(installed);
      if (real && isWithin(top, real) && !real.includes("node_modules")) found.add(real);
    }
  }
  return new Set([...found].filter((folder) => !folders.includes(folder)));
}
