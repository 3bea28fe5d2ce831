import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { manifestsUnder } from "./manifest-files.js";
import { SETTINGS_FILE } from "./settings.js";

const NEVER_SEARCHED = new Set(["node_modules", "dist", "out", "target", "build"]);

/** The root of the project that holds this file or folder, if any does. */
export function projectRootOf(path: string): string | undefined {
  for (let folder = resolve(path); ; folder = dirname(folder)) {
    if (isProjectRoot(folder)) return folder;
    if (folder === dirname(folder) || existsSync(join(folder, ".git"))) return undefined;
  }
}

/** The roots of the projects in or below a folder. */
export function projectRootsUnder(folder: string): string[] {
  const below = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .filter(({ name }) => !name.startsWith(".") && !NEVER_SEARCHED.has(name))
    .flatMap(({ name }) => projectRootsUnder(join(folder, name)));
  return isProjectRoot(folder) ? [resolve(folder), ...below] : below;
}

function isProjectRoot(folder: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  if (existsSync(join(folder, SETTINGS_FILE))) return true;
  // resources/workflows belongs to the folder above, and .github/workflows is not ours.
  if (["resources", ".github"].includes(basename(folder))) return false;
  return ["workflows", "resources/workflows"].some((at) => manifestsUnder(folder, at).length > 0);
}
