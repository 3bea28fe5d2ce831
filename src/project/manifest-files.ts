import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Catalog } from "../manifest/catalog.js";
import type { ManifestFiles, ManifestKind } from "../manifest/files.js";
import { mayBeManifest } from "../manifest/recognize.js";
import { candidatesUnder } from "../runtime/read-manifests.js";
import { spellingOf } from "../syntax/spelling.js";
import { leavesRepository } from "../system/boundary.js";
import { readSourceText } from "../system/text-file.js";
import type { Settings } from "./settings.js";

export type ManifestFolders = Record<ManifestKind, string>;

/** The text of a file that is open in an editor, by its absolute path. */
export type UnsavedText = (path: string) => string | undefined;

export function manifestFoldersOf(root: string, { paths }: Settings): ManifestFolders {
  const inResources =
    !existsSync(join(root, "workflows")) && existsSync(join(root, "resources/workflows"));
  const workflows = paths.workflows ?? (inResources ? "resources/workflows" : "workflows");
  const base = posix.dirname(workflows);
  return {
    workflows,
    fragments: paths.fragments ?? posix.join(base, "fragments"),
    contracts: paths.contracts ?? posix.join(base, "contracts"),
  };
}

export function manifestsOnDisk(
  root: string,
  folders: ManifestFolders,
  unsaved?: UnsavedText,
): ManifestFiles {
  const base = posix.dirname(folders.workflows);
  return {
    base: base === "." ? "" : base,
    contracts: folders.contracts,
    list: (kind) => manifestsUnder(root, folders[kind], unsaved),
    leadsOut: leavesRepository(root),
    read: (file) => unsaved?.(join(root, file)) ?? readSourceText(join(root, file)),
  };
}

/** The manifests in a folder and its sub-folders, without other tools' files. */
export function manifestsUnder(root: string, folder: string, unsaved?: UnsavedText): string[] {
  return candidatesUnder(root, folder).filter((file) => isManifest(root, file, unsaved));
}

function isManifest(root: string, file: string, unsaved?: UnsavedText): boolean {
  const path = join(root, file);
  return (
    spellingOf(file) === "edn" || mayBeManifest(file, unsaved?.(path) ?? readSourceText(path) ?? "")
  );
}

/** The manifests, and any other file in which a step is written. */
export function manifestFilesOf({ catalog }: { catalog: Catalog }): string[] {
  const steps = catalog.workflows().flatMap(({ steps }) => [...steps.values()]);
  return [...catalog.manifests(), ...steps.map(({ span }) => span.source.file)];
}
