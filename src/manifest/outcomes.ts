import { EMPTY_MAP, type MapSchema } from "../schema/schema.js";
import type { Predicate } from "./predicate.js";
import type { Cell, CellStep, Edge, JoinStep, Step } from "./workflow.js";

/** One way in which a cell can end without failing. */
export interface Outcome {
  /** Absent where the cell has one output and a plain edge. */
  readonly label?: string;
  /** The keys that the cell may add. */
  readonly schema: MapSchema;
  /** False on an edge straight to `:error` with no schema of its own: every key may be left out. */
  readonly owesOutput: boolean;
  /** Present where a dispatch picks this outcome. */
  readonly predicate?: Predicate;
  /** Absent for a join's member, and where the manifest lacks the edge. */
  readonly edge?: Edge;
}

export interface Routing {
  /** What picks the outcome: the dispatches, the returned `mycelium/transition`, or nothing. */
  readonly by: "dispatch" | "transition" | "only-outcome";
  /** Under dispatches: in the order in which they are tried, with a `default` edge last. */
  readonly outcomes: readonly Outcome[];
}

export const DEFAULT_LABEL = "default";
export const FAILURE_LABEL = "failure";
export const TIMEOUT_LABEL = "timeout";

/** The edge that a step of steps goes on by, unless an outcome or a dispatch picks another. */
export const SUCCESS_LABELS = { join: "done", each: "done", workflow: "success" } as const;

/** Whether a `failure` edge is taken when the step fails. For a lone cell it is an outcome like any other. */
export function hasFailureLabel({ kind, each }: Step): boolean {
  return kind === "join" || kind === "workflow" || each !== undefined;
}

/** Without a time limit, `timeout` is a label like any other. */
export function isTimeoutLabel(step: Step, label: string | undefined): boolean {
  return label === TIMEOUT_LABEL && (step.timeoutMs ?? step.resilience?.timeout) !== undefined;
}

export function outputSchemasOf({ output }: Pick<Cell, "output">): MapSchema[] {
  return output.kind === "single" ? [output.schema] : [...output.schemas.values()];
}

/** The keys that any of its outcomes may add. */
export function outputKeysOf(cell: Pick<Cell, "output">): string[] {
  return outputSchemasOf(cell).flatMap(({ entries }) => entries.map(({ key }) => key));
}

/** The checker, the runtime, the generated types and the gate all take a cell's outcomes from here. */
export function routingOf(step: CellStep): Routing {
  // As in a join, the edges are those of the whole, and say nothing of one call.
  if (step.each) return routingOf({ ...step, each: undefined, edges: [] });
  if (step.dispatches.length > 0) return { by: "dispatch", outcomes: dispatchedOutcomes(step) };
  const labels = transitionsOf(step);
  return {
    by: labels.length > 1 ? "transition" : "only-outcome",
    outcomes: labels.length > 0 ? labels.map((label) => outcome(step, label)) : [outcome(step)],
  };
}

function dispatchedOutcomes(step: CellStep): Outcome[] {
  const outcomes = step.dispatches.map(({ label, predicate }) =>
    outcome(step, label.name, predicate),
  );
  if (!edgeLabelled(step, DEFAULT_LABEL) && outcomes.every(({ label }) => label !== DEFAULT_LABEL))
    return outcomes;
  const hasImplicitDefault =
    edgeLabelled(step, DEFAULT_LABEL) && !outcomes.some(({ label }) => label === DEFAULT_LABEL);
  if (hasImplicitDefault) outcomes.push(outcome(step, DEFAULT_LABEL));
  return [
    ...outcomes.filter(({ label }) => label !== DEFAULT_LABEL),
    ...outcomes.filter(({ label }) => label === DEFAULT_LABEL),
  ];
}

function transitionsOf(step: CellStep): string[] {
  const { cell, edges } = step;
  if (cell.transitions.length > 0 || cell.output.kind === "per-transition") {
    const declared = new Set([
      ...cell.transitions.map(({ name }) => name),
      ...(cell.output.kind === "per-transition" ? cell.output.schemas.keys() : []),
    ]);
    if (declared.size > 0) return [...declared];
  }
  return edges
    .map(({ label }) => label?.name)
    .filter((label): label is string => label !== undefined && !isTimeoutLabel(step, label));
}

function outcome(step: CellStep, label?: string, predicate?: Predicate): Outcome {
  const edge =
    edgeLabelled(step, label) ?? edgeLabelled(step, DEFAULT_LABEL) ?? edgeLabelled(step, undefined);
  const { output } = step.cell;
  if (output.kind === "single") {
    return {
      label,
      edge,
      predicate,
      schema: output.schema,
      owesOutput: edge?.target.name !== "error",
    };
  }
  const schema = label === undefined ? undefined : output.schemas.get(label);
  return { label, edge, predicate, schema: schema ?? EMPTY_MAP, owesOutput: true };
}

export function edgeLabelled({ edges }: Step, label: string | undefined): Edge | undefined {
  return edges.find((edge) => edge.label?.name === label);
}

/** The edge of a join that names this outcome of a member, as `pay/declined` or as `declined`. */
export function edgeForOutcome(join: JoinStep, member: string, outcome?: string): Edge | undefined {
  if (outcome === undefined) return undefined;
  return [`${member}/${outcome}`, outcome]
    .filter((label) => !isJoinsOwn(join, label))
    .map((label) => edgeLabelled(join, label))
    .find(Boolean);
}

/** Whether the label means something on this join, whatever its members' outcomes are. */
export function isJoinsOwn({ dispatches }: JoinStep, label: string): boolean {
  const fixed = [SUCCESS_LABELS.join, FAILURE_LABEL, TIMEOUT_LABEL, DEFAULT_LABEL];
  return fixed.includes(label) || dispatches.some((it) => it.label.name === label);
}
