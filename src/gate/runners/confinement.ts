// How the code that a worker wrote is run: with which variables, and in what sandbox.
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { ProjectCell } from "../../project/cells.js";
import { nodeOf } from "../../project/programs.js";
import type { Project } from "../../project/project.js";
import {
  LOCAL_SETTINGS_FILE,
  readSettings,
  SETTINGS_FILE,
  type Settings,
} from "../../project/settings.js";
import { foldersUpFrom, installedPackage } from "../../project/toolchain.js";
import { shippedFile } from "../../system/installation.js";
import { environmentForTests } from "../../system/processes/environment.js";
import type { Program, Wrapper } from "../../system/processes/supervise.js";
import { homeOf, machineRules } from "../../system/sandbox/machine.js";
import { isWithin, rulesFor, type Rule } from "../../system/sandbox/rules.js";
import { systemSandbox } from "../../system/sandbox/sandbox.js";
import { hasCode, readText } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { holderOf } from "../link-dependencies.js";
import { CACHE_FOLDERS, modulesAbove, packageFoldersOf } from "../packages/installed.js";

/** A checkout, and whose code is to run in it: one cell's, or those of a workflow. */
export interface CodeInCheckout extends Checkout {
  readonly cell?: ProjectCell;
  readonly cells?: readonly ProjectCell[];
}

type Enclosure = Pick<Program, "env" | "sandbox">;

/** Files of the user's checkout that git keeps from a copy of it, since they hold credentials. */
const PRIVATE_FILE = /^\.(env(\..*|rc)?|npmrc|yarnrc\.yml|netrc)$/;
const DENIAL = /EROFS|Read-only file system|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED/;

export function enclosureOf(code: CodeInCheckout): Enclosure {
  const { project } = code.around;
  const holder = holderOf(code.folder);
  // A worker's own `mycelium test` goes by the user's settings, the local ones too, as the gate does.
  const root = usersRootOf(code);
  const settings = (root === project.root ? project.settings : readSettings(root)).sandbox;
  const env = environmentForTests(code.env, settings.env);
  if (settings.gate) return { env, sandbox: settings.gate };

  const { cell, cells = cell ? [cell] : [] } = code;
  const sandbox = systemSandbox(code.env).sandbox?.confine({
    hasNetwork: settings.network === true || cells.some(mayUseNetwork),
    rules: [
      ...projectRules(code, realpathSync(root), holder?.folder),
      ...rulesOfSettings(settings, root, code.env),
    ],
  });
  return { env, sandbox };
}

/** The project's root in the user's own checkout, even for a command that a worker has started. */
export function usersRootOf({ around: { project }, folder }: Checkout): string {
  const holder = holderOf(folder);
  const isWorkers = holder !== undefined && isWithin(holder.folder, realpathSync(project.root));
  return isWorkers ? holder.origin : project.root;
}

/** For several runs in one go: listing the packages takes git, and a look at each. */
export function withPackagesKnown<T extends Checkout>(checkout: T): T {
  let folders: string[] | undefined;
  const packageFolders = (): string[] => (folders ??= packageFoldersOf(usersRootOf(checkout)));
  return { packageFolders, ...checkout };
}

export function hasSystemSandbox({ around, env }: Checkout): boolean {
  return !around.project.settings.sandbox.gate && systemSandbox(env).sandbox !== undefined;
}

/** True where runs of this code can share nothing but files in the checkout and the temporary folder. */
export function isKeptApart(checkout: Checkout, cells: readonly ProjectCell[]): boolean {
  const { network, write = [] } = checkout.around.project.settings.sandbox;
  return hasSystemSandbox(checkout) && !network && write.length === 0 && !cells.some(mayUseNetwork);
}

