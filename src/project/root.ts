import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { manifestsUnder } from "./manifest-files.js";
import { SETTINGS_FILE } from "./settings.js";

const NEVER_SEARCHED = new Set(["node_modules", "dist", "out", "target", "build"]);
const SIGNS_OF_ROOT = new Set([SETTINGS_FILE, "workflows", "resources"]);

/** Someone may open their home folder. A project past these is still found from its own files. */
const SEARCH_LIMITS = { depth: 10, folders: 20_000 };

/** The root of the project that holds this file or folder, if any does. */
export function projectRootOf(path: string): string | undefined {
  for (let folder = resolve(path); ; folder = dirname(folder)) {
    if (isProjectRoot(folder)) return folder;
    if (folder === dirname(folder) || existsSync(join(folder, ".git"))) return undefined;
  }
}

/** The roots of the projects in or below a folder. It looks at the nearest folders first. */
export function projectRootsUnder(folder: string, limits = SEARCH_LIMITS): string[] {
  const roots: string[] = [];
  const pending = [{ path: resolve(folder), depth: 0 }];
  for (const { path, depth } of pending) {
    const entries = orElse([], () => readdirSync(path, { withFileTypes: true }));
    const mayBeRoot = entries.some(({ name }) => SIGNS_OF_ROOT.has(name.toLowerCase()));
    if (mayBeRoot && orElse(false, () => isProjectRoot(path))) roots.push(path);
    for (const entry of depth < limits.depth ? entries : []) {
      const { name } = entry;
      if (!entry.isDirectory() || name.startsWith(".") || NEVER_SEARCHED.has(name)) continue;
      if (pending.length < limits.folders)
        pending.push({ path: join(path, name), depth: depth + 1 });
    }
  }
  return roots.sort();
}

/** A folder that cannot be read, or has just gone, must not hide the projects beside it. */
function orElse<Result>(fallback: Result, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error && "code" in error) return fallback;
    throw error;
  }
}

function isProjectRoot(folder: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  if (existsSync(join(folder, SETTINGS_FILE))) return true;
  // resources/workflows belongs to the folder above, and .github/workflows is not ours.
  if (["resources", ".github"].includes(basename(folder))) return false;
  return ["workflows", "resources/workflows"].some((at) => manifestsUnder(folder, at).length > 0);
}
