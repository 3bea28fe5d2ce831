// From what a function takes and gives, to a cell's keys, `args` and `returns`.
import { SIGNAL, SPREAD, type CallShape } from "../../manifest/plain-call.js";
import type { FunctionTypes, ReadType } from "../../project/source-types/function-types.js";
import { resolved } from "../../schema/parts.js";
import type { Entry, Schema } from "../../schema/schema.js";
import { pascalCase } from "../../schema/typescript.js";
import { Refusal } from "../../system/refusal.js";
import { CLIENT_NAME } from "./outside.js";

export interface Signature extends CallShape {
  readonly input: readonly Entry[];
  readonly output: readonly Entry[];
  /** For each resource, the way to its type from the function's `Parameters`, such as `[0]["db"]`. */
  readonly requires: ReadonlyMap<string, string>;
  readonly warnings: readonly string[];
}

/** What a JSDoc says under `@param` and `@returns`. */
export interface Tags {
  readonly parameters: ReadonlyMap<string, string>;
  readonly returns?: string;
}

type Parameter = FunctionTypes["parameters"][number];

const OF_A_SERVER =
  /^(\w*(Request|Response|Reply)|IncomingMessage|NextFunction|(Hono|App)?Context<.*)(<.*)?$/s;
const CLIENT_TYPE = /^(\w*(Client|Pool|Database|Db|DB|Repository|Repo|Service|Store|Connection))\b/;

export function signatureOf(name: string, types: FunctionTypes, tags: Tags): Signature {
  const refuse = (why: string): never => {
    throw new Refusal("usage", `${name} cannot be put under a contract: ${why}`);
  };
  const input: Entry[] = [];
  const requires = new Map<string, string>();
  const warnings: string[] = [];
  const taken = new Set(types.parameters.flatMap((parameter) => parameter.name ?? []));
  const fresh = (wish: string): string => {
    let key = wish;
    for (let count = 2; taken.has(key); count++) key = `${wish}${count}`;
    taken.add(key);
    return key;
  };
  const takeData = (key: string, type: ReadType, doc?: string): string => {
    if (type.notCarried[0]) refuse(whyNoData(`its parameter ${key}`, type));
    if (type.text === "any")
      warnings.push(
        `${key} has no type, so the gate may give it any value. Narrow it in the manifest.`,
      );
    input.push({ key, optional: type.optional, schema: type.schema, doc });
    return key;
  };

  const takeApart = (
    parameter: Parameter,
    at: number,
    entries: readonly Entry[],
  ): Record<string, string> => {
    const notesOn = (key: string): string[] =>
      parameter.notCarried.filter((note) => keyOfNote(note) === key);
    const keys = new Set([
      ...entries.map(({ key }) => key),
      ...parameter.notCarried.map(keyOfNote),
    ]);
    const members = [...keys].map((property): [string, string] => {
      const entry = entries.find(({ key }) => key === property);
      const notCarried = notesOn(property);
      if (notCarried.some((note) => note.includes(": AbortSignal"))) return [property, SIGNAL];
      const key = fresh(property);
      const optional = parameter.optional || entry?.optional === true;
      const type = {
        schema: entry?.schema ?? { kind: "any" },
        optional,
        notCarried,
        text: "",
      } as const;
      if (!isClient(property, type)) return [property, takeData(key, type, entry?.doc)];
      requires.set(key, `[${at}][${JSON.stringify(property)}]`);
      return [property, key];
    });
    return Object.fromEntries(members);
  };

  const args = withoutOptionalCallbacks(types.parameters).map((parameter, at) => {
    const { schema, text, notCarried } = parameter;
    if (/^AbortSignal\b/.test(text)) return SIGNAL;
    if (notCarried[0] && OF_A_SERVER.test(text))
      refuse(
        `it takes a ${text.replace(/<.*/s, "")}, as a route's handler does. Adopt the function that such a handler calls with plain values.`,
      );
    const plain = resolved(schema);
    const isWhole = schema.kind === "ref" && notCarried.length === 0;
    if (parameter.name === undefined && plain.kind === "map" && !isWhole)
      return takeApart(parameter, at, plain.entries);
    const key = parameter.name ?? fresh(keyForType(schema) ?? "options");
    if (isClient(key, parameter)) {
      requires.set(key, `[${at}]`);
      return key;
    }
    const hasClient = notCarried.some((note) => CLIENT_NAME.test(keyOfNote(note)));
    if (hasClient && plain.kind === "map") return takeApart(parameter, at, plain.entries);
    const type = parameter.isRest ? { ...parameter, optional: false } : parameter;
    return (parameter.isRest ? SPREAD : "") + takeData(key, type, tags.parameters.get(key));
  });

  const { result } = types;
  if (result.notCarried[0]) refuse(whyNoData("its result", result));
  const call = { args, input, requires, warnings };
  if (result.schema.kind === "nil" && result.optional) return { ...call, output: [] };
  const hasKeys = result.schema.kind === "map" && result.schema.entries.length > 0;
  if (hasKeys && !result.optional && !result.schema.open)
    return { ...call, output: result.schema.entries };
  const wish = keyForType(result.schema) ?? "result";
  const returns = fresh(taken.has(wish) ? "result" : wish);
  const entry = {
    key: returns,
    optional: result.optional,
    schema: result.schema,
    doc: tags.returns,
  };
  return { ...call, output: [entry], returns };
}

