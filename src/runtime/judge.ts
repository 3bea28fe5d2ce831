import type { Cell, CellStep } from "../manifest/workflow.js";
import { hiding, OutputContract, type Verdict } from "./contract/contract.js";
import { UNKNOWN } from "./contract/predicate.js";
import { appliesTo, checkOf } from "./contract/rules.js";
import { own, SIGNAL_PREFIX, type View } from "./data.js";

export type Judgement =
  | { ok: true; label?: string }
  /** With `isRule`, the result fits the schema of the outcome `label`, and breaks an `ensures`. */
  | { ok: false; message: string; isRule?: true; label?: string };

const givens = new WeakMap<CellStep, ReturnType<typeof checkOf>>();

/** Why an input that fits the schema breaks the cell's `given`, if it does. */
export function brokenGiven(step: CellStep, input: Record<string, unknown>): string | undefined {
  const check = givens.get(step) ?? checkOf(step.cell.given);
  givens.set(step, check);
  const broken = check({ input });
  return broken && `The input breaks the rule ${broken}.`;
}

const contracts = new WeakMap<CellStep, OutputContract>();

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
  if (!verdict.ok) return { ok: false, message: `The cell ${verdict.message}.` };
  const { label } = verdict.outcome;
  const rules = step.cell.ensures.filter((rule) => appliesTo(rule, verdict.outcome.schema));
  const broken = checkOf(rules)({ input: data, output: verdict.changes, transition: label });
  if (broken)
    return { ok: false, message: `The cell broke its rule ${broken}.`, isRule: true, label };
  return verdict.isGuess || label === undefined ? { ok: true } : { ok: true, label };
}

export function verdictAlone(
  step: CellStep,
  contract: OutputContract,
  data: Record<string, unknown>,
  result: unknown,
): Verdict {
  const { input, resume } = step.cell;
  const isKnown = (key: string): boolean =>
    Object.hasOwn(data, key) ||
    key.startsWith(SIGNAL_PREFIX) ||
    input.entries.some((entry) => entry.key === key);
  const before: View = {
    get: (key) => (isKnown(key) ? own(data, key) : UNKNOWN),
    whole: () => UNKNOWN,
  };
  const resumed = resume && hiding(new Set(resume.entries.map(({ key }) => key)));
  return contract.judge(result, before, resumed);
}

function contractOf(step: CellStep, otherContracts: readonly Cell[]): OutputContract {
  if (otherContracts.length > 0) return new OutputContract(step, otherContracts);
  const contract = contracts.get(step) ?? new OutputContract(step, []);
  contracts.set(step, contract);
  return contract;
}
