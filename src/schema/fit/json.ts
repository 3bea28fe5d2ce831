import { fit } from "../fit.js";
import { plain } from "../multi.js";
import { childrenOf, partsWithin, resolved } from "../parts.js";
import type { Schema } from "../schema.js";
import { toJson, type Value } from "../value.js";
import { isValid } from "../valid.js";
import { samplesOf } from "./samples.js";
import { shownBy, UNDECIDED, type Fit } from "./verdict.js";

/**
 * For schemas that fit in Malli: do they still at run time, where `:paid` is "paid", 1.0 is 1 and a
 * set is an array? Only a reader that excludes something can take one of those and not the other.
 */
export function stillFitsAsJson(producer: Schema, reader: Schema): boolean {
  return !excludesAny(reader) || fit(asJson(producer), asJson(reader)).verdict === "fits";
}

/** As `fit`, but a mismatch is one that a run refuses, where a UUID or a keyword is a string. */
export function fitInRun(producer: Schema, reader: Schema): Fit {
  const inMalli = fit(producer, reader);
  const shows = (value: Value): boolean => !isValid(reader, toJson(value));
  if (inMalli.verdict !== "mismatch" || shows(inMalli.value)) return inMalli;
  const inJson = fit(asJson(producer), asJson(reader));
  if (inJson.verdict === "mismatch") {
    const isShown = isValid(producer, toJson(inJson.value)) && shows(inJson.value);
    return isShown ? inJson : shownBy(samplesOf(producer).find(shows));
  }
  // An array is a set only if its items differ.
  const needsSet = [...partsWithin(reader)].some(({ kind }) => kind === "set");
  return needsSet && inJson.verdict === "fits" ? UNDECIDED : inJson;
}

function excludesAny(root: Schema): boolean {
  const reached = new Set([resolved(root)]);
  for (const schema of reached) {
    if (schema.kind === "not" && schema.schema.kind !== "nil") return true;
    for (const child of childrenOf(schema)) reached.add(resolved(child));
  }
  return false;
}

const converted = new WeakMap<Schema, Schema>();

function asJson(schema: Schema): Schema {
  const known = converted.get(schema) ?? convert(schema);
  converted.set(schema, known);
  return known;
}

function convert(schema: Schema): Schema {
  switch (schema.kind) {
    case "keyword":
      return schema.qualified ? { kind: "pattern", source: "^[^/]+/." } : { kind: "string" };
    case "symbol":
      return { kind: "string" };
    case "uuid":
    case "inst":
      return { kind: "and", members: [{ kind: "string" }, { kind: "opaque", text: schema.kind }] };
    case "double":
      return { ...schema, kind: "number" };
    case "enum":
      return { ...schema, values: schema.values.map(valueAsJson) };
    case "or":
    case "and":
      return { ...schema, members: schema.members.map(asJson) };
    case "not":
      return { ...schema, schema: asJson(schema.schema) };
    case "map":
      return {
        ...schema,
        // Without its place in EDN, a key is as much a string as a keyword.
        entries: schema.entries.map((it) => ({
          ...it,
          span: undefined,
          schema: asJson(it.schema),
        })),
      };
    case "map-of":
      return { ...schema, key: asJson(schema.key), value: asJson(schema.value) };
    case "vector":
    case "sequential":
    case "set":
      return { ...schema, kind: "vector", item: asJson(schema.item) };
    case "tuple":
      return { ...schema, items: schema.items.map(asJson) };
    case "multi":
      return asJson(plain(schema));
    case "ref":
      return { ...schema, resolve: () => asJson(schema.resolve()) };
    default:
      return schema;
  }
}

function valueAsJson(value: Value): Value {
  if ("items" in value) return { kind: "vector", items: value.items.map(valueAsJson) };
  if (value.kind === "map") {
    return { ...value, entries: value.entries.map(([key, item]) => [key, valueAsJson(item)]) };
  }
  if (value.kind === "double" && Number.isInteger(value.value)) return { ...value, kind: "int" };
  const text = "value" in value && value.value;
  return typeof text === "string" ? { kind: "string", value: text } : value;
}
