import { posix } from "node:path";
import { CompletionItemKind, type CompletionItem } from "vscode-languageserver";
import type { Kind, Role, Shape } from "../manifest/grammar.js";
import { entriesOf, fieldOf, nameOf } from "../syntax/form.js";
import {
  offersInExample,
  offersInPredicate,
  offersInPrompt,
  offersInSchema,
  offersOfItem,
  offersOfLists,
} from "./completion/data.js";
import { gapAt, MARK, type Gap } from "./completion/gap.js";
import {
  exits,
  fragmentFiles,
  helpers,
  ids,
  labels,
  resources,
  stepNames,
  targets,
} from "./completion/names.js";
import { blank, itemOf, type Offer } from "./completion/offer.js";
import { methods, offersInRule } from "./completion/rules.js";
import { skeletonOf, snippetsFor } from "./completion/snippets.js";
import { offersInScenario, offersOfMarks } from "./copies.js";
import type { Cursor } from "./cursor.js";
import type { Literal } from "./edits/literal.js";
import { isSchema } from "./slots.js";
import { sourceTypeCompletionsAt } from "./source-types.js";

const OFFERS: Partial<Record<Role | Kind, (cursor: Cursor, gap: Gap) => Offer[]>> = {
  step: stepNames,
  target: targets,
  label: labels,
  id: ids,
  shared: helpers,
  "fragment-file": fragmentFiles,
  exit: exits,
  resource: resources,
  predicate: offersInPredicate,
  given: (cursor, gap) => offersInRule(cursor, gap, "given"),
  ensures: (cursor, gap) => offersInRule(cursor, gap, "ensures"),
  method: methods,
  prompt: offersInPrompt,
  input: offersInSchema,
  output: offersInSchema,
  schema: offersInSchema,
  list: offersOfLists,
  item: (cursor, gap) => offersOfItem(cursor, gap, "reads"),
  result: (cursor, gap) => offersOfItem(cursor, gap, "makes"),
  "scenario-input": offersInScenario,
  "scenario-resume": offersInScenario,
  "scenario-output": offersInScenario,
  "scenario-workflow": offersInScenario,
  "scenario-exit": offersInScenario,
  "scenario-step": offersInScenario,
  "example-input": (cursor, gap) => offersInExample(cursor, gap, "reads"),
  "example-output": (cursor, gap) => offersInExample(cursor, gap, "makes"),
};

/** Null in a file that is not ours, and wherever there is nothing to say. */
export function completionsAt(cursor: Cursor, hasSnippets = true): CompletionItem[] | null {
  const exports = sourceTypeCompletionsAt(cursor);
  if (exports) return exports;
  const gap = gapAt(cursor);
  if (!gap) return null;
  // In a schema, the map around the cursor is not the slot's parent.
  const siblings = gap.slot.value ? entriesOf(gap.slot.parent?.form) : [];
  const seen = new Set(siblings.map(({ key }) => nameOf(key)));
  const offers = offersAt(cursor, gap).filter(({ label, kind }) => {
    const isSnippet = kind === CompletionItemKind.Snippet;
    return isSnippet || (!label.includes(MARK) && !seen.has(label) && seen.add(label));
  });
  return offers.length > 0 ? offers.map((it, rank) => itemOf(it, rank, gap, hasSnippets)) : null;
}

function offersAt(cursor: Cursor, gap: Gap): Offer[] {
  const { slot, root, kind } = gap;
  const { shape, parent } = slot;
  const stem = posix.parse(cursor.file).name.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-");
  if (!parent) return [skeletonOf(kind, stem)];
  const marks = offersOfMarks(cursor, gap);
  if (marks) return marks;
  const owner = nameOf(fieldOf(slot.graph ?? root, "id")) ?? stem;
  const isItem = parent.form.kind !== "map";
  const { fields = {}, holds } = parent.shape;
  return [
    ...(slot.value ? Object.entries(fields).flatMap(fieldOffer) : []),
    ...(shape.choices ?? []).map((label) => ({ label, kind: CompletionItemKind.EnumMember })),
    ...(OFFERS[shape.role ?? shape.kind ?? "data"]?.(cursor, gap) ?? []),
    ...(slot.value || isItem ? snippetsFor(holds, gap, owner.replaceAll("/", "-")) : []),
  ].map((offer) => withEmptyValue(offer, gap));
}

function fieldOffer([label, { doc, isHidden }]: [string, Shape]): Offer[] {
  return isHidden ? [] : [{ label, kind: CompletionItemKind.Property, doc }];
}

/** A new key gets the brackets or the quotes that its value takes, with the cursor between them. */
function withEmptyValue(offer: Offer, { slot, spelling, lacksValue }: Gap): Offer {
  const { label, kind } = offer;
  const shape = kind === CompletionItemKind.Property && slot.parent?.shape.fields?.[label];
  if (!shape || !lacksValue || spelling === "yaml") return offer;
  const between = (open: string, close: string): Literal => ({ raw: open + blank() + close });
  if (shape.fields ?? shape.table ?? isSchema(shape)) return { ...offer, value: between("{", "}") };
  if (shape.item) return { ...offer, value: between("[", "]") };
  const isText = shape.kind === "text" || (spelling === "json" && shape.role);
  return isText ? { ...offer, value: between('"', '"') } : offer;
}