/** The output of a run that failed, with a word on the sandbox where that may be the cause. */
export function withSandboxHint(output: string, { sandbox }: Enclosure): string {
  if (!sandbox || !("words" in sandbox) || !DENIAL.test(output)) return output;
  return `${output}\n\nThis ran in a sandbox, which writes only to its own folder and the temporary one. It has no network unless the contract has "ambient: [network]", or "sandbox" in ${SETTINGS_FILE} has "network": true.`;
}

/** Leaves a program all its rights, but that of changing the user's packages. */
export function packageGuardOf({ root }: Project, env: NodeJS.ProcessEnv): Wrapper | undefined {
  const folders = packageFoldersOf(root);
  if (folders.length === 0) return undefined;
  const rules = [...rulesFor("read", folders), ...cacheRules(folders)];
  return systemSandbox(env).sandbox?.restrict(rules);
}

export function mayUseNetwork({ contracts }: ProjectCell): boolean {
  return contracts.every(({ step }) => step.cell.ambient.includes("network"));
}

/** `root` is the project's in the user's own checkout, which may be the folder itself. */
function projectRules(
  { folder, env, packageFolders }: Checkout,
  root: string,
  holder?: string,
): Rule[] {
  const top = foldersUpFrom(root).find((above) => existsSync(join(above, ".git"))) ?? root;
  const packages = [...(packageFolders?.() ?? packageFoldersOf(root)), ...modulesAbove(folder)];
  const ours = shippedFile(".");
  const needed = [root, top, ...gitFoldersOf(top), ours, ...modulesAbove(ours), holder ?? root];
  const isCopy = realpathSync(folder) !== root;
  // A workspace's tools write at its top, and in its other packages.
  const writable = isCopy && holder ? resolve(folder, relative(root, top)) : folder;
  const unwritable = [
    join(writable, ".git"),
    ...[SETTINGS_FILE, LOCAL_SETTINGS_FILE].map((name) => join(folder, name)),
  ];
  // Vite compiles its settings into the nearest node_modules, and fails where it cannot.
  const [nearest] = modulesAbove(folder);
  if (nearest && installedPackage(folder, "vitest")) makeFolder(join(nearest, ".vite-temp"));
  return [
    ...machineRules(env, needed, nodeOf(root, env)),
    ...rulesFor("hidden", isCopy ? [root, top].flatMap(privateFilesIn) : []),
    ...rulesFor("write", [writable]),
    ...rulesFor("read", [...packages, ...unwritable.filter(isNoLink)]),
    ...cacheRules(nearest ? [nearest] : []),
  ];
}

function cacheRules(folders: readonly string[]): Rule[] {
  const caches = folders.flatMap((folder) => CACHE_FOLDERS.map((name) => join(folder, name)));
  return rulesFor("write", caches.filter(isNoLink));
}

/** Sandboxed code could have made a link, to have what it leads to laid open. */
function isNoLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false;
}

/** Where the packages are read-only already, nothing can make it. */
function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    if (!hasCode(error, "EROFS", "EACCES", "EPERM")) throw error;
  }
}

/** The repository of a linked worktree or a submodule lies outside it. */
function gitFoldersOf(top: string): string[] {
  const link = join(top, ".git");
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return [];
  const own = resolve(top, readText(link)?.replace("gitdir:", "").trim() ?? "");
  const common = resolve(own, readText(join(own, "commondir"))?.trim() ?? "");
  return [own, common].filter((folder) => existsSync(join(folder, "HEAD")));
}

function privateFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && PRIVATE_FILE.test(entry.name))
    .map(({ name }) => join(folder, name));
}

function rulesOfSettings(
  settings: Settings["sandbox"],
  root: string,
  env: NodeJS.ProcessEnv,
): Rule[] {
  const absolute = (path: string): string =>
    resolve(
      root,
      path.replace(/^~(?=\/|$)/, () => homeOf(env)),
    );
  return [
    ...rulesFor("read", settings.read?.map(absolute) ?? []),
    ...rulesFor("write", settings.write?.map(absolute) ?? []).map((rule) => ({
      ...rule,
      hasSockets: true,
    })),
  ];
}
