// Generated code that validates, trims and copies a value in one pass. It only ever says yes: where
// it gives undefined, the caller reads the value the slow way, which decides and words the faults.
import { isPlainObject } from "../../schema/json-equality.js";
import { entryOf, isBareMap, keepsOtherKeys, resolved } from "../../schema/parts.js";
import { matcherOf } from "../../schema/pattern.js";
import type { Entry, MapSchema, NumberSchema, Schema, Size } from "../../schema/schema.js";
import { toJson } from "../../schema/value.js";
import { copyOf, put, type Data, type View } from "../data.js";

/** Reads a part of a kind for which there is no code. Undefined where it does not fit. */
export type ReadSlowly = (schema: Schema, value: unknown) => unknown;

export type Copier = (view: View) => Data | undefined;

type Part = ReturnType<typeof resolved>;
type List = Part & { kind: "vector" | "sequential" };

/** What is deeper may contain itself. */
const DEEPEST = 100;

/** For the keys of a map. On a host that forbids generated code, it leaves all to the slow way. */
export function copierOf(entries: readonly Entry[], readSlowly: ReadSlowly): Copier {
  if (entries.length === 0) return () => ({});
  if (entries.some(({ key }) => key in Object.prototype)) return () => undefined;
  const code = new Code();
  const reads = entries.map(({ key, optional, schema }) => {
    const take = `${code.replacing([schema])} copy[${quoted(key)}] = x;`;
    const otherwise = optional ? "" : "else return;";
    return `x = view.get(${quoted(key)}); if (x !== undefined) { ${take} } ${otherwise}`;
  });
  // V8 compiles a function in parentheses at once. Any other it reads twice.
  const main = `(function (view) { const copy = {}, depth = 0; let x; ${reads.join("\n")} return copy; })`;
  const given = { isPlainObject, copyOf, put, readSlowly, constants: code.constants };
  const text = `"use strict"; const has = Object.prototype.hasOwnProperty;
    ${code.functions()}
    return ${main};`;
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval
    const make = new Function(...Object.keys(given), text) as (...given: unknown[]) => Copier;
    return make(...Object.values(given));
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    return () => undefined;
  }
}

/** In all of its text, `x` is the value at hand, and a bare `return` gives up. */
class Code {
  readonly constants: unknown[] = [];
  /** The body of each function, by its schemas, so that a schema may contain itself. */
  private readonly bodies = new Map<string, () => string>();

  functions(): string {
    const texts = [];
    // Writing one may add others.
    for (const [name, body] of this.bodies) {
      texts.push(`const ${name} = (function (value, depth) {
        if (depth > ${DEEPEST}) return;
        let x = value;
        ${body()}
      });`);
    }
    return texts.join("\n");
  }

  /** Statements that replace `x`, which must fit all of these schemas, with its copy. */
  replacing(schemas: readonly Schema[]): string {
    const parts = conjunctsOf(schemas);
    if (parts.length === 0) return `x = copyOf(x, depth);`;
    const test = this.scalarTestOf(parts);
    if (test !== undefined) return `if (!(${test})) return;`;
    const name = `read_${parts.map((part) => this.indexOf(part)).join("_")}`;
    if (!this.bodies.has(name)) this.bodies.set(name, () => this.bodyOf(parts));
    return `x = ${name}(x, depth + 1); if (x === undefined) return;`;
  }

  private bodyOf(parts: readonly Part[]): string {
    if (parts.every(isOrdinaryMap)) return this.map(parts);
    if (parts.every(isList)) return this.list(parts);
    const [only, another] = parts;
    const union = only?.kind === "or" && !another ? this.union(only.members) : undefined;
    const whole = another ? { kind: "and", members: parts } : only;
    return union ?? `return readSlowly(${this.constant(whole)}, x);`;
  }

  /** The copy has its keys in the order of the original. */
  private map(maps: readonly MapSchema[]): string {
    const keys = new Set(maps.flatMap(({ entries }) => entries.map(({ key }) => key)));
    let required = 0;
    const cases = [...keys].map((key) => {
      const entries = maps.flatMap((map) => entryOf(map, key) ?? []);
      const isRefused = maps.some((map) => map.closed && !entryOf(map, key));
      const isRequired = entries.some(({ optional }) => !optional);
      if (isRequired) required++;
      const take = isRefused ? "return;" : this.replacing(entries.map(({ schema }) => schema));
      const count = isRequired ? "found++;" : "";
      return `case ${quoted(key)}: ${take} copy[${quoted(key)}] = x; ${count} break;`;
    });
    return `if (!isPlainObject(value)) return;
      const copy = {};
      let found = 0;
      for (const key in value) {
        if (!has.call(value, key) || (x = value[key]) === undefined) continue;
        switch (key) { ${cases.join("\n")} default: ${otherKeyIn(maps)} }
      }
      if (found === ${required}) return copy;`;
  }

  private list(lists: readonly List[]): string {
    const sizes = lists.flatMap((list) => sizeTestsOf("value.length", list));
    return `if (!(${["Array.isArray(value)", ...sizes].join(" && ")})) return;
      const copy = new Array(value.length);
      for (let at = 0; at < copy.length; at++) {
        if ((x = value[at]) === undefined) return;
        ${this.replacing(lists.map(({ item }) => item))}
        copy[at] = x;
      }
      return copy;`;
  }

