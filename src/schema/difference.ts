// Where two versions of a schema differ, field by field.
import {
  childrenOf,
  entryOf,
  membersOfMulti,
  resolved,
  withChildren,
  withoutSelection,
} from "./parts.js";
import { printSchema } from "./print.js";
import { ANY, EMPTY_MAP, type Entry, type MapSchema, type Schema } from "./schema.js";
import { toJson } from "./value.js";

/** As in `NewTask: + urgent: boolean`. */
export interface Difference {
  /** The nearest name above it that both versions use. */
  readonly owner?: string;
  readonly text: string;
}

interface Place {
  readonly owner?: string;
  /** From the owner, else from the top, as in `lines[].price`. */
  readonly path: string;
}

type Pair = readonly [before: Schema, after: Schema, step?: string];

/** A named schema is compared once, however often it is used. `print` gives the project's spelling. */
export function differencesOf(
  before: Schema,
  after: Schema,
  print: (schema: Schema) => string,
): Difference[] {
  const found: Difference[] = [];
  const compared = new Map<Schema, Set<Schema>>();
  const pending: [Schema, Schema, Place][] = [[before, after, { path: "" }]];

  const note = ({ owner, path }: Place, text: string): void => {
    found.push({ owner, text: path === "" ? text : `${path}: ${text}` });
  };
  const noteChange = (place: Place, old: Schema, now: Schema): void =>
    note(place, `${print(old)} → ${print(now)}`);
  const descend = (place: Place, [old, now, step = ""]: Pair): void => {
    pending.push([old, now, { ...place, path: place.path + step }]);
  };

  function isFirstTime(one: Schema, other: Schema): boolean {
    if (compared.get(one)?.has(other)) return false;
    compared.set(one, (compared.get(one) ?? new Set<Schema>()).add(other));
    return true;
  }

  function compareNamed(old: Schema, now: Schema, place: Place): void {
    const owner = nameOf(old) === nameOf(now) ? nameOf(now) : undefined;
    const [one, other] = [targetOf(old), targetOf(now)];
    if (owner === undefined) noteChange(place, withoutFields(old), withoutFields(now));
    if (owner !== undefined && old.kind === "ref" && now.kind === "ref" && old.doc !== now.doc)
      note({ owner, path: "" }, `${docOf(old)} → ${docOf(now)}`);
    if (!isFirstTime(one, other)) return;
    if (owner !== undefined) descend({ owner, path: "" }, [one, other]);
    else if (resolved(one).kind === resolved(other).kind) descend(place, [one, other]);
  }

  function compareFields(old: MapSchema, now: MapSchema, { owner, path: above }: Place): void {
    const pathOf = (key: string): string => (above === "" ? key : `${above}.${key}`);
    const noteField = (sign: string, { key, optional, schema }: Entry): void =>
      note({ owner, path: `${sign} ${pathOf(key)}${optional ? "?" : ""}` }, print(schema));
    for (const was of old.entries) if (!entryOf(now, was.key)) noteField("-", was);
    for (const is of now.entries) {
      const [was, place] = [entryOf(old, is.key), { owner, path: pathOf(is.key) }];
      if (!was) {
        noteField("+", is);
        continue;
      }
      for (const aspectOf of [needOf, docOf])
        if (aspectOf(was) !== aspectOf(is)) note(place, `${aspectOf(was)} → ${aspectOf(is)}`);
      descend(place, [was.schema, is.schema]);
    }
  }

  function compareChoices(old: Schema, now: Schema, place: Place): void {
    const { pairs, gone, added } = matched(choicesOf(old), choicesOf(now));
    if (pairs.length === 0) {
      noteChange(place, old, now);
      return;
    }
    for (const pair of pairs) descend(place, pair);
    for (const choice of gone) note(place, `- ${print(choice)}`);
    for (const choice of added) note(place, `+ ${print(choice)}`);
  }

  for (const [old, now, place] of pending) {
    const [one, other] = [withoutSelection(old), withoutSelection(now)];
    if (one !== old || other !== now) {
      if (isFirstTime(one, other)) descend(place, [one, other]);
    } else if (areUnions(old, now)) compareChoices(old, now, place);
    else if (old.kind === "ref" || now.kind === "ref") compareNamed(old, now, place);
    else if (old.kind !== now.kind) noteChange(place, old, now);
    else {
      const isSameShell = shellOf(old) === shellOf(now);
      if (!isSameShell) noteChange(place, withoutFields(old), withoutFields(now));
      if (old.kind === "map" && now.kind === "map") compareFields(old, now, place);
      else for (const pair of partsOf(old, now)) descend(place, pair);
    }
  }
  return found;
}

