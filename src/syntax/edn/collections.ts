import { excerptOf, type Form, type MapForm, nameOf, type Pair, textOf } from "../form.js";
import type { Report } from "../problem.js";
import type { Span } from "../source.js";
import { unpairedIndex } from "./repair.js";

export function collectionOf(opener: string, items: Form[], span: Span, report: Report): Form {
  const { source, start, end } = span;
  switch (opener) {
    case "{":
      return { kind: "map", source, start, end, entries: pairsOf(items, report) };
    case "#{":
      return { kind: "set", source, start, end, items: distinct(items, (item) => item, report) };
    case "[":
      return { kind: "vector", source, start, end, items };
    default:
      return { kind: opener === "(" ? "list" : "lambda", source, start, end, items };
  }
}

function pairsOf(items: Form[], report: Report): Pair[] {
  const [unpaired] = items.length % 2 === 1 ? items.splice(unpairedIndex(items), 1) : [];
  if (unpaired) {
    const lacks = unpaired.kind === "keyword" ? "has no value" : "has no key";
    const message = `${excerptOf(unpaired)} ${lacks}: a map holds its keys and values in pairs.`;
    report({ code: "syntax", span: unpaired, message });
  }
  const pairs = new Array<Pair>(items.length / 2);
  for (let index = 0; index < items.length; index += 2) {
    const key = items[index];
    const value = items[index + 1];
    if (key && value) pairs[index / 2] = { key, value };
  }
  return distinct(pairs, ({ key }) => key, report);
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => Form, report: Report): Item[] {
  if (areFewDistinctKeywords(items, keyOf)) return items;
  const seen = new Map<string, Form>();
  return items.filter((item) => {
    const key = keyOf(item);
    const identity = key.kind === "keyword" ? key.value : ` ${spellingOf(key)}`;
    const first = seen.get(identity);
    if (!first) return seen.set(identity, key);
    report({
      code: "duplicate-key",
      span: key,
      message: `${excerptOf(key)} is given twice here. Remove or rename one.`,
      related: [{ span: first, message: "The first is here." }],
    });
    return false;
  });
}

/** Nearly every map passes this test, which needs no table. */
function areFewDistinctKeywords<Item>(items: Item[], keyOf: (item: Item) => Form): boolean {
  if (items.length > 8) return false;
  return items.every((item, at) => {
    const key = keyOf(item);
    const isSame = (other: Item): boolean => nameOf(keyOf(other)) === nameOf(key);
    return key.kind === "keyword" && items.findIndex(isSame) === at;
  });
}

/** The same for `1` and `+1`, or for `"a"` and `"\u0061"`. A large int is known by its digits. */
function spellingOf(form: Form): string {
  const isExact = "value" in form && (form.kind !== "int" || Number.isSafeInteger(form.value));
  return isExact ? `${form.kind} ${String(form.value)}` : textOf(form);
}

/** `#:user{:id 1 :_/plain 2}` is `{:user/id 1 :plain 2}`. */
export function withNamespace(map: MapForm, namespace: string, report: Report): MapForm {
  const qualify = (key: Form): Form => {
    if (key.kind !== "keyword" && key.kind !== "symbol") return key;
    if (key.value.startsWith("_/")) return { ...key, value: key.value.slice(2) };
    return key.value.includes("/") ? key : { ...key, value: `${namespace}/${key.value}` };
  };
  const pairs = map.entries.map(({ key, value }) => ({ key: qualify(key), value }));
  return { ...map, entries: distinct(pairs, ({ key }) => key, report) };
}
