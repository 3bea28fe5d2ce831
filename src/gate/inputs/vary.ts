// Grows a new input from a known one, by a few seeded changes.
import { exampleOf, isJsonObject } from "../../schema/example.js";
import { listedValues } from "../../schema/parts.js";
import type { MapSchema, Schema } from "../../schema/schema.js";
import { seededNumbers } from "../../schema/seeded.js";
import { toJson, type Json, type JsonObject } from "../../schema/value.js";
import type { Comparison } from "../probe/protocol.js";
import type { KnownValues } from "./known-values.js";
import { isLeaf, partsOf, schemaAt, shapeOf, withPart, type Part } from "./parts.js";

/** What people do type. */
const ODD_TEXTS = [
  "",
  " ",
  "0",
  "a",
  "Zoë Ångström",
  "élodie",
  "李明",
  "Ольга",
  "محمد",
  "𠮷田",
  "𐐨𐑅",
  "O'Brien-ß",
];
const SEPARATORS = [" ", "  ", "@", ".", "-", ",", "/", "+", "\t"];
const DATE = /^\d{4}-\d\d-\d\d/;
const DAY_MS = 86_400_000;
const LONG_LIST = 60;

export class InputVariator {
  private readonly below = seededNumbers(1);
  private readonly made = new Map<Schema, Json[]>();
  private readonly parents = new Map<JsonObject, readonly Part[]>();
  private readonly texts: readonly string[];
  private readonly lengths: readonly number[];

  constructor(
    private readonly schema: MapSchema,
    private readonly known: KnownValues,
  ) {
    const matching = known.patterns.flatMap((source) =>
      this.examplesOf({ kind: "pattern", source }, ""),
    );
    this.texts = [...known.texts, ...matching.filter((text) => typeof text === "string")];
    this.lengths = [...known.stated, ...known.numbers, 1].filter((one) => one <= 1000);
  }

  /** It need not be valid. */
  vary(input: JsonObject): JsonObject {
    let varied = input;
    for (let changes = this.pick([1, 1, 2, 3]); changes > 0; changes--) {
      const parts = varied === input ? this.partsOfParent(input) : partsOf(varied, this.schema);
      const part = parts[this.below(parts.length + 1)] ?? {
        path: [],
        key: "",
        value: varied,
        schema: this.schema,
      };
      const value = this.otherThan(part, parts);
      // Things refer to each other by such texts, as a line does to a product.
      const isRenamed =
        typeof part.value === "string" && typeof value === "string" && this.oneIn(4);
      for (const { path } of isRenamed ? parts.filter((one) => one.value === part.value) : [part]) {
        varied = path.length > 0 || isJsonObject(value) ? withPart(varied, path, value) : varied;
      }
    }
    return varied;
  }

