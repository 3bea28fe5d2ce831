import { resolve } from "node:path";
import { Catalog } from "../manifest/catalog.js";
import type { Workflow } from "../manifest/workflow.js";
import { refuseEscapes } from "../system/boundary.js";
import { fileIn } from "../system/file-names.js";
import { Refusal } from "../system/refusal.js";
import { shellWord } from "../system/shell-word.js";
import {
  manifestFoldersOf,
  manifestsOnDisk,
  type ManifestFolders,
  type UnsavedText,
} from "./manifest-files.js";
import { projectRootOf, projectRootsUnder } from "./root.js";
import { readSettings, type Settings } from "./settings.js";

export { fileIn };

/** A user's project. Opening one reads its settings and runs none of its code. */
export interface Project {
  /** Absolute. */
  readonly root: string;
  readonly settings: Settings;
  readonly folders: ManifestFolders;
  readonly catalog: Catalog;
}

export function openProject(root: string, unsaved?: UnsavedText): Project {
  const settings = readSettings(root);
  const folders = manifestFoldersOf(root, settings);
  refuseEscapes(root, [...Object.values(folders), ...configuredPathsOf(settings)]);
  return { root, settings, folders, catalog: new Catalog(manifestsOnDisk(root, folders, unsaved)) };
}

/** What is under `copy`, and a cell's own files, are looked at when they are needed. */
function configuredPathsOf({ paths, include, briefs, language }: Settings): string[] {
  const named = [paths, briefs, language?.templates ?? {}].flatMap((it) =>
    Object.values<string>(it),
  );
  return [...named, ...include];
}

/** The project that holds this file or folder. */
export function projectAt(path: string): Project {
  const root = projectRootOf(path);
  if (root !== undefined) return openProject(root);
  const below = projectRootsUnder(path).map((folder) => fileIn(path, folder));
  if (below.length > 0) {
    const message = `${path} is no project. Work in one of those below it: ${below.join(", ")}.`;
    const next = below.map((folder) => ({
      command: `cd ${shellWord(folder)}`,
      why: "is a project",
    }));
    throw new Refusal("no-project", message, next);
  }
  throw new Refusal(
    "no-project",
    `There is no workflows folder with a manifest in ${path} or above it: run "mycelium init" to make one.`,
    [{ command: "mycelium init", why: "sets this folder up, with a first workflow" }],
  );
}

/** The root of the project that holds this folder or, where none does, of each below it. */
export function rootsAround(folder: string): string[] {
  const root = projectRootOf(folder);
  const roots = root === undefined ? projectRootsUnder(folder) : [root];
  return roots.length > 0 ? roots : [projectAt(folder).root];
}

/** The workflow that has this id, with or without its colon, or this path from `cwd`. */
export function findWorkflow(project: Project, name: string, cwd: string): Workflow | undefined {
  const file = fileIn(project.root, resolve(cwd, name));
  const workflows = project.catalog.workflows();
  return (
    workflows.find(({ id }) => id === name.replace(/^:/, "")) ??
    workflows.find(({ span }) => span.source.file === file)
  );
}
