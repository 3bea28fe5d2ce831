/** The types that may stand in a schema. */
import { CompletionItemKind } from "vscode-languageserver";
import { NAMED_TYPES } from "../../schema/malli/named-types.js";
import { namesIn, schemaNamed, type Scope } from "../../schema/malli/registry.js";
import { readSchema } from "../../schema/read.js";
import { asOneMap } from "../../schema/selection.js";
import { SIMPLE_TYPES } from "../../schema/short/names.js";
import { itemsOf, nameOf } from "../../syntax/form.js";
import { holds } from "../edits/forms.js";
import { scopeAt } from "../named-schemas.js";
import { MARK, type Gap } from "./gap.js";
import { blank, type Offer } from "./offer.js";
import { outcomesIn } from "./snippets.js";

const [A, B] = [blank("string"), blank("int")];

const MALLI = {
  map: `[:${blank("key")} :${A}]`,
  vector: `:${A}`,
  maybe: `:${A}`,
  enum: `:${blank("one")} :${blank("other")}`,
  set: `:${A}`,
  "map-of": `:${A} :${B}`,
  tuple: `:${A} :${B}`,
  sequential: `:${A}`,
  or: `:${A} :${B}`,
  and: `:${B} [:> ${blank("0")}]`,
  not: `:${A}`,
  re: `"${blank()}"`,
  merge: blank(),
  pick: `:${blank()} [:${blank()}]`,
  omit: `:${blank()} [:${blank()}]`,
  multi: `{:dispatch :${blank("type")}} ${blank()}`,
  ref: `:${blank()}`,
};

const TYPESCRIPT = {
  Array: A,
  Set: A,
  Record: `string, ${B}`,
  Partial: blank(),
  Merge: `${blank()}, ${blank()}`,
  Pick: `${blank()}, "${blank()}"`,
  Omit: `${blank()}, "${blank()}"`,
  Brand: `"${blank()}"`,
  Closed: blank(),
  Secret: A,
  NotSecret: A,
  Open: blank(),
  RestOf: `"${blank()}"`,
  Not: blank("null"),
  Pattern: `"${blank()}"`,
  From: `"${blank()}"`,
  Keyword: `"${blank()}"`,
  ...Object.fromEntries(
    ["Min", "Max", "Above", "Below", "MinLength", "MaxLength", "MinItems", "MaxItems"].map(
      (bound) => [bound, blank("1")],
    ),
  ),
  Doc: `"${blank()}"`,
};

/** `isHead` is true at the start of a Malli vector, whose brackets are there already. */
export function typesAt(gap: Gap, isHead: boolean): Offer[] {
  const { spelling, root, slot, document, forms, isInString } = gap;
  const type = (label: string, code = label): Offer => {
    return { label, kind: CompletionItemKind.TypeParameter, text: { code } };
  };
  const scope = scopeAt({ document: { ...document, root }, graph: slot.graph });
  const selectable = keysToSelect(gap, scope);
  if (selectable) return selectable;
  const names = namesIn(scope);
  const named = (label: string, code?: string): Offer => {
    const name = label.replace(/^:/, "");
    const { doc } = scope.names.get(name) ?? scope.shared?.names.get(name) ?? {};
    return { ...type(label, code), kind: CompletionItemKind.Struct, detail: "named schema", doc };
  };
  const isOutput = slot.shape.kind === "output" && forms.length === 1 && !isInString;
  const outcomes = { ...type("per-transition"), detail: "an output for each outcome" };
  const whole = isOutput && spelling !== "yaml" ? [{ ...outcomes, text: outcomesIn(gap) }] : [];
  if (spelling !== "edn") {
    return [
      ...whole,
      ...names.map((name) => named(name, /^[A-Z]\w*$/.test(name) ? name : `Ref<"${name}">`)),
      ...[...SIMPLE_TYPES.keys()].map((name) => type(name)),
      ...Object.entries(TYPESCRIPT).map(([name, inner]) => type(name, `${name}<${inner}>`)),
    ];
  }
  if (isInString) return [];
  // Of `:int` and `int?`, the keyword is enough.
  const simple = [...NAMED_TYPES.keys()]
    .filter((name) => name !== "map" && !(name.endsWith("?") && NAMED_TYPES.has(name.slice(0, -1))))
    .map((name) => type(name.endsWith("?") ? name : `:${name}`));
  const compound = Object.entries(MALLI).map(([name, inner]) => {
    return type(`:${name}`, isHead ? `:${name}` : `[:${name} ${inner}]`);
  });
  if (isHead) return [...compound, ...simple.filter(({ label }) => label.startsWith(":"))];
  return [...whole, ...names.map((name) => named(`:${name}`)), ...simple, ...compound];
}

const SELECTING = /\b(?:Pick|Omit)<\s*(\w+)\s*,(?:\s*(["'])[^"']*\2\s*\|)*\s*["']$/;

/** Among the keys of a `Pick` or an `Omit`: those of the named map. */
function keysToSelect(
  { forms: [mark, , call], spelling, word }: Gap,
  scope: Scope,
): Offer[] | undefined {
  const [head, from] = itemsOf(call) ?? [];
  const [before = ""] = nameOf(mark)?.split(MARK) ?? [];
  const name = SELECTING.exec(before)?.[1];
  const isInMalli =
    from && ["pick", "omit"].includes(nameOf(head) ?? "") && !holds(from, mark ?? from);
  if (name === undefined && !isInMalli) return undefined;
  const schema = isInMalli ? readSchema(from, scope) : schemaNamed(name ?? "", word, scope);
  return ((schema && asOneMap(schema)?.entries) ?? []).map(({ key, doc }) => {
    const code = spelling === "edn" ? `:${key}` : key;
    return { label: key, kind: CompletionItemKind.Field, doc, text: { code } };
  });
}
