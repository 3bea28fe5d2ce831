// The project's own formatter, for the files that Mycelium writes. One that fails leaves a file as it is.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  dependenciesIn,
  foldersUpFrom,
  installedPackage,
  readPackage,
} from "../project/toolchain.js";
import { readText } from "../system/text-file.js";
import { isCurrent } from "./meaning.js";

/** Each is given the same words for files and, with `stdinFlag`, for a text. */
const FORMATTERS = [
  {
    name: "prettier",
    program: "prettier",
    words: ["--ignore-unknown"],
    filesFlag: "--write",
    stdinFlag: "--stdin-filepath",
  },
  {
    name: "@biomejs/biome",
    program: "biome",
    // Unlike `format`, this sorts imports too, as `biome check` will want them.
    words: ["check", "--write", "--linter-enabled=false"],
    filesFlag: "--no-errors-on-unmatched",
    stdinFlag: "--stdin-file-path",
    settings: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
  },
];

const TIMEOUT_MS = 120_000;
/** Windows takes 32,000 characters on a command line. */
const FILES_AT_ONCE = 200;

/** Formats these files, which are given from the project's root. */
export function formatFiles(root: string, files: readonly string[]): void {
  if (files.length === 0) return;
  for (const { script, words, filesFlag } of formattersOf(root)) {
    for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
      const some = files.slice(at, at + FILES_AT_ONCE).map((file) => `./${file}`);
      const options = { cwd: root, stdio: "ignore", timeout: TIMEOUT_MS } as const;
      spawnSync(process.execPath, [script, ...words, filesFlag, ...some], options);
    }
  }
}

/** A text as it would be formatted in this file, which need not exist. */
export async function formatted(root: string, file: string, text: string): Promise<string> {
  let result = text;
  for (const { script, words, stdinFlag } of formattersOf(root)) {
    const output = await new Promise<string>((resolve) => {
      const args = [script, ...words, `${stdinFlag}=${file}`];
      const options = { cwd: root, timeout: TIMEOUT_MS, maxBuffer: Infinity };
      const child = execFile(process.execPath, args, options, (_, stdout) => resolve(stdout));
      child.stdin?.on("error", () => undefined).end(result);
    });
    if (isCurrent(output, text)) result = output;
  }
  return result;
}

/** Those that the project has chosen, by a dependency or by their settings, and has installed. */
function formattersOf(root: string): ((typeof FORMATTERS)[number] & { script: string })[] {
  const folders = foldersUpFrom(root);
  const wanted = folders.flatMap((it) => dependenciesIn(readText(join(it, "package.json"))));
  return FORMATTERS.flatMap((formatter) => {
    const { name, program, settings = [] } = formatter;
    const isChosen =
      wanted.includes(name) ||
      folders.some((folder) => settings.some((file) => existsSync(join(folder, file))));
    const folder = isChosen ? installedPackage(root, name) : undefined;
    const bin = folder === undefined ? undefined : readPackage(folder)?.bin;
    const script = typeof bin === "string" ? bin : bin?.[program];
    return folder && script ? { ...formatter, script: join(folder, script) } : [];
  });
}
