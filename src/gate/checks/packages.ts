// A worker reaches the user's own packages through links, where git sees no change.
import { lstatSync, readdirSync, type Dirent } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import * as z from "zod";
import { installCommand } from "../../project/package-manager.js";
import type { Project } from "../../project/project.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { counted, listed } from "../../syntax/words.js";
import { stateFolderOf } from "../../system/state-folder.js";
import { hasCode, readText, replaceText } from "../../system/text-file.js";
import type { Check } from "../check.js";
import { CACHE_FOLDERS, packageFoldersOf } from "../packages/installed.js";

/** By a file's path, what changes when it is written. */
type Stamps = Map<string, string>;

const GONE = "gone";
const MOST_NAMED = 5;
const UNWATCHED = new Set([...CACHE_FOLDERS, ".git", ".tmp", "__pycache__", ".DS_Store"]);
/** npm, pnpm and Yarn each write one of these in node_modules whenever they install. */
const INSTALL_RECORDS = [
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-integrity",
  ".yarn-state.yml",
];

/** The user's packages hold no file as a worker left it. */
export const packages: Check = {
  name: "packages",
  isAboutDelivery: true,
  advice: "Leave the installed packages as they are.",
  appliesTo: ({ attempt, around }) =>
    attempt !== undefined && packageFoldersOf(around.project.root).length > 0,
  run({ around }) {
    const summary = whyPackagesAreSuspect(around.project);
    return summary === undefined ? {} : { failure: { summary } };
  },
};

/** A file is suspect until it is written again, so the next attempt cannot pass on the same edit. */
export function whyPackagesAreSuspect(project: Project): string | undefined {
  const files = [...suspectsOf(project).keys()].map((path) => relative(project.root, path));
  if (files.length === 0) return undefined;
  const more = files.length > MOST_NAMED ? [counted(files.length - MOST_NAMED, "more file")] : [];
  const named = listed([...files.slice(0, MOST_NAMED), ...more]);
  return `Your installed packages changed while a worker ran: ${named}. Delete node_modules, and run "${installCommand(project.root)}". To keep a change of your own, save its file again.`;
}

/** Notes the files of the user's packages that change during a worker's turn. */
export async function watchingPackages<T>(project: Project, turn: () => Promise<T>): Promise<T> {
  const folders = packageFoldersOf(project.root);
  const [installed, before] = [lastInstallIn(folders), stampsIn(folders)];
  try {
    return await turn();
  } finally {
    // A worker's own install goes into its worktree, so one here is the user's.
    const changes =
      lastInstallIn(folders) === installed ? changesBetween(before, stampsIn(folders)) : [];
    if (changes.length > 0) {
      const suspects = Object.fromEntries([...suspectsOf(project), ...changes]);
      replaceText(recordOf(project), JSON.stringify(suspects));
    }
  }
}

/** Changes whenever a package manager installs into one of these. */
export function lastInstallIn(folders: readonly string[]): string {
  return folders
    .flatMap((folder) => INSTALL_RECORDS.map((name) => stampOf(join(folder, name))))
    .join();
}

function changesBetween(before: Stamps, after: Stamps): [string, string][] {
  const gone = [...before.keys()].filter((path) => !after.has(path));
  return [
    ...[...after].filter(([path, stamp]) => before.get(path) !== stamp),
    ...gone.map((path): [string, string] => [path, stampOfGone(path)]),
  ];
}

function recordOf({ root }: Project): string {
  return join(stateFolderOf(root), "changed-packages.json");
}

function suspectsOf(project: Project): Stamps {
  const written = tryParseJson(readText(recordOf(project)) ?? "{}");
  const noted = Object.entries(z.record(z.string(), z.string()).catch({}).parse(written));
  return new Map(noted.filter(([path, stamp]) => (stampOf(path) ?? stampOfGone(path)) === stamp));
}

/** An install may not bring the file back, but it does make the folder above it anew. */
function stampOfGone(path: string): string {
  return `${GONE} ${stampOf(dirname(path)) ?? stampOfGone(dirname(path))}`;
}

/** No file is opened. */
export function stampsIn(folders: readonly string[]): Stamps {
  const stamps: Stamps = new Map();
  const queue = [...folders];
  for (const folder of queue) {
    for (const entry of entriesOf(folder)) {
      if (UNWATCHED.has(entry.name)) continue;
      const path = folder + sep + entry.name;
      if (entry.isDirectory()) queue.push(path);
      else stamps.set(path, stampOf(path) ?? GONE);
    }
  }
  return stamps;
}

/** An install may take a folder away at any moment. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM")) return [];
    throw error;
  }
}

/** Not the time of its last change of status, which moves when pnpm links it into another project. */
export function stampOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs } = lstatSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}
