import { entriesOf, nameOf, type Form } from "../../syntax/form.js";
import { LIMITS } from "../../syntax/limits.js";
import type { Report } from "../../syntax/problem.js";
import type { Span } from "../../syntax/source.js";
import { docIn } from "../doc.js";
import { writtenPartsOf } from "../parts.js";
import type { RefSchema, Schema } from "../schema.js";

/** The named schemas in force at a place in a manifest, and where its problems go. */
export interface Scope {
  readonly names: ReadonlyMap<string, RefSchema>;
  /** Those of the whole project, which count where `names` has none. */
  readonly shared?: SharedNames;
  /** The schema that a `$from` names. A text says why there is none. */
  readonly sourceType?: (reference: string) => RefSchema | string | undefined;
  readonly report: Report;
  /** While definitions are being read: what must wait until all of them are. */
  readonly waiting?: RefSchema[];
}

export interface SharedNames {
  readonly names: ReadonlyMap<string, RefSchema>;
  /** The schema for a use of this name. Whatever is wrong with it is reported to its user. */
  use(name: string, span: Span, report: Report): Schema | undefined;
}

export const UNREADABLE: Schema = { kind: "opaque", text: "[:fn unreadable]", faulty: true };

export function schemaNamed(name: string, span: Span, scope: Scope): Schema | undefined {
  return scope.names.get(name) ?? scope.shared?.use(name, span, scope.report);
}

export function namesIn({ names, shared }: Scope): string[] {
  return [...names.keys(), ...(shared?.names.keys() ?? [])];
}

type Read = (form: Form, scope: Scope) => Schema;

/** The scope with these definitions added. They may use each other, in any order. */
export function withDefinitions(outer: Scope, definitions: Form | undefined, read: Read): Scope {
  if (entriesOf(definitions).length === 0) return outer;
  const { waiting = [] } = outer;
  const { names, declared } = declare({ ...outer, waiting }, definitions, read);
  for (const ref of declared) ref.resolve();
  if (!outer.waiting) for (const ref of waiting) ref.resolve();
  return { ...outer, names };
}

/** Gives each definition its name, and reads none until it is resolved. */
export function declare(
  outer: Scope,
  definitions: Form | undefined,
  read: Read,
): { names: Scope["names"]; declared: RefSchema[] } {
  const names = new Map(outer.names);
  const scope = { ...outer, names };
  const declared = entriesOf(definitions).map(({ key: span, value }) => {
    const [name, doc] = [nameOf(span) ?? "", docIn(value)];
    const ref = lazyRef(
      { name, ...(doc !== undefined && { doc }) },
      () => read(value, scope),
      (code, fault) => {
        outer.report({ code, span, message: `The schema :${name} ${fault}.` });
      },
    );
    names.set(name, ref);
    sketchers.set(ref, () => read(value, quiet(scope)));
    return ref;
  });
  return { names, declared };
}

/** A scope in which reading leaves no trace. */
function quiet(scope: Scope): Scope {
  const names = scope.shared?.names;
  const shared = names && { names, use: (name: string) => names.get(name) };
  return { ...scope, shared, report: () => undefined, waiting: [] };
}

const sketchers = new WeakMap<RefSchema, () => Schema>();
let isSketching = false;

/**
 * What a name's definition is on the outside, which can be asked while definitions are being read.
 * It looks inside no other name, since that one may be waiting for the answer.
 */
export function sketchOf(ref: RefSchema): Schema {
  const [known, sketch] = [targets.get(ref), sketchers.get(ref)];
  if (known && known !== UNREADABLE) return known;
  if (!sketch || depth >= LONGEST_CHAIN) return UNREADABLE;
  const wasSketching = isSketching;
  sketchers.delete(ref);
  isSketching = true;
  try {
    const outside = deeper(sketch);
    sketchers.set(ref, () => outside);
    return outside;
  } finally {
    isSketching = wasSketching;
  }
}

const targets = new WeakMap<RefSchema, Schema>();
/** How many names are being read, one inside the other. They may be of several files. */
let depth = 0;

/** A name whose schema is read once, when it is first asked for. */
export function lazyRef(
  fields: Omit<RefSchema, "kind" | "resolve">,
  read: () => Schema,
  refuse: (code: "limit" | "bad-schema", fault: string) => void,
): RefSchema {
  const resolve = (): Schema => {
    const known = targets.get(ref);
    if (known) return known;
    if (isSketching) return UNREADABLE;
    // A :merge looks inside a name while that is being read, and may come round to it.
    targets.set(ref, UNREADABLE);
    if (depth >= LONGEST_CHAIN) refuse("limit", TOO_LONG);
    else {
      const target = deeper(read);
      if (standsForItself(ref, target)) refuse("bad-schema", CIRCULAR);
      else targets.set(ref, target);
    }
    return resolve();
  };
  const ref: RefSchema = { kind: "ref", ...fields, resolve };
  return ref;
}

function deeper(read: () => Schema): Schema {
  depth++;
  try {
    return read();
  } finally {
    depth--;
  }
}

/** Whether the name comes round again with no map or collection in between. */
function standsForItself(ref: RefSchema, target: Schema): boolean {
  const reached = new Set([target]);
  for (const schema of reached) {
    if (schema === ref) return true;
    const next = schema.kind === "ref" ? targets.get(schema) : undefined;
    if (next) reached.add(next);
    const isThrough = schema.kind === "ref" || ["or", "and", "not", "multi"].includes(schema.kind);
    for (const part of isThrough ? writtenPartsOf(schema) : []) reached.add(part);
  }
  return false;
}

const LONGEST_CHAIN = LIMITS.mergedNames;
const TOO_LONG = `is merged through more than ${LONGEST_CHAIN} other names`;
const CIRCULAR = "stands for itself. It may contain itself only inside a map or a collection";
