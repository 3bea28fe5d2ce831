import { UNKNOWN } from "../manifest/evaluate.js";
import { outputKeysOf } from "../manifest/outcomes.js";
import { firstBrokenGiven } from "../manifest/rules.js";
import type { Cell, CellStep } from "../manifest/workflow.js";
import { withoutDates } from "../schema/dates.js";
import {
  heldToRules,
  hiding,
  OutputContract,
  type Acceptance,
  type Verdict,
} from "./contract/contract.js";
import { own, SIGNAL_PREFIX, type View } from "./data.js";

export type Judgement =
  | { ok: true; label?: string }
  /** With `isRule`, the result fits the schema of the outcome `label`, and breaks an `ensures`. */
  | { ok: false; message: string; isRule?: true; label?: string };

/** Why an input that fits the schema breaks the cell's `given`, if it does. */
export function brokenGiven(step: CellStep, input: Record<string, unknown>): string | undefined {
  const broken = firstBrokenGiven(step.cell, withoutDates(step.cell.input, input));
  return broken && `The input breaks ${broken.account}.`;
}

/** The latest of each step, with the other contracts that it was made for. */
const contracts = new WeakMap<CellStep, { contract: OutputContract; others: readonly Cell[] }>();

/**
 * Whether a result keeps to the contract, by the logic of a run, for one who knows only the cell's
 * input. Where a predicate reads any other key, it is enough that an outcome that could win accepts
 * the result; if several do, there is no label.
 *
 * Keys that only `otherContracts` declare are dropped, as in a run.
 */
export function judgeResult(
  step: CellStep,
  data: Record<string, unknown>,
  result: unknown,
  otherContracts: readonly Cell[] = [],
): Judgement {
  const verdict = verdictAlone(step, contractOf(step, otherContracts), data, result);
  if (verdict.ok) return { ok: true, ...labelOf(verdict) };
  const { message, ofSchema } = verdict;
  return {
    ok: false,
    message: `The cell ${message}.`,
    ...(ofSchema && { isRule: true, ...labelOf(ofSchema) }),
  };
}

function labelOf({ outcome: { label }, isGuess }: Acceptance): { label?: string } {
  return isGuess || label === undefined ? {} : { label };
}

export function verdictAlone(
  step: CellStep,
  contract: OutputContract,
  given: Record<string, unknown>,
  result: unknown,
): Verdict {
  const { input, resume } = step.cell;
  const data = withoutDates(input, given);
  const isKnown = (key: string): boolean =>
    Object.hasOwn(data, key) ||
    key.startsWith(SIGNAL_PREFIX) ||
    input.entries.some((entry) => entry.key === key);
  const before: View = {
    get: (key) => (isKnown(key) ? own(data, key) : UNKNOWN),
    whole: () => UNKNOWN,
  };
  const resumed = resume && hiding(new Set(resume.entries.map(({ key }) => key)));
  return heldToRules(step.cell, contract.judge(result, before, resumed), () => data);
}

function contractOf(step: CellStep, others: readonly Cell[]): OutputContract {
  const known = contracts.get(step);
  if (known?.others.length === others.length && others.every((it, at) => it === known.others[at]))
    return known.contract;
  const contract = new OutputContract(step, others.flatMap(outputKeysOf));
  contracts.set(step, { contract, others });
  return contract;
}
