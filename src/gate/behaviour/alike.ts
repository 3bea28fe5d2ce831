// Whether two versions of a cell do the same, apart from what a contract leaves free.
import type { ProjectCell } from "../../project/cells.js";
import { examplesOf, TRANSITION } from "../../project/contract/samples.js";
import { isJsonObject } from "../../schema/example.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { ANY, type Schema } from "../../schema/schema.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { proseOf } from "../inputs/known-values.js";
import { partsOf, schemaAt, shapeOf } from "../inputs/parts.js";
import type { Trial } from "../inputs/trial.js";
import { argumentsOf, callsFacet, keyFacet, outputOf } from "../probe/facets.js";
import type { Answer } from "../probe/protocol.js";
import { judgementOf } from "./faults.js";
import { writingCalls } from "./writes.js";

export interface Terms {
  readonly cell: ProjectCell;
  /** The methods that change something. Reads, and their order, are free. */
  readonly writes: ReadonlySet<string>;
  /** The facets that differ even between two calls of one version. */
  readonly varying: ReadonlySet<string>;
}

const MESSAGE_KEY =
  /(message|msg|reason|error|details?|description|note|explanation|text|subject|body|summary|warning|hint)s?$/i;
const SENTENCE = /\S\s+\S/;

/** False where the gate gave the call up, or a fake lacked what it needed. */
export function isComparable({ ending, missing }: Answer): boolean {
  return ending !== "endless" && !(ending === "threw" && missing !== undefined);
}

export function behaveAlike(terms: Terms, trial: Trial, one: Answer, other: Answer): boolean {
  const both = [one, other];
  // One that never needed the resource has had no failure to deal with.
  if (
    one.resourceFailed !== other.resourceFailed &&
    (trial.failing !== undefined || both.some(threwForResource))
  )
    return true;
  if (one.ending !== other.ending) return false;
  return (
    one.ending === "threw" ||
    (returnAlike(terms, trial, one, other) && writeAlike(terms, trial, one, other))
  );
}

function threwForResource({ ending, resourceFailed }: Answer): boolean {
  return ending === "threw" && resourceFailed === true;
}

function returnAlike(terms: Terms, trial: Trial, one: Answer, other: Answer): boolean {
  const { by, outcomes } = trial.contract.routing;
  const [first, second] = [outputOf(one.result), outputOf(other.result)];
  const judgement = judgementOf(terms.cell, { trial, answer: one });
  const outcome =
    outcomes.find(({ label }) => judgement.ok && label === judgement.label) ?? outcomes[0];
  const keys = [...new Set([...Object.keys(first), ...Object.keys(second)])].filter((key) => {
    if (key === TRANSITION) return by === "transition";
    return (
      !terms.varying.has(keyFacet(key)) &&
      (outcome?.owesOutput !== false || (key in first && key in second))
    );
  });
  const comparer = new Comparer(terms.cell, trial);
  return keys.every((key) =>
    comparer.isSame(first[key], second[key], schemaAt(outcome?.schema ?? ANY, key), key),
  );
}

export function writeAlike(
  { cell, writes, varying }: Terms,
  trial: Trial,
  one: Answer,
  other: Answer,
): boolean {
  const comparer = new Comparer(cell, trial);
  return [...writes].every((method) => {
    const [first = [], second = []] = [one, other].map(({ calls }) =>
      lastingOf(method, argumentsOf(writingCalls(calls, writes), method)),
    );
    if (varying.has(callsFacet(method))) return first.length === second.length;
    return comparer.isSame(first, second, ANY, undefined);
  });
}

/** Of several calls that set the same thing, only the last leaves a trace. */
function lastingOf(method: string, calls: Json[][]): Json[][] {
  if (!/\.(set|put)(?![a-z])[^.]*$/.test(method)) return calls;
  return calls.filter(
    (args, at) => args.length < 2 || !jsonEquals(args.slice(0, -1), calls[at + 1]?.slice(0, -1)),
  );
}

class Comparer {
  constructor(
    private readonly cell: ProjectCell,
    private readonly trial: Trial,
  ) {}

  /** `key` is the nearest one above the values. A call's argument has none. */
  isSame(
    one: Json | undefined,
    other: Json | undefined,
    schema: Schema,
    key: string | undefined,
  ): boolean {
    if (jsonEquals(one, other)) return true;
    if (one === undefined || other === undefined) return false;
    const shape = shapeOf(schema, one);
    if (typeof one === "number" && typeof other === "number") {
      // The same sum in another order.
      return shape.kind !== "int" && Math.abs(one - other) <= 1e-13 * Math.abs(one);
    }
    if (typeof one === "string" && typeof other === "string") {
      if (shape.kind === "inst") return Date.parse(one) === Date.parse(other);
      return (
        (shape.kind === "string" || shape.kind === "any") && this.isFreeWording([one, other], key)
      );
    }
    if (Array.isArray(one) && Array.isArray(other)) {
      const isIn = (item: Json, at: number): boolean =>
        (shape.kind === "set" ? other : other.slice(at, at + 1)).some((it) =>
          this.isSame(item, it, schemaAt(shape, at), key),
        );
      return one.length === other.length && one.every(isIn);
    }
    if (!isJsonObject(one) || !isJsonObject(other)) return false;
    const keys = new Set([...Object.keys(one), ...Object.keys(other)]);
    return [...keys].every((name) =>
      this.isSame(one[name], other[name], schemaAt(shape, name), name),
    );
  }

  /** A message's words are free, unless the contract gives them, or they are the input's own. */
  private isFreeWording(texts: readonly string[], key: string | undefined): boolean {
    const isMessage =
      key === undefined ? texts.some((text) => SENTENCE.test(text)) : MESSAGE_KEY.test(key);
    if (!isMessage) return false;
    const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim();
    const quotes = plain(proseOf(this.cell)).match(/"[^"]*"|`[^`]*`|\B'[^']*'\B/g) ?? [];
    const inputs = textsIn(this.trial.input).map(plain);
    const stated = examplesOf(this.trial.contract).flatMap(({ input, expected, calls = [] }) =>
      textsIn([expected, ...calls.map(({ args }) => args)]).map((text) => formOf(text, input)),
    );
    const isGiven = (text: string): boolean => {
      const form = formOf(text, this.trial.input);
      const [longest = ""] = form
        .split("\0")
        .map(plain)
        .sort((a, b) => b.length - a.length);
      const isQuoted = longest.length > 2 && quotes.some((quote) => quote.includes(longest));
      return isQuoted || (longest !== "" && stated.includes(form));
    };
    const isOfInput = (text: string): boolean =>
      inputs.some((input) => input.includes(plain(text)));
    return !texts.some(isGiven) && !texts.every(isOfInput);
  }
}

/** A text without its numbers, and without what it repeats of the input. */
function formOf(text: string, input: JsonObject): string {
  const parts = textsIn(input)
    .map((part) => part.trim())
    .filter((part) => part.length > 1);
  return parts
    .reduce((form, part) => form.replaceAll(part, "\0"), text)
    .replace(/-?\d+([.,]\d+)*/g, "\0");
}

function textsIn(value: Json): string[] {
  return partsOf(value).flatMap((part) => (typeof part.value === "string" ? part.value : []));
}
