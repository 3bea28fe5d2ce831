import { exitNamedBy } from "../../manifest/exits.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";

export function unknownTargets(workflow: Workflow, { graph }: Flow): Fault[] {
  return graph.unknownTargets.flatMap(({ from, target: { name, span }, meant }): Fault | [] => {
    const exit = exitNamedBy(name, workflow);
    const cell = from.name;
    if (exit === undefined) return { code: "unknown-target", span, cell, target: name, meant };
    // A fragment's host declares the exits.
    if (workflow.entry !== undefined) return [];
    const exits = [...(workflow.outcomes?.keys() ?? [])];
    return { code: "unknown-exit", span, cell, exit, exits, meant };
  });
}
