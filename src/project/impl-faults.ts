import { statSync } from "node:fs";
import { join, posix } from "node:path";
import type { ImplFault } from "../analysis/rules/impl.js";
import { helpersOf } from "../manifest/helpers.js";
import { DEFAULT_EXPORT, printImpl } from "../manifest/read-impl.js";
import type { Cell, Implementation, Workflow } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";
import { nearMiss } from "../syntax/near-miss.js";
import { realPathOf } from "../system/boundary.js";
import { readText } from "../system/text-file.js";
import { partsOfExport } from "./cell-code.js";
import { CODE_ENDING, filesOfCell } from "./cell-files.js";
import { languageOf } from "./language.js";
import { fileIn, type Project } from "./project.js";
import { declarationOf, functionIn, topLevelOf, type TopLevel } from "./source/top-level.js";

type Fault = Omit<ImplFault, "span">;
type Target = Omit<Implementation, "span">;

/** Gives what is wrong with a cell's `impl`, by the project's files and its other cells. */
export function implFaultsIn(project: Project): (cell: Cell) => ImplFault | undefined {
  const { root, settings, catalog } = project;
  const fileAt = (file: string): TopLevel | undefined => {
    const text = readText(join(root, file));
    return text === undefined ? undefined : topLevelOf(text);
  };
  const targetOf = ({ id, impl }: Cell): Target =>
    impl ?? { file: filesOfCell(settings, id).source, name: DEFAULT_EXPORT };
  // One function may be exported under two names, and some systems ignore the case of a path.
  const functionOf = ({ file, name }: Target): string => fileAt(file)?.exports.get(name) ?? name;
  const pathOf = (cell: Cell): string => targetOf(cell).file.normalize().toLowerCase();

  const clashOf = (cell: Cell, impl: Target): Fault | undefined => {
    const { byId, byPath } = indexOf(catalog.workflows(), pathOf);
    const twin = byId.get(cell.id)?.find((it) => printImpl(targetOf(it)) !== printImpl(impl));
    if (twin) {
      return bad(
        `${cell.id} has its code in ${printImpl(targetOf(twin))}, by ${twin.span.source.file}. One id names one function.`,
      );
    }
    const other = byPath
      .get(pathOf(cell))
      ?.find((it) => it.id !== cell.id && (!it.impl || functionOf(it.impl) === functionOf(impl)));
    if (!other) return undefined;
    const why = other.impl
      ? `${other.id} is this function too, and two workers would undo each other's work. Use that cell's id here, or name another function.`
      : `${impl.file} is the file of ${other.id}, whose worker may rewrite all of it. Give that cell an :impl too, or name another file.`;
    return { code: "shared-impl", why };
  };

  return (cell) => {
    const { impl } = cell;
    if (!impl) return undefined;
    const [pathFault, span] = [pathFaultOf(project, impl.file), impl.span];
    if (pathFault !== undefined) return { ...bad(pathFault), span };
    if (languageOf(project)) return undefined;
    const file = fileAt(impl.file);
    const fault = clashOf(cell, impl) ?? (file && exportFaultOf(file, impl));
    if (fault) return { ...fault, span };
    const known = file && namesIn(file);
    const stray = cell.fakes?.find(
      ({ name }) => known && !known.has(name) && !(name in globalThis),
    );
    return (
      stray && {
        ...bad(
          `${impl.file} neither imports nor declares ${stray.name}, so no fake can stand in for it.`,
        ),
        span: stray.span,
      }
    );
  };
}

interface CellIndex {
  readonly byId: Map<string, Cell[]>;
  readonly byPath: Map<string, Cell[]>;
}

const indexes = new WeakMap<readonly Workflow[], CellIndex>();

/** The cells and helpers that have code. */
function indexOf(workflows: readonly Workflow[], pathOf: (cell: Cell) => string): CellIndex {
  const known = indexes.get(workflows);
  if (known) return known;
  const all = workflows.flatMap((workflow): Cell[] => [
    ...[...workflow.steps.values()].flatMap((step) =>
      step.kind === "cell" && !step.cell.prompt ? step.cell : [],
    ),
    ...helpersOf(workflow),
  ]);
  const index = { byId: grouped(all, ({ id }) => id), byPath: grouped(all, pathOf) };
  indexes.set(workflows, index);
  return index;
}

