import { isPlainObject } from "../../schema/json-equality.js";
import { readResult } from "../contract/contract.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { type Data, Layer, preview, type View } from "../data.js";
import type { Failure } from "../types.js";
import { callNamed } from "./call.js";
import type { Awaitable, Scope } from "./engine.js";
import type { StepPlan, TransformPlan, TransformPlans } from "./plan.js";
import { failed, type Failed, type StepResult } from "./result.js";

/** A transform is like a small cell: it is shown its input, and its result is merged over the map. */
export async function withTransforms(
  plan: StepPlan,
  { input, output, byLabel }: TransformPlans,
  view: View,
  scope: Scope,
  perform: (view: View) => Awaitable<StepResult>,
): Promise<StepResult> {
  const before = input && (await apply(input, "cell-input", view, plan, scope));
  if (before?.status === "failed") return before;
  const result = await perform(before ? new Layer(before.changes, view) : view);
  if (result.status !== "completed") return result;

  let changes = { ...before?.changes, ...result.changes };
  const ofEdge = result.label === undefined ? undefined : byLabel.get(result.label);
  for (const transform of [output, ofEdge]) {
    if (!transform) continue;
    const after = await apply(transform, "cell-output", new Layer(changes, view), plan, scope);
    if (after.status === "failed") return { ...after, steps: result.steps };
    changes = { ...changes, ...after.changes };
  }
  return { ...result, changes };
}

async function apply(
  transform: TransformPlan,
  kind: "cell-input" | "cell-output",
  view: View,
  plan: StepPlan,
  scope: Scope,
): Promise<{ status: "applied"; changes: Data } | Failed> {
  const fault = (what: string, details: Partial<Failure>): Failed => {
    const message = `failed, as the transform ${transform.fn} ${what}`;
    return failed(plan, kind, message, { ...details, function: transform.fn });
  };
  const { data: input, faults } = transform.input.read(view);
  if (faults.length > 0) {
    return fault(`cannot take its input: ${describeFaults(faults)}`, {
      keys: keysAtFault(faults),
      input,
    });
  }
  const call = await callNamed("transform", transform.fn, input, plan, scope);
  if (call.status === "failed") return call;
  const output = call.value ?? {};
  if (!isPlainObject(output)) return fault(`returned ${preview(output)}`, { input, output });
  const reading = readResult(transform.output, output, view);
  if (reading.faults.length === 0) return { status: "applied", changes: reading.data };
  const what = `broke its schema: ${describeFaults(reading.faults)}`;
  return fault(what, { keys: keysAtFault(reading.faults), input, output });
}
