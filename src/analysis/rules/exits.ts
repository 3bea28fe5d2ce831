import { exitsOfPlainEnd, namedExitsOf, targetsOf } from "../../manifest/exits.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { Entry } from "../../schema/schema.js";
import type { Fault } from "../fault.js";
import { FORGET_ALL } from "../flow/effects.js";
import type { Flow } from "../flow/flow.js";
import type { Arc, Place } from "../flow/graph.js";
import { ABSENT } from "../flow/possibilities.js";
import { outcomesAlong } from "./inputs.js";

/** Every way to the end needs an exit, and every exit a way. */
export function* exitFaults(workflow: Workflow, flow: Flow): Iterable<Fault> {
  const { outcomes, outcomeSpans = [] } = workflow;
  const { start, order, unknownTargets } = flow.graph;
  // A misspelt target may have been meant for any exit.
  if (!outcomes || !start || unknownTargets.length > 0) return;
  const hasPlainExit = exitsOfPlainEnd(workflow).length > 0;
  // Where a named exit is out of reach, the step or the edge before it has the finding.
  const taken = new Set(namedExitsOf(workflow));
  for (const place of order) {
    const { step, arcs } = place;
    for (const arc of arcs) {
      if (!step || arc.to.name !== "end") continue;
      const { label = "", effects } = arc;
      if (outcomes.has(label)) taken.add(label);
      else if (hasPlainExit) for (const it of mayFit(workflow, flow, place, arc)) taken.add(it);
      else if (!effects.includes(FORGET_ALL)) {
        const own = step.edges.find((edge) => edge.label?.name === arc.label)?.target;
        const { span } = own ?? targetsOf(step).findLast(({ name }) => name === "end") ?? step;
        yield { code: "unnamed-exit", span, cell: step.name, exits: [...outcomes.keys()] };
      }
    }
  }
  if (order.some(({ step }) => step?.edges.length === 0)) return;
  for (const [exit, span] of outcomeSpans) {
    if (!taken.has(exit)) yield { code: "unreachable-exit", span, exit };
  }
}

/** The exits of a plain `end` whose keys some run can have there, and the one that it is held to. */
function mayFit(workflow: Workflow, flow: Flow, place: Place, arc: Arc): string[] {
  const state = flow.stateAt(place, arc.effects);
  const isLacking = ({ key, optional }: Entry): boolean => {
    const fact = state ? flow.factIn(state, key) : [];
    return !optional && fact.length === 1 && fact.includes(ABSENT);
  };
  const possible = exitsOfPlainEnd(workflow).filter(([, { entries }]) => !entries.some(isLacking));
  return [...possible.map(([exit]) => exit), ...outcomesAlong(workflow, flow, place, arc)];
}
