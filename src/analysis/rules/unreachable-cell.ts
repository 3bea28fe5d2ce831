import type { Workflow } from "../../manifest/workflow.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import type { Place } from "../flow/graph.js";
import { componentsOf } from "../flow/paths.js";

/** Only the first of a row of lost steps is reported: an edge to it finds them all again. */
export function* unreachableCells(workflow: Workflow, { graph }: Flow): Iterable<Fault> {
  const { start, order, places, joinsOf, unknownTargets } = graph;
  if (!start) {
    const [first] = workflow.steps.values();
    yield { code: "no-start", span: first?.span ?? workflow.span, first: first?.name };
    return;
  }
  if (order.filter(({ step }) => step).length === workflow.steps.size) return;
  const reached = new Set(order);
  // An edge that leads nowhere, or is not there yet, may have been meant for any lost step.
  const hasLooseEnd =
    unknownTargets.some(({ meant }) => meant === undefined) ||
    order.some(({ step }) => step?.edges.length === 0);
  if (hasLooseEnd) return;

  const membersOf = ({ step }: Place): Place[] =>
    step?.kind === "join" ? step.members.flatMap(({ name }) => places.get(name) ?? []) : [];
  const reachAllAfter = (head: Place): Place[] => {
    const found = new Set([head]);
    for (const { arcs } of found) for (const { to } of arcs) if (!reached.has(to)) found.add(to);
    const all = [...found].flatMap((place) => [place, ...membersOf(place)]);
    for (const place of all) reached.add(place);
    return all;
  };
  const lost = [...places.values()].filter((place) => !reached.has(place));
  const heads = componentsOf(lost.filter(({ name }) => !joinsOf.has(name))).reverse();
  for (const [head] of heads) {
    if (!head.step || reached.has(head)) continue;
    const alsoLost = reachAllAfter(head)
      .slice(1)
      .flatMap(({ step }) => step?.name ?? []);
    yield { code: "unreachable-cell", span: head.step.span, cell: head.name, alsoLost };
  }
}
