/** Fixes for a reader and a producer that disagree on a key. Only a person knows who is right. */
import { describeSchema } from "../../schema/describe.js";
import { resolved } from "../../schema/parts.js";
import type { Entry, Schema } from "../../schema/schema.js";
import { toJson } from "../../schema/value.js";
import { printKey } from "../../syntax/words.js";
import { namedSchemaAround, typeFormOf } from "../edits/entries.js";
import type { Edit } from "../edits/forms.js";
import { addKey, typeOfEntry } from "../edits/keys.js";
import { changesAt, entriesAlong, producerOf, readerOf, type End } from "./ends.js";
import type { Fix, FixContext } from "./fix.js";

export function agreeOnType(context: FixContext): Fix[] {
  const { fault, span } = context;
  const reader = readerOf(context);
  if (!reader || !fault || !("fit" in fault) || !fault.producer) return [];
  const producer = producerOf(context, fault.producer);
  const read = entriesAlong(reader.entry, fault.fit.inside);
  const inside = fault.fit.inside.slice(0, read.length - 1);
  const given = entriesAlong(producer.entry, inside);
  const [needed = reader.entry, got] = [read.at(-1), given[inside.length]];
  const name = printKey([reader.entry.key, ...inside].join("."));
  const setOptional = (end: End, optional: boolean): Fix[] => {
    const title = `Make ${name} ${optional ? "optional" : "required"}`;
    return changesAt(context, end, inside, title, (entry) => ({ ...entry, optional }));
  };
  const setType = (end: End, schema: Schema): Fix[] => {
    const title = `Change ${name} to ${describeSchema(schema, span)}`;
    return changesAt(context, end, inside, title, (entry) => ({ ...entry, schema }));
  };

  if (!got) {
    const edits = (): Edit[] => addInside(context, given[inside.length - 1], needed);
    return [{ title: `Add ${name} to ${producer.owner}`, edits }, ...setOptional(reader, true)];
  }
  if (inside.length > 0 && got.optional && !needed.optional) {
    return [...setOptional(reader, true), ...setOptional(producer, false)];
  }
  return [...setType(reader, widened(needed.schema, got.schema)), ...setType(producer, needed.schema)];
}

/** A reader keeps the values that it lists, since other producers may give those. */
function widened(needed: Schema, got: Schema): Schema {
  const [listed, more] = [resolved(needed), resolved(got)];
  if (listed.kind !== "enum" || more.kind !== "enum") return got;
  const values = [...listed.values, ...more.values];
  const byText = new Map(values.map((value) => [JSON.stringify(toJson(value)), value]));
  return { kind: "enum", values: [...byText.values()] };
}

/** Only to a map that the producer writes, or names, itself. */
function addInside({ project: { catalog } }: FixContext, holder: Entry | undefined, entry: Entry): Edit[] {
  if (!holder?.span || namedSchemaAround(catalog, holder.span) !== undefined) return [];
  const form = resolved(holder.schema).kind === "map" && typeFormOf(catalog, holder.span);
  return form ? addKey(form, entry.key, typeOfEntry(catalog, form, entry)) : [];
}
