import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import { readText } from "../../system/text-file.js";
import { foldersUpFrom, installedPackage, readPackage } from "../toolchain.js";
import { importResolver, importsIn, type Import } from "./imports.js";

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** These files, and all of the repository's own that they import, however deep. Paths are absolute. */
export function withImports(
  paths: readonly string[],
  { read = readText, withTypes = true } = {},
): string[] {
  const found = new Set(paths);
  for (const path of found) {
    const text = SCRIPT.test(path) ? read(path) : undefined;
    if (text === undefined) continue;
    const candidatesOf = importResolver(path);
    for (const { specifier, isTypeOnly } of importsIn(text)) {
      if (isTypeOnly && !withTypes) continue;
      const asWritten = specifier.startsWith(".") ? [resolve(dirname(path), specifier)] : [];
      const target = [...candidatesOf(specifier), ...asWritten].find(
        (candidate) => found.has(candidate) || read(candidate) !== undefined,
      );
      if (target !== undefined) found.add(target);
    }
  }
  return [...found];
}

/** The imports of a file that lead to a package or to one of Node's modules. */
export function outsideImportsOf(path: string, text: string): Import[] {
  const candidatesOf = importResolver(path);
  return importsIn(text).filter(
    ({ specifier }) =>
      !specifier.startsWith(".") && !candidatesOf(specifier).some((file) => existsSync(file)),
  );
}

function packageNameIn(specifier: string): string | undefined {
  return isBuiltin(specifier) ? undefined : /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
}

export function packagesAmong(imports: readonly Import[]): string[] {
  return [...new Set(imports.flatMap(({ specifier }) => packageNameIn(specifier) ?? []))];
}

/** Of these packages, those that are not installed for the code in this folder of the project at `root`. */
export function missingAmong(folder: string, names: readonly string[], root: string): string[] {
  const isThere = (name: string): boolean =>
    existsSync(resolve(root, name)) ||
    foldersUpFrom(folder).some((above) => readPackage(above)?.name === name) ||
    installedPackage(folder, name) !== undefined ||
    installedPackage(folder, `@types/${name}`) !== undefined;
  // The loader supplies our own library, and Jest its globals.
  return names.filter((name) => !["mycelium", "@jest/globals"].includes(name) && !isThere(name));
}
