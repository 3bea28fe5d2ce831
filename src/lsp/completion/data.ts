/** What may stand in a schema, a predicate, an example or a prompt: the keys of the data, and types. */
import { CompletionItemKind } from "vscode-languageserver";
import { isReached, keysAvailableAfter, keysAvailableAt } from "../../analysis/available.js";
import { itemTypeOf } from "../../analysis/expression-types.js";
import { outputOf } from "../../analysis/flow/flow.js";
import { describeSchema } from "../../schema/describe.js";
import { fitInRun } from "../../schema/fit/json.js";
import { FROM } from "../../schema/from.js";
import { shorten } from "../../schema/print.js";
import { ANY, EMPTY_MAP, type Entry, type Schema } from "../../schema/schema.js";
import { writeKey } from "../../schema/short/names.js";
import { entriesOf, fieldOf, itemsOf, nameOf, textOf, type Form } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import type { Cursor } from "../cursor.js";
import { formsWithin, replace } from "../edits/forms.js";
import { typeIn } from "../edits/keys.js";
import { originOf } from "../hover.js";
import { usesIn } from "../keys.js";
import { projectAfter } from "../project-after.js";
import type { PlacedStep } from "../steps.js";
import type { Gap } from "./gap.js";
import { stepsAt } from "./names.js";
import { blank, type Offer } from "./offer.js";
import { entriesIn, offersInDispatch } from "./rules.js";
import { typesAt } from "./types.js";

interface Key {
  readonly key: string;
  readonly schema: Schema;
  /** Where its schema is written. */
  readonly span?: Span;
  readonly note?: string;
}

const FROM_KEY: Offer = {
  label: FROM,
  kind: CompletionItemKind.Keyword,
  doc: "A type or a validator that the project exports, as in src/tasks.ts#Task.",
  value: { raw: `"${blank()}"` },
};

const ENTRY_PROPERTIES = {
  optional: "The key may be absent.",
  secret: "Whether its value is masked in messages, traces and the history.",
};

/** Between the braces of Malli's `[:pin {} :string]`. */
function entryProperties(written: Form | undefined): Offer[] {
  return Object.entries(ENTRY_PROPERTIES)
    .filter(([label]) => !fieldOf(written, label))
    .map(([label, doc]) => {
      return { label, doc, kind: CompletionItemKind.Property, value: { code: "true" } };
    });
}

export function offersInSchema(cursor: Cursor, gap: Gap): Offer[] {
  const { forms, slot, spelling } = gap;
  const [mark, parent, outer] = forms;
  const isMap = (form?: Form): boolean =>
    form?.kind === "vector" && nameOf(form.items[0]) === "map";
  const isKey = entriesOf(parent).some(({ key }) => key === mark);
  if (isKey && itemsOf(outer)?.[1] === parent && isMap(forms[3])) return entryProperties(parent);
  const isHead = itemsOf(parent)?.[0] === mark;
  // In Malli an entry is a vector, which may be there or not.
  const [isInEntry, needsEntry] = [isHead && isMap(outer), !isHead && isMap(parent)];
  if (!isKey && !isInEntry && !needsEntry) return typesAt(gap, spelling === "edn" && isHead);

  const map = isInEntry ? outer : parent;
  const from =
    isKey && entriesOf(parent).length === 1 && textOf(gap.word).includes("$") ? [FROM_KEY] : [];
  if (from.length > 0 || map !== slot.form || slot.shape.role !== "input") return from;
  const written = [
    ...entriesOf(map).map(({ key }) => key),
    ...(itemsOf(map) ?? []).map((entry) => itemsOf(entry)?.[0]),
  ].map((key) => nameOf(key));
  const isNew = ({ key }: Key): boolean => !written.includes(key) && !written.includes(`${key}?`);
  return (isOfOutputTransform(gap) ? keysOnceRun : keysBefore)(cursor, gap)
    .filter(isNew)
    .map((found) => {
      const offer = offerOf(found, gap);
      const value = { code: typeIn(gap.root, found.schema, found.span, gap.document.shared) };
      if (needsEntry) return { ...offer, text: { items: [found.key, value] } };
      if (isInEntry && itemsOf(parent)?.length === 1) {
        return { ...offer, text: { code: `:${found.key} ${value.code}` } };
      }
      return { ...offer, value, ...(spelling !== "edn" && { text: writeKey(found.key, false) }) };
    });
}

/** Of a schema, which lies under `schema` in its transform. */
function isOfOutputTransform({ root, slot }: Gap): boolean {
  const [, , transform, holder] = formsWithin(root, slot.form);
  return fieldOf(transform, "fn") !== undefined && fieldOf(holder, "output") === transform;
}

/** A predicate sees what reaches its step, and what the step adds. */
export function offersInPredicate(cursor: Cursor, gap: Gap): Offer[] {
  const keys = keysOnceRun(withoutDispatches(cursor, gap), gap);
  const entries = keys.map(({ key, schema, note }) => {
    return { key, schema, optional: false, doc: note };
  });
  return offersInDispatch(cursor, gap, { ...EMPTY_MAP, entries });
}

/** Nothing is known of a step while one of its dispatches is half-typed, so it is read without them. */
function withoutDispatches(cursor: Cursor, { root, slot }: Gap): Cursor {
  const forms = formsWithin(root, slot.form);
  const row = forms[forms.findIndex((it) => it === fieldOf(slot.graph, "dispatches")) - 1];
  if (!row) return cursor;
  const [after = ""] = /\s*$/.exec(textOf(row)) ?? [];
  return { ...cursor, project: projectAfter(cursor, [replace(row, `[]${after}`)]) };
}

