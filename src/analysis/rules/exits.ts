import { exitNamedBy, exitsOfPlainEnd, namedExitsOf, targetsOf } from "../../manifest/exits.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import { outcomesAlong } from "./inputs.js";

/** Every way to the end needs an exit, and every exit a way. */
export function* exitFaults(workflow: Workflow, flow: Flow): Iterable<Fault> {
  const { outcomes, outcomeSpans } = workflow;
  const { start, order, unknownTargets } = flow.graph;
  // A misspelt target may have been meant for any exit.
  if (!outcomes || !start || unknownTargets.length > 0) return;
  const hasPlainExit = exitsOfPlainEnd(workflow).length > 0;
  const taken = new Set(order.flatMap(({ name }) => exitNamedBy(name, workflow) ?? []));
  for (const place of order) {
    const { step, arcs } = place;
    for (const arc of arcs) {
      if (!step || arc.to.name !== "end") continue;
      for (const exit of outcomesAlong(workflow, flow, place, arc)) taken.add(exit);
      if (hasPlainExit || outcomes.has(arc.label ?? "")) continue;
      const own = step.edges.find(({ label }) => label?.name === arc.label)?.target;
      const { span } = own ?? targetsOf(step).findLast(({ name }) => name === "end") ?? step;
      yield { code: "unnamed-exit", span, cell: step.name, exits: [...outcomes.keys()] };
    }
  }
  // An exit beyond a step that is lost, or has no edge yet, follows from that.
  if (order.some(({ step }) => step?.edges.length === 0)) return;
  for (const [exit, span] of outcomeSpans ?? []) {
    if (taken.has(exit) || namedExitsOf(workflow).has(exit)) continue;
    yield { code: "unreachable-exit", span, exit };
  }
}
