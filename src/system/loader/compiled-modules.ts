// Compiles a program's modules beforehand, in a process that is warm, for link.ts.
// The loader's hooks need a thread and a cold compiler, which are two thirds of a short test's time.
import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { parse, type Import, type StaticImport } from "es-module-lexer";
import { isWithin } from "../sandbox/rules.js";
import { compiler, resolveAsTypeScript } from "./resolve.js";

export interface CompiledModule {
  readonly url: string;
  readonly code: string;
  /** By specifier, the place of that module in the list. Node's own are left out. */
  readonly imports: Readonly<Record<string, number>>;
}

export interface ModuleSearch {
  /** No file outside it is read, since a sandbox may hide that from the program. */
  readonly folder: string;
  /** Files that are known to load only JavaScript through `node:module`. */
  readonly trusted: readonly string[];
}

/** Ways to load code that only the loader's hooks would see. */
const LOADS_MORE = /\b(getBuiltinModule|execArgv|mock\.module)\b/;
const LOADING_BUILTIN = /^(node:)?(module|vm|child_process|cluster|worker_threads|repl)$/;

/**
 * The entry first. Undefined unless all are ES modules in TypeScript that import only each other and
 * Node's own. Anything else, a mistake too, is for the loader.
 */
export function compiledModulesOf(
  entry: string,
  { folder, trusted }: ModuleSearch,
): CompiledModule[] | undefined {
  const top = realpathSync.native(folder);
  const paths = [realpathSync.native(entry)];
  const mayRequire = trusted.map((path) => realpathSync.native(path));
  const modules: CompiledModule[] = [];
  // This process outlives a change to a tsconfig or a package.json.
  compiler().forgetSettings();
  for (const path of paths) {
    const isOwn = isWithin(top, path) && !relative(top, path).split(sep).includes("node_modules");
    const code = isOwn ? compiler().compilePlainModule(path) : undefined;
    const specifiers = code === undefined ? undefined : specifiersIn(code);
    if (code === undefined || !specifiers) return undefined;
    const imports: [string, number][] = [];
    for (const specifier of specifiers) {
      if (LOADING_BUILTIN.test(specifier) && !mayRequire.includes(path)) return undefined;
      if (isBuiltin(specifier)) continue;
      const found = resolveAsTypeScript(specifier, path);
      if (found === undefined) return undefined;
      const target = realpathSync.native(found);
      if (!paths.includes(target)) paths.push(target);
      imports.push([specifier, paths.indexOf(target)]);
    }
    modules.push({ url: pathToFileURL(path).href, code, imports: Object.fromEntries(imports) });
  }
  return modules;
}

/** Undefined where the code has other ways to load more, or asks where it is. */
function specifiersIn(code: string): string[] | undefined {
  if (LOADS_MORE.test(code)) return undefined;
  try {
    const [imports] = parse(code);
    const isStatic = (one: Import): one is StaticImport =>
      one.type === "static" || one.type === "reexport-star";
    return imports.every(isStatic) ? imports.map(({ specifier }) => specifier) : undefined;
  } catch {
    return undefined;
  }
}