  /** Changes to one part that bring two compared values together, if that part is behind either. */
  toward(input: JsonObject, [, left, right]: Comparison): JsonObject[] {
    const leaves = partsOf(input, this.schema).filter(({ value }) => isLeaf(value));
    const factors = [
      1,
      ...leaves.flatMap(({ value }) => (typeof value === "number" && value > 1 ? value : [])),
    ];
    return this.some(leaves, 12).flatMap(({ path, value }) => {
      const values: Json[] = [];
      if (value === left || value === right) {
        const other = value === left ? right : left;
        values.push(...(typeof other === "number" ? [other, other + 1, other - 1] : [other]));
      } else if (typeof left === "number" && typeof right === "number") {
        const gaps = [left - right, right - left].flatMap((gap) => (gap === 0 ? [1, -1] : [gap]));
        if (typeof value === "number") {
          const steps = gaps.flatMap((gap) => [
            gap,
            gap / this.pick(factors),
            gap / this.pick([1, ...this.known.numbers]),
          ]);
          values.push(
            ...steps.map((step) => value + (Number.isInteger(value) ? Math.round(step) : step)),
          );
        } else if (typeof value === "string") {
          const resized = (gap: number): string =>
            value.padEnd(Math.min(value.length + gap, 10_000), "a").slice(0, value.length + gap);
          values.push(
            ...gaps.flatMap((gap) =>
              DATE.test(value) ? [shifted(value, gap), shifted(value, gap * DAY_MS)] : resized(gap),
            ),
          );
        }
      }
      return values
        .filter((one) => typeof one !== "number" || Math.abs(one) < 1e13)
        .map((one) => withPart(input, path, one));
    });
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  otherThan(part: Part, all: readonly Part[]): Json {
    const { key, value, schema } = part;
    const real = this.known.byKey.get(key) ?? [];
    if (real.length > 0 && this.oneIn(5)) return this.pick(real);
    const shape = shapeOf(schema, value);
    if (this.oneIn(8) || value === null || shape.kind === "enum") {
      return this.pick([
        ...this.examplesOf(schema, key),
        ...(listedValues(shape) ?? []).map(toJson),
        value,
      ]);
    }
    if (typeof value === "boolean") return !value;
    if (Array.isArray(value)) return this.otherList(value, schemaAt(shape, 0), key);
    if (typeof value === "object") return this.otherMap(value, shape);
    const isKin = (one: Part): boolean => typeof one.value === typeof value && one.value !== value;
    if (all.some(isKin) && this.oneIn(7)) {
      const kin = all.filter(isKin);
      const namesakes = kin.filter((one) => one.key === key);
      return this.pick(namesakes.length > 0 && this.oneIn(2) ? namesakes : kin).value;
    }
    return typeof value === "number"
      ? this.otherNumber(value, shape, key)
      : this.otherText(value, shape);
  }

  private partsOfParent(input: JsonObject): readonly Part[] {
    const parts = this.parents.get(input) ?? partsOf(input, this.schema);
    this.parents.set(input, parts);
    return parts;
  }

  private otherNumber(value: number, shape: Schema, key: string): number {
    const isWhole =
      shape.kind === "int" || (shape.kind !== "double" && Number.isInteger(value) && this.oneIn(2));
    const bounds =
      "min" in shape || "max" in shape
        ? [shape.min, shape.max].flatMap((bound) => (typeof bound === "object" ? bound.value : []))
        : [];
    const real = (this.known.byKey.get(key) ?? []).filter((one) => typeof one === "number");
    // A number far beyond any that is real or stated tests the machine, and not the cell.
    const limit = 1000 * Math.max(100, ...real.map(Math.abs));
    const near = (numbers: readonly number[]): number =>
      this.pick([0, ...numbers]) + this.pick([0, 0, 1, -1]);
    const named = (numbers: readonly number[]): number =>
      numbers.length > 0 ? this.pick(numbers) + this.pick([0, 0, 1, -1]) : near([]);
    if (this.oneIn(4)) return named(this.oneIn(3) ? bounds : [...bounds, ...this.known.stated]);
    const number = this.pick([
      () => near(this.known.numbers),
      () => near([value, 1]),
      () => value * this.pick([2, 3, 10, 0.5, 0.1, -1]),
      () => value + this.below(21) - 10,
      () => this.below(10 ** (1 + this.below(5))),
      () => this.below(2 * Math.abs(value) + 10) + this.pick([0, 0.5, 0.25, 0.005]),
    ])();
    if (Math.abs(number) > limit) return value;
    return (isWhole ? Math.round(number) : Number(number.toFixed(6))) + 0;
  }

  private otherText(value: string, shape: Schema): string {
    if (DATE.test(value) && (shape.kind === "inst" || !this.oneIn(4))) {
      const days = this.pick([
        1,
        28,
        31,
        365,
        this.below(400),
        ...this.known.stated.filter((one) => one < 10_000),
      ]);
      return shifted(
        value,
        this.pick([1, -1]) * Math.round(days * DAY_MS) + this.pick([0, 0, 1, -1]),
      );
    }
    const letters = Array.from(value);
    const at = this.below(letters.length + 1);
    const length = this.pick(this.lengths);
    return this.pick([
      () => this.texts[this.below(this.texts.length + 1)] ?? value,
      () => this.texts[this.below(this.texts.length + 1)] ?? value,
      () => this.pick(ODD_TEXTS),
      () => this.pick([value.toUpperCase(), value.toLowerCase(), ` ${value}`, `${value} `]),
      () =>
        letters.toSpliced(at, 0, this.pick([...SEPARATORS, ...ODD_TEXTS, ...this.texts])).join(""),
      () => this.pick([letters.slice(0, at), letters.slice(at), letters.toSpliced(at, 1)]).join(""),
      () =>
        value
          .padEnd(length + 1, value.slice(-1) || "a")
          .slice(0, Math.max(0, length + this.pick([0, 1, -1]))),
      () =>
        value.replace(/\d+/, () => String(this.below(1000))) +
        (/\d/.test(value) ? "" : String(this.below(100))),
    ])();
  }

  private otherList(items: readonly Json[], schema: Schema, key: string): Json[] {
    const known = [
      ...items,
      ...(this.known.byKey.get(`${key}[]`) ?? []),
      ...this.examplesOf(schema, key),
    ];
    if (known.length === 0) return [];
    const another = (): Json => {
      const item = this.pick(known);
      const parts = partsOf(
        { [key]: item },
        { kind: "map", closed: false, entries: [{ key, schema, optional: false }] },
      );
      const part = this.pick(parts.filter(({ value }) => isLeaf(value))) as Part | undefined;
      return part
        ? (withPart({ [key]: item }, part.path, this.otherThan(part, parts))[key] ?? item)
        : item;
    };
    const at = this.below(items.length + 1);
    if (this.oneIn(12)) {
      const lengths = this.lengths.filter((one) => one > 1 && one < 2 * LONG_LIST);
      const length = this.pick([LONG_LIST, 12, ...lengths]) + this.pick([0, 1]);
      return Array.from({ length }, () => (this.oneIn(2) ? another() : this.pick(known)));
    }
    return this.pick([
      () => [],
      () => items.toSpliced(at, 1),
      () => items.slice(at, at + 1),
      () => items.toReversed(),
      () => items.toSpliced(at, 0, this.pick(known)),
      () => items.toSpliced(at, 0, another()),
      () => [...items, another(), another()],
    ])();
  }

  private otherMap(map: JsonObject, shape: Schema): JsonObject {
    const optional = shape.kind === "map" ? shape.entries.filter((entry) => entry.optional) : [];
    const isListed = shape.kind === "map" && shape.entries.length > 0;
    const keys = isListed
      ? optional.map(({ key }) => key)
      : [...Object.keys(map), this.pick([...this.texts, "other"])];
    if (keys.length === 0) return map;
    const key = this.pick(keys);
    if (Object.hasOwn(map, key)) return withPart(map, [key], undefined);
    const values = [
      ...(this.known.byKey.get(key) ?? []),
      ...this.examplesOf(schemaAt(shape, key), key),
    ];
    return withPart(map, [key], this.pick(isListed ? values : [...values, ...Object.values(map)]));
  }

  private examplesOf(schema: Schema, key: string): Json[] {
    const examples = this.made.get(schema) ?? examplesUnder(key.replace(/\[\]$/, ""), schema);
    this.made.set(schema, examples);
    return examples;
  }

  private some<T>(choices: readonly T[], most: number): readonly T[] {
    return choices.length <= most
      ? choices
      : Array.from({ length: most }, () => this.pick(choices));
  }

  private oneIn(count: number): boolean {
    return this.below(count) === 0;
  }
}

/** Cells share most of their schemas, and each variator of a cell asks again. */
const examplesByKey = new WeakMap<Schema, Map<string, Json[]>>();

function examplesUnder(key: string, schema: Schema): Json[] {
  const byKey = examplesByKey.get(schema) ?? new Map<string, Json[]>();
  const map: MapSchema = {
    kind: "map",
    closed: false,
    entries: [{ key, schema, optional: false }],
  };
  const examples =
    byKey.get(key) ??
    Array.from({ length: 12 }, (_, variant) => exampleOf(map, { variant }))
      .map((holder) => (isJsonObject(holder) ? holder[key] : undefined))
      .filter((value) => value !== undefined);
  examplesByKey.set(schema, byKey.set(key, examples));
  return examples;
}

/** A date or a time this many milliseconds later, written in the same way. */
function shifted(text: string, ms: number): string {
  const time = new Date(Date.parse(text) + ms);
  if (!(Math.abs(time.getUTCFullYear() - 2000) < 200)) return text;
  const written = time.toISOString();
  return text.length === 10 ? written.slice(0, 10) : written.replace(".000Z", "Z");
}