/** What the step adds comes first. Where it runs for each item, these are the keys of one item. */
function keysOnceRun(cursor: Cursor, gap: Gap): Key[] {
  const steps = stepsAt(cursor, gap);
  const [placed = steps[0]] = reachedAmong(steps);
  if (!placed) return [];
  const { workflow, step } = placed;
  const own = usesIn(workflow).flatMap(({ key, span, entry, ...use }): Key[] => {
    if (use.step !== step || !use.cell || !entry) return [];
    const note = use.role === "makes" ? `from ${step.name}` : undefined;
    return [{ key, span, schema: entry.schema, note }];
  });
  const after = step.each ? [] : keysAvailableAfter(workflow, step.name);
  const before = availableTo(placed);
  // A cell that no edge leads to yet will have what it reads.
  const all: Key[] = [...own.filter(({ note }) => note), ...before, ...after, ...own];
  return all
    .filter(({ key }, at) => all.findIndex((it) => it.key === key) === at)
    .filter(({ key }) => after.length === 0 || after.some((it) => it.key === key))
    .map((found) => ({ ...found, ...after.find(({ key }) => key === found.key) }));
}

export function offersInExample(cursor: Cursor, gap: Gap, role: "reads" | "makes"): Offer[] {
  return keysOfStep(cursor, gap, role).map((key) => offerOf(key, gap));
}

/** Under `each`, for `of`: the keys that may hold a list. */
export function offersOfLists(cursor: Cursor, gap: Gap): Offer[] {
  return keysBefore(cursor, gap)
    .filter(
      ({ schema }) => fitInRun(schema, { kind: "sequential", item: ANY }).verdict !== "mismatch",
    )
    .map((key) => offerOf(key, gap));
}

/** For `as` and `pick`: the keys that the cell or the workflow reads, or gives. */
export function offersOfItem(cursor: Cursor, gap: Gap, role: "reads" | "makes"): Offer[] {
  const [child] = stepsAt(cursor, gap).flatMap(({ step }) =>
    step.kind === "workflow" ? step.workflow : [],
  );
  if (!child) return offersInExample(cursor, gap, role);
  const keys = role === "reads" ? child.input : outputOf(child);
  return (keys?.entries ?? []).map((key) => offerOf(key, gap));
}

function offerOf({ key, schema, span, note }: Key, { root, document }: Gap): Offer {
  const detail = shorten(typeIn(root, schema, span, document.shared));
  return { label: key, kind: CompletionItemKind.Field, detail, doc: note };
}

function reachedAmong(steps: readonly PlacedStep[]): PlacedStep[] {
  return steps.filter(({ workflow, step }) => isReached(workflow, step.name));
}

/** Those that are sure to be there come first. */
function availableTo({ workflow, step }: PlacedStep): Key[] {
  const made = new Map(usesIn(workflow).map((use) => [use.key, use.span]));
  return keysAvailableAt(workflow, step.name)
    .sort((a, b) => Number(b.always) - Number(a.always))
    .map(({ key, schema, always }) => {
      const note = `${originOf(workflow, step.name, key)}${always ? "" : ", on some paths"}`;
      return { key, schema, span: made.get(key), note };
    });
}

/** Where no edge leads yet, any key may be. */
function keysBefore(cursor: Cursor, gap: Gap): Key[] {
  const steps = stepsAt(cursor, gap);
  const reached = reachedAmong(steps);
  for (const placed of reached) {
    const keys = availableTo(placed);
    if (keys.length > 0) return keys;
  }
  if (reached.length > 0) return [];
  const workflow = steps[0]?.workflow ?? cursor.project.catalog.workflowIn(cursor.file);
  const others = (workflow ? usesIn(workflow) : []).flatMap(({ key, span, role, entry, step }) => {
    const note = `from ${step?.name ?? "the input"}, once an edge leads here`;
    return role === "makes" && entry && step !== steps[0]?.step
      ? [[key, { key, schema: entry.schema, span, note }] as const]
      : [];
  });
  return [...new Map(others).values()];
}

function keysOfStep(cursor: Cursor, gap: Gap, role: "reads" | "makes"): Key[] {
  const keysOf = ({ workflow, step }: PlacedStep): Key[] =>
    usesIn(workflow).flatMap(({ key, span, entry, ...use }) => {
      return use.step === step && use.role === role && entry && !use.isOfEach
        ? { key, span, schema: entry.schema }
        : [];
    });
  const keys = stepsAt(cursor, gap)
    .map(keysOf)
    .find((found) => found.length > 0);
  return [...new Map(keys?.map((found) => [found.key, found])).values()];
}

/** After `{{` in a prompt: the keys of the cell's input, or those under the path so far. */
export function offersInPrompt(cursor: Cursor, gap: Gap): Offer[] {
  const { source, start } = gap.word;
  if (!/\{\{\s*$/.test(source.text.slice(Math.max(0, start - 20), start))) return [];
  const [placed] = stepsAt(cursor, gap);
  if (placed?.step.kind !== "cell") return [];
  const path = source.text.slice(start, cursor.offset).split(".").slice(0, -1);
  return entriesUnder(placed.step.cell.input, path).map(({ key, schema, doc }) => ({
    label: [...path, key].join("."),
    kind: CompletionItemKind.Variable,
    detail: describeSchema(schema, gap.word),
    doc,
  }));
}

function entriesUnder(schema: Schema, [key, ...rest]: readonly string[]): readonly Entry[] {
  if (key === undefined) return entriesIn(schema);
  if (/^\d+$/.test(key)) return entriesUnder(itemTypeOf(schema), rest);
  return entriesIn(schema).flatMap((it) => (it.key === key ? entriesUnder(it.schema, rest) : []));
}
