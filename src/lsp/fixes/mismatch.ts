/** Fixes for a reader and a producer that disagree on a key. Only a person knows who is right. */
import { describeSchema, describeValue } from "../../schema/describe.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { resolved } from "../../schema/parts.js";
import type { Entry, Schema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { printKey } from "../../syntax/words.js";
import { namedSchemaAround, typeFormOf } from "../edits/entries.js";
import type { Edit } from "../edits/forms.js";
import { addKey, typeOfEntry } from "../edits/keys.js";
import { changesAt, entriesAlong, producerOf, readerOf, type End } from "./ends.js";
import type { Fix, FixContext } from "./fix.js";
import { usualOf } from "./usual-spelling.js";

export function agreeOnType(context: FixContext): Fix[] {
  const { fault, span } = context;
  const reader = readerOf(context);
  if (!reader || !fault || !("fit" in fault) || !fault.producer) return [];
  const producer = producerOf(context, fault.producer);
  const read = entriesAlong(reader.entry, fault.inside);
  const inside = fault.inside.slice(0, read.length - 1);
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
  const [listed, gives] = [resolved(needed.schema), resolved(got.schema)];
  if (listed.kind !== "enum" || gives.kind !== "enum") {
    return [...setType(reader, got.schema), ...setType(producer, needed.schema)];
  }
  return agreeOnValues(context, { reader, producer, inside, name }, listed, gives);
}

interface Disagreement {
  readonly reader: End;
  readonly producer: End;
  readonly inside: readonly string[];
  /** Of the key, as a title has it. */
  readonly name: string;
}

type Listed = Schema & { kind: "enum" };

/** A reader keeps the values that it lists, since other producers may give those. */
function agreeOnValues(
  context: FixContext,
  { reader, producer, inside, name }: Disagreement,
  listed: Listed,
  gives: Listed,
): Fix[] {
  const { span } = context;
  const refused = gives.values.filter(
    (value) => !listed.values.some((it) => jsonEquals(toJson(it), toJson(value))),
  );
  const setValues = (end: End, title: string, values: readonly Value[]): Fix[] =>
    changesAt(context, end, inside, title, (entry) => ({
      ...entry,
      schema: { kind: "enum", values },
    }));
  const words = refused.map((it) => describeValue(it, span)).join(", ");
  const allow = setValues(reader, `Allow ${words} for ${name}`, [...listed.values, ...refused]);
  const wordOf = (value: Value): string => JSON.stringify(toJson(value)).replaceAll('"', "");
  const [odd] = refused;
  const meant = odd && nearMiss(wordOf(odd), listed.values.map(wordOf));
  const near = listed.values.find((it) => wordOf(it) === meant);
  if (!odd || !near) {
    const title = `Change ${name} to ${describeSchema(listed, span)}`;
    return [...allow, ...setValues(producer, title, listed.values)];
  }
  const usual = usualOf(context, wordOf(odd), wordOf(near));
  const respell = (end: End, values: readonly Value[], from: Value, to: Value): Fix[] => {
    const title = `Change ${describeValue(from, span)} to ${describeValue(to, span)}`;
    const fixes = setValues(
      end,
      title,
      values.map((it) => (it === from ? to : it)),
    );
    return fixes.map((fix) => ({
      ...fix,
      isPreferred: fixes.length === 1 && usual === wordOf(to),
    }));
  };
  return [
    ...respell(producer, gives.values, odd, near),
    ...respell(reader, listed.values, near, odd),
    ...allow,
  ];
}

/** Only to a map that the producer writes, or names, itself. */
function addInside(
  { project: { catalog } }: FixContext,
  holder: Entry | undefined,
  entry: Entry,
): Edit[] {
  if (!holder?.span || namedSchemaAround(catalog, holder.span) !== undefined) return [];
  const form = resolved(holder.schema).kind === "map" && typeFormOf(catalog, holder.span);
  return form ? addKey(form, entry.key, typeOfEntry(catalog, form, entry)) : [];
}
