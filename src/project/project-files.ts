import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { SETTINGS_FILE } from "./settings.js";

export function isCode(file: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(file);
}

/**
 * The files at the root, and below those of its folders that are wanted. Another package or project
 * below this one is left out.
 */
export function filesOfProject(root: string, isWanted: (folder: string) => boolean): string[] {
  function filesIn(folder: string): string[] {
    const isTop = folder === ".";
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    const isForeign = entries.some(({ name }) => name === "package.json" || name === SETTINGS_FILE);
    if (isForeign && !isTop) return [];
    return entries.flatMap((entry) => {
      const file = posix.join(folder, entry.name);
      if (entry.isFile()) return file;
      const isEntered = isTop ? isWanted(entry.name) : !/^(\.|node_modules$)/.test(entry.name);
      return entry.isDirectory() && isEntered ? filesIn(file) : [];
    });
  }
  return filesIn(".");
}
