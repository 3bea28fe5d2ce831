/** `$copy` and `$result` in the editor: what they may name, and what they stand for. */
import { CompletionItemKind } from "vscode-languageserver";
import { dataSchemaOf, resumeSchemasOf } from "../analysis/scenario-schemas.js";
import {
  Copier,
  COPY,
  EVERY,
  keyIn,
  partOf,
  pathIn,
  RESULT,
  VERBATIM,
  WITHOUT,
} from "../manifest/copies.js";
import { sourceOfResult } from "../manifest/scenario-data.js";
import { stepsInside, type Workflow } from "../manifest/workflow.js";
import { abridged } from "../schema/abridge.js";
import { valueOf } from "../schema/read-value.js";
import type { Entry } from "../schema/schema.js";
import { summarizeType } from "../schema/short/print.js";
import { toJson } from "../schema/value.js";
import { entriesOf, fieldOf, itemsOf, nameOf, textOf, type Form } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { asText, fenced } from "../system/markdown.js";
import type { Gap } from "./completion/gap.js";
import type { Offer } from "./completion/offer.js";
import type { Cursor } from "./cursor.js";
import { formsAround, formsWithin } from "./edits/forms.js";

const MARKS = {
  [COPY]:
    "Starts from a sample, from input, or from something earlier. The other keys here change it.",
  [VERBATIM]: "Takes the value as it is written, whatever marks it seems to have.",
};
const CHANGES = {
  [WITHOUT]: "The keys, or the positions, to leave out of the copy.",
  [EVERY]: "Changes for every item of the copy.",
};
const MOST_SHOWN_BYTES = 2000;

/** Something that a `$copy` can name. */
interface Original {
  readonly name: string;
  readonly span: Span;
  /** As it is written. */
  readonly form: Form;
  readonly detail: string;
}

/** `forms` lead from the reference out to the root. */
function originalsAt({ project, file }: Cursor, forms: readonly Form[]): Original[] {
  const document = project.catalog.documentIn(file);
  const samples = [...(document?.samples(document.source).values() ?? [])].flat();
  const lists = forms.flatMap((form) => [fieldOf(form, "examples"), fieldOf(form, "scenarios")]);
  const items = (itemsOf(lists.find((list) => list && forms.includes(list))) ?? []).flatMap(
    (item) => [item, ...(itemsOf(fieldOf(item, "then")) ?? [])],
  );
  const at = items.findLastIndex((item) => forms.includes(item));
  const input = fieldOf(items[at], "input") ?? fieldOf(items[at], "resume");
  const earlier = items.slice(0, Math.max(at, 0)).reverse();
  const named = (name: string | undefined, form: Form | undefined, detail: string): Original[] =>
    name !== undefined && form ? [{ name, span: form, form, detail }] : [];
  return [
    ...named("input", input && forms.includes(input) ? undefined : input, "its own input"),
    ...named("previous", earlier[0], "the one before"),
    ...earlier.flatMap((item) => named(nameOf(fieldOf(item, "name")), item, "an earlier one")),
    ...samples.map(({ name, span, value }) => ({
      name,
      span,
      form: value,
      detail: span.source.file,
    })),
  ];
}

/** The workflow that the run around these forms is of. */
function workflowRunAt(
  { project: { catalog }, open, file }: Cursor,
  forms: readonly Form[],
): Workflow | undefined {
  const read = catalog.workflowIn(file);
  const own = read?.complete
    ? read
    : open.lastGoodWorkflows().find(({ span }) => span.source.file === file);
  const run = runAround(forms);
  const id = nameOf(fieldOf(run, "workflow"));
  const known = own?.scenarios
    ?.flatMap(({ runs }) => runs)
    .find(({ span }) => span.start === run?.start);
  return catalog.workflowNamed(id ?? known?.workflow.name ?? own?.id ?? "", own);
}

/** From the root in, the forms are: the scenarios, one of them, and then perhaps its `then` and one of those. */
function runAround(forms: readonly Form[]): Form | undefined {
  const [root, list, scenario, then, later] = forms.toReversed();
  if (!list || list !== fieldOf(root, "scenarios")) return undefined;
  return then && then === fieldOf(scenario, "then") ? later : scenario;
}

