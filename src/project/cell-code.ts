// A cell's code, within a file that may hold other code too.
import { DEFAULT_EXPORT, printImpl } from "../manifest/read-impl.js";
import type { ProjectCell } from "./cells.js";
import {
  functionIn,
  importOnly,
  mentionsOf,
  partsNeededBy,
  topLevelOf,
  writtenIn,
  type Part,
  type TopLevel,
} from "./source/top-level.js";

type Placed = Pick<ProjectCell, "impl">;

export function exportNameOf({ impl }: Placed): string {
  return impl?.name ?? DEFAULT_EXPORT;
}

/** Its file, with its export where that is named. */
export function placeOfCell(cell: Pick<ProjectCell, "impl" | "files">): string {
  return printImpl({ file: cell.files.source, name: exportNameOf(cell) });
}

/** Whether this text of the cell's file has its function, be it only a stub. */
export function isThere(cell: Placed, text: string | undefined): boolean {
  return essenceOfCell(cell, text) !== undefined;
}

/** What stands between `import` and `from`, to have the cell's function under this name. */
export function importClauseOf(cell: Placed, local: string): string {
  const name = exportNameOf(cell);
  if (name === DEFAULT_EXPORT) return local;
  return name === local ? `{ ${name} }` : `{ ${name} as ${local} }`;
}

/** The statements that declare an export. A function with overloads has several. */
export function partsOfExport({ parts, exports }: TopLevel, name: string): Part[] {
  const local = exports.get(name);
  return parts.filter(({ names }) => local !== undefined && names.includes(local));
}

/** Undefined where the function is not written out. */
export function isAsync(cell: Placed, text = ""): boolean | undefined {
  const [file, name] = [topLevelOf(text), exportNameOf(cell)];
  const part = file && partsOfExport(file, name).at(-1);
  return part && functionIn(part, file.exports.get(name) ?? name)?.async;
}

/** From 0: the line on which the cell's function starts, in a file that `impl` names. */
export function lineOfCell({ impl }: Placed, text: string | undefined): number {
  const file = impl && topLevelOf(text ?? "");
  return ((file && partsOfExport(file, impl.name)[0]?.node.loc?.start.line) ?? 1) - 1;
}

/**
 * The cell's function and what it uses in its file, as a module in which each keeps its line. What
 * a fake stands in for is left out. Without `impl`, and where the file cannot be read, it is all.
 */
export function codeOfCell(cell: Placed, text = ""): string {
  const used = usedBy(cell, text);
  if (!used) return text;
  const { file, parts, isUsed, listing } = used;
  const wanted = new Set(parts.map(({ node }) => node));
  let [code, at] = ["", 1];
  for (const node of file.program.body) {
    const written =
      node.type === "ImportDeclaration"
        ? importOnly(file, node, isUsed)
        : wanted.has(node) && writtenIn(file, node);
    if (!written) continue;
    const line = node.loc?.start.line ?? 0;
    code += (line > at ? "\n".repeat(line - at) : code && ";") + written;
    at = Math.max(at, line) + written.split("\n").length - 1;
  }
  return [code, ...listing].join("\n");
}

/** The same without its helpers, as a module that stays as it is whatever else is done to the file. */
export function essenceOfCell(cell: Placed, text: string | undefined): string | undefined {
  const used = text === undefined ? undefined : usedBy(cell, text, cell.impl?.helpers);
  if (!used) return text;
  const { file, parts, isUsed, listing } = used;
  if (parts.length === 0) return undefined;
  // How names are grouped into imports, and the order of declarations, are the whole file's business.
  const imports = file.imports.flatMap((node) =>
    node.specifiers
      .map(({ local }) => local.name)
      .filter(isUsed)
      .map((name) => importOnly(file, node, (it) => it === name).replace(/,?\s*([{}])\s*/g, "$1")),
  );
  const byName = parts.toSorted(
    (one, other) =>
      Number(one.names.join() > other.names.join()) - Number(one.names.join() < other.names.join()),
  );
  return [...imports.sort(), ...byName.map(({ node }) => writtenIn(file, node)), ...listing].join(
    "\n",
  );
}

interface Used {
  readonly file: TopLevel;
  readonly parts: readonly Part[];
  /** Whether the cell needs what the file imports under this name. */
  readonly isUsed: (name: string) => boolean;
  /** The statement that exports the function, where its declaration does not. */
  readonly listing: readonly string[];
}

/** `without` are exports that are left out, with what only they need. */
function usedBy({ impl }: Placed, text: string, without: readonly string[] = []): Used | undefined {
  const file = impl && topLevelOf(text);
  if (!file) return undefined;
  const { name, fakes } = impl;
  const roots = partsOfExport(file, name);
  const parts = partsNeededBy(file, roots, [
    ...fakes,
    ...without.flatMap((it) => file.exports.get(it) ?? []),
  ]);
  const mentions = mentionsOf(parts);
  const isListed = roots.length > 0 && !isExportedInPlace(roots, name);
  return {
    file,
    parts,
    isUsed: (it) => mentions.has(it) && !fakes.includes(it),
    listing: isListed ? [`export { ${file.exports.get(name)} as ${name} };`] : [],
  };
}

/** As `export function a` is, and not by a later `export { a }`. */
export function isExportedInPlace(roots: readonly Part[], name: string): boolean {
  return roots.some(({ node, names }) =>
    name === DEFAULT_EXPORT
      ? node.type === "ExportDefaultDeclaration"
      : node.type === "ExportNamedDeclaration" && names.includes(name),
  );
}