/** At the end of the list, the function does without them. */
function withoutOptionalCallbacks(parameters: readonly Parameter[]): readonly Parameter[] {
  const isSpare = ({ optional, text }: Parameter): boolean => optional && /^\(.*=>/s.test(text);
  return parameters.slice(0, parameters.findLastIndex((it) => !isSpare(it)) + 1);
}

/** An object that is there for its methods, as a database is. One that also holds data must be named like one. */
function isClient(name: string, { schema, text, notCarried }: ReadType): boolean {
  const plain = resolved(schema);
  const isNamedSo = CLIENT_NAME.test(name) || CLIENT_TYPE.test(text);
  if (notCarried.length === 0) return plain.kind === "any" && CLIENT_NAME.test(name);
  if (isNamedSo) return true;
  if (plain.kind !== "map" || !notCarried.every((note) => note.includes(": a function")))
    return false;
  const withMethods = new Set(notCarried.map(keyOfNote));
  return plain.entries.every(({ key }) => withMethods.has(key));
}

function keyOfNote(note: string): string {
  return /^[^.:[]*/.exec(note)?.[0] ?? "";
}

function whyNoData(what: string, { notCarried: [note = ""] }: ReadType): string {
  if (note.endsWith(".")) return `the type of ${what} cannot be read. ${note}`;
  const [, path, kind = ""] = /^(?:([\w.[\]*$-]+): )?(.*)$/s.exec(note) ?? [];
  if (/^[A-Z],/.test(kind))
    return `${what} is generic, so it has no one schema. Adopt a function that calls this one with a type of yours.`;
  const found =
    path === undefined
      ? `${what} is ${kind}`
      : `in ${what}, ${path.replace(/^\[\]$/, "each item")} is ${kind}`;
  return `${found}. A contract is about plain data, so adopt a function that calls this one with such data.`;
}

/** `article` for an Article, be it null at times, and `articles` for a list of them. */
function keyForType(schema: Schema): string | undefined {
  if (schema.kind === "ref" && schema.origin) {
    const words = pascalCase(schema.name);
    return words.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());
  }
  if (schema.kind === "vector") {
    const item = keyForType(schema.item);
    return item
      ?.replace(/([^aeiou])y$/, "$1ie")
      .replace(/(s|x|ch|sh)$/, "$1e")
      .concat("s");
  }
  const members = schema.kind === "or" ? schema.members.filter(({ kind }) => kind !== "nil") : [];
  return members[0] && members.length === 1 ? keyForType(members[0]) : undefined;
}