/** Undefined outside the data of an example, a sample or a scenario. */
export function offersOfMarks(cursor: Cursor, gap: Gap): Offer[] | undefined {
  const forms = formsWithin(gap.root, gap.forms[0] ?? gap.slot.form);
  const [mark, map] = forms;
  const role =
    [gap.slot.shape, gap.slot.parent?.shape].map((it) => it?.table?.key.role).find(Boolean) ?? "";
  if (!/^(sample|example-.*|scenario-(in|out)put|scenario-resume)$/.test(role)) return undefined;
  const pair = entriesOf(map).find(({ key, value }) => key === mark || value === mark);
  const isKey = pair?.key === mark;
  if (isKey && textOf(gap.word).includes("$")) {
    const isCopy = forms.some((form) => fieldOf(form, COPY));
    const result = runAround(forms) && {
      [RESULT]: "A key of the data that an earlier run ended with.",
    };
    return Object.entries({ ...MARKS, ...(isCopy && CHANGES), ...result }).map(([label, doc]) => {
      return { label, doc, kind: CompletionItemKind.Keyword };
    });
  }
  const key = isKey ? undefined : nameOf(pair?.key);
  if (key === RESULT) return resultsBefore(cursor, forms).map(offerOf);
  if (key !== COPY) return undefined;
  return originalsAt(cursor, forms).flatMap(({ name, form, detail }) => {
    const keys = entriesOf(form).flatMap((it) => keyIn(it.key) ?? []);
    const isItem = forms.some((list) => itemsOf(list)?.includes(form)) || keys.includes("input");
    const labels = isItem
      ? keys.filter((it) => it === "input" || it === "output").map((it) => `${name}.${it}`)
      : [name, ...keys.filter((it) => !it.startsWith("$")).map((it) => `${name}.${it}`)];
    return labels.map((label) => ({ label, detail, kind: CompletionItemKind.Variable }));
  });
}

/** For each run of the scenario before the one around these forms: the keys that it may end with. */
function dataBefore(
  cursor: Cursor,
  forms: readonly Form[],
): { name?: string; entries: readonly Entry[] }[] {
  const [root, list, scenario, then] = forms.toReversed();
  if (!root || !list || !scenario || !then) return [];
  const chains = [
    [scenario],
    ...(itemsOf(fieldOf(scenario, "then")) ?? []).map((it) => [it, then, scenario]),
  ];
  const at = chains.findIndex(([run]) => run === runAround(forms));
  return chains.slice(0, Math.max(at, 0)).map((chain) => {
    const workflow = workflowRunAt(cursor, [...chain, list, root]);
    const entries = workflow ? dataSchemaOf(workflow, { status: "halted" }).entries : [];
    return { name: nameOf(fieldOf(chain[0], "name")), entries };
  });
}

function resultsBefore(cursor: Cursor, forms: readonly Form[]): Entry[] {
  return dataBefore(cursor, forms).flatMap(({ entries }) => entries);
}

function offerOf({ key, schema, doc }: Entry): Offer {
  return { label: key, kind: CompletionItemKind.Field, detail: summarizeType(schema), doc };
}

export function offersInScenario(cursor: Cursor, gap: Gap): Offer[] {
  const forms = formsWithin(gap.root, gap.slot.form);
  const workflow = workflowRunAt(cursor, forms);
  const names = (labels: Iterable<string>, kind: CompletionItemKind): Offer[] =>
    [...labels].map((label) => ({ label, kind }));
  const { role } = gap.slot.shape;
  if (role === "scenario-workflow") {
    return names(
      cursor.project.catalog.workflows().map(({ id }) => id),
      CompletionItemKind.Module,
    );
  }
  if (!workflow) return [];
  if (role === "scenario-exit")
    return names(workflow.outcomes?.keys() ?? [], CompletionItemKind.EnumMember);
  if (role === "scenario-step")
    return names(
      stepsInside(workflow).map(({ name }) => name),
      CompletionItemKind.Function,
    );
  if (role === "scenario-input") return workflow.input.entries.map(offerOf);
  if (role === "scenario-resume")
    return resumeSchemasOf(workflow).flatMap(({ entries }) => entries.map(offerOf));
  const promised = workflow.output?.entries ?? [];
  return [...promised, ...dataSchemaOf(workflow, { status: "completed" }).entries].map(offerOf);
}

