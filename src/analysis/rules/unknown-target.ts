import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";

export function unknownTargets(_workflow: Workflow, { graph }: Flow): Fault[] {
  return graph.unknownTargets.map(({ from, target: { name, span }, meant }) => {
    return { code: "unknown-target", span, cell: from.name, target: name, meant };
  });
}
