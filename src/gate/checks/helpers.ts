import { join } from "node:path";
import { placeOfHelper } from "../../manifest/helpers.js";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { essenceOfCell, isAsync, placeOfCell } from "../../project/cell-code.js";
import { integrationTestOf } from "../../project/cell-files.js";
import { cellsOfProject, usersOf, type ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { importResolver, importsIn } from "../../project/source/imports.js";
import { nameOf, nodesIn, parseTypeScript } from "../../project/source/syntax-tree.js";
import { mentionsOf, topLevelOf } from "../../project/source/top-level.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { readText } from "../../system/text-file.js";
import type { Check, Submission } from "../check.js";

/** The cell's helpers are written, and it calls no others. A helper that needs no resource is not async. */
export const helpers: Check = {
  name: "helpers",
  appliesTo: (submission) =>
    !submission.cell.language &&
    submission.stage !== "plan" &&
    (submission.cell.helpers.length > 0 ||
      submission.cell.isHelper ||
      unnamedHelpersOf(submission).length > 0),
  run(submission) {
    const summary = faultOf(submission);
    return summary === undefined ? {} : { failure: { summary } };
  },
};

function faultOf(submission: Submission): string | undefined {
  const { cell, folder } = submission;
  const read = (file: string): string | undefined => readText(join(folder, file));
  const { source, test } = cell.files;
  const unwritten = cell.helpers.find((it) => isUnwritten(it, read(it.files.source)));
  if (unwritten)
    return `It uses ${unwritten.id}, and ${placeOfCell(unwritten)} is not written yet.`;
  if (cell.isSynchronous && isAsync(cell, read(source)))
    return "It is async, but a helper that needs no resource is called without waiting.";

  const unnamed = unnamedHelpersOf(submission);
  const neighbours = unnamed.filter(({ file }) => file === source).map(({ name }) => name);
  const impl = cell.impl && {
    ...cell.impl,
    helpers: [...(cell.impl.helpers ?? []), ...neighbours],
  };
  const code = essenceOfCell({ impl }, read(source)) ?? "";
  for (const [file, text] of [[source, code] as const, [test, read(test) ?? ""] as const]) {
    const resolve = importResolver(join(folder, file));
    const specifiers = importsIn(text).map(({ specifier }) => specifier);
    const called = unnamed.find((helper) => {
      if (helper.file === file) return callsInFile(code, read(file) ?? "", helper.name);
      const isOfHelper = (it: string): boolean => resolve(it).includes(join(folder, helper.file));
      return importsName(text, specifiers.filter(isOfHelper), helper.name);
    });
    if (called)
      return `${file} uses ${called.name} of ${called.file}, which is the helper ${called.id}. The cell does not name it under "uses".`;
  }
  return undefined;
}

interface Unnamed {
  readonly id: string;
  readonly file: string;
  readonly name: string;
}

/** A function that is only ever a step is the project's ordinary code, which any of it may call. */
function unnamedHelpersOf({ cell, around: { project } }: Submission): Unnamed[] {
  const named = new Set([cell, ...cell.helpers].map(({ id }) => id));
  const others = project.catalog.functions().flatMap((definition) => {
    const [id, place] = [definition.id.name, placeOfHelper(definition)];
    return place && !named.has(id) ? { id, ...place } : [];
  });
  const cells = others.length > 0 ? cellsOfProject(project) : undefined;
  return others.filter(({ id }) => cells?.get(id)?.isHelper !== false);
}

function callsInFile(code: string, whole: string, name: string): boolean {
  const local = topLevelOf(whole)?.exports.get(name) ?? name;
  return mentionsOf(topLevelOf(code)?.parts ?? []).has(local);
}

/** Of a module that is imported whole, the export is looked for by its name. */
function importsName(text: string, specifiers: readonly string[], name: string): boolean {
  const program = specifiers.length > 0 ? parseTypeScript(text) : undefined;
  const nodes = program ? nodesIn(program) : [];
  const imports = nodes
    .filter((node) => node.type === "ImportDeclaration")
    .filter(({ source }) => specifiers.includes(source.value));
  const names = imports.flatMap(({ specifiers }) =>
    specifiers.map((it) => {
      if (it.type === "ImportSpecifier") return nameOf(it.imported);
      return it.type === "ImportDefaultSpecifier" ? DEFAULT_EXPORT : "*";
    }),
  );
  const isWhole = names.includes("*") || imports.length < specifiers.length;
  return names.includes(name) || (isWhole && nodes.some((node) => nameOf(node) === name));
}

/**
 * The tests of these helpers' users, and of their workflows. A change of a helper may rightly
 * break them, and each is run in its own turn, so none is held against another cell.
 */
export function testsRestingOn(project: Project, cells: readonly ProjectCell[]): string[] {
  const users = cells.flatMap((cell) => usersOf(project, cell));
  const workflows = project.catalog
    .workflows()
    .filter(({ id }) => users.some(({ workflows }) => workflows.includes(id)));
  return [
    ...users.map(({ files }) => files.test),
    ...workflows.map((workflow) => integrationTestOf(project, workflow)),
  ];
}
