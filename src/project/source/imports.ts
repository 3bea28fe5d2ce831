import { dirname, posix, resolve } from "node:path";
import type { Node } from "@babel/types";
import { createPathsMatcher, getTsconfig } from "get-tsconfig";
import { nodesIn, parseTypeScript } from "./syntax-tree.js";

export interface Import {
  readonly specifier: string;
  /** Of the quoted specifier. */
  readonly start: number;
  readonly end: number;
}

/** Every module that a file names: in imports, re-exports, `import()` and `require()`. */
export function importsIn(text: string): Import[] {
  const program = parseTypeScript(text);
  return (program ? nodesIn(program) : [])
    .map(specifierOf)
    .flatMap((node) =>
      node?.type === "StringLiteral"
        ? { specifier: node.value, start: node.start ?? 0, end: node.end ?? 0 }
        : [],
    )
    .sort((one, other) => one.start - other.start);
}

function specifierOf(node: Node): Node | null | undefined {
  switch (node.type) {
    case "ImportDeclaration":
    case "ExportAllDeclaration":
    case "ExportNamedDeclaration":
      return node.source;
    case "TSExternalModuleReference":
      return node.expression;
    case "CallExpression": {
      const { callee } = node;
      const isRequire = callee.type === "Identifier" && callee.name === "require";
      return isRequire || callee.type === "Import" ? node.arguments[0] : undefined;
    }
    default:
      return undefined;
  }
}

/** For the imports of one file: the .ts files that a specifier may mean, by tsconfig paths too. */
export function importResolver(importer: string): (specifier: string) => string[] {
  const aliases = aliasesFor(importer);
  return (specifier) => {
    const paths = specifier.startsWith(".") ? [specifier] : (aliases?.(specifier) ?? []);
    return paths
      .map((path) => resolve(dirname(importer), path))
      .flatMap((path) => [`${path.replace(/\.[jt]s$/, "")}.ts`, resolve(path, "index.ts")]);
  };
}

function aliasesFor(importer: string): ((specifier: string) => string[]) | null {
  try {
    const tsconfig = getTsconfig(dirname(importer));
    return tsconfig && createPathsMatcher(tsconfig);
  } catch {
    // A broken tsconfig is for the test run to report.
    return null;
  }
}

/** How one file of the project imports another. Both are paths from its root. */
export function specifierFor(importer: string, file: string, extension: string): string {
  const path = posix
    .relative(`/${posix.dirname(importer)}`, `/${file}`)
    .replace(/\.ts$/, extension);
  return path.startsWith("../") ? path : `./${path}`;
}
