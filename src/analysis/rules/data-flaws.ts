// How the data of an example or a scenario misses a schema.
import { keyIn, RESULT_TAG } from "../../manifest/copies.js";
import { gapsIn } from "../../manifest/scenario-data.js";
import { accepts, keyName, valueUnder } from "../../schema/accepts.js";
import { asDeclared } from "../../schema/as-declared.js";
import { declaredPart } from "../../schema/declared.js";
import { plain } from "../../schema/multi.js";
import { entryOf } from "../../schema/parts.js";
import { valueOf } from "../../schema/read-value.js";
import { ANY, type MapSchema, type Schema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";
import { entriesOf, itemsOf, type Form } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import type { ExampleFlaw } from "../fault.js";
import { isSignal } from "../flow/effects.js";

export interface PlacedFlaw {
  readonly flaw: ExampleFlaw;
  readonly span: Span;
}

/** For data that may be put together from several places: the innermost part that is wrong, where it is written. */
export function flawInForm(
  form: Form,
  schema: MapSchema,
  isOutput: boolean,
): PlacedFlaw | undefined {
  if (form.kind !== "map") return { flaw: { kind: "no-map" }, span: form };
  const takesAny = schema.open !== undefined;
  const extra = form.entries.find(({ key }) => {
    const name = keyIn(key) ?? "";
    return !takesAny && !isSignal(name) && !entryOf(schema, name);
  });
  if (extra) return undeclared(extra.key, schema, "");
  const found = flawInParts(form, schema, "");
  const lost = !found && isOutput && gapsIn(form).length === 0 && lostFrom(valueOf(form), schema);
  return lost ? { flaw: lost, span: form } : found;
}

function flawInParts(form: Form, schema: Schema, path: string): PlacedFlaw | undefined {
  const wanted = holderIn(schema);
  const items = itemsOf(form);
  if (items && "item" in wanted) {
    const flaws = items.map((item, at) => flawAt(item, wanted.item, `${path}[${at}]`));
    return flaws.find(Boolean);
  }
  if (form.kind !== "map" || wanted.kind !== "map") return undefined;
  const prefix = path && `${path}.`;
  const stray = form.entries.find(({ key }) => !entryOf(wanted, keyIn(key) ?? ""));
  const misspelt = stray && prefix && !wanted.open && undeclared(stray.key, wanted, prefix);
  // A change under a misspelt key would leave the copy as it was, and nobody the wiser.
  const isSlip =
    stray &&
    misspelt &&
    nearMiss(
      keyIn(stray.key) ?? "",
      wanted.entries.map(({ key }) => key),
    );
  if (misspelt && isSlip) return misspelt;
  const given = new Map(entriesOf(form).map(({ key, value }) => [keyIn(key), value]));
  for (const { key, optional, schema: inner } of wanted.entries) {
    const part = given.get(key);
    if (!part && !optional) return { flaw: { kind: "lacks", name: prefix + key }, span: form };
    const flaw = part && flawAt(part, inner, prefix + key);
    if (flaw) return flaw;
  }
  return undefined;
}

function flawAt(form: Form, wanted: Schema, path: string): PlacedFlaw | undefined {
  if (form.kind === "tagged" && form.tag === RESULT_TAG) return undefined;
  const inner = flawInParts(form, wanted, path);
  if (inner || gapsIn(form).length > 0) return inner;
  // A sample may be written in another spelling, so a keyword and a string count the same.
  const value = asDeclared(asText(valueOf(form)), wanted);
  const isRefused = accepts(wanted, value, { intAsDouble: true }) === false;
  return isRefused ? { flaw: { kind: "refused", name: path, wanted }, span: form } : undefined;
}

/** The map or the list that a schema is, beneath its name and its bounds. */
function holderIn(schema: Schema): Schema {
  const wanted = plain(schema);
  if (wanted.kind !== "and" && wanted.kind !== "or") return wanted;
  const holders = wanted.members.map(holderIn).filter((it) => it.kind === "map" || "item" in it);
  return holders.length === 1 && holders[0] ? holders[0] : ANY;
}

function undeclared(key: Form, { entries }: MapSchema, prefix: string): PlacedFlaw {
  const name = keyIn(key) ?? "";
  const meant = nearMiss(
    name,
    entries.map((it) => it.key),
  );
  return { flaw: { kind: "undeclared", name: prefix + name, meant }, span: key };
}

function asText(value: Value): Value {
  if ("items" in value) return { kind: "vector", items: value.items.map(asText) };
  if (value.kind === "map") {
    return {
      kind: "map",
      entries: value.entries.map(([key, item]) => [asText(key), asText(item)]),
    };
  }
  return "value" in value && typeof value.value === "string"
    ? { kind: "string", value: value.value }
    : value;
}

/** A run leaves out a nested key that is not declared, so no cell could give this output. */
export function lostFrom(output: Value, schema: MapSchema): ExampleFlaw | undefined {
  const firstLost = (whole: unknown, kept: unknown): string[] | undefined => {
    if (whole === kept) return undefined;
    if (kept === undefined) return [];
    for (const [key, part] of Object.entries(whole as object)) {
      const path = firstLost(part, Object.getOwnPropertyDescriptor(kept, key)?.value);
      if (path) return Array.isArray(whole) ? path : [key, ...path];
    }
    return undefined;
  };
  const json = toJson(output);
  const path = firstLost(json, declaredPart({ ...schema, open: "implied" }, json));
  return path && { kind: "undeclared", name: path.join(".") };
}

/** `isExact` of what EDN spells, where a string is no keyword. */
export function flawIn(
  written: Value,
  schema: MapSchema,
  isExact: boolean,
): ExampleFlaw | undefined {
  const value = isExact ? written : asDeclared(written, schema);
  if (value.kind !== "map") return { kind: "no-map" };
  const extra = value.entries
    .map(([key]) => keyName(key))
    .find((key) => !isSignal(key) && !entryOf(schema, key));
  if (extra !== undefined) {
    const unused = schema.entries.map(({ key }) => key).filter((key) => !valueUnder(value, key));
    return { kind: "undeclared", name: extra, meant: nearMiss(extra, unused) };
  }
  for (const { key: name, optional, schema: wanted } of schema.entries) {
    const item = valueUnder(value, name);
    if (!item && !optional) return { kind: "lacks", name };
    const flaw = item && refusalOf(item, wanted, name);
    if (flaw) return flaw;
  }
  return undefined;
}

function refusalOf(value: Value, wanted: Schema, name: string): ExampleFlaw | undefined {
  if (accepts(wanted, value, { intAsDouble: true }) !== false) return undefined;
  const holder = holderIn(wanted);
  let causes: (ExampleFlaw | undefined)[] = [];
  if ("item" in holder && "items" in value) {
    causes = value.items.map((item, at) => refusalOf(item, holder.item, `${name}[${at}]`));
  } else if (holder.kind === "map" && value.kind === "map") {
    causes = holder.entries.map(({ key, optional, schema }) => {
      const part = valueUnder(value, key);
      if (part) return refusalOf(part, schema, `${name}.${key}`);
      return optional ? undefined : { kind: "lacks", name: `${name}.${key}` };
    });
  }
  return { kind: "refused", name, wanted, cause: causes.find(Boolean) };
}
