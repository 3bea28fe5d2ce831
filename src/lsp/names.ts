import type { Catalog } from "../manifest/catalog.js";
import type { Constraint, Mention, Step, Workflow } from "../manifest/workflow.js";
import type { Span } from "../syntax/source.js";

/** A place in a manifest that stands for a step. */
export interface Naming {
  readonly span: Span;
  /** The step's own name, the id of its cell, or its name used elsewhere, as by an edge. */
  readonly role: "name" | "id" | "use";
  readonly step: Step;
  readonly workflow: Workflow;
}

/** What the text at this offset stands for, if it stands for a step. */
export function namingAt(catalog: Catalog, file: string, offset: number): Naming | undefined {
  const own = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
  // A cell in contracts/ is a step only in the workflows that use it.
  return (own ? [own] : catalog.workflows())
    .flatMap(namingsIn)
    .find(({ span }) => span.source.file === file && span.start <= offset && offset <= span.end);
}

function namingsIn(workflow: Workflow): Naming[] {
  const steps = [...workflow.steps.values()];
  const uses = [
    ...steps.flatMap(usesIn),
    ...[...workflow.regions.values()].flat(),
    ...workflow.constraints.flatMap(constrained),
    ...workflow.interceptors.flatMap(({ scope }) => (scope.kind === "cells" ? scope.cells : [])),
  ];
  const namings: Omit<Naming, "workflow">[] = [];
  for (const step of steps) {
    namings.push({ span: step.span, role: "name", step });
    if (step.kind === "cell") namings.push({ span: step.cell.span, role: "id", step });
  }
  for (const { name, span } of uses) {
    const step = workflow.steps.get(name);
    if (step) namings.push({ span, role: "use", step });
  }
  return namings.map((naming) => ({ ...naming, workflow }));
}

function usesIn(step: Step): Mention[] {
  return [
    ...step.edges.map(({ target }) => target),
    ...(step.onError ? [step.onError] : []),
    ...(step.kind === "join" ? step.members : []),
  ];
}

function constrained(constraint: Constraint): readonly Mention[] {
  switch (constraint.type) {
    case "must-follow":
      return [constraint.if, constraint.then];
    case "must-precede":
      return [constraint.cell, constraint.before];
    case "never-together":
      return constraint.cells;
    case "always-reachable":
      return [constraint.cell];
  }
}
