// All that an export rests on, through its imports, so that a change can be seen without a compiler.
import { dirname, resolve } from "node:path";
import type { StoredType } from "../../manifest/source-types.js";
import { fileIn } from "../../system/file-names.js";
import { declarationsIn, versionOf } from "./changes.js";
import { ALL, type Imported } from "./declarations.js";
import { resolveImport, type TypedProgram } from "./program.js";

/** A new version of these gives the same types. Of any other package, it may not. */
const BUILDERS =
  /^(zod|valibot|arktype|effect|typebox|type-fest|hono|drizzle-.+|@(hono|valibot|ark|sinclair|standard-schema)\/.+)$/;

export function foundationsOf(
  program: TypedProgram,
  root: string,
  start: { readonly path: string; readonly name: string; readonly isValidator: boolean },
): Pick<StoredType, "files" | "packages"> {
  const wanted = new Map<string, Set<string>>();
  const packages = new Map<string, string>();
  const globalFiles = program.program
    .getSourceFiles()
    .filter((it) => !program.ts.isExternalModule(it) || it.text.includes("declare global"))
    .map(({ fileName }) => fileIn(root, fileName))
    .filter((file) => !isInstalled(file));

  const fileOf = (specifier: string, importer: string): string | undefined => {
    const path = resolveImport(program, specifier, resolve(root, importer), start.isValidator);
    const file = path && fileIn(root, path);
    if (file && !isInstalled(file)) return file;
    const name = packageOf(specifier);
    const version = versionOf(dirname(resolve(root, importer)), name);
    if (version && !BUILDERS.test(name)) packages.set(name, version);
    return undefined;
  };

  /** Whether the file gives the name, itself or by an `export *`, which is then noted. */
  const take = (file: string, name: string, passed: readonly string[] = []): boolean => {
    const declarations = declarationsIn(root, file);
    if (!declarations || passed.includes(file)) return false;
    const isOwn = name === ALL || declarations.has(name);
    const stars = (isOwn && name !== ALL ? [] : declarations.stars).filter((specifier) => {
      const next = fileOf(specifier, file);
      return next !== undefined && take(next, name, [...passed, file]);
    });
    if (!isOwn && stars.length === 0) return false;
    const names = wanted.get(file) ?? new Set();
    wanted.set(file, names);
    for (const specifier of stars) names.add(ALL + specifier);
    if (names.has(name)) return true;
    names.add(name);
    const { imports, globals } = declarations.slice([name]);
    for (const imported of imports) follow(imported, file);
    for (const global of globals) for (const other of globalFiles) take(other, global);
    return true;
  };

  const follow = ({ specifier, name }: Imported, importer: string): void => {
    const file = fileOf(specifier, importer);
    if (file !== undefined && !take(file, name)) take(file, ALL);
  };

  const first = fileIn(root, start.path);
  if (!isInstalled(first) && !take(first, start.name)) take(first, ALL);
  const files = [...wanted].map(([file, set]) => {
    const names = [...set].sort();
    return [file, [declarationsIn(root, file)?.slice(names).digest, ...names].join(" ")] as const;
  });
  return {
    files: Object.fromEntries(files.sort()),
    packages: Object.fromEntries([...packages].sort()),
  };
}

export function isInstalled(file: string): boolean {
  return /(^|\/)node_modules\//.test(file);
}

export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}
