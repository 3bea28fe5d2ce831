import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createPathsMatcher, type TsConfigJson } from "get-tsconfig";
import { getFormattedTokens, transform, type Options } from "sucrase";
import { keepingRecent } from "../../syntax/recent.js";
import { messageOf } from "../../syntax/words.js";
import { readText } from "../text-file.js";
import { tsconfigOf } from "../tsconfig.js";
import { shippedTypeScript } from "./shipped-typescript.js";

export type Format = "module" | "commonjs";

interface FileSettings {
  readonly packageType?: string;
  readonly options: TsConfigJson.CompilerOptions;
  readonly matchPaths?: (specifier: string) => string[];
}

interface Source {
  readonly text: string;
  readonly settings: Options;
}

const MODULE_SYNTAX = /^\s*(import\s*[\w{*"']|export\b)|\bimport\.meta\b|^(\w.*)?\bawait\b/m;

/** JavaScript in which every statement stays on its line, so stack traces need no source map. */
export function compile(path: string, format: Format): string {
  const { text, settings } = sourceOf(path, format);
  const { options } = settingsOf(path);
  if (hasDecorators(text, settings))
    return transform(shippedTypeScript().compileDecorators(text, path, options), settings).code;
  try {
    return transform(text, settings).code;
  } catch (error) {
    // Sucrase backtracks, and so blames the head of the arrow function that holds the mistake.
    throw shippedTypeScript().syntaxErrorIn(text, path) ?? error;
  }
}

function sourceOf(path: string, format: Format): Source {
  const { options } = settingsOf(path);
  const transforms: Options["transforms"] = ["typescript"];
  if (path.endsWith("x")) transforms.push("jsx");
  if (format === "commonjs") transforms.push("imports");
  const settings: Options = {
    transforms,
    filePath: path,
    disableESTransforms: true,
    preserveDynamicImport: true,
    injectCreateRequireForImportRequire: format === "module",
    jsxRuntime: options.jsx === "react" ? "classic" : "automatic",
    jsxImportSource: options.jsxImportSource,
    jsxPragma: options.jsxFactory,
    jsxFragmentPragma: options.jsxFragmentFactory,
    production: true,
  };
  const text = readText(path) ?? readFileSync(path, "utf8");
  return { text, settings };
}

const stripTypes = keepingRecent(200, (source) => {
  const { text, settings } = JSON.parse(source) as Source;
  return hasDecorators(text, settings) ? undefined : transform(text, settings).code;
});

/** As `compile`. Undefined unless the file is an ES module in TypeScript, with nothing to warn of, and no decorators. */
export function compilePlainModule(path: string): string | undefined {
  if (!/\.m?ts$/.test(path)) return undefined;
  try {
    tsconfigOf(path, tsconfigCache);
    if (formatOf(path) !== "module") return undefined;
    return stripTypes(JSON.stringify(sourceOf(path, "module")));
  } catch {
    return undefined;
  }
}

/** The pattern spares most files a second parse. The tokens tell a decorator from a comment's tag. */
function hasDecorators(text: string, settings: Options): boolean {
  if (!/(?<!["'`]|\* )@/.test(text)) return false;
  try {
    return /^\S+ +@ /m.test(getFormattedTokens(text, settings));
  } catch {
    // Sucrase cannot read a parameter's decorator. TypeScript can, and reports any real mistake.
    return true;
  }
}

/** What the project says the file is. Where it says nothing, the file's syntax decides. */
export function formatOf(path: string): Format {
  if (isDeclaredModule(path)) return "module";
  if (path.endsWith(".cts")) return "commonjs";
  const { packageType, options } = settingsOf(path);
  if (options.module) return /^(es|preserve)/i.test(options.module) ? "module" : "commonjs";
  if (packageType === "commonjs") return "commonjs";
  return MODULE_SYNTAX.test(readText(path) ?? "") ? "module" : "commonjs";
}

export function isDeclaredModule(path: string): boolean {
  if (/\.[cm]ts$/.test(path)) return path.endsWith(".mts");
  return settingsOf(path).packageType === "module";
}

/** Where the `paths` and `baseUrl` of the importer's tsconfig.json put this specifier. */
export function aliasesOf(specifier: string, importer: string): string[] {
  return settingsOf(importer).matchPaths?.(specifier) ?? [];
}

const known = new Map<string, FileSettings>();
const packageTypes = new Map<string, string | undefined>();
const tsconfigCache = new Map<string, string>();

export function forgetSettings(): void {
  for (const cache of [known, packageTypes, tsconfigCache]) cache.clear();
}

function settingsOf(file: string): FileSettings {
  const folder = dirname(file);
  if (!packageTypes.has(folder)) packageTypes.set(folder, packageTypeOf(folder));
  const settings = known.get(file) ?? { packageType: packageTypes.get(folder), ...optionsOf(file) };
  known.set(file, settings);
  return settings;
}

function optionsOf(file: string): Pick<FileSettings, "options" | "matchPaths"> {
  try {
    const tsconfig = tsconfigOf(file, tsconfigCache);
    return {
      options: tsconfig?.config.compilerOptions ?? {},
      matchPaths: (tsconfig && createPathsMatcher(tsconfig)) ?? undefined,
    };
  } catch (error) {
    // Most often it extends a package that is not installed, and the code runs well without it.
    const cause = messageOf(error);
    if (!warned.has(cause)) process.emitWarning(`tsconfig.json is ignored: ${cause}`);
    warned.add(cause);
    return { options: {} };
  }
}

const warned = new Set<string>();

function packageTypeOf(folder: string): string | undefined {
  const path = join(folder, "package.json");
  const text = readText(path);
  if (text === undefined) {
    return folder === dirname(folder) ? undefined : packageTypeOf(dirname(folder));
  }
  try {
    return (JSON.parse(text) as { type?: string }).type;
  } catch (cause) {
    throw new Error(`${path} is not a JSON object.`, { cause });
  }
}
