import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { hasCode } from "../project/text-file.js";
import { foldersUpFrom } from "../project/toolchain.js";
import type { Workshop } from "./workshop.js";

/** Gives a checkout what git does not: the installed packages, and the files listed under `copy`. */
export function furnish(workshop: Workshop, tree: string): void {
  linkPackages(workshop, tree);
  const { project, repository } = workshop;
  for (const file of project.settings.copy) {
    const [from, to] = [join(project.root, file), join(tree, repository.prefix, file)];
    if (existsSync(from)) cpSync(from, to, { recursive: true, dereference: true, force: false });
  }
}

/**
 * The links lie in the folder above the tree, where Node finds them and npm does not look:
 * through a link in the tree itself, `npm ci` would empty the user's own node_modules.
 */
function linkPackages({ project, repository }: Workshop, tree: string): void {
  const top = realpathSync(repository.top);
  const hosts = new Set(foldersUpFrom(realpathSync(project.root)));
  const links = new Map<string, string>();
  for (const host of hosts) {
    for (const [name, path] of packagesIn(join(host, "node_modules"))) {
      if (links.has(name)) continue;
      const inside = relative(top, path);
      const isOwn =
        !isAbsolute(inside) &&
        !inside.split(sep).some((part) => ["..", "node_modules"].includes(part));
      // A package of the repository itself must load from this tree, with its own packages.
      links.set(name, isOwn ? join(tree, inside) : path);
      if (isOwn) hosts.add(path);
    }
  }
  for (const [name, target] of links) link(join(dirname(tree), "node_modules", name), target);
}

/** Each package's name and real path. Caches such as .vite are left out, so none is shared. */
function packagesIn(folder: string): [string, string][] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name === ".bin" || !name.startsWith("."))
    .flatMap((name) =>
      name.startsWith("@")
        ? readdirSync(join(folder, name)).map((inner) => `${name}/${inner}`)
        : [name],
    )
    .filter((name) => existsSync(join(folder, name)))
    .map((name) => [name, realpathSync.native(join(folder, name))]);
}

function link(path: string, target: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    if (readlinkSync(path) === target) return;
  } catch (error) {
    if (!hasCode(error, "ENOENT", "EINVAL")) throw error;
  }
  rmSync(path, { recursive: true, force: true });
  symlinkSync(target, path, "junction");
}
