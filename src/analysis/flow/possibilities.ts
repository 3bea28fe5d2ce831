import type { Filter } from "../../schema/filters.js";
import { areAlike } from "../../schema/fit/alike.js";
import { printSchema } from "../../schema/print.js";
import type { Schema } from "../../schema/schema.js";
import type { Condition } from "./conditions.js";

/** One thing that a key may be at a place: absent, or a value of some schema. */
export interface Possibility {
  /** Absent where the key is. */
  readonly schema?: Schema;
  /** What this was before a predicate narrowed it. */
  readonly declared?: Possibility;
  /** True where the value is still the one that the workflow was given. */
  readonly isGiven: boolean;
}

/** All that a key may be. Empty where nothing is known, or no run gets here. */
export type Fact = readonly Possibility[];

export const ABSENT: Possibility = { isGiven: false };
export const ONLY_ABSENT: Fact = [ABSENT];
export const UNKNOWN: Fact = [];

/** Past this many narrowings of one declared schema, it stands for them all. So loops settle. */
const MOST_NARROWINGS = 64;

/** Printing a schema is slow, so it is first compared with this many that were printed last. */
const MOST_RECENT = 8;

/** The same object as `known` where `more` adds nothing. */
export function union(known: Fact, more: Fact): Fact {
  let all = known;
  for (const possibility of more) {
    const fresh = admitted(all, possibility);
    if (fresh) all = [...all, fresh];
  }
  return all;
}

/** What has to be added to `known`, if anything, so that it covers this possibility. */
export function admitted(known: Fact, possibility: Possibility): Possibility | undefined {
  const { declared } = possibility;
  if (known.includes(possibility) || (declared && known.includes(declared))) return undefined;
  if (!declared || known.length < MOST_NARROWINGS) return possibility;
  const siblings = known.filter((other) => other.declared === declared);
  return siblings.length < MOST_NARROWINGS ? possibility : declared;
}

/** Gives equal schemas one possibility, so that facts stay small and compare by identity. */
export class Possibilities {
  private readonly written = new Map<string, Fact>();
  private readonly recent: { schema: Schema; fact: Fact }[] = [];
  private readonly known = new Map<Schema, Fact>();
  private readonly narrowings = new Map<Possibility, Map<string, Possibility>>();
  private readonly filtered = new Map<Filter, Map<Fact, Fact>>();

  of(schema: Schema, isGiven: boolean): Fact {
    if (isGiven) return this.named(`given ${printSchema(schema)}`, { schema, isGiven });
    for (const other of this.recent) if (areAlike(other.schema, schema)) return other.fact;
    const fact = this.known.get(schema) ?? this.named(printSchema(schema), { schema, isGiven });
    this.known.set(schema, fact);
    if (this.recent.unshift({ schema, fact }) > MOST_RECENT) this.recent.pop();
    return fact;
  }

  private named(identity: string, possibility: Possibility): Fact {
    const fact = this.written.get(identity) ?? [possibility];
    this.written.set(identity, fact);
    return fact;
  }

  /** What is left of a key's fact where the condition holds. */
  narrow(fact: Fact, key: string, condition: Condition): Fact {
    if (condition.kind !== "key") {
      return condition.kind === "all"
        ? condition.parts.reduce((left, part) => this.narrow(left, key, part), fact)
        : condition.parts.reduce((all, part) => union(all, this.narrow(fact, key, part)), UNKNOWN);
    }
    if (condition.key !== key) return fact;
    const results = this.filtered.get(condition.filter) ?? new Map<Fact, Fact>();
    const left = results.get(fact) ?? this.passing(condition.filter, fact);
    this.filtered.set(condition.filter, results.set(fact, left));
    return left;
  }

  private passing({ passesAbsent, apply }: Filter, fact: Fact): Fact {
    const left = fact.flatMap((possibility) => {
      if (!possibility.schema) return passesAbsent ? possibility : [];
      const schema = apply(possibility.schema);
      if (schema === possibility.schema) return possibility;
      return schema ? this.narrowed(possibility.declared ?? possibility, schema) : [];
    });
    return union(UNKNOWN, left);
  }

  private narrowed(declared: Possibility, schema: Schema): Possibility {
    const known = this.narrowings.get(declared) ?? new Map<string, Possibility>();
    this.narrowings.set(declared, known);
    const text = printSchema(schema);
    const possibility = known.get(text) ?? { schema, declared, isGiven: declared.isGiven };
    known.set(text, possibility);
    return possibility;
  }
}
