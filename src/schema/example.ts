import { dictionariesFor, keywordsFor, numbersFor, textsFor } from "./example-words.js";
import { entryOf } from "./parts.js";
import { isTooSlow, TextMaker } from "./pattern.js";
import type { Enforcer, MultiSchema, NumberSchema, Schema, Size } from "./schema.js";
import { seededNumbers } from "./seeded.js";
import { toJson, type Json, type JsonObject } from "./value.js";
import { isValid } from "./valid.js";

/** Stands for the keys that an open map does not declare. */
const OTHER = { key: "other", optional: false, schema: { kind: "string" } } as const;

export interface ExampleOptions {
  /** 0 is the most ordinary value. Others vary: optional keys go, lists empty, bounds are met. */
  readonly variant?: number;
  /** Values worth trying under a key, such as those that a predicate compares it with. */
  readonly hints?: ReadonlyMap<string, readonly Json[]>;
}

const TRIES = 30;
/** Below this depth only what is required is made, so that a recursive schema ends. */
const LEAN_DEPTH = 4;
const MOST_VALUES = 20_000;
const PUNCTUATION = [
  [32, 47],
  [58, 64],
  [91, 96],
  [123, 126],
] as const;

/** A believable value of the schema, the same every time. Undefined where none was found. */
export function exampleOf(schema: Schema, options: ExampleOptions = {}): Json | undefined {
  const { variant = 0, hints = new Map<string, Json[]>() } = options;
  for (let round = 0; round < TRIES; round++) {
    const value = new ExampleMaker(variant + round * 7919, hints).attempt(schema);
    if (value !== undefined && accepts(schema, value)) return value;
  }
  return undefined;
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function accepts(schema: Schema, value: Json): boolean {
  return isValid(schema, value);
}

class ExampleMaker {
  private readonly below: (limit: number) => number;
  private made = 0;
  private isOrdinary: boolean;

  constructor(
    private readonly seed: number,
    private readonly hints: ReadonlyMap<string, readonly Json[]>,
  ) {
    this.below = seededNumbers(Math.imul(seed, 2654435761));
    this.isOrdinary = seed === 0;
  }

  attempt(schema: Schema): Json | undefined {
    try {
      return this.make(schema, "", 0);
    } catch (error) {
      if (error instanceof RangeError || error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  private make(schema: Schema, key: string, depth: number): Json {
    if (++this.made > MOST_VALUES) throw new RangeError("The schema has no small value.");
    const hinted = (this.hints.get(key) ?? []).filter((hint) => accepts(schema, hint));
    if (hinted.length > 0 && this.pick([true, false])) return this.pick(hinted);

    switch (schema.kind) {
      case "nil":
        return null;
      case "boolean":
        return this.pick([true, false]);
      case "any":
        return this.pick(textsFor(key));
      case "opaque":
        return schema.enforcer
          ? this.enforced(schema, schema.enforcer, key, depth)
          : this.pick(textsFor(key));
      case "not":
        return this.firstAccepted(schema, [...textsFor(key), 3, true, null]);
      case "string":
        return this.text(schema, key);
      case "pattern":
        return this.matching(schema, key);
      case "keyword":
        return `${schema.qualified ? "app/" : ""}${this.pick(keywordsFor(key))}`;
      case "symbol":
        return this.pick(keywordsFor(key));
      case "uuid":
        return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
          this.below(16).toString(16),
        );
      case "inst":
        return this.pick(textsFor("time").filter((text) => accepts(schema, text)));
      case "int":
      case "double":
      case "number":
        return this.number(schema, key);
      case "enum":
        return toJson(this.pick(schema.values));
      case "or":
        return this.make(this.member(schema.members, depth), key, depth);
      case "and":
        return this.allOf(schema, schema.members, key, depth);
      case "map":
        if (schema.entries.length === 0 && !schema.closed && depth > 0) {
          return this.pick([...dictionariesFor(key), {}]);
        }
        return Object.fromEntries(
          [
            ...schema.entries,
            ...(schema.open && depth > 0 && !entryOf(schema, OTHER.key) ? [OTHER] : []),
          ]
            .filter(({ optional }) => !optional || (depth < LEAN_DEPTH && this.pick([true, false])))
            .map((entry) => [entry.key, this.make(entry.schema, entry.key, depth + 1)]),
        );
      case "map-of":
        return this.dictionary(schema, key, depth);
      case "vector":
      case "sequential":
      case "set":
        return this.items(schema.item, schema, key.replace(/s$/, ""), depth, schema.kind === "set");
      case "tuple":
        return schema.items.map((item) => this.make(item, key, depth + 1));
      case "multi":
        return this.tagged(schema, key, depth);
      case "ref":
        return this.make(schema.resolve(), key, depth + 1);
    }
  }

  private text({ min = 0, max = Infinity }: Size, key: string): string {
    const text = this.rarely() ? this.pick(["", 'Zoë <b>"ø"</b>']) : this.pick(textsFor(key));
    return text.padEnd(min, "x").slice(0, max);
  }

  private matching(schema: Schema & { source: string }, key: string): string {
    const fits = (text: string): boolean => !isTooSlow(schema.source) && accepts(schema, text);
    const believable = textsFor(key).filter(fits);
    if (believable.length > 0) return this.pick(believable);
    const generator = new TextMaker(schema.source);
    generator.max = 6;
    generator.randInt = (from, to) => from + this.below(to - from + 1);
    // Letters and digits read best; anything else is drawn only for a pattern that needs it.
    for (const [from, to] of PUNCTUATION) generator.defaultRange.subtract(from, to);
    const plain = generator.gen();
    if (fits(plain)) return plain;
    generator.defaultRange.add(0x20, 0xd7ff);
    if (isTooSlow(schema.source)) throw new RangeError("The pattern takes too long.");
    return generator.gen();
  }

  private number(schema: NumberSchema, key: string): Json {
    const [min, max] = [schema.min?.value, schema.max?.value];
    const believable = numbersFor(key).map((n) => (schema.kind === "int" ? Math.round(n) : n));
    const middle = min === undefined || max === undefined ? [] : [(min + max) / 2];
    const nearBounds = [min, max].flatMap((bound) =>
      bound === undefined ? [] : [bound, Math.floor(bound) + 1, Math.ceil(bound) - 1],
    );
    const preferred = this.rarely() ? [...nearBounds, 0, -1] : believable;
    const accepted = preferred.filter((n) => accepts(schema, n));
    return accepted.length > 0
      ? this.pick(accepted)
      : this.firstAccepted(schema, [...middle, ...nearBounds]);
  }

  /** A member to follow: where the value must end, one that holds nothing further. */
  private member(members: readonly Schema[], depth: number): Schema {
    const leaves = members.filter(({ kind }) => !["ref", "map", "tuple", "multi"].includes(kind));
    if (depth >= LEAN_DEPTH && leaves.length > 0) return this.pick(leaves);
    return this.pick(
      members.toSorted((a, b) => Number(a.kind === "nil") - Number(b.kind === "nil")),
    );
  }

  private allOf(whole: Schema, members: readonly Schema[], key: string, depth: number): Json {
    const candidates = members.map((member) => this.make(member, key, depth));
    const merged = Object.fromEntries(candidates.filter(isJsonObject).flatMap(Object.entries));
    const wholeNumbers = candidates.filter((value) => typeof value === "number").map(Math.round);
    const samples = members.flatMap((it) =>
      it.kind === "opaque" ? (it.enforcer?.samples() ?? []) : [],
    );
    const fitting = samples.filter((sample) => accepts(whole, sample));
    const some = fitting.length > 0 ? [this.pick(fitting)] : [];
    return this.firstAccepted(whole, [merged, ...candidates, ...wholeNumbers, ...some]);
  }

  /** Nothing can be derived from such a schema, so values of every kind are tried. */
  private enforced(schema: Schema, enforcer: Enforcer, key: string, depth: number): Json {
    const fitting = enforcer.samples().filter((sample) => accepts(schema, sample));
    if (fitting.length > 0) return this.pick(fitting);
    const text = this.pick(textsFor(key));
    const tries = [text, 3, 1000, -1, true, [text], [3], [], {}, null];
    const found = tries.find((value) => accepts(schema, value));
    if (found !== undefined) return found;
    const blank = Object.fromEntries(enforcer.keys().entries.map((entry) => [entry.key, null]));
    return depth < LEAN_DEPTH ? this.make(enforcer.outlineFor(blank), key, depth + 1) : text;
  }

  private items(item: Schema, size: Size, key: string, depth: number, distinct: boolean): Json[] {
    const wanted = depth >= LEAN_DEPTH ? 0 : this.pick([2, 1, 0, 3]);
    const count = Math.min(Math.max(wanted, size.min ?? 0), size.max ?? Infinity);
    const wasOrdinary = this.isOrdinary;
    const items = new Map<string, Json>();
    for (let round = 0; items.size < count && round < count + TRIES; round++) {
      const value = this.make(item, key, depth + 1);
      items.set(distinct ? JSON.stringify(value) : String(round), value);
      this.isOrdinary = false;
    }
    this.isOrdinary = wasOrdinary;
    return [...items.values()];
  }

  private dictionary(schema: Schema & { kind: "map-of" }, key: string, depth: number): Json {
    const believable = dictionariesFor(key).filter((value) => accepts(schema, value));
    if (believable.length > 0) return this.pick(believable);
    const names = this.items(schema.key, schema, "kind", depth, true);
    return Object.fromEntries(
      names.map((name) => [
        typeof name === "string" ? name : JSON.stringify(name),
        this.make(schema.value, key.replace(/s$/, ""), depth + 1),
      ]),
    );
  }

  private tagged(schema: MultiSchema, key: string, depth: number): Json {
    const branch = this.pick(schema.branches);
    const value = this.make(branch.schema, key, depth);
    return { ...(isJsonObject(value) ? value : {}), [schema.key]: toJson(branch.tag) };
  }

  private firstAccepted(schema: Schema, candidates: readonly Json[]): Json {
    return candidates.find((candidate) => accepts(schema, candidate)) ?? null;
  }

  private pick<T>(choices: readonly T[]): T {
    const choice = choices[this.isOrdinary ? 0 : this.below(choices.length)];
    if (choice === undefined) throw new RangeError("The schema has no value.");
    return choice;
  }

  /** Never true for variant 0, whose lists vary but stay believable. */
  private rarely(): boolean {
    return this.seed !== 0 && this.below(6) === 0;
  }
}
