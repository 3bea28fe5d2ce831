import type { Range, WorkspaceEdit } from "vscode-languageserver";
import { Catalog } from "../manifest/catalog.js";
import { START } from "../manifest/workflow.js";
import type { Project } from "../project/project.js";
import { entriesOf, textOf, wordIn } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { tiedByCopies } from "./copied-keys.js";
import { subjectAt, type Cursor, type Subject } from "./cursor.js";
import {
  CannotEdit,
  formsAround,
  replace,
  replaceName,
  setValue,
  type Edit,
} from "./edits/forms.js";
import { replaceKey } from "./edits/keys.js";
import { checkName, checkStepName, workflowsUsing } from "./edits/steps.js";
import { slotsOfId } from "./ids.js";
import { usesIn, usesLike, type KeyUse } from "./keys.js";
import { withFilesMoved } from "./move-cell.js";
import { renameSchema, selectionsOfKey } from "./named-schemas.js";
import { distinct, rangeOf, workspaceEditOf } from "./places.js";
import type { NameSlot } from "./slots.js";
import { documentsOf, slotsOfStep } from "./steps.js";

/** The name alone, without its colon or quotes. Null leaves the place to other language servers. */
export function prepareRename(cursor: Cursor): { range: Range; placeholder: string } | null {
  const subject = renamableAt(cursor);
  if (!subject) return null;
  const { span } = subject;
  const placeholder = nameOfSubject(subject);
  const start = span.start + textOf(span).indexOf(placeholder);
  const word = start < span.start ? span : { ...span, start, end: start + placeholder.length };
  const isUnderCursor = word.start <= cursor.offset && cursor.offset <= word.end;
  return { range: rangeOf(isUnderCursor ? word : span), placeholder };
}

export function renameAt(cursor: Cursor, given: string, movesFiles = false): WorkspaceEdit | null {
  const subject = renamableAt(cursor);
  if (!subject) return null;
  const { project } = cursor;
  const name = given.trim().replace(/^:/, "");
  const old = nameOfSubject(subject);
  if (name === old) return { changes: {} };
  checkName(name);
  const broken = documentsOf(project, cursor.file).find(({ complete, source }) => {
    return !complete && source.text.includes(old);
  });
  if (broken) throw new CannotEdit(`${broken.source.file} cannot be read. Correct it first.`);

  const done = (edits: Edit[]): WorkspaceEdit => workspaceEditOf(project.root, distinct(edits));
  if (subject.kind === "key") return done(renameKey(project, subject.use, name));
  if (subject.kind === "schema") return done(renameSchema(project, subject.named, name));
  if (subject.kind === "step") return done(renameStep(project, subject.slot, name));
  const edit = done(renameId(cursor, old, name));
  return movesFiles ? withFilesMoved(cursor, edit, old, name) : edit;
}

function nameOfSubject(subject: Subject): string {
  if (subject.kind === "key") return subject.use.key;
  return subject.kind === "schema" ? subject.named.name : subject.slot.name;
}

function renamableAt(cursor: Cursor): Subject | undefined {
  const subject = subjectAt(cursor);
  if (subject?.kind !== "step") return subject?.kind === "fragment-file" ? undefined : subject;
  const slots = slotsOfStep(cursor.project, subject.slot);
  const isStart = slots.some(({ role, name, graph }) => {
    const { kind, root } = cursor.project.catalog.documentIn(graph?.source.file ?? "") ?? {};
    return role === "declaration" && name === START && kind === "workflows" && graph === root;
  });
  if (isStart) throw new CannotEdit(`A run begins at "${START}", so that name must stay.`);
  return slots.length > 0 ? subject : undefined;
}

export function renameStep(project: Project, slot: NameSlot, name: string): Edit[] {
  const slots = slotsOfStep(project, slot);
  const files = new Set(slots.map(({ form }) => form.source.file));
  checkStepName(
    name,
    [...files].flatMap((file) => workflowsUsing(project.catalog, file)),
  );
  const isGroup = slots.some(({ role, parent }) => {
    return role === "declaration" && parent?.shape.table?.key.role === "step";
  });
  if (isGroup && !name.startsWith("parallel/")) {
    throw new CannotEdit('The name of a parallel group starts with "parallel/".');
  }
  return slots.map(({ form }) => replaceName(form, name));
}

function renameId(cursor: Cursor, id: string, name: string): Edit[] {
  const { catalog } = cursor.project;
  if (slotsOfId(cursor, name).length + catalog.workflowsWithId(name).length > 0) {
    throw new CannotEdit(`A cell or a workflow already has the id "${name}".`);
  }
  const slots = slotsOfId(cursor, id);
  const [workflow] = catalog.workflowsWithId(id);
  if (workflow && !slots.some(({ role }) => role === "workflow-id")) {
    throw new CannotEdit(`${workflow.source.file} is named after its file. Give it an id first.`);
  }
  return slots.map(({ form }) => replaceName(form, name));
}

function renameKey(project: Project, use: KeyUse, name: string): Edit[] {
  const { catalog } = project;
  const uses = usesLike(catalog, use);
  for (const workflow of new Set(uses.flatMap((it) => it.workflow ?? []))) {
    if (usesIn(workflow).some(({ key }) => key === name)) {
      throw new CannotEdit(`${workflow.id} already has a key named "${name}".`);
    }
    // Its keys are unknown, so one of them would be left behind.
    const unread = [...workflow.steps.values()].find(({ kind }) => kind === "unresolved");
    if (unread) {
      throw new CannotEdit(`"${unread.name}" in ${workflow.id} cannot be read. Correct it first.`);
    }
  }
  const places = uses.map(({ span }) => span);
  const inPath = (span: Span): Edit => {
    if (!name.includes(".")) return replace(wordIn(span, use.key), name);
    const where = span.source.file;
    throw new CannotEdit(`${where} has ${use.key} in a path, where a dot would begin a new part.`);
  };
  return [
    ...uses.flatMap(({ span, key, role }) =>
      role === "path"
        ? (spelledOut(catalog, span, name) ?? inPath(span))
        : replaceKey(catalog, span, key, name),
    ),
    ...tiedByCopies(project, places).map(inPath),
    ...selectionsOfKey(project, use.key, places).map((span) => replace(span, name)),
  ];
}

/** The argument `{ slug }` keeps its property, and gains the key's new name as its value. */
function spelledOut(catalog: Catalog, span: Span, name: string): Edit | undefined {
  const [form, map] = formsAround(catalog, span);
  const pair = entriesOf(map).find(({ key }) => key === form);
  return pair && map?.kind === "map" ? setValue(map, pair, name) : undefined;
}