  /** Undefined where an object might fit several members, all of whose keys it would keep. */
  private union(members: readonly Schema[]): string | undefined {
    const tests = members.map((member) => this.scalarTestOf(conjunctsOf([member])));
    const scalars = tests.flatMap((test) => (test === undefined ? [] : `if (${test}) return x;`));
    const holders = members.filter((_, at) => tests[at] === undefined);
    const kinds = holders.map((holder) => conjunctsOf([holder]));
    const isOrdinary = (parts: Part[]): boolean =>
      parts.length > 0 && (parts.every(isOrdinaryMap) || parts.every(isList));
    if (!kinds.every(isOrdinary)) return undefined;
    if (holders.length === 1) return `${scalars.join("")} ${this.replacing(holders)} return x;`;
    const tag = tagOf(kinds);
    if (!tag) return undefined;
    const cases = holders.map((holder, at) => {
      const test = `${this.constant(tag.values[at])}.includes(value[${quoted(tag.key)}])`;
      return `if (${test}) { ${this.replacing([holder])} return x; }`;
    });
    return `${scalars.join("")} if (!isPlainObject(value)) return; ${cases.join("\n")}`;
  }

  /** Undefined unless all are schemas of scalars, which need no copy. */
  private scalarTestOf(parts: readonly Part[]): string | undefined {
    const tests = parts.map((part) => this.testOf(part));
    return tests.length === 0 || tests.includes(undefined) ? undefined : tests.join(" && ");
  }

  private testOf(part: Part): string | undefined {
    switch (part.kind) {
      case "nil":
        return "x === null";
      case "boolean":
        return `typeof x === "boolean"`;
      case "keyword":
        return part.qualified ? undefined : `typeof x === "string"`;
      case "string": {
        const sizes = sizeTestsOf(part.byJsonSchema ? "Array.from(x).length" : "x.length", part);
        return [`typeof x === "string"`, ...sizes].join(" && ");
      }
      case "pattern":
        return `typeof x === "string" && ${this.constant(matcherOf(part.source))}(x) === true`;
      case "int":
      case "double":
      case "number":
        return numberTestOf(part);
      case "enum": {
        const values = scalarsOf(part);
        return values && `${this.constant(values)}.includes(x)`;
      }
      case "or": {
        const tests = part.members.map((member) => this.scalarTestOf(conjunctsOf([member])));
        return tests.includes(undefined) ? undefined : `(${tests.join(" || ") || "false"})`;
      }
      default:
        return undefined;
    }
  }

  private constant(value: unknown): string {
    return `constants[${this.indexOf(value)}]`;
  }

  private indexOf(value: unknown): number {
    const at = this.constants.indexOf(value);
    return at >= 0 ? at : this.constants.push(value) - 1;
  }
}

/** All that a value must fit, with names followed, and without what any value fits. */
function conjunctsOf(schemas: readonly Schema[]): Part[] {
  const parts = schemas.map(resolved).flatMap((part): Part[] => {
    if (part.kind === "and") return conjunctsOf(part.members);
    return part.kind === "any" || (part.kind === "opaque" && !part.enforcer) ? [] : [part];
  });
  return [...new Set(parts)];
}

/** Not one with a key such as `constructor`, which every object seems to have. */
function isOrdinaryMap(part: Part): part is MapSchema {
  return part.kind === "map" && !part.entries.some(({ key }) => key in Object.prototype);
}

function isList(part: Part): part is List {
  return part.kind === "vector" || part.kind === "sequential";
}

/** One that is left out is read all the same, since a value that contains itself is refused. */
function otherKeyIn(maps: readonly MapSchema[]): string {
  if (maps.some(({ closed }) => closed)) return "return;";
  const telling = maps.filter((map) => !isBareMap(map));
  const isKept = telling.length === 0 || telling.some(keepsOtherKeys);
  return isKept
    ? "put(copy, key, copyOf(x, depth));"
    : `if (typeof x === "object") copyOf(x, depth);`;
}

/** A key that each of these maps requires, with values that no two of them share. */
function tagOf(members: readonly Part[][]): { key: string; values: unknown[][] } | undefined {
  const required = members.map((parts) =>
    parts.flatMap((part) => (part.kind === "map" ? part.entries.filter((it) => !it.optional) : [])),
  );
  for (const { key } of required[0] ?? []) {
    const values = required.map((entries) => {
      const schemas = entries.filter((it) => it.key === key).map(({ schema }) => schema);
      return conjunctsOf(schemas).map(scalarsOf).find(Boolean) ?? [];
    });
    const all = values.flat();
    const areListed = values.every(({ length }) => length > 0);
    if (areListed && new Set(all).size === all.length) return { key, values };
  }
  return undefined;
}

function scalarsOf(part: Part): unknown[] | undefined {
  if (part.kind !== "enum") return undefined;
  const values = part.values.map(toJson);
  return values.every((value) => value === null || typeof value !== "object") ? values : undefined;
}

function numberTestOf({ kind, min, max }: NumberSchema): string {
  return [
    kind === "int" ? "Number.isSafeInteger(x)" : "Number.isFinite(x)",
    ...(min ? [`x ${min.exclusive ? ">" : ">="} ${min.value}`] : []),
    ...(max ? [`x ${max.exclusive ? "<" : "<="} ${max.value}`] : []),
  ].join(" && ");
}

function sizeTestsOf(size: string, { min, max }: Size): string[] {
  return [
    ...(min ? [`${size} >= ${min}`] : []),
    ...(max === undefined ? [] : [`${size} <= ${max}`]),
  ];
}

/** The only way in which a manifest's text comes into the code. */
function quoted(key: string): string {
  return JSON.stringify(key);
}
