// Makes a checkout of ours find the same packages as the user's own does.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { configurationIn, tsconfigsBehind } from "../../project/source/configuration.js";
import { foldersUpFrom } from "../../project/toolchain.js";
import { leavesFolder, realPathOf } from "../../system/boundary.js";
import { isWithin } from "../../system/sandbox/rules.js";
import { shellWord } from "../../system/shell-word.js";
import { readText, replaceText } from "../../system/text-file.js";
import {
  CACHE_FOLDERS,
  isOwn,
  namesIn,
  packageNamesIn,
  packagesSeenFrom,
  type Installation,
  type Packages,
} from "./installed.js";

/** Without it, Yarn runs no script. */
const YARN_STATE = ".yarn-state.yml";

/** What one node_modules is to hold. */
interface Modules {
  readonly packages: Packages;
  /** The folders whose node_modules/.bin it offers. The first wins. */
  readonly commandsOf: readonly string[];
}

/** For a checkout in which no agent works: each node_modules stands where the user has it. */
export function mirrorPackages(installation: Installation, tree: string): void {
  const above = packagesSeenFrom(dirname(installation.top), installation);
  fill(dirname(tree), { packages: above, commandsOf: [] }, installation, tree);
  for (const [host, packages] of installation.hosts) {
    const place = placeOf(host, installation, tree);
    if (!isFolderOf(tree, place)) continue;
    fill(place, { packages, commandsOf: [host] }, installation, tree);
    const state = readText(join(host, "node_modules", YARN_STATE));
    if (state !== undefined) replaceText(join(place, "node_modules", YARN_STATE), state);
  }
}

/**
 * For a checkout in which an agent may install. The project's packages lie in the folder above the
 * tree, where Node finds them and npm does not look: it would run the build scripts of the user's
 * packages through links in the tree. There, a folder gets only what it would not find otherwise.
 */
export function lendPackages(installation: Installation, tree: string): void {
  const { root, hosts } = installation;
  const above = packagesSeenFrom(root, installation);
  fill(dirname(tree), { packages: above, commandsOf: foldersUpFrom(root) }, installation, tree);

  const files = [...hosts.keys()].filter(existsSync).flatMap(configurationIn);
  const settings = [...files, ...tsconfigsBehind(files)].map(readText).join("\n");
  const named = [...settings.matchAll(/node_modules\/(@[\w.-]+(?:\/[\w.-]+)?|[\w.-]+)/g)];
  const isNamedByPath = (name: string): boolean =>
    named.some(([, path]) => name === path || name.startsWith(`${path}/`));
  const seen = new Map<string, Packages>();
  for (const [host, own] of hosts) {
    const place = placeOf(host, installation, tree);
    if (!isFolderOf(tree, place)) continue;
    const outer = foldersUpFrom(host).find((folder) => seen.has(folder));
    const found = seen.get(outer ?? "") ?? above;
    // The folders between the top and the project go by the project's, or they would hide them.
    const isServed = isWithin(host, root);
    const differs = (name: string, path: string): boolean =>
      found.get(name) !== path && (!isServed || host === root);
    const packages = new Map(
      [...packagesSeenFrom(host, installation)].filter(
        ([name, path]) => differs(name, path) || (own.has(name) && isNamedByPath(name)),
      ),
    );
    fill(place, { packages, commandsOf: isServed ? [] : [host] }, installation, tree);
    seen.set(host, new Map([...found, ...packages]));
  }
}

/** A package of the repository itself must load from this tree. */
function placeOf(path: string, { top }: Installation, tree: string): string {
  return isOwn(top, path) ? join(tree, relative(top, path)) : path;
}

/** A link in the checkout that leads out of it is not written through. */
function isFolderOf(tree: string, place: string): boolean {
  return existsSync(place) && !leavesFolder(realPathOf(tree), join(place, "node_modules"));
}

function fill(place: string, wanted: Modules, installation: Installation, tree: string): void {
  const modules = join(place, "node_modules");
  for (const name of packageNamesIn(modules)) {
    const path = join(modules, name);
    if (!wanted.packages.has(name) && lstatSync(path).isSymbolicLink()) rmSync(path);
  }
  for (const [name, path] of wanted.packages) {
    link(join(modules, name), placeOf(path, installation, tree));
  }
  // In a sandbox, a tool can write in its cache here, but cannot make it.
  for (const cache of wanted.packages.size > 0 ? CACHE_FOLDERS : []) {
    mkdirSync(join(modules, cache), { recursive: true });
  }

  const commands = new Map(
    wanted.commandsOf.toReversed().flatMap((host) => {
      const bin = join(host, "node_modules", ".bin");
      return namesIn(bin).map((name) => [name, join(bin, name)] as const);
    }),
  );
  const bin = join(modules, ".bin");
  if (lstatSync(bin, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(bin);
  for (const [name, path] of commands) {
    if (!existsSync(path)) continue;
    if (!lstatSync(path).isSymbolicLink()) forward(join(bin, name), path);
    else link(join(bin, name), placeOf(realpathSync.native(path), installation, tree));
  }
}

/** What a worker has installed there, or git has checked out, stays. */
function link(path: string, target: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && (!stats.isSymbolicLink() || readlinkSync(path) === target)) return;
  if (stats) rmSync(path);
  else mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, "junction");
}

/** The scripts that pnpm writes, and npm on Windows, find their program from where they are called. */
function forward(path: string, script: string): void {
  if (script.endsWith(".ps1")) return;
  const text = script.toLowerCase().endsWith(".cmd")
    ? `@"${script.replaceAll("%", "%%")}" %*\r\n`
    : `#!/bin/sh\nexec ${shellWord(script)} "$@"\n`;
  rmSync(path, { force: true });
  replaceText(path, text, 0o755);
}
