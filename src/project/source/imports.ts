import { dirname, posix, resolve, sep } from "node:path";
import type { Node } from "@babel/types";
import { createPathsMatcher } from "get-tsconfig";
import { resolveImports, type PathConditionsMap } from "resolve-pkg-maps";
import { keepingRecent } from "../../syntax/recent.js";
import { tsconfigOf } from "../../system/tsconfig.js";
import { foldersUpFrom, readPackage } from "../toolchain.js";
import { nodesIn, parseTypeScript } from "./syntax-tree.js";

export interface Import {
  readonly specifier: string;
  /** Of the quoted specifier. */
  readonly start: number;
  readonly end: number;
  /** True for `import type` and its like, which load nothing. */
  readonly isTypeOnly: boolean;
}

/** Every module that a file names: in imports, re-exports, `import()` and `require()`. */
export const importsIn = keepingRecent(200, readImports);

/** False where `importsIn` finds nothing since it cannot read the syntax. */
export function isReadable(text: string): boolean {
  return programIn(text) !== undefined;
}

function programIn(text: string): Node | undefined {
  return parseTypeScript(text) ?? parseTypeScript(text, "jsx");
}

function readImports(text: string): readonly Import[] {
  const program = programIn(text);
  return (program ? nodesIn(program) : [])
    .flatMap((node) => {
      const quoted = specifierOf(node);
      if (quoted?.type !== "StringLiteral") return [];
      const { value: specifier, start, end } = quoted;
      return { specifier, start: start ?? 0, end: end ?? 0, isTypeOnly: isTypeOnly(node) };
    })
    .sort((one, other) => one.start - other.start);
}

function specifierOf(node: Node): Node | null | undefined {
  switch (node.type) {
    case "ImportDeclaration":
    case "ExportAllDeclaration":
    case "ExportNamedDeclaration":
      return node.source;
    case "TSImportType":
      return node.argument;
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

function isTypeOnly(node: Node): boolean {
  const isOfType = (part: Node): boolean =>
    ("importKind" in part && part.importKind === "type") ||
    ("exportKind" in part && part.exportKind === "type");
  const names: readonly Node[] = ("specifiers" in node && node.specifiers) || [];
  return (
    node.type === "TSImportType" || isOfType(node) || (names.length > 0 && names.every(isOfType))
  );
}

/**
 * For the imports of one file: the files that a specifier may mean, the likeliest first. It goes by
 * a tsconfig's `paths` and a package's `imports` too, but into no other package.
 */
export function importResolver(importer: string): (specifier: string) => string[] {
  let aliases: ReturnType<typeof aliasesFor>;
  return (specifier) => {
    if (!specifier.startsWith(".") && aliases === undefined) aliases = aliasesFor(importer) ?? null;
    const paths = specifier.startsWith(".")
      ? [specifier]
      : [...(aliases?.(specifier) ?? []), ...subpathImportsOf(specifier, importer)];
    return paths.flatMap((path) => sourcesAt(resolve(dirname(importer), path)));
  };
}

function sourcesAt(path: string): string[] {
  if (/\.[cm][jt]s$/.test(path)) return [path.replace(/js$/, "ts"), path];
  if (path.endsWith(".json")) return [path];
  const stem = path.replace(/\.[jt]sx?$/, "");
  const endings = [".ts", `${sep}index.ts`, ".tsx", `${sep}index.tsx`, ".js", `${sep}index.js`];
  return endings.map((ending) => stem + ending);
}

function aliasesFor(importer: string): ((specifier: string) => string[]) | null | undefined {
  try {
    const tsconfig = tsconfigOf(importer);
    return tsconfig && createPathsMatcher(tsconfig);
  } catch {
    // A broken tsconfig is for the test run to report.
    return null;
  }
}

function subpathImportsOf(specifier: string, importer: string): string[] {
  if (!specifier.startsWith("#")) return [];
  const folder = foldersUpFrom(dirname(importer)).find((above) => readPackage(above));
  if (folder === undefined) return [];
  try {
    const imports = readPackage(folder)?.imports as PathConditionsMap;
    return resolveImports(imports, specifier, ["node", "import", "require"])
      .filter((target) => target.startsWith("./"))
      .map((target) => resolve(folder, target));
  } catch {
    // So is a name that the package does not define.
    return [];
  }
}

/** How one file of the project imports another. Both are paths from its root. */
export function specifierFor(importer: string, file: string, extension: string): string {
  const path = posix
    .relative(`/${posix.dirname(importer)}`, `/${file}`)
    .replace(/\.ts$/, extension)
    .replace(/\.mts$/, ".mjs");
  return path.startsWith("../") ? path : `./${path}`;
}
