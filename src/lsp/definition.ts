import { join, posix } from "node:path";
import type { Location } from "vscode-languageserver";
import { producersAt } from "../analysis/available.js";
import { partsOfExport } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { faultOfFile } from "../project/contract/quotes.js";
import { topLevelOf } from "../project/source/top-level.js";
import { fieldOf, nameOf } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { readText } from "../system/text-file.js";
import { referenceAt } from "./copies.js";
import { subjectAt, type Cursor, type OpenFile, type Subject } from "./cursor.js";

import { exitTakenBy } from "./exits.js";
import { atLine, cellsOwning, codeOf, definitionsOfId, idBeside, slotsOfId } from "./ids.js";
import { usesLike, type KeyUse } from "./keys.js";
import { uriOf } from "./paths.js";
import { definitionsOfSchema } from "./named-schemas.js";
import { distinct, identityOf, placeOf } from "./places.js";
import { nameSlotsIn, type NameSlot } from "./slots.js";
import { sourceTypeDefinitionAt } from "./source-types.js";
import { declarationsOf, fragmentAt, fragmentOf, stepsMadeBy } from "./steps.js";

/** One step further in: from an edge to its cell, from a cell to its contract, and on to its code. */
export function definitionAt(cursor: Cursor): Location[] {
  const type = sourceTypeDefinitionAt(cursor);
  if (type) return [type];
  const target = referenceAt(cursor)?.target;
  if (target) return [placeOf(cursor.project.root, target)];

  const subject = subjectAt(cursor);
  const shared = subject ? undefined : sharedFileAt(cursor);
  if (shared) return shared;
  const named = subject ? undefined : cellNamedByImplAt(cursor);
  if (named) return codeOf(cursor, named.id, "source");
  const spans = subject ? definitionsOf(cursor, subject) : [];
  const id = subject && idOf(cursor, subject);
  if (spans.length === 0 && id !== undefined) return codeOf(cursor, id, "source");
  return distinct(spans).map((span) => placeOf(cursor.project.root, span));
}

/** For a file under `uses`: the contracts of its helpers, or else the file. */
function sharedFileAt({
  project: { root, catalog },
  file,
  offset,
}: Cursor): Location[] | undefined {
  const slot = nameSlotsIn(catalog.documentIn(file)).find(
    ({ role, form }) => role === "shared" && form.start <= offset && offset <= form.end,
  );
  if (!slot) return undefined;
  const helpers = catalog.functionsIn(posix.normalize(slot.name));
  if (helpers.length > 0) return helpers.map(({ id }) => placeOf(root, id.span));
  const isThere = faultOfFile(root, slot.name) === undefined;
  return isThere ? [{ uri: uriOf(join(root, slot.name)), range: atLine(0) }] : [];
}

function cellNamedByImplAt({ open, file, offset }: Cursor): ProjectCell | undefined {
  return [...open.cells().values()].find(({ contracts }) => {
    const span = contracts[0].step.cell.impl?.span;
    return span?.source.file === file && span.start <= offset && offset <= span.end;
  });
}

/** A cell's code and its test. */
export function implementationAt(cursor: Cursor): Location[] {
  const subject = subjectAt(cursor);
  const id = subject && idOf(cursor, subject);
  return id === undefined ? [] : codeOf(cursor, id, "source", "test");
}

/** The way back: from a cell's files to where the manifests give its contract. */
export function declarationOf(file: OpenFile, line: number): Location[] {
  return cellsOwning(file)
    .filter((cell) => isOnCell(file, cell, line))
    .flatMap(({ id }) => declarationsOfCell(file, id));
}

/** Of a file that holds other code, only the cell's function is the cell. */
function isOnCell({ open, file }: OpenFile, { impl, files }: ProjectCell, line: number): boolean {
  const code = impl && file === files.source && topLevelOf(readText(join(open.root, file)) ?? "");
  if (!code) return true;
  return partsOfExport(code, impl.name).some(
    ({ node: { loc } }) => loc && loc.start.line <= line + 1 && line < loc.end.line,
  );
}

export function declarationsOfCell(file: OpenFile, id: string): Location[] {
  const defined = definitionsOfId(file, id);
  const spans = defined.length > 0 ? defined : slotsOfId(file, id).map(({ form }) => form);
  return spans.map((span) => placeOf(file.project.root, span));
}

/** The id that a subject has, or that its step has. */
function idOf({ project }: OpenFile, subject: Subject): string | undefined {
  if (subject.kind === "id") return subject.slot.name;
  if (subject.kind !== "step" || !subject.slot.graph) return undefined;
  const [declaration] = declarationsOf(project, subject.slot.graph, subject.slot.name);
  const step = declaration && stepsMadeBy(project, declaration)[0]?.step;
  return step?.kind === "cell" ? step.cell.id : declaration && idBeside(declaration);
}

function definitionsOf(cursor: Cursor, subject: Subject): Span[] {
  if (subject.kind === "key") return producersOf(cursor, subject.use);
  if (subject.kind === "schema") return definitionsOfSchema(cursor.project, subject.named);
  const { slot } = subject;
  switch (subject.kind) {
    case "fragment-file": {
      const fragment = fragmentAt(cursor.project, slot.name);
      return fragment ? [fragment.id.span] : [];
    }
    case "id":
      return fieldOf(slot.parent?.form, "schema")?.kind === "map" || slot.role === "workflow-id"
        ? []
        : definitionsOfId(cursor, slot.name);
    case "step":
      return slot.role === "declaration" ? madeFrom(cursor, slot) : declared(cursor, slot);
  }
}

function declared({ project }: Cursor, { graph, name }: NameSlot): Span[] {
  if (!graph) return [];
  const exits = fieldOf(graph, "exits");
  const listed = exits && "items" in exits ? exits.items : [];
  return [
    ...declarationsOf(project, graph, name).map(({ form }) => form),
    ...[exitTakenBy(name, graph)?.span ?? []].flat(),
    ...listed.filter((exit) => name === `_exit/${nameOf(exit) ?? ""}`),
  ];
}

/** The fragment's entry for an `as`; for a cell that is defined elsewhere, that place. */
function madeFrom(cursor: Cursor, slot: NameSlot): Span[] {
  const { project } = cursor;
  const fragment = slot.value ? undefined : fragmentOf(project, slot.parent?.form);
  const entry = nameOf(fieldOf(fragment, "entry"));
  if (fragment && entry) return declarationsOf(project, fragment, entry).map(({ form }) => form);
  const id = idBeside(slot);
  const isOwn = fieldOf(slot.value, "schema")?.kind === "map";
  return id === undefined || isOwn ? [] : definitionsOfId(cursor, id);
}

/** Those whose values can reach a reader, in each workflow that has it. */
function producersOf({ project: { catalog } }: Cursor, use: KeyUse): Span[] {
  if (use.role === "makes" || use.role === "example") return [use.span];
  const uses = usesLike(catalog, use);
  const readers = uses.filter(({ span }) => identityOf(span) === identityOf(use.span));
  return readers.flatMap(({ workflow, step, role, key }) => {
    // A predicate sees what its own step adds.
    const own = uses.filter((it) => role === "tests" && it.step === step && it.role === "makes");
    if (own.length > 0 || !workflow) return own.map(({ span }) => span);
    if (step?.each?.as.name === key) return [step.each.as.span];
    const producers = producersAt(workflow, step?.name ?? "end", key);
    return producers.flatMap(({ entry }) => entry.span ?? []);
  });
}
