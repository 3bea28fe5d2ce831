// What is wrong with one answer of a cell. None of it needs to know the right answer, but an example's.
import { inspect } from "node:util";
import type { Failure } from "../../journal/events.js";
import type { ProjectCell } from "../../project/cells.js";
import { TRANSITION, type PlainExample } from "../../project/contract/samples.js";
import { judgeResult, type Judgement } from "../../runtime/judge.js";
import { withMoments } from "../../schema/dates.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { entryOf } from "../../schema/parts.js";
import { listed } from "../../syntax/words.js";
import type { Trial, Tried } from "../inputs/trial.js";
import { argumentsOf, outputOf } from "../probe/facets.js";
import type { ResourceCall } from "../probe/protocol.js";
import { mayUseNetwork } from "../runners/confinement.js";
import { printCall, writingCalls } from "./writes.js";

export interface Fault extends Failure {
  /** What in the contract it offends against. */
  readonly against: "examples" | "rules" | "schema";
}

/** Without `writes`, the methods that change something, an example's `calls` are not looked at. */
export function faultIn(
  cell: ProjectCell,
  tried: Tried,
  writes?: ReadonlySet<string>,
): Fault | undefined {
  const { trial, answer } = tried;
  const fault = (check: string, summary: string, detail?: string): Fault => {
    const against = trial.example ? "examples" : check === "ensures" ? "rules" : "schema";
    const output = answer.ending === "returned" ? inspect(answer.result, SHOWN) : undefined;
    return { check, against, summary: summary + circumstancesOf(trial), detail, output };
  };
  if (answer.ending === "endless") return trial.example && fault("examples", "It does not end.");
  if (answer.ending === "not-data") {
    return fault("contract", `Its result is not plain data: ${answer.message}`);
  }
  if (answer.ending === "threw") {
    if (trial.example) return fault("examples", "It throws on an example.", answer.message);
    const isExcused = answer.resourceFailed === true || answer.missing !== undefined;
    if (isExcused || cell.mayThrow || mayUseNetwork(cell)) return undefined;
    const [cause] = (answer.message ?? "").split("\n");
    return fault(
      "throws",
      `It throws on a valid input: ${cause?.replace(/\.?$/, ".")}`,
      `${answer.message}\n${ON_THROWS}`,
    );
  }
  const judgement = judgementOf(cell, tried);
  if (!judgement.ok) return fault(judgement.isRule ? "ensures" : "contract", judgement.message);
  if (answer.pending !== undefined && !answer.resourceFailed) {
    return fault(
      "pending",
      `It returns while its call of ${answer.pending} is still pending: await it.`,
    );
  }
  const broken =
    trial.example &&
    (brokenOutput(trial.example, judgement.label, answer.result, trial) ??
      (writes && brokenCalls(trial.example, answer.calls, writes)));
  return broken === undefined
    ? undefined
    : fault("examples", `An example does not hold: ${broken}.`);
}

const SHOWN = { depth: 8, maxStringLength: 500, maxArrayLength: 20 };
const ON_THROWS =
  "It must return an outcome for every input that the contract allows. If this one cannot occur, the manifest must say so, in the schema or under `given`.";

export function judgementOf(cell: ProjectCell, { trial, answer }: Tried): Judgement {
  const others = cell.contracts
    .filter((other) => other !== trial.contract)
    .map(({ step }) => step.cell);
  return judgeResult(trial.contract.step, trial.input, answer.result, others);
}

function circumstancesOf({ fixture, failing }: Trial): string {
  return [
    fixture === undefined ? "" : ` The fakes were in the fixture ${JSON.stringify(fixture)}.`,
    failing === undefined ? "" : ` Its call of ${failing} had failed.`,
  ].join("");
}

function brokenOutput(
  { transition, expected }: PlainExample,
  label: string | undefined,
  result: unknown,
  { contract }: Trial,
): string | undefined {
  if (transition !== undefined && label !== undefined && label !== transition) {
    return `the outcome must be ${JSON.stringify(transition)}, not ${JSON.stringify(label)}`;
  }
  const given = new Map(Object.entries(outputOf(result)));
  const wrong = Object.entries(expected).find(([key, value]) => {
    if (key === TRANSITION || jsonEquals(given.get(key), value)) return false;
    const schemas = contract.routing.outcomes.flatMap(
      (it) => entryOf(it.schema, key)?.schema ?? [],
    );
    return !schemas.some((it) =>
      jsonEquals(withMoments(it, given.get(key)), withMoments(it, value)),
    );
  });
  return wrong && `${JSON.stringify(wrong[0])} must be ${JSON.stringify(wrong[1])}`;
}

/** It must make each call that is listed, and no other write. */
function brokenCalls(
  { calls: wanted }: PlainExample,
  made: readonly ResourceCall[],
  writes: ReadonlySet<string>,
): string | undefined {
  if (!wanted) return undefined;
  const isKept = (method: string): boolean => {
    const [expected, actual] = [argumentsOf(wanted, method), argumentsOf(made, method)];
    const writesIn = (calls: readonly ResourceCall[]): unknown =>
      argumentsOf(writingCalls(calls, writes), method);
    return (
      jsonEquals(writesIn(wanted), writesIn(made)) &&
      expected.every((args) => actual.some((one) => jsonEquals(one, args)))
    );
  };
  const methods = new Set([...wanted, ...made].map(({ method }) => method));
  if ([...methods].every(isKept)) return undefined;
  const shown = made.filter(
    ({ method }) => writes.has(method) || wanted.some((one) => one.method === method),
  );
  const inWords = (calls: readonly ResourceCall[]): string => listed(calls.map(printCall));
  const duty = wanted.length > 0 ? `it must call ${inWords(wanted)}` : "it must change nothing";
  return `${duty}, but calls ${inWords(shown) || "nothing of the kind"}`;
}
