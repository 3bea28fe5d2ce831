import type { Test } from "../../manifest/evaluate.js";
import type {
  CellStep,
  Each,
  JoinStep,
  Step,
  Workflow,
  WorkflowStep,
} from "../../manifest/workflow.js";
import type { Schema } from "../../schema/schema.js";
import type { Secrets } from "../../schema/secrets.js";
import type { Naming } from "../../syntax/spelling.js";
import type { OutputContract } from "../contract/contract.js";
import type { Shape } from "../contract/shape.js";
import type { Place } from "../types.js";

/** A workflow with everything worked out that is the same in every run. */
export interface Plan {
  readonly workflow: Workflow;
  /** The names of the steps that hold it; empty for the outermost. */
  readonly path: readonly string[];
  /** A whole run speaks in the spelling of its outermost workflow. */
  readonly named: Naming;
  readonly input: Shape;
  readonly output?: Shape;
  /** The output of each exit. */
  readonly outcomes: ReadonlyMap<string, Shape>;
  /** The exits that a plain `end` may take, in the order in which they are tried. */
  readonly plainExits: readonly string[];
  /** Those of the whole run. */
  readonly secrets: Secrets;
  readonly steps: ReadonlyMap<string, StepPlan>;
}

export type StepPlan = CellPlan | NestedPlan | JoinPlan | EachPlan;

export interface NamedPlace {
  readonly place: Place;
  /** As a message says it, such as `:checkout > :pay`. */
  readonly name: string;
}

interface PlanOf<S extends Step, Kind = S["kind"]> extends NamedPlace {
  readonly kind: Kind;
  readonly step: S;
  readonly transforms?: TransformPlans;
  /** Present within an item of a list: the step that was planned for all items. */
  readonly template?: StepPlan;
}

export interface CellPlan extends PlanOf<CellStep> {
  readonly input: Shape;
  readonly contract: OutputContract;
  readonly resume?: Shape;
  /** The names of the interceptors' functions, in the order in which they are called. */
  readonly pre: readonly string[];
  readonly post: readonly string[];
}

export interface NestedPlan extends PlanOf<WorkflowStep> {
  readonly plan: Plan;
  /** The keys that its success carries. */
  readonly carries: readonly string[];
  readonly dispatches: readonly DispatchPlan[];
}

export interface JoinPlan extends PlanOf<JoinStep> {
  readonly members: readonly { readonly plan: StepPlan; readonly optional: boolean }[];
  readonly dispatches: readonly DispatchPlan[];
}

/** Its own step has the edges and the transforms. That of `item` has all the rest. */
export interface EachPlan extends PlanOf<CellStep | WorkflowStep, "each"> {
  readonly each: Each;
  readonly item: StepPlan;
  readonly named: Naming;
  /** What it reads of the workflow's map. */
  readonly input: Shape;
  /** Whether an item can end in several ways. */
  readonly hasOutcomes: boolean;
  /** Present where dispatches read an item: they see what the cell declares of it, as the checker does. */
  readonly dispatchesSee?: Schema;
}

export interface DispatchPlan {
  readonly label: string;
  readonly test: Test;
}

export interface TransformPlans {
  readonly input?: TransformPlan;
  readonly output?: TransformPlan;
  readonly byLabel: ReadonlyMap<string, TransformPlan>;
}

export interface TransformPlan {
  readonly fn: string;
  readonly input: Shape;
  readonly output: Shape;
}