/** Why no cell may have its code in this file, if none may. */
export function pathFaultOf(project: Project, file: string): string | undefined {
  const { root, settings } = project;
  if (/^([a-z]:)?\//i.test(file))
    return `${file} is no path from the project's root. Write one, such as src/articles/queries.ts.`;
  const real = fileIn(realPathOf(root), realPathOf(join(root, file)));
  if ([file, real].some((it) => it.startsWith("../")))
    return `${file} lies outside the project. Name a file within it, which may call that code.`;
  if (real.toLowerCase() !== file.toLowerCase())
    return `${file} is reached through a link, which git does not follow. Write ${real}.`;
  if (/(^|\/)(node_modules|\.git)\//.test(file)) return `${file} is not the project's own code.`;
  if (statSync(join(root, posix.dirname(file)), { throwIfNoEntry: false })?.isFile())
    return `${posix.dirname(file)} is a file, so ${file} cannot be one.`;
  if (statSync(join(root, file), { throwIfNoEntry: false })?.isDirectory())
    return `${file} is a folder. Name a file in it.`;
  if (languageOf(project)) return undefined;
  if (!CODE_ENDING.test(file))
    return `${file} is no .ts, .mts, .js or .mjs file. Name such a file, with its ending.`;
  if (/\.(d|test|spec)\.\w+$/.test(file))
    return `${file} holds tests or declarations. Name the file with the code.`;
  const { resources, fakes } = settings.paths;
  if ([resources, fakes].some((it) => posix.normalize(it) === file))
    return `${file} is what cells are judged with, so no worker may write in it. Name another file.`;
  return undefined;
}

/** Why this export is not a function that the file declares, if it is not. */
export function exportFaultOf(file: TopLevel, impl: Target): Fault | undefined {
  const { name } = impl;
  const local = file.exports.get(name);
  if (local !== undefined) {
    const isFunction = partsOfExport(file, name).some((part) => {
      const node = declarationOf(part.node);
      const value = node.type === "VariableDeclaration" ? node.declarations[0]?.init : node;
      return functionIn(part, local) ?? !NO_FUNCTION.test(value?.type ?? "");
    });
    return isFunction ? undefined : bad(`${printImpl(impl)} is no function.`);
  }
  if (file.exports.has(name))
    return bad(`${impl.file} only passes ${name} on. Name the file that declares it.`);
  if (namesIn(file).has(name))
    return bad(
      `${impl.file} has ${name}, but does not export it. Export it from the file that declares it.`,
    );
  if (
    name !== DEFAULT_EXPORT &&
    file.program.body.some(({ type }) => type === "ExportAllDeclaration")
  )
    return bad(
      `${impl.file} does not declare ${name}, and passes other files' exports on. Name the file that declares it.`,
    );
  const names = [...file.exports.keys()];
  const meant =
    nearMiss(name, names) ?? (names.length === 1 && name === DEFAULT_EXPORT ? names[0] : undefined);
  const lacks = name === DEFAULT_EXPORT ? "no default export" : `no export ${name}`;
  const hint = meant === undefined ? "" : ` Did you mean ${printImpl({ ...impl, name: meant })}?`;
  return { code: "missing-export", why: `${impl.file} has ${lacks}.${hint}` };
}

const NO_FUNCTION = /Literal$|^(Object|Array|Class)(Expression|Declaration)$|^TS\w+Declaration$/;

function namesIn({ parts, imports }: TopLevel): Set<string> {
  return new Set([
    ...parts.flatMap(({ names }) => names),
    ...imports.flatMap(({ specifiers }) => specifiers.map(({ local }) => local.name)),
  ]);
}

function bad(why: string): Fault {
  return { code: "bad-impl", why };
}
