import { START } from "../../manifest/workflow.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { Layer, preview, put, SIGNAL_PREFIX, type Data } from "../data.js";
import { Masker } from "../secrets/masker.js";
import type { Failure } from "../types.js";
import type { Plan } from "./plan.js";

/** The map with which a run begins. It has what the input's schema declares, and is the run's own. */
export function admitInput(plan: Plan, input: unknown): { data: Data; failure?: Failure } {
  if (!isPlainObject(input)) {
    return { data: {}, failure: refusal(plan, `it is ${preview(input)}, not a plain object`, []) };
  }
  const { data, faults } = plan.input.read(new Layer(input));
  const { closed, open } = plan.workflow.input;
  for (const key of closed || open ? Object.keys(input) : []) {
    const value = input[key];
    if (plan.input.keys.has(key) || value === undefined || key.startsWith(SIGNAL_PREFIX)) continue;
    if (closed) faults.push({ key, message: `${plan.named(key)} is not declared` });
    else put(data, key, value);
  }
  if (faults.length === 0) return { data };
  const why = new Masker(plan.secrets).learn(input).message(describeFaults(faults));
  return { data, failure: refusal(plan, why, keysAtFault(faults)) };
}

function refusal({ workflow, named }: Plan, why: string, keys: string[]): Failure {
  const message = `The workflow ${named(workflow.id)} cannot take its input: ${why}`;
  return { kind: "workflow-input", message, cell: START, path: [START], keys };
}
