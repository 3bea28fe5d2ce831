import type { Range, WorkspaceEdit } from "vscode-languageserver";
import { START } from "../manifest/workflow.js";
import type { Project } from "../project/project.js";
import { textOf } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { subjectAt, type Cursor, type Subject } from "./cursor.js";
import { CannotEdit, replace, replaceName, type Edit } from "./edits/forms.js";
import { checkName, checkStepName, workflowsUsing } from "./edits/steps.js";
import { slotsOfId } from "./ids.js";
import { withFilesMoved } from "./move-cell.js";
import { renameSchema } from "./named-schemas.js";
import { distinct, rangeOf, workspaceEditOf } from "./places.js";
import { innerKeyAt, renameKey } from "./rename/keys.js";
import { labelAt, refuseFixed, renameLabel, stepInLabels, type LabelUse } from "./rename/labels.js";
import { withCode } from "./rename/renaming.js";
import type { NameSlot } from "./slots.js";
import { documentsOf, slotsOfStep } from "./steps.js";

/** Anything that has a name, and places that must agree on it. */
export type Named =
  Subject | { readonly kind: "label"; readonly span: Span; readonly use: LabelUse };

export function namedAt(cursor: Cursor): Named | undefined {
  const subject = subjectAt(cursor);
  // A target is no step where it takes an exit.
  if (subject && (subject.kind !== "step" || slotsOfStep(cursor.project, subject.slot).length > 0))
    return subject;
  const label = labelAt(cursor);
  if (label) return { kind: "label", span: label.span, use: label };
  const use = innerKeyAt(cursor);
  return use && { kind: "key", span: use.span, use };
}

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

  if (subject.kind === "key") return withCode(cursor, renameKey(cursor, subject.use, name));
  if (subject.kind === "label") return withCode(cursor, renameLabel(project, subject.use, name));
  if (subject.kind === "schema" || subject.kind === "step") {
    const edits =
      subject.kind === "schema"
        ? renameSchema(project, subject.named, name)
        : renameStep(project, subject.slot, name);
    return withCode(cursor, { kind: subject.kind, old, name, edits, leftovers: [] });
  }
  const edit = workspaceEditOf(project.root, distinct(renameId(cursor, old, name)));
  return movesFiles ? withFilesMoved(cursor, edit, old, name) : edit;
}

function nameOfSubject(subject: Named): string {
  if (subject.kind === "label") return subject.use.name;
  if (subject.kind === "key") return subject.use.key;
  return subject.kind === "schema" ? subject.named.name : subject.slot.name;
}

function renamableAt(cursor: Cursor): Named | undefined {
  const subject = namedAt(cursor);
  if (subject?.kind === "label") refuseFixed(cursor.project, subject.use);
  if (subject?.kind !== "step") return subject?.kind === "fragment-file" ? undefined : subject;
  const slots = slotsOfStep(cursor.project, subject.slot);
  const isStart = slots.some(({ role, name, graph }) => {
    const { kind, root } = cursor.project.catalog.documentIn(graph?.source.file ?? "") ?? {};
    return role === "declaration" && name === START && kind === "workflows" && graph === root;
  });
  if (isStart) throw new CannotEdit(`A run begins at "${START}", so that name must stay.`);
  return subject;
}

export function renameStep(project: Project, slot: NameSlot, name: string): Edit[] {
  const slots = slotsOfStep(project, slot);
  const files = new Set(slots.map(({ form }) => form.source.file));
  const workflows = [...files].flatMap((file) => workflowsUsing(project.catalog, file));
  checkStepName(name, workflows);
  const isGroup = slots.some(({ role, parent }) => {
    return role === "declaration" && parent?.shape.table?.key.role === "step";
  });
  if (isGroup && !name.startsWith("parallel/")) {
    throw new CannotEdit('The name of a parallel group starts with "parallel/".');
  }
  return [
    ...slots.map(({ form }) => replaceName(form, name)),
    ...stepInLabels(workflows, slot.name).map((span) => replace(span, name)),
  ];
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
