import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";

/** A dispatch that the schemas rule out. A spare `:default` is fine, unless it hides a step. */
export function* closedEdges(_workflow: Workflow, flow: Flow): Iterable<Fault> {
  if (flow.closedArcs.size === 0) return;
  for (const { name: cell, arcs, successes } of flow.graph.order) {
    for (const arc of arcs.filter((it) => flow.closedArcs.has(it) && !it.isResume)) {
      const { label, edge, predicate } = successes.find((it) => it.effects === arc.effects) ?? {};
      const hidesStep = arc.to.step !== undefined && !flow.stateAt(arc.to);
      const span = predicate?.span ?? (hidesStep ? edge?.label?.span : undefined);
      if (span && label !== undefined) yield { code: "dead-predicate", span, cell, label };
    }
  }
}
