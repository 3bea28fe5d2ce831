import { plainCallsOf, type PlainCall } from "../../manifest/meaning.js";
import { outputSchemasOf, type Outcome } from "../../manifest/outcomes.js";
import type { Expression } from "../../manifest/predicate.js";
import type { CellStep, Example } from "../../manifest/workflow.js";
import { brokenGiven, judgeResult } from "../../runtime/judge.js";
import { hasDates, withDates } from "../../schema/dates.js";
import { exampleOf, isJsonObject } from "../../schema/example.js";
import type { MapSchema } from "../../schema/schema.js";
import { toJson, type Json, type JsonObject } from "../../schema/value.js";
import type { Contract } from "./contract.js";

export const TRANSITION = "mycelium/transition";

/** How many variants are tried in search of a result that takes a given outcome. */
const SEARCHED_VARIANTS = 24;

/** One of the manifest's `:examples`, as the cell meets it. */
export interface PlainExample {
  readonly input: JsonObject;
  readonly fixture?: string;
  readonly transition?: string;
  /** What the result must hold: the example's output, with its transition where the cell names it. */
  readonly expected: JsonObject;
  /** What the cell must do to its resources. Empty for "changes nothing", absent for "says nothing". */
  readonly calls?: readonly PlainCall[];
}

export function examplesOf({ step, routing }: Contract): PlainExample[] {
  return step.cell.examples.map((example) => {
    const { input, output, transition, fixture } = example;
    const namesIt = routing.by === "transition" && transition !== undefined;
    return {
      input: asObject(toJson(input)),
      fixture,
      transition,
      ...(example.calls && { calls: callsOf(example, step) }),
      expected: {
        ...(namesIt ? { [TRANSITION]: transition } : {}),
        ...asObject(output && toJson(output)),
      },
    };
  });
}

/** Up to `count` different inputs, the same every time. Those that keep `given` come first. */
export function sampleInputs(contract: Contract, count: number): JsonObject[] {
  const { step } = contract;
  if (step.cell.given.length === 0) return samplesOf(step.cell.input, count, hintsOf(contract));
  const made = samplesOf(step.cell.input, Math.max(count, SEARCHED_VARIANTS), hintsOf(contract));
  const written = examplesOf(contract).map(({ input }) => input);
  const all = [...new Map([...made, ...written].map((it) => [JSON.stringify(it), it])).values()];
  const keeps = (input: JsonObject): boolean => brokenGiven(step, input) === undefined;
  return [...all.filter(keeps), ...made.filter((input) => !keeps(input))].slice(0, count);
}

/** Different results that fit the schema, whatever `ensures` says, and take this outcome, the most ordinary first. */
export function sampleResults(contract: Contract, outcome: Outcome): JsonObject[] {
  const { step, routing } = contract;
  const [input = {}] = sampleInputs(contract, 1);
  const signal: JsonObject =
    routing.by === "transition" ? { [TRANSITION]: outcome.label ?? "" } : {};
  return samplesOf(outcome.schema, SEARCHED_VARIANTS, hintsOf(contract))
    .map((output) => ({ ...signal, ...output }))
    .filter((result) => {
      const judgement = judgeResult(step, input, result);
      const fits = judgement.ok || judgement.isRule === true;
      return fits && (routing.by !== "dispatch" || judgement.label === outcome.label);
    });
}

function samplesOf(schema: MapSchema, count: number, hints: Map<string, Json[]>): JsonObject[] {
  const samples = new Map<string, JsonObject>();
  for (let variant = 0; variant < count; variant++) {
    const sample = exampleOf(schema, { variant, hints });
    if (isJsonObject(sample)) samples.set(JSON.stringify(sample), sample);
  }
  return [...samples.values()];
}

/** For each key that a predicate compares with a literal: that value, and its neighbours. */
function hintsOf({ routing, step }: Contract): Map<string, Json[]> {
  const hints = new Map<string, Json[]>();
  const visit = (expression: Expression): void => {
    if (expression.kind !== "call") return;
    const values = expression.args
      .flatMap((argument) => (argument.kind === "literal" ? [toJson(argument.value)] : []))
      .flatMap((value): Json[] =>
        typeof value === "number" ? [value, value + 1, value - 1] : [value],
      );
    for (const argument of expression.args) {
      const key = argument.kind === "get" ? toJson(argument.key) : undefined;
      if (typeof key === "string") hints.set(key, [...(hints.get(key) ?? []), ...values]);
      visit(argument);
    }
  };
  for (const { predicate } of routing.outcomes) if (predicate) visit(predicate.body);
  for (const { body } of step.cell.given) visit(body);
  return hints;
}

/** A `Date` that is passed to a resource is recorded with its milliseconds. */
function callsOf(example: Example, { cell }: CellStep): PlainCall[] | undefined {
  const calls = plainCallsOf(example);
  if (![cell.input, ...outputSchemasOf(cell)].some(hasDates)) return calls;
  const inFull = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(/^([\d-]{10}T[\d:]{8})Z$/, "$1.000Z") : value;
  return JSON.parse(JSON.stringify(calls), inFull) as PlainCall[];
}

/** A result of this contract, as the cell's code has it. */
export function resultWithDates({ routing }: Contract, result: JsonObject): JsonObject {
  return routing.outcomes.reduce((it, { schema }) => withDates(schema, it), result);
}

function asObject(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}
