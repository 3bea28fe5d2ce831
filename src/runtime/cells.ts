import { messageOf, preview, put } from "./data.js";
import { CompileError, type CompileProblem } from "./errors.js";
import { nodeModule } from "./node.js";
import { folderPath } from "./read-manifests.js";
import type { CellFunction } from "./types.js";

const MODULE = /\.[cm]?[jt]s$/;
const NOT_A_CELL = /\.(contract|test|spec|d)\.[cm]?[jt]s$|(^|\/)(\.|node_modules\/)/;

/** Joins sets of cells, by id. Throws a CompileError on an id that is given twice. */
export function defineCells(
  ...sets: readonly Readonly<Record<string, CellFunction>>[]
): Record<string, CellFunction> {
  const cells: Record<string, CellFunction> = {};
  const problems: CompileProblem[] = [];
  for (const [written, cell] of sets.flatMap((set) => Object.entries<unknown>(set))) {
    const name = written.replace(/^:/, "");
    const refuse = (why: string): void =>
      void problems.push({ kind: "cell", name, message: `The cell ${name} ${why}.` });
    if (Object.hasOwn(cells, name)) refuse("is defined twice");
    else if (typeof cell !== "function") refuse(`is ${preview(cell)}, not a function`);
    else put(cells, name, cell);
  }
  if (problems.length > 0) throw new CompileError(problems);
  return cells;
}

/** The default export of each module under a folder: `auth/parse.js` is the cell `auth/parse`. */
export async function loadCells(folder: string | URL): Promise<Record<string, CellFunction>> {
  const [fs, path, url] = [nodeModule("node:fs"), nodeModule("node:path"), nodeModule("node:url")];
  const root = folderPath(folder);
  const files = fs
    .readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((file) => file.split(path.sep).join("/"))
    .filter((file) => MODULE.test(file) && !NOT_A_CELL.test(file));
  const sets = files.sort().map(async (file) => {
    const name = file.replace(MODULE, "");
    try {
      return { [name]: defaultOf(await import(url.pathToFileURL(path.join(root, file)).href)) };
    } catch (error) {
      const message = `The cell ${name} does not load from ${file}: ${messageOf(error)}`;
      throw new CompileError([{ kind: "cell", name, message }]);
    }
  });
  return defineCells(...(await Promise.all(sets)));
}

/** A module that was compiled to CommonJS has its default export one level down. */
function defaultOf(module: unknown): CellFunction {
  const inner = (value: unknown): unknown => (value as { default?: unknown } | undefined)?.default;
  const exported = inner(module);
  return (typeof exported === "function" ? exported : inner(exported)) as CellFunction;
}
