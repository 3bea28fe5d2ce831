import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import { readText } from "../../system/text-file.js";
import { installedPackage } from "../toolchain.js";
import { importResolver, importsIn } from "./imports.js";

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** These files, and all of the repository's own that they import, however deep. Paths are absolute. */
export function withImports(paths: readonly string[], read = readText): string[] {
  const found = new Set(paths);
  for (const path of found) {
    const text = SCRIPT.test(path) ? read(path) : undefined;
    if (text === undefined) continue;
    const candidatesOf = importResolver(path);
    for (const { specifier } of importsIn(text)) {
      const asWritten = specifier.startsWith(".")
        ? [specifier, `${specifier}.js`, `${specifier}/index.js`]
        : [];
      const target = [
        ...candidatesOf(specifier),
        ...asWritten.map((name) => resolve(dirname(path), name)),
      ].find((candidate) => found.has(candidate) || read(candidate) !== undefined);
      if (target !== undefined) found.add(target);
    }
  }
  return [...found];
}

/** The packages that a file imports and that are not installed for the project at `root`. */
export function missingPackages(root: string, path: string, text: string): string[] {
  const candidatesOf = importResolver(path);
  const names = importsIn(text)
    .map(({ specifier }) => specifier)
    .filter(
      (specifier) =>
        !isBuiltin(specifier) && !candidatesOf(specifier).some((file) => existsSync(file)),
    )
    .flatMap((specifier) => /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0] ?? []);
  const isThere = (name: string): boolean =>
    existsSync(resolve(root, name)) ||
    installedPackage(root, name) !== undefined ||
    installedPackage(root, `@types/${name}`) !== undefined;
  // The loader supplies our own library, and Jest its globals.
  return [...new Set(names)].filter(
    (name) => !["mycelium", "@jest/globals"].includes(name) && !isThere(name),
  );
}
