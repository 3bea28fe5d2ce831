import { inspect, isDeepStrictEqual } from "node:util";
import type { Failure } from "../../journal/events.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import {
  examplesOf,
  sampleInputs,
  TRANSITION,
  type PlainExample,
} from "../../project/contract/samples.js";
import { judgeResult } from "../../runtime/judge.js";
import { isJsonObject } from "../../schema/example.js";
import { literalOf } from "../../schema/literal.js";
import { simplerThan } from "../../schema/simpler.js";
import { toZod } from "../../schema/zod.js";
import { isCallable, type Check, type CheckResult } from "../check.js";
import type { Checkout } from "../checkout.js";
import { probe, type Answer, type Call, type Probing } from "../probe.js";
import { tidied } from "../runners/test-run.js";

const GENERATED_INPUTS = 30;
const SHRINKING_ROUNDS = 8;
const CANDIDATES_A_ROUND = 200;
const SAMPLE_ERROR = { kind: "threw", cell: "an-earlier-step", message: "Something went wrong." };

interface Trial extends Call {
  readonly contract: Contract;
  readonly example?: PlainExample;
}

/** The manifest's examples hold, and on generated inputs every output keeps to the contract. */
export const contract: Check = {
  name: "contract",
  advice:
    "Think of the smallest and the oddest inputs that the contract allows. Its examples outrank any other reading of the purpose.",
  appliesTo: isCallable,
  run: (submission) => checkContract(submission.cell, submission),
};

async function checkContract(cell: ProjectCell, checkout: Checkout): Promise<CheckResult> {
  const trials = cell.contracts.flatMap((contract) => trialsOf(cell, contract));
  const probing = await probe(cell, checkout, trials);

  const throws: string[] = [];
  for (const [index, trial] of trials.entries()) {
    const answer = probing.answers[index];
    if (!answer) return { failure: failureOfSilence(probing, trial, checkout) };
    if (answer.kind === "threw" && !trial.example) {
      throws.push(`${answer.message.split("\n")[0] ?? ""}, given ${JSON.stringify(trial.input)}`);
      continue;
    }
    const failure = failureOf(cell, trial, answer, checkout);
    if (!failure) continue;
    const fault = { trial, failure };
    const smallest = trial.example ? fault : await shrunk(cell, checkout, fault);
    return { failure: { ...smallest.failure, input: literalOf(smallest.trial.input) } };
  }
  if (cell.mayThrow) return {};
  const generated = trials.filter(({ example }) => !example).length;
  const warnings = throws
    .slice(0, 1)
    .map((first) => `It throws on ${throws.length} of ${generated} generated inputs: ${first}`);
  return { warnings };
}

/** The examples, then generated inputs from the smallest up, so that a failure shows a small one. */
function trialsOf(cell: ProjectCell, contract: Contract): Trial[] {
  const shared = {
    contract,
    params: contract.step.params,
    error: cell.handlesErrors ? SAMPLE_ERROR : undefined,
  };
  const examples = examplesOf(contract);
  const fixtures = [...new Set([undefined, ...examples.map(({ fixture }) => fixture)])];
  const generated = sampleInputs(contract, GENERATED_INPUTS).toSorted(
    (one, other) => JSON.stringify(one).length - JSON.stringify(other).length,
  );
  return [
    ...examples.map((example) => ({ ...shared, ...example, example })),
    ...generated.map((input, index) => ({
      ...shared,
      input,
      fixture: fixtures[index % fixtures.length],
    })),
  ];
}

interface Fault {
  readonly trial: Trial;
  readonly failure: Failure;
}

/** The simplest input found on which the output still breaks the contract. A round is one process. */
async function shrunk(cell: ProjectCell, checkout: Checkout, first: Fault): Promise<Fault> {
  const validator = toZod(first.trial.contract.step.cell.input);
  let fault = first;
  for (let round = 0; round < SHRINKING_ROUNDS; round++) {
    const trials = simplerThan(fault.trial.input)
      .filter(isJsonObject)
      .filter((input) => validator.safeParse(input).success)
      .slice(0, CANDIDATES_A_ROUND)
      .map((input) => ({ ...fault.trial, input }));
    const { answers } = trials.length > 0 ? await probe(cell, checkout, trials) : { answers: [] };
    const [simpler] = trials.flatMap((trial, index) => {
      const answer = answers[index];
      const failure = answer && answer.kind !== "threw" && failureOf(cell, trial, answer, checkout);
      return failure ? { trial, failure } : [];
    });
    if (!simpler) break;
    fault = simpler;
  }
  return fault;
}

function failureOfSilence({ loaded, run }: Probing, trial: Trial, checkout: Checkout): Failure {
  const seconds = checkout.around.project.settings.testSeconds;
  const ending = run.timedOut ? `did not end within ${seconds} s` : "ended the process";
  if (loaded) {
    const summary = run.timedOut ? `It ${ending}.` : "It ended the process, or never settled.";
    return { check: "contract", summary, detail: run.output, input: literalOf(trial.input) };
  }
  const summary = run.timedOut || run.output === "" ? `Loading it ${ending}.` : "It does not load.";
  return { check: "contract", summary, detail: run.output };
}

function failureOf(
  cell: ProjectCell,
  trial: Trial,
  answer: Answer,
  checkout: Checkout,
): Failure | undefined {
  if (answer.kind === "threw") {
    const detail = tidied(`${answer.message}\n`, checkout.folder).replace(
      /^.*\.mycelium-.*$/gm,
      "",
    );
    return { check: "examples", summary: "It throws on an example.", detail: detail.trim() };
  }
  if (answer.kind === "not-data") {
    return { check: "contract", summary: `Its result is not plain data: ${answer.message}` };
  }
  const output = inspect(answer.result, { depth: 8, maxStringLength: 500, maxArrayLength: 20 });
  const { result } = answer;
  const others = cell.contracts
    .filter((other) => other !== trial.contract)
    .map(({ step }) => step.cell);
  const judgement = judgeResult(trial.contract.step, trial.input, result, others);
  if (!judgement.ok) {
    return {
      check: "contract",
      summary: judgement.message,
      output,
    };
  }
  const broken = trial.example && brokenPartOf(trial.example, judgement.label, result);
  if (!broken) return undefined;
  return { check: "examples", summary: `An example does not hold: ${broken}.`, output };
}

function brokenPartOf(
  { transition, expected }: PlainExample,
  label: string | undefined,
  result: unknown,
): string | undefined {
  if (transition !== undefined && label !== undefined && label !== transition) {
    return `the outcome must be ${JSON.stringify(transition)}, not ${JSON.stringify(label)}`;
  }
  // As JSON, where a key that is undefined is a key that is absent.
  const given = new Map(entriesOf(JSON.parse(JSON.stringify(result ?? {}))));
  const wrong = Object.entries(expected).find(
    ([key, value]) => key !== TRANSITION && !isDeepStrictEqual(given.get(key), value),
  );
  return wrong && `${JSON.stringify(wrong[0])} must be ${JSON.stringify(wrong[1])}`;
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}
