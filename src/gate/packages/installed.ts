// What is installed in the user's own checkout, and where.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { listFilesNow } from "../../git/list-files.js";
import { foldersUpFrom } from "../../project/toolchain.js";
import { isWithin } from "../../system/sandbox/rules.js";

/** What tools keep among the packages, and write as they run. */
export const CACHE_FOLDERS = [".cache", ".vite", ".vite-temp", ".vitest"];
/** The only hidden entry that code imports. The rest are caches and stores, and none is shared. */
const GENERATED_CLIENT = ".prisma";

/** By name, the real path of each package in one node_modules. */
export type Packages = ReadonlyMap<string, string>;

/** All paths are real. */
export interface Installation {
  readonly root: string;
  readonly top: string;
  /** By the folder of each of the repository's packages, the outer ones first. */
  readonly hosts: ReadonlyMap<string, Packages>;
}

export function installationOf(projectRoot: string): Installation {
  const root = realpathSync.native(projectRoot);
  const top = foldersUpFrom(root).find((folder) => existsSync(join(folder, ".git"))) ?? root;
  const manifests = packageFilesIn(top);
  const folders = new Set([
    ...foldersUpFrom(root).filter((folder) => isWithin(top, folder)),
    ...manifests.map((file) => dirname(join(top, file))).filter((path) => isOwn(top, path)),
  ]);
  const hosts = new Map<string, Packages>();
  for (const folder of folders) {
    const packages = packagesIn(folder);
    hosts.set(folder, packages);
    for (const path of packages.values()) if (isOwn(top, path)) folders.add(path);
  }
  return { root, top, hosts: new Map([...hosts].sort(([a], [b]) => a.length - b.length)) };
}

/** Each cell asks several times, and git would go through its whole index for each. */
let listed: { stamp: string; files: string[] } | undefined;

function packageFilesIn(top: string): string[] {
  const list = (): string[] => listFilesNow(top, ["--cached", "--", ":(glob)**/package.json"]);
  const index = join(top, ".git", "index");
  if (!existsSync(index)) return list();
  const { ino, size, ctimeMs } = statSync(index);
  const stamp = `${index} ${ino} ${size} ${ctimeMs}`;
  if (listed?.stamp !== stamp) listed = { stamp, files: list() };
  return listed.files;
}

/** True for a part of the repository, as against a submodule or something that was installed. */
export function isOwn(top: string, path: string): boolean {
  if (!isWithin(top, path) || path.slice(top.length).split(sep).includes("node_modules"))
    return false;
  return foldersUpFrom(path).includes(top);
}

/** All that Node finds from this folder, looking as far as the root of the disk. */
export function packagesSeenFrom(folder: string, installation: Installation): Packages {
  const above = folder === dirname(folder) ? [] : packagesSeenFrom(dirname(folder), installation);
  return new Map([...above, ...(installation.hosts.get(folder) ?? packagesIn(folder))]);
}

/** The folders of the repository's other packages that the project can import, however deep. */
export function ownPackagesOf(installation: Installation): string[] {
  const { root, top } = installation;
  const reached = new Set([root]);
  for (const folder of reached) {
    for (const path of packagesSeenFrom(folder, installation).values()) {
      if (isOwn(top, path)) reached.add(path);
    }
  }
  return [...reached].filter((folder) => !isWithin(folder, root));
}

/** The real folders that hold packages: each node_modules, and each package linked from outside. */
export function packageFoldersOf(root: string): string[] {
  const { top, hosts } = installationOf(root);
  const modules = [...hosts.keys()].flatMap((host) => modulesIn(host) ?? []);
  const linked = [...hosts]
    .flatMap(([host, packages]) => (modulesIn(host) === undefined ? [] : [...packages.values()]))
    .filter((path) => !isOwn(top, path) && !isWithin(path, top))
    .filter((path) => !modules.some((folder) => isWithin(folder, path)))
    .filter((path) => existsSync(join(path, "package.json")));
  return [...new Set([...modules, ...linked])];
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

function packagesIn(host: string): Packages {
  const folder = join(host, "node_modules");
  return new Map(
    packageNamesIn(folder)
      .filter((name) => existsSync(join(folder, name)))
      .map((name) => [name, realpathSync.native(join(folder, name))]),
  );
}

export function packageNamesIn(modules: string): string[] {
  return namesIn(modules)
    .filter((name) => name === GENERATED_CLIENT || !name.startsWith("."))
    .flatMap((name) =>
      name.startsWith("@") ? namesIn(join(modules, name)).map((it) => `${name}/${it}`) : name,
    );
}

export function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}
