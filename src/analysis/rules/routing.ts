import { TIMEOUT_LABEL } from "../../manifest/outcomes.js";
import type { Mention, Step, Workflow } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault } from "../fault.js";
import { outputOf } from "../flow/flow.js";
import { isFailureEdge, successesOf } from "../flow/passages.js";

/** Every outcome needs an edge, and every edge an outcome. */
export function* routingFaults({ steps }: Workflow): Iterable<Fault> {
  for (const step of steps.values()) {
    if (step.kind === "unresolved" || step.edges.length === 0) continue;
    const isSimple =
      step.edges.length === 1 && !step.edges[0]?.label && step.dispatches.length === 0;
    if (!isSimple) yield* mismatchedLabels(step, steps);
    const hasTimeoutEdge = step.edges.some(({ label }) => label?.name === TIMEOUT_LABEL);
    if (step.kind === "cell" && step.timeoutMs !== undefined && !hasTimeoutEdge && !step.onError) {
      yield { code: "no-timeout-edge", span: step.span, cell: step.name };
    }
  }
}

function* mismatchedLabels(step: Step, steps: Workflow["steps"]): Iterable<Fault> {
  const cell = step.name;
  const outcomes = successesOf(step, { steps, outputOf });
  const taken = new Set(outcomes.map(({ edge }) => edge));
  const idle = new Map<string, Mention>();
  for (const edge of step.edges) {
    if (edge.label && !taken.has(edge) && !isFailureEdge(step, edge))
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
  const code = step.dispatches.length > 0 ? "missing-predicate" : "dead-edge";
  for (const { name, span } of idle.values()) {
    yield { code, span, cell, label: name };
  }

  if (step.kind !== "cell" || step.cell.output.kind !== "per-transition") return;
  if (stranded.length > 0 || idle.size > 0) return;
  for (const label of step.cell.output.schemas.keys()) {
    const isUsed = outcomes.some((outcome) => outcome.label === label);
    if (!isUsed) yield { code: "unused-outcome", span: step.span, cell, label };
  }
}

/** The labels that this step's own file gives it. */
function declarationsOf(step: Step): Mention[] {
  const transitions = step.kind === "cell" ? step.cell.transitions : [];
  const all = [...step.dispatches.map(({ label }) => label), ...transitions];
  return all.filter(({ span }) => span.source === step.span.source);
}