/** A name in a scenario or after a mark: where it leads, and what a hover says of it. */
export function referenceAt(
  cursor: Cursor,
): { span: Span; target?: Span; words?: string } | undefined {
  const { catalog } = cursor.project;
  const document = catalog.documentIn(cursor.file);
  if (!document?.kind) return undefined;
  const { source } = document;
  const forms = formsAround(catalog, { source, start: cursor.offset, end: cursor.offset });
  const [span, map] = forms;
  const pair = entriesOf(map).find(({ key, value }) => key === span || value === span);
  const [key, name, path] = [nameOf(pair?.key), nameOf(pair?.value), pathIn(pair?.value) ?? []];
  if (!span || !map) return undefined;
  if (key === COPY) {
    const [first, ...keys] = path;
    const original = originalsAt(cursor, forms).find((it) => it.name === first);
    if (!original) return undefined;
    // A part that is itself copied is not written there, so the way ends at what holds it.
    const target = keys.reduce((form, part) => partOf(form, part) ?? form, original.form);
    const whole = expansionOf(cursor, forms.slice(1));
    const json =
      whole && JSON.stringify(abridged(toJson(valueOf(whole)), MOST_SHOWN_BYTES), null, 2);
    return {
      span,
      target: keys.length > 0 ? target : original.span,
      words: json && fenced(json, "json"),
    };
  }
  const run = runAround(forms);
  if (!run || pair?.value !== span) return undefined;
  if (key === RESULT) {
    const before = dataBefore(cursor, forms);
    const entryIn = (at: number, part = ""): Entry | undefined =>
      before[at]?.entries.find((it) => it.key === part);
    const found = sourceOfResult(path, before, (at, part) => entryIn(at, part) !== undefined);
    const entry = entryIn(found.run, found.keys[0]);
    const words =
      entry &&
      `${fenced(`${entry.key}: ${summarizeType(entry.schema)}`, "yaml")}\n\nFrom step ${found.run + 1} of this scenario.`;
    return { span, target: entry?.span, words };
  }
  const workflow = map === run ? workflowRunAt(cursor, forms) : undefined;
  if (key === "workflow" && workflow)
    return { span, target: workflow.span, words: asText(workflow.doc) };
  if (key === "exit" && workflow) return { span, target: workflow.outcomeSpans?.get(name ?? "") };
  const step = key === "at" && workflow && stepsInside(workflow).find((it) => it.name === name);
  return step
    ? { span, target: step.span, words: step.kind === "cell" ? asText(step.cell.doc) : undefined }
    : undefined;
}

/** The whole value of the first of these forms, as it was read. */
function expansionOf(
  { project: { catalog }, file }: Cursor,
  [map]: readonly Form[],
): Form | undefined {
  const [document, workflow] = [
    catalog.documentIn(file),
    catalog.workflowIn(file) ?? catalog.fragmentIn(file),
  ];
  if (!document || !map) return undefined;
  const steps = [...(workflow?.steps.values() ?? [])];
  const cells = [
    ...catalog.contracts(),
    ...steps.flatMap((it) => (it.kind === "cell" ? it.cell : [])),
  ];
  const data = [
    ...cells.flatMap(({ examples }) => examples.flatMap(({ expanded }) => expanded ?? [])),
    ...(workflow?.scenarios ?? []).flatMap(({ runs }) => runs),
  ];
  const forms = new Set(data.flatMap(({ input, output }) => [input ?? [], output ?? []].flat()));
  for (const form of forms) {
    if (form.source === map.source && form.start === map.start && form.end === map.end) return form;
    for (const part of itemsOf(form) ?? entriesOf(form).map(({ value }) => value)) forms.add(part);
  }
  return new Copier(document.samples, () => undefined).expand(map);
}
