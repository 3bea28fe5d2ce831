import { routingOf, TIMEOUT_LABEL } from "../../manifest/outcomes.js";
import type { Mention, Step, Workflow } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";
import type { Flow } from "../flow/flow.js";
import { isFailureEdge, isTaken, type Success } from "../flow/passages.js";

/** Every outcome needs an edge, and every edge an outcome. */
export function* routingFaults(_workflow: Workflow, { graph }: Flow): Iterable<Fault> {
  for (const { step, successes } of graph.places.values()) {
    if (!step || step.kind === "unresolved" || step.edges.length === 0) continue;
    const isMatched =
      successes.every(({ edge }) => edge) &&
      step.edges.every((edge) => isTaken(edge, successes) || isFailureEdge(step, edge));
    const faults = isMatched ? unusedOutcomes(step) : mismatchedLabels(step, successes);
    for (const fault of faults) yield fault;
    const hasTimeoutEdge = step.edges.some(({ label }) => label?.name === TIMEOUT_LABEL);
    if (step.kind === "cell" && step.timeoutMs !== undefined && !hasTimeoutEdge && !step.onError) {
      yield { code: "no-timeout-edge", span: step.span, cell: step.name };
    }
  }
}

function* mismatchedLabels(step: Step, outcomes: readonly Success[]): Iterable<Fault> {
  const cell = step.name;
  const idle = new Map<string, Mention>();
  for (const edge of step.edges) {
    if (edge.label && !isTaken(edge, outcomes) && !isFailureEdge(step, edge))
      idle.set(edge.label.name, edge.label);
  }

  const stranded = outcomes.filter(({ edge }) => !edge);
  for (const { label } of stranded) {
    // An idle edge beside an outcome with none is one slip, not two.
    const [only] = stranded.length === 1 && idle.size === 1 ? idle.keys() : [];
    const meant = only ?? nearMiss(label ?? "", idle.keys());
    const declared = declarationsOf(step).find(({ name }) => name === label);
    const span = (idle.get(meant ?? "") ?? declared ?? step).span;
    idle.delete(meant ?? "");
    yield { code: "missing-edge", span, cell, label, meant };
  }
  const code = step.dispatches.length > 0 && !step.each ? "missing-predicate" : "dead-edge";
  for (const { name, span } of idle.values()) {
    yield { code, span, cell, label: name };
  }
}

function unusedOutcomes(step: Step): Fault[] {
  if (step.kind !== "cell" || step.cell.output.kind !== "per-transition") return [];
  const { outcomes } = routingOf(step);
  return [...step.cell.output.schemas.keys()]
    .filter((label) => !outcomes.some((outcome) => outcome.label === label))
    .map((label) => ({ code: "unused-outcome", span: step.span, cell: step.name, label }));
}

/** The labels that this step's own file gives it. */
function declarationsOf(step: Step): Mention[] {
  const transitions = step.kind === "cell" ? step.cell.transitions : [];
  const all = [...step.dispatches.map(({ label }) => label), ...transitions];
  return all.filter(({ span }) => span.source === step.span.source);
}
