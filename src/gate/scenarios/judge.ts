// Holds one run of a scenario to what is written of it.
import type { ScenarioResult } from "../../journal/scenarios.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import type { ScenarioRun } from "../../manifest/workflow.js";
import { asJson } from "../../runtime/as-json.js";
import { own } from "../../runtime/data.js";
import type { Masker } from "../../runtime/secrets/masker.js";
import type { Plan } from "../../runtime/steps/plan.js";
import { stepsWithin } from "../../runtime/steps/planner.js";
import type { Data, Failure, RunResult } from "../../runtime/types.js";
import { abridged } from "../../schema/abridge.js";
import { withMoments } from "../../schema/dates.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import { entryOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { listed } from "../../syntax/words.js";

export interface Mismatch extends Pick<ScenarioResult, "wrong"> {
  readonly message: string;
  /** The keys whose writers are to blame. Without any, the cells that chose the route are. */
  readonly keys: readonly string[];
  /** As JSON: the smallest part of the result that is wrong. */
  readonly sign?: string;
}

const MOST_BYTES = { inMessage: 300, whole: 4000 };

export function mismatchOf(
  run: ScenarioRun,
  wanted: Data,
  { result, plan, masker }: { result: RunResult; plan: Plan; masker: Masker },
): Mismatch | undefined {
  const ending = wrongEnding(run, result);
  if (ending) return { message: ending, keys: [] };
  const data = asJson(result.data) as Data;
  const key = Object.keys(wanted).find(
    (it) => !isSame(own(data, it), wanted[it], schemasOf(it, plan)),
  );
  if (key === undefined) return undefined;

  masker.learn(wanted, data);
  const [want, have] = [wanted, data].map((map) => own(masker.value(map), key));
  const { path, one, other } = firstDifference(want, have, key);
  const [right, wrong] = [one, other].map((it) => shown(it, MOST_BYTES.inMessage));
  const words =
    other === undefined
      ? `must be ${right}, but is missing`
      : one === undefined
        ? `is ${wrong}, which the scenario does not have`
        : `must be ${right}, but is ${wrong}`;
  return {
    message: `${path} ${jsonEquals(want, have) ? "differs, in a part that is secret" : words}.`,
    keys: have === undefined ? [] : [key],
    sign: JSON.stringify(other),
    wrong: { key, wanted: shown(want), actual: shown(have) },
  };
}

export function shown(value: unknown, bytes = MOST_BYTES.whole): string {
  return value === undefined ? "nothing" : JSON.stringify(abridged(value, bytes));
}

function wrongEnding(
  { status, exit, at, error }: ScenarioRun,
  result: RunResult,
): string | undefined {
  const failures = result.status === "failed" ? causesOf(result.error) : [];
  const places = result.status === "halted" ? result.waiting : failures;
  const isRight =
    result.status === status &&
    (!exit || result.exit === exit.name) &&
    (!at || places.some(({ path }) => path.includes(at.name))) &&
    (error === undefined || failures.some(({ message }) => message.includes(error)));
  if (isRight) return undefined;

  const duty = [
    { completed: "complete", halted: "halt", failed: "fail" }[status],
    exit && `by the exit ${exit.name}`,
    at && `at ${at.name}`,
    error !== undefined && `with ${JSON.stringify(error)}`,
  ];
  const where = listed([...new Set(places.map(({ path }) => path.join(" > ")).filter(Boolean))]);
  const fact = [
    { completed: "completes", halted: "halts", failed: "fails" }[result.status],
    result.exit !== undefined && `by the exit ${result.exit}`,
    where && `at ${where}`,
  ];
  const cause = failures.at(-1)?.message.replace(/\.$/, "");
  const [must, does] = [duty, fact].map((words) => words.filter(Boolean).join(" "));
  return `The run must ${must}, but ${does}${cause === undefined ? "" : `: ${cause}`}.`;
}

/** A handler that ends the run at `error` passes on the failure that led to it. */
function causesOf(failure: Failure): Failure[] {
  const isPassedOn = failure.kind === "error-edge" && failure.cause !== undefined;
  return [failure, ...(isPassedOn ? causesOf(failure.cause as Failure) : [])];
}

/** As in an example, two spellings of one moment are the same. */
function isSame(actual: unknown, wanted: unknown, schemas: readonly Schema[]): boolean {
  return (
    jsonEquals(actual, wanted) ||
    schemas.some((it) => jsonEquals(withMoments(it, actual), withMoments(it, wanted)))
  );
}

function schemasOf(key: string, plan: Plan): Schema[] {
  const { input, output } = plan.workflow;
  const written = stepsWithin(plan).flatMap(({ step }) =>
    step.kind === "cell" ? outputSchemasOf(step.cell) : [],
  );
  return [output, input, ...written].flatMap((map) => (map && entryOf(map, key)?.schema) ?? []);
}

function firstDifference(
  one: unknown,
  other: unknown,
  path: string,
): { path: string; one: unknown; other: unknown } {
  const areLists = Array.isArray(one) && Array.isArray(other);
  if (areLists || (isPlainObject(one) && isPlainObject(other))) {
    const [ones, others] = [one, other] as [Data, Data];
    for (const key of new Set([...Object.keys(ones), ...Object.keys(others)])) {
      if (jsonEquals(own(ones, key), own(others, key))) continue;
      const inner = areLists ? `${path}[${key}]` : `${path}.${key}`;
      return firstDifference(own(ones, key), own(others, key), inner);
    }
  }
  return { path, one, other };
}
