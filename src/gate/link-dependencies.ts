import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { BuildContext } from "../project/build-context.js";
import { fileIn, type Project } from "../project/project.js";
import { foldersUpFrom } from "../project/toolchain.js";
import { leavesFolder, realPathOf, refuseEscapes } from "../system/boundary.js";
import { isInStateFolder } from "../system/state-folder.js";
import { hasCode, readText, replaceText } from "../system/text-file.js";
import { CACHE_FOLDERS } from "./package-folders.js";

/** Beside a checkout of ours. It holds the path of the project's root in the user's own. */
const ORIGIN_FILE = "mycelium-origin";

/** Gives a checkout what git does not: the installed packages, and the files listed under `copy`. */
export function linkDependencies(context: BuildContext, tree: string): void {
  linkPackages(context, tree);
  const { project, repository } = context;
  const origin = join(dirname(tree), ORIGIN_FILE);
  if (readText(origin) !== project.root) replaceText(origin, project.root);
  refuseEscapingCopies(project);
  const top = realPathOf(tree);
  // A link in the checkout that leads out of it is not written through.
  const filter = (_: string, to: string): boolean => !leavesFolder(top, to);
  for (const file of project.settings.copy) {
    const [from, to] = [join(project.root, file), join(tree, repository.prefix, file)];
    if (existsSync(from))
      cpSync(from, to, { recursive: true, dereference: true, force: false, filter });
  }
}

/**
 * For a folder in a checkout of ours: the folder that holds the checkout and its links, and the
 * user's own project. The outermost counts, since a worker's code can write in the checkout.
 */
export function holderOf(folder: string): { folder: string; origin: string } | undefined {
  if (!isInStateFolder(folder)) return undefined;
  const above = dirname(realpathSync(folder));
  const outer = holderOf(above);
  if (outer) return outer;
  const origin = readText(join(above, ORIGIN_FILE));
  return origin === undefined ? undefined : { folder: above, origin };
}

/** A copy follows links, so none may lead out, however deep in a folder it lies. */
export function refuseEscapingCopies({ root, settings }: Project): void {
  const seen = new Set<string>();
  const visit = (files: readonly string[]): void => {
    refuseEscapes(root, files);
    for (const file of files) {
      const path = realPathOf(join(root, file));
      if (seen.has(path) || !existsSync(path) || !statSync(path).isDirectory()) continue;
      seen.add(path);
      visit(readdirSync(path).map((name) => `${file}/${name}`));
    }
  };
  visit(settings.copy);
}

/**
 * The links lie in the folder above the tree, where Node finds them and npm does not look:
 * through a link in the tree itself, `npm ci` would empty the user's own node_modules.
 */
function linkPackages(context: BuildContext, tree: string): void {
  const installed = installedFor(context);
  // In a sandbox, a tool can write in its cache here, but cannot make it.
  for (const cache of installed.size > 0 ? CACHE_FOLDERS : []) {
    mkdirSync(join(dirname(tree), "node_modules", cache), { recursive: true });
  }
  for (const [name, { path, inRepository }] of installed) {
    // A package of the repository itself must load from this tree.
    link(
      join(dirname(tree), "node_modules", name),
      inRepository === undefined ? path : join(tree, inRepository),
    );
  }
}

/** The folders, from the top, of the repository's other packages that the project can import. */
export function ownPackagesOf(context: BuildContext): string[] {
  return [...installedFor(context).values()]
    .flatMap(({ inRepository }) => inRepository ?? [])
    .filter((folder) => folder !== "" && !context.repository.prefix.startsWith(`${folder}/`));
}

interface Installed {
  readonly path: string;
  /** From the top, for a package that is a part of the repository. */
  readonly inRepository?: string;
}

/** By name, as Node finds them from the project and from the repository's own packages. */
function installedFor({ project, repository }: BuildContext): Map<string, Installed> {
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
