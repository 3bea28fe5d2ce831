import { START } from "../../manifest/workflow.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { Layer, preview, SIGNAL_PREFIX, type Data } from "../data.js";
import { Masker } from "../secrets/masker.js";
import type { Failure } from "../types.js";
import type { Plan } from "./plan.js";

/** The map with which a run begins. It has what the input's schema declares, and is the run's own. */
export function admitInput(plan: Plan, input: unknown): { data: Data; failure?: Failure } {
  if (!isPlainObject(input)) {
    return {
      data: {},
      failure: inputFailure(plan, `it is ${preview(input)}, not a plain object`, []),
    };
  }
  const { closed, open, asWritten } = plan.workflow.input;
  const given = closed || open || asWritten ? Object.entries(input) : [];
  const values = given.filter(
    ([key, value]) => value !== undefined && !key.startsWith(SIGNAL_PREFIX),
  );
  const others = values.filter(([key]) => !plan.input.keys.has(key));
  const { data, faults } = plan.input.read(new Layer(input), open && Object.fromEntries(others));
  for (const [key] of closed ? others : []) {
    faults.push({ key, message: `${plan.named(key)} is not declared` });
  }
  if (faults.length === 0) faults.push(...plan.input.faultsOfWhole(Object.fromEntries(values)));
  if (faults.length === 0) return { data };
  const why = new Masker(plan.secrets).learn(input).message(describeFaults(faults));
  return { data, failure: inputFailure(plan, why, keysAtFault(faults)) };
}

export function inputFailure({ workflow, named }: Plan, why: string, keys: string[]): Failure {
  const message = `The workflow ${named(workflow.id)} cannot take its input: ${why}`;
  return { kind: "workflow-input", message, cell: START, path: [START], keys };
}
