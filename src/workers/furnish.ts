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
import { dirname, isAbsolute, join } from "node:path";
import { fileIn } from "../project/project.js";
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
function linkPackages(workshop: Workshop, tree: string): void {
  for (const [name, { path, inRepository }] of installedFor(workshop)) {
    // A package of the repository itself must load from this tree.
    link(
      join(dirname(tree), "node_modules", name),
      inRepository === undefined ? path : join(tree, inRepository),
    );
  }
}

/** The folders, from the top, of the repository's other packages that the project can import. */
export function ownPackagesOf(workshop: Workshop): string[] {
  return [...installedFor(workshop).values()]
    .flatMap(({ inRepository }) => inRepository ?? [])
    .filter((folder) => folder !== "" && !workshop.repository.prefix.startsWith(`${folder}/`));
}

interface Installed {
  readonly path: string;
  /** From the top, for a package that is a part of the repository. */
  readonly inRepository?: string;
}

/** By name, as Node finds them from the project and from the repository's own packages. */
function installedFor({ project, repository }: Workshop): Map<string, Installed> {
  const top = realpathSync(repository.top);
  const hosts = new Set(foldersUpFrom(realpathSync(project.root)));
  const installed = new Map<string, Installed>();
  for (const host of hosts) {
    for (const [name, path] of packagesIn(join(host, "node_modules"))) {
      if (installed.has(name)) continue;
      const inside = fileIn(top, path);
      const isOwn =
        !isAbsolute(inside) &&
        !inside.split("/").some((part) => ["..", "node_modules"].includes(part));
      installed.set(name, { path, inRepository: isOwn ? inside : undefined });
      if (isOwn) hosts.add(path);
    }
  }
  return installed;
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
