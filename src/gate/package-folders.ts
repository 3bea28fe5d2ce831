import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { foldersUpFrom } from "../project/toolchain.js";
import { isWithin } from "../system/sandbox/rules.js";

/** What tools keep among the packages, and write as they run. */
export const CACHE_FOLDERS = [".cache", ".vite", ".vite-temp", ".vitest"];

/**
 * The real folders that hold the packages which a project can import: each node_modules, and each
 * package that is linked from outside the repository.
 */
export function packageFoldersOf(root: string): string[] {
  const hosts = new Set(foldersUpFrom(realpathSync(root)));
  const top = [...hosts].find((folder) => existsSync(join(folder, ".git"))) ?? root;
  const folders = new Set<string>();
  for (const host of hosts) {
    const modules = modulesIn(host);
    if (modules === undefined) continue;
    folders.add(modules);
    for (const path of linkedFrom(modules)) {
      if (isWithin(modules, path)) continue;
      const isOwn = isWithin(top, path) && !path.slice(top.length).includes(`${sep}node_modules`);
      if (isOwn) hosts.add(path);
      else if (!isWithin(path, top)) folders.add(path);
    }
  }
  return [...folders];
}

/** Every node_modules in which Node looks from this folder, up to the root of the disk. */
export function modulesAbove(folder: string): string[] {
  const above = folder === dirname(folder) ? [] : modulesAbove(dirname(folder));
  return [modulesIn(folder) ?? [], above].flat();
}

/** A sandbox shows what these give, so a link counts only where it does lead to packages. */
function modulesIn(host: string): string | undefined {
  const folder = join(host, "node_modules");
  const real = existsSync(folder) ? realpathSync.native(folder) : undefined;
  return real !== undefined && basename(real) === "node_modules" ? real : undefined;
}

function linkedFrom(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name.startsWith("@") ? linkedFrom(path) : [];
    return existsSync(join(path, "package.json")) ? realpathSync.native(path) : [];
  });
}
