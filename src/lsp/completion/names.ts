/** The names that a manifest's own tables, and the project, offer. */
import { posix } from "node:path";
import { CompletionItemKind } from "vscode-languageserver";
import { targetOfExit } from "../../manifest/exits.js";
import { DEFAULT_LABEL, routingOf, TIMEOUT_LABEL } from "../../manifest/outcomes.js";
import { ENDINGS, type Step, type Workflow } from "../../manifest/workflow.js";
import { entriesOf, fieldOf, itemsOf, nameOf, type Form } from "../../syntax/form.js";
import type { Cursor } from "../cursor.js";
import { formsWithin } from "../edits/forms.js";
import { workflowsUsing, writtenName } from "../edits/steps.js";
import { exitsDeclaredIn } from "../exits.js";
import { slotsIn } from "../slots.js";
import { documentsOf, fragmentOf, type PlacedStep } from "../steps.js";
import type { Gap } from "./gap.js";
import type { Offer } from "./offer.js";

const ENDS = { end: "the run ends well", error: "the run fails", halt: "the run waits" };

/** The step that the cursor is in: as the text has it, and then as it last could be read. */
export function stepsAt({ open, project, file }: Cursor, { slot }: Gap): PlacedStep[] {
  const name = nameOf(slot.step);
  const isHere = (step: Step): boolean =>
    step.span.source.file === file && writtenName(step) === name;
  const workflows: Workflow[] = [
    ...workflowsUsing(project.catalog, file),
    ...open.lastGoodWorkflows(),
  ];
  return workflows.flatMap((workflow) => {
    const own = workflow.span.source.file === file ? workflow.steps.get(name ?? "") : undefined;
    const step = [...workflow.steps.values()].find(isHere) ?? own;
    return step ? { workflow, step } : [];
  });
}

export function stepNames({ project }: Cursor, { root, kind, slot }: Gap): Offer[] {
  const own = slotsIn(root, kind)
    .filter(({ shape, graph }) => shape.role === "declaration" && graph === slot.graph)
    .map(({ form, value }) => ({ key: form, value }));
  const spliced = entriesOf(fieldOf(slot.graph, "fragments")).flatMap(({ value: use }) => {
    const fragment = fragmentOf(project, use);
    const hidden = fieldOf(use, "as") && nameOf(fieldOf(fragment, "entry"));
    return entriesOf(fieldOf(fragment, "cells")).filter(({ key }) => nameOf(key) !== hidden);
  });
  return [...own, ...spliced].map(({ key, value }) => ({
    label: nameOf(key) ?? "",
    kind: CompletionItemKind.Function,
    detail: nameOf(fieldOf(value, "id") ?? value),
    doc: nameOf(fieldOf(value, "doc")),
  }));
}

export function targets(cursor: Cursor, gap: Gap): Offer[] {
  const kind = CompletionItemKind.Constant;
  return [
    ...stepNames(cursor, gap),
    ...namesIn(fieldOf(gap.slot.graph, "exits")).map((exit) => ({ label: `_exit/${exit}`, kind })),
    ...exitsDeclaredIn(gap.root).map(({ name }) => {
      return { label: targetOfExit(name), kind, detail: "the run ends by this exit" };
    }),
    ...ENDINGS.map((label) => ({ label, kind, detail: ENDS[label] })),
  ];
}

export function labels(cursor: Cursor, gap: Gap): Offer[] {
  const name = nameOf(gap.slot.step) ?? "";
  const rowIn = (table: string): Form | undefined => fieldOf(fieldOf(gap.slot.graph, table), name);
  const isEdge = gap.slot.parent?.form === rowIn("edges");
  const names = [
    ...stepsAt(cursor, gap).flatMap(({ step }) => outcomesOf(step, isEdge)),
    ...entriesOf(rowIn("edges")).map(({ key }) => nameOf(key)),
    ...(rowIn("timeouts") ? [TIMEOUT_LABEL] : []),
    ...(rowIn("dispatches") ? [DEFAULT_LABEL] : []),
  ];
  return names.flatMap((label) => (label ? { label, kind: CompletionItemKind.EnumMember } : []));
}

function outcomesOf(step: Step, isEdge: boolean): (string | undefined)[] {
  if (step.kind === "join" || (step.each && isEdge)) return ["done", "failure"];
  if (step.kind === "workflow")
    return [...(step.workflow.outcomes?.keys() ?? ["success"]), "failure"];
  if (step.kind !== "cell") return [];
  const { output, transitions } = step.cell;
  return [
    ...routingOf(step).outcomes.map(({ label }) => label),
    ...transitions.map(({ name }) => name),
    ...(output.kind === "per-transition" ? output.schemas.keys() : []),
  ];
}

export function ids({ project, file }: Cursor): Offer[] {
  return documentsOf(project).flatMap(({ kind, id, source, root, definitions }): Offer[] => {
    const docOf = (form: Form | undefined): string | undefined => nameOf(fieldOf(form, "doc"));
    const detail = source.file;
    const cells = definitions.map(({ id, form }) => {
      return { label: id.name, kind: CompletionItemKind.Function, detail, doc: docOf(form) };
    });
    if (kind !== "workflows" || source.file === file) return cells;
    return [
      { label: id.name, kind: CompletionItemKind.Module, detail, doc: docOf(root) },
      ...cells,
    ];
  });
}

export function helpers({ project }: Cursor): Offer[] {
  return project.catalog.functions().map(({ id, form }) => ({
    label: id.name,
    kind: CompletionItemKind.Function,
    detail: nameOf(fieldOf(form, "impl")),
    doc: nameOf(fieldOf(form, "doc")),
  }));
}

export function fragmentFiles({ project }: Cursor): Offer[] {
  const base = posix.dirname(project.folders.workflows);
  return documentsOf(project)
    .filter(({ kind }) => kind === "fragments")
    .map(({ source }) => posix.relative(base, source.file))
    .map((ref) => ({ label: ref, kind: CompletionItemKind.File, text: { text: ref } }));
}

/** The exits of the fragment that a host is leading on. */
export function exits({ project }: Cursor, { root, slot }: Gap): Offer[] {
  const [, , use] = formsWithin(root, slot.form);
  const names = namesIn(fieldOf(fragmentOf(project, use), "exits"));
  return names.map((label) => ({ label, kind: CompletionItemKind.EnumMember }));
}

export function resources({ open }: Cursor): Offer[] {
  return open.resources().map((label) => ({ label, kind: CompletionItemKind.Interface }));
}

function namesIn(list: Form | undefined): string[] {
  return (itemsOf(list) ?? []).flatMap((item) => nameOf(item) ?? []);
}
