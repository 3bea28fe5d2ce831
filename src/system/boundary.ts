// A cloned project's settings, manifests and links must give no way to the rest of the machine.
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isRooted } from "../manifest/files.js";
import { Refusal } from "./refusal.js";

/** Systems give up on a chain of links at about this length. */
export const MOST_LINKS = 40;

/**
 * A test for paths from `root`, which need not exist: true of those that end outside the
 * repository, or in git's own folder. Without a repository, `root` is the limit.
 */
export function leavesRepository(root: string): (file: string) => boolean {
  const top = topOf(realPathOf(root)) ?? realPathOf(root);
  return (file) => isRooted(file) || leavesFolder(top, join(root, file));
}

/** `top` has no link in it. */
export function leavesFolder(top: string, path: string): boolean {
  const inside = relative(top, realPathOf(path));
  const parts = inside.toLowerCase().split(sep);
  return isAbsolute(inside) || parts[0] === ".." || parts.includes(".git");
}

/** The refusal for the first of these files that leaves the repository, if one does. */
export function escapeAmong(root: string, files: readonly string[]): Refusal | undefined {
  const file = files.find(leavesRepository(root));
  if (file === undefined) return undefined;
  const message = `${file} leads outside the repository: remove the link on its way, or choose another path.`;
  return new Refusal("outside-repository", message);
}

export function refuseEscapes(root: string, files: readonly string[]): void {
  const refusal = escapeAmong(root, files);
  if (refusal) throw refusal;
}

/** With every link followed as far as the path exists, even one that leads to nothing yet. */
export function realPathOf(path: string, links = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (path === dirname(path)) return path;
  const folder = realPathOf(dirname(path), links);
  const own = join(folder, basename(path));
  const isLink = links < MOST_LINKS && existsSync(folder) && isSymbolicLink(own);
  return isLink ? realPathOf(resolve(folder, readlinkSync(own)), links + 1) : own;
}

function isSymbolicLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

function topOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : topOf(dirname(folder));
}
