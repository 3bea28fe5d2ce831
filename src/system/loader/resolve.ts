import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { shippedFile } from "../installation.js";
import type * as Compiler from "./compiler.js";

/** Our own copies of the library's entry points, for a project that has not installed it. */
export const SHIPPED_LIBRARY = new Map([
  ["mycelium", { import: "dist/library/index.js", require: "dist/library/index.cjs" }],
  ["mycelium/models", { import: "dist/models.js", require: "dist/library/models/index.cjs" }],
]);
export const TYPESCRIPT_EXTENSIONS = [".ts", ".tsx", ".mts", ".cts"];

const IMPLIED_EXTENSIONS = [".ts", ".tsx", ".js", ".json"];

export function isTypeScript(path: string): boolean {
  return TYPESCRIPT_EXTENSIONS.some((extension) => path.endsWith(extension));
}

/** The file that TypeScript takes this specifier to mean; undefined leaves the matter to Node. */
export function resolveAsTypeScript(specifier: string, importer: string): string | undefined {
  if (isAbsolute(specifier)) return fileAt(specifier);
  if (!isTypeScript(importer) && importer.includes(`${sep}node_modules${sep}`)) return undefined;
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const path = resolve(dirname(importer), specifier);
    return /(^|\/)\.{0,2}$/.test(specifier) ? indexOf(path) : fileAt(path);
  }
  if (!isTypeScript(importer)) return undefined;
  return compiler()
    .aliasesOf(specifier, importer)
    .map(fileAt)
    .find((path) => path !== undefined);
}

/** The source wins over a compiled file beside it, which may be stale. */
export function fileAt(path: string): string | undefined {
  const sources = [path.replace(/\.([cm]?)js$/, ".$1ts"), path.replace(/\.jsx?$/, ".tsx")];
  const candidates = path.includes(`${sep}node_modules${sep}`)
    ? [path]
    : [...sources.filter((source) => source !== path), path];
  return candidates.find(isFile) ?? withExtension(path) ?? indexOf(path);
}

function indexOf(folder: string): string | undefined {
  return isFile(join(folder, "package.json")) ? undefined : withExtension(join(folder, "index"));
}

function withExtension(stem: string): string | undefined {
  return IMPLIED_EXTENSIONS.map((extension) => stem + extension).find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

let loaded: typeof Compiler | undefined;

/** Hooks run on two threads, and most programs need the compiler on only one of them. */
export function compiler(): typeof Compiler {
  loaded ??= createRequire(import.meta.url)(shippedFile("dist/compiler.cjs")) as typeof Compiler;
  return loaded;
}
