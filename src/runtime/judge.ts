import type { Cell, CellStep } from "../manifest/workflow.js";
import { hiding, OutputContract, type Verdict } from "./contract/contract.js";
import { UNKNOWN } from "./contract/predicate.js";
import { own, SIGNAL_PREFIX, type View } from "./data.js";

export type Judgement = { ok: true; label?: string } | { ok: false; message: string };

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
