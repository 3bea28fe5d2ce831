// Whether an installed package can see anything but what it is handed.
import { readdirSync, realpathSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import type { Project } from "../../project/project.js";
import { findsModules, READS_NO_FILE, SCRIPT } from "../../project/source/file-kinds.js";
import { foldersUpFrom, installedPackage } from "../../project/toolchain.js";
import { isWithin } from "../../system/sandbox/rules.js";
import { readText } from "../../system/text-file.js";

const REACHING = builtinModules.filter((name) => /^[a-z]/.test(name) && !READS_NO_FILE.test(name));
const LOADS_REACHING = new RegExp(
  `\\b(from|import|require)\\s*\\(?\\s*["'](node:sqlite|(node:)?(${REACHING.join("|")}))["']`,
);
/** What reaches out with no import: the network, a snapshot's file, a file of variables, a loader. */
const REACHES_OUT =
  /\b(fetch\s*\(|WebSocket|EventSource|\w*(Match|Matching)\w*Snapshot|assert\.\w*[sS]napshot|loadEnvFile|process\.binding|createRequire|require\.context|(require|import)(Actual|Mock))/;

const names = z.record(z.string(), z.unknown()).catch({});
const needs = z
  .object({ dependencies: names, peerDependencies: names, optionalDependencies: names })
  .catch({ dependencies: {}, peerDependencies: {}, optionalDependencies: {} });

/** By a package's real folder, for one command. */
const known = new WeakMap<Project, Map<string, boolean>>();

/** True for code that may get at something which no import of its own names. */
export function reachesOut(text: string): boolean {
  return findsModules(text) || REACHES_OUT.test(text);
}

/** True where what is installed is a link to a part of the repository. */
export function isOwnPackage({ root }: Project, installed: string): boolean {
  const folder = realpathSync(installed);
  const top = realpathSync(foldersUpFrom(root).at(-1) ?? root);
  return isWithin(top, folder) && !folder.slice(top.length).includes("node_modules");
}

/** False only where no script of the package, or of any that it needs, can open a file or a connection. */
export function mayReachOut(project: Project, folder: string): boolean {
  const results = known.get(project) ?? new Map<string, boolean>();
  known.set(project, results);
  const folders = new Set([realpathSync(folder)]);
  for (const one of folders) {
    const result = results.get(one) ?? reachesOutItself(one);
    results.set(one, result);
    if (result) return true;
    const needed = needs.parse(parse(readText(join(one, "package.json")) ?? ""));
    for (const name of Object.values(needed).flatMap((some) => Object.keys(some))) {
      const installed = installedPackage(one, name);
      if (installed !== undefined) folders.add(realpathSync(installed));
    }
  }
  return false;
}

function reachesOutItself(folder: string): boolean {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).some((file) => {
    if (file.endsWith(".node")) return true;
    // Node strips no types in a package, so its TypeScript is only there to be read.
    if (!SCRIPT.test(file) || /\.[cm]?tsx?$/.test(file)) return false;
    const text = readText(join(folder, file)) ?? "";
    return LOADS_REACHING.test(text) || reachesOut(text);
  });
}
