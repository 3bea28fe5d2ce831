import { START } from "../../manifest/workflow.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { own, put, type Data, type View } from "../data.js";
import { succeeded } from "./edges.js";
import type { Perform, Scope } from "./engine.js";
import type { NestedPlan } from "./plan.js";
import { failed, type Resumption, type StepResult } from "./result.js";
import { walk, type Ending } from "./walk.js";

/** A workflow as a cell. It has a map of its own, which begins with the keys of its input. */
export async function performNested(
  perform: Perform,
  nested: NestedPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Promise<StepResult> {
  const { plan } = nested;
  let ending: Ending;
  if (resumption?.pause.kind === "workflow") {
    ending = await walk(perform, plan, resumption.pause.position, scope, resumption.input);
  } else {
    const { data, faults } = plan.input.read(view);
    if (faults.length > 0) {
      const what = `cannot take its input: ${describeFaults(faults)}`;
      return failed(nested, "cell-input", what, { keys: keysAtFault(faults), input: data });
    }
    ending = await walk(perform, plan, { at: START, data, trace: [], error: scope.error }, scope);
  }

  const steps = ending.trace;
  switch (ending.status) {
    case "completed": {
      const { data, exit } = ending;
      const keys = exit === undefined ? undefined : plan.outcomes.get(exit)?.keys;
      const picked = nested.dispatches.length === 0 ? exit : undefined;
      return succeeded(nested, pick(data, keys ?? nested.carries), view, steps, picked);
    }
    case "halted": {
      const pause = { kind: "workflow", position: ending.position } as const;
      return { status: "halted", pause, changes: pick(ending.data, nested.carries), steps };
    }
    case "failed":
      return { status: "failed", failure: ending.failure, steps };
  }
}

function pick(data: Data, keys: Iterable<string>): Data {
  const picked: Data = {};
  for (const key of keys) {
    const value = own(data, key);
    if (value !== undefined) put(picked, key, value);
  }
  return picked;
}
