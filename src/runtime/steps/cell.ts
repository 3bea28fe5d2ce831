import { isPlainObject } from "../../schema/json-equality.js";
import { heldToRules, hiding, refusalOfInput, type Verdict } from "../contract/contract.js";
import {
  copyOf,
  HALT_SIGNAL,
  isTruthy,
  Layer,
  own,
  preview,
  type Data,
  type View,
} from "../data.js";
import { callNamed, isThenable, thrown, unlessInterrupted } from "./call.js";
import { Context } from "./context.js";
import type { Awaitable, Scope } from "./engine.js";
import type { CellPlan } from "./plan.js";
import { failed, interrupted, type Completed, type Failed, type StepResult } from "./result.js";

/** A cell that answers at once costs no promise. */
export function performCell(plan: CellPlan, view: View, scope: Scope): Awaitable<StepResult> {
  return plan.pre.length === 0 ? callCell(plan, view, view, scope) : intercept(plan, view, scope);
}

/** Completes a cell that halted, from the result that it gave then and the input of the resume. */
export function resumeCell(plan: CellPlan, view: View, result: Data, input: Data): StepResult {
  const supplied = plan.resume ? plan.resume.read(new Layer(input)).data : input;
  const ofSchema = plan.contract.judge(result, view, (merged) => new Layer(supplied, merged));
  // Only now is the outcome sure. What an interceptor made of the input is not saved.
  const inputOf = (): Data => plan.input.read(view).data;
  const verdict = plan.pre.length > 0 ? ofSchema : heldToRules(plan.step.cell, ofSchema, inputOf);
  const completed = resultOf(plan, verdict, view, result);
  if (completed.status === "failed") return completed;
  return { ...completed, changes: { ...completed.changes, ...supplied } };
}

async function intercept(plan: CellPlan, view: View, scope: Scope): Promise<StepResult> {
  let { data } = plan.input.read(view);
  for (const name of plan.pre) {
    const call = await callNamed("interceptor", name, data, plan, scope);
    if (call.status === "failed") return call;
    const replaced = call.value ?? data;
    if (!isPlainObject(replaced)) {
      const what = `got ${preview(replaced)} for its input from the interceptor ${name}`;
      return failed(plan, "cell-input", what, { function: name });
    }
    data = replaced;
  }
  return callCell(plan, new Layer(data), view, scope);
}

function callCell(plan: CellPlan, shown: View, view: View, scope: Scope): Awaitable<StepResult> {
  const { data: input, faults } = plan.input.read(shown);
  const refusal = refusalOfInput(plan.step.cell, input, faults);
  if (refusal) return failed(plan, "cell-input", refusal.what, { keys: refusal.keys, input });
  const context = new Context(plan.step.params, scope);
  let returned: unknown;
  try {
    returned = scope.run.engine.callCell(plan, input, context);
  } catch (error) {
    return cellThrew(plan, shown, scope, error);
  }
  if (!isThenable(returned)) return conclude(plan, returned, context, shown, view, scope);
  return unlessInterrupted(returned, plan, scope).then(
    (result) => conclude(plan, result, context, shown, view, scope),
    (error: unknown) => cellThrew(plan, shown, scope, error),
  );
}

function cellThrew(plan: CellPlan, shown: View, scope: Scope, error: unknown): Failed {
  // Read anew, since the cell may have changed its copy.
  return thrown(plan, scope, error, { input: plan.input.read(shown).data });
}

function conclude(
  plan: CellPlan,
  result: unknown,
  context: Context,
  shown: View,
  view: View,
  scope: Scope,
): Awaitable<StepResult> {
  const reason = Context.objectionTo(context);
  if (reason) return interrupted(plan, reason);
  if (plan.post.length === 0 || scope.run.engine.reviewsResults) {
    return judge(plan, result, shown, view);
  }
  return review(plan, result, scope).then((reviewed) =>
    reviewed.status === "failed" ? reviewed : judge(plan, reviewed.value, shown, view),
  );
}

/** What a cell's post-interceptors make of its result. */
export async function review(
  plan: CellPlan,
  first: unknown,
  scope: Scope,
): ReturnType<typeof callNamed> {
  let result = first ?? {};
  for (const name of plan.post) {
    const call = await callNamed("interceptor", name, result, plan, scope);
    if (call.status === "failed") return call;
    result = call.value ?? result;
  }
  return { status: "returned", value: result };
}

function judge(plan: CellPlan, result: unknown, shown: View, view: View): StepResult {
  const ofSchema = plan.contract.judge(result, view, plan.resume && hiding(plan.resume.keys));
  const verdict = heldToRules(plan.step.cell, ofSchema, () => plan.input.read(shown).data);
  const completed = resultOf(plan, verdict, view, result);
  if (!verdict.ok || completed.status === "failed") return completed;
  const whole = isPlainObject(result) ? result : {};
  const reason = own(whole, HALT_SIGNAL);
  // An edge to :halt halts by itself, and once is enough.
  const leadsToHalt = completed.target === "halt" && !verdict.isGuess;
  if (leadsToHalt || (!plan.resume && !isTruthy(reason))) return completed;
  const saved = copyOf(plan.contract.trimmed({ ...whole, [HALT_SIGNAL]: undefined }, view)) as Data;
  const pause = {
    kind: "cell",
    result: saved,
    reason: isTruthy(reason) ? reason : undefined,
  } as const;
  return { status: "halted", pause, changes: completed.changes };
}

function resultOf(
  plan: CellPlan,
  verdict: Verdict,
  view: View,
  returned: unknown,
): Completed | Failed {
  if (verdict.ok) {
    const { outcome, changes } = verdict;
    return {
      status: "completed",
      label: outcome.label,
      target: outcome.edge?.target.name,
      changes,
    };
  }
  const { kind, message, keys } = verdict;
  const output = isPlainObject(returned) ? plan.contract.trimmed(returned, view) : returned;
  return failed(plan, kind, message, { keys, input: plan.input.read(view).data, output });
}
