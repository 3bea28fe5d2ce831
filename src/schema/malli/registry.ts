import { entriesOf, nameOf, type Form } from "../../syntax/form.js";
import { LIMITS } from "../../syntax/limits.js";
import type { Report } from "../../syntax/problem.js";
import { childrenOf } from "../parts.js";
import type { RefSchema, Schema } from "../schema.js";

/** The named schemas in force at a place in a manifest, and where its problems go. */
export interface Scope {
  readonly names: ReadonlyMap<string, RefSchema>;
  /** The schema that a `$from` names. A text says why there is none. */
  readonly sourceType?: (reference: string) => RefSchema | string | undefined;
  readonly report: Report;
}

export const UNREADABLE: Schema = { kind: "opaque", text: "[:fn unreadable]", faulty: true };

/** The scope with these definitions added. They may use each other, in any order. */
export function withDefinitions(
  outer: Scope,
  definitions: Form | undefined,
  read: (form: Form, scope: Scope) => Schema,
): Scope {
  if (entriesOf(definitions).length === 0) return outer;
  const names = new Map(outer.names);
  const scope = { ...outer, names };
  const targets = new Map<RefSchema, Schema>();
  const keys = new Map<RefSchema, Form>();
  let depth = 0;

  for (const { key, value } of entriesOf(definitions)) {
    const resolve = (): Schema => {
      const known = targets.get(ref);
      if (known) return known;
      // A :merge looks inside a name while that is being read, and may come round to it.
      targets.set(ref, UNREADABLE);
      if (depth >= LONGEST_CHAIN) return refuse(ref, "limit", TOO_LONG);
      depth++;
      const target = read(value, scope);
      depth--;
      targets.set(ref, target);
      return standsForItself(ref, target) ? refuse(ref, "bad-schema", CIRCULAR) : target;
    };
    const ref: RefSchema = { kind: "ref", name: nameOf(key) ?? "", resolve };
    names.set(ref.name, ref);
    keys.set(ref, key);
  }

  function refuse(ref: RefSchema, code: "limit" | "bad-schema", fault: string): Schema {
    const span = keys.get(ref);
    if (span) outer.report({ code, span, message: `The schema :${ref.name} ${fault}.` });
    targets.set(ref, UNREADABLE);
    return UNREADABLE;
  }

  /** Whether the name comes round again with no map or collection in between. */
  function standsForItself(ref: RefSchema, target: Schema): boolean {
    const reached = new Set([target]);
    for (const schema of reached) {
      if (schema === ref) return true;
      const next = schema.kind === "ref" ? targets.get(schema) : undefined;
      if (next) reached.add(next);
      if (!["or", "and", "not", "multi"].includes(schema.kind)) continue;
      for (const child of childrenOf(schema)) reached.add(child);
    }
    return false;
  }

  for (const ref of keys.keys()) ref.resolve();
  return scope;
}

const LONGEST_CHAIN = LIMITS.mergedNames;
const TOO_LONG = `is merged through more than ${LONGEST_CHAIN} other names`;
const CIRCULAR = "stands for itself. It may contain itself only inside a map or a collection";
