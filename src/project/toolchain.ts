import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { readText } from "../system/text-file.js";
import type { Project } from "./project.js";
import type { TestRunner } from "./settings.js";

const names = z.record(z.string(), z.unknown()).catch({});
const optionalText = z.string().optional().catch(undefined);
const packageSchema = z.object({
  name: optionalText,
  type: optionalText,
  packageManager: optionalText,
  imports: names,
  exports: z.unknown().optional(),
  main: optionalText,
  module: optionalText,
  types: optionalText,
  typings: optionalText,
  scripts: z.object({ test: z.string() }).catch({ test: "" }),
  dependencies: names,
  devDependencies: names,
  bin: z.union([z.string(), z.record(z.string(), z.string())]).catch({}),
});
export type PackageFile = z.output<typeof packageSchema>;

export interface Toolchain {
  readonly runner: TestRunner;
  /** What a relative import of a .ts file ends in. */
  readonly importExtension: ".js" | "";
}

const KNOWN_RUNNERS = ["vitest", "jest", "mocha"] as const;

/** How the project's tests are written: as its settings say, else as its package.json shows. */
export function toolchainOf({ root, settings }: Project): Toolchain {
  const packages = foldersUpFrom(root).flatMap((folder) => readPackage(folder) ?? []);
  const runner = settings.testRunner ?? packages.map(runnerOf).find(Boolean) ?? "node";
  // Jest does not map ./x.js to x.ts unless it is told to, which only ES module projects must do.
  const isPlainJest = runner === "jest" && packages[0]?.type !== "module";
  return { runner, importExtension: isPlainJest ? "" : ".js" };
}

function runnerOf({ scripts, dependencies, devDependencies }: PackageFile): TestRunner | undefined {
  const words = scripts.test.split(/[\s/]+/);
  return (
    KNOWN_RUNNERS.find((runner) => words.includes(runner)) ??
    (words.includes("--test") ? "node" : undefined) ??
    KNOWN_RUNNERS.find((runner) => runner in dependencies || runner in devDependencies)
  );
}

export function readPackage(folder: string): PackageFile | undefined {
  const text = readText(join(folder, "package.json"));
  return text === undefined ? undefined : packageSchema.safeParse(parse(text)).data;
}

/** The names of the packages that the text of a package.json depends on. */
export function dependenciesIn(text: string | undefined): string[] {
  const written = packageSchema.safeParse(parse(text ?? "")).data;
  return Object.keys({ ...written?.dependencies, ...written?.devDependencies });
}

/** What the project's package.json depends on, and those above it. */
export function declaredPackages(root: string): string[] {
  return foldersUpFrom(root).flatMap((folder) =>
    dependenciesIn(readText(join(folder, "package.json"))),
  );
}

/** The folder and those above it, as far as the top of its repository. */
export function foldersUpFrom(folder: string): string[] {
  const isLast = folder === dirname(folder) || existsSync(join(folder, ".git"));
  return isLast ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The folder of an installed package, as Node would find it from `folder`. */
export function installedPackage(folder: string, name: string): string | undefined {
  const candidate = join(folder, "node_modules", name);
  if (existsSync(candidate)) return candidate;
  return folder === dirname(folder) ? undefined : installedPackage(dirname(folder), name);
}
