import { callPlainly, callShapeOf } from "../manifest/plain-call.js";
import { withDates } from "../schema/dates.js";
import { inQuotes } from "../syntax/spelling.js";
import { refusalOfInput } from "./contract/contract.js";
import { copyOf, Layer, messageOf, own, type Data } from "./data.js";
import { CompileError, type CompileProblem } from "./errors.js";
import { verdictAlone } from "./judge.js";
import { answer } from "./prompts/answer.js";
import { TurnedAway } from "./steps/call.js";
import type { CellPlan } from "./steps/plan.js";
import { failed } from "./steps/result.js";
import type { CellContext, CellFunction, CellResult, Failure, FailureKind } from "./types.js";

interface Call {
  /** Absent for a cell that has a prompt. */
  readonly cell?: CellFunction;
  readonly input: Data;
  readonly resources?: Data;
  readonly error?: Failure;
  readonly signal?: AbortSignal;
}

/** One call of a cell outside any run, held to its contract as a run would hold it. */
export async function callAlone(plan: CellPlan, call: Call): Promise<CellResult> {
  const resources = requiredOf(plan, call.resources ?? {});
  const { data: input, faults } = plan.input.read(new Layer(call.input));
  const failure = (kind: FailureKind, what: string, details: Partial<Failure>): CellResult => {
    return {
      status: "failed",
      error: failed(plan, kind, what, { input, ...details }).failure,
    };
  };
  const refusal = refusalOfInput(plan.step.cell, input, faults);
  if (refusal) return failure("cell-input", refusal.what, { keys: refusal.keys });
  const context: CellContext = {
    signal: call.signal ?? new AbortController().signal,
    params: copyOf(plan.step.params) as Data,
    error: call.error,
  };
  const shown = withDates(plan.input.schema, copyOf(input) as Data);
  let output: unknown;
  const { prompt } = plan.step.cell;
  const plain = callShapeOf(plan.step.cell);
  try {
    output = await (prompt
      ? answer(plan, prompt, resources, input, context)
      : plain && call.cell
        ? callPlainly(call.cell, plain, [resources, shown, context])
        : call.cell?.(resources as never, shown as never, context as never));
  } catch (cause) {
    if (cause instanceof TurnedAway) {
      return failure(cause.reason.kind, cause.message, { keys: cause.reason.keys ?? [] });
    }
    return failure("threw", `threw: ${messageOf(cause)}`, { cause });
  }
  const verdict = verdictAlone(plan.step, plan.contract, call.input, output);
  if (!verdict.ok) return failure(verdict.kind, verdict.message, { keys: verdict.keys, output });
  const label = verdict.isGuess ? undefined : verdict.outcome.label;
  return { status: "completed", label, output: withDates(verdict.outcome.schema, verdict.changes) };
}

function requiredOf({ step: { cell } }: CellPlan, given: Data): Data {
  const names = cell.requires.map(({ name }) => name);
  const problems = names
    .filter((name) => own(given, name) === undefined)
    .map((name): CompileProblem => {
      const message = `The resource ${inQuotes(name)}, which ${cell.id} needs, is not supplied.`;
      return { kind: "resource", name, message };
    });
  if (problems.length > 0) throw new CompileError(problems);
  return Object.fromEntries(names.map((name) => [name, given[name]]));
}