export function lineOf({ owner, text }: Difference): string {
  return owner === undefined ? text : `${owner}: ${text}`;
}

/** The maps of a contract, by what they are called: "input", "output on paid". */
export type Sides = ReadonlyMap<string, Schema>;

/** A line for each difference: those within named schemas, and the others by their side. */
export function fieldsBetween(
  before: Sides,
  after: Sides,
  print: (schema: Schema) => string,
): { schemas: string[]; fields: string[] } {
  const [schemas, fields] = [new Set<string>(), new Set<string>()];
  for (const side of new Set([...before.keys(), ...after.keys()])) {
    const [old = EMPTY_MAP, now = EMPTY_MAP] = [before.get(side), after.get(side)];
    for (const { owner, text } of differencesOf(old, now, print))
      (owner === undefined ? fields : schemas).add(`${owner ?? side}: ${text}`);
  }
  return { schemas: [...schemas], fields: [...fields] };
}

/** A name beside a union is one of its members, unless it stands for a union itself. */
function areUnions(old: Schema, now: Schema): boolean {
  const isUnion = (schema: Schema): boolean => choicesOf(schema).length > 1;
  const both = [old, now];
  const isOnlyNamed =
    both.some((it) => it.kind === "ref") &&
    both.every((it) => isUnion(resolved(it))) &&
    resolved(old).kind === resolved(now).kind;
  return both.some(isUnion) && !isOnlyNamed;
}

function nameOf(schema: Schema): string | undefined {
  return schema.kind === "ref" ? schema.name : undefined;
}

function targetOf(schema: Schema): Schema {
  return schema.kind === "ref" ? schema.resolve() : schema;
}

function needOf({ optional }: Entry): string {
  return optional ? "optional" : "required";
}

/** A comment in the project's code is no part of a contract. */
function docOf({ doc, isComment }: Pick<Entry, "doc" | "isComment">): string {
  return doc === undefined || isComment ? "no doc" : `doc ${JSON.stringify(doc)}`;
}

/** What a schema says by itself, whatever is inside it. */
function shellOf(schema: Schema): string {
  return printSchema(withChildren(withoutFields(schema), () => ANY));
}

function withoutFields(schema: Schema): Schema {
  return schema.kind === "map" ? { ...schema, entries: [] } : withChildren(schema, withoutFields);
}

function partsOf(old: Schema, now: Schema): Pair[] {
  const [before, after] = [childrenOf(old), childrenOf(now)];
  const stepAt = (at: number): string => {
    if (old.kind === "map-of") return at === 0 ? "{key}" : "[key]";
    return old.kind === "tuple" ? `[${at}]` : "item" in old ? "[]" : "";
  };
  return before.flatMap((part, at): Pair[] => (after[at] ? [[part, after[at], stepAt(at)]] : []));
}

/** The members of a union, the values of an enumeration, or the schema alone. */
function choicesOf(schema: Schema): Schema[] {
  if (schema.kind === "enum") return schema.values.map((it) => ({ kind: "enum", values: [it] }));
  if (schema.kind === "multi") return membersOfMulti(schema);
  return schema.kind === "or" ? schema.members.flatMap(choicesOf) : [schema];
}

/** Two choices are versions of one if they are equal, or else share a name, a tag or a kind. */
function matched(
  before: readonly Schema[],
  after: readonly Schema[],
): { pairs: Pair[]; gone: Schema[]; added: Schema[] } {
  const [gone, added] = [new Set(before), new Set(after)];
  const pairs: Pair[] = [];
  const kindOf = (schema: Schema): string | undefined =>
    schema.kind === "enum" || tagOf(schema) ? undefined : resolved(schema).kind;
  const wholeOf = (schema: Schema): string => nameOf(schema) ?? printSchema(schema);
  for (const signOf of [wholeOf, tagOf, kindOf]) {
    const bySign = new Map([...added].reverse().map((choice) => [signOf(choice), choice]));
    for (const old of gone) {
      const sign = signOf(old);
      const now = sign === undefined ? undefined : bySign.get(sign);
      if (!now || !added.delete(now)) continue;
      gone.delete(old);
      pairs.push([old, now, before.length > 1 ? tagOf(old) : undefined]);
    }
  }
  return { pairs, gone: [...gone], added: [...added] };
}

/** The first field of a map that has one value only, as in `[kind="card"]`. */
function tagOf(schema: Schema): string | undefined {
  const tags = (schema.kind === "map" ? schema.entries : []).flatMap(({ key, schema: field }) => {
    const [only, other] = field.kind === "enum" ? field.values : [];
    return only && !other ? `[${key}=${JSON.stringify(toJson(only))}]` : [];
  });
  return tags[0];
}
