import type { MapSchema } from "../schema/schema.js";
import type { JsonObject, Value } from "../schema/value.js";
import type { Form } from "../syntax/form.js";
import type { Problem } from "../syntax/problem.js";
import type { Span } from "../syntax/source.js";
import type { Predicate } from "./predicate.js";

// Names, ids, keys and labels are kept without their colon.

export const START = "start";
export const ENDINGS = ["end", "error", "halt"] as const;
export type Ending = (typeof ENDINGS)[number];

export function isEnding(target: string): target is Ending {
  return ENDINGS.some((ending) => ending === target);
}

/** A workflow with its fragments spliced in, its `:pipeline` unrolled and its ids looked up. */
export interface Workflow {
  readonly id: string;
  readonly doc: string;
  /** Of the id, or the file's first character where it has none. */
  readonly span: Span;
  /** In the manifest's order. A run begins at START. */
  readonly steps: ReadonlyMap<string, Step>;
  /** As declared, else the start step's. */
  readonly input: MapSchema;
  /** Where it has outcomes: what any of them gives. */
  readonly output?: MapSchema;
  /** Its exits. Present where its output is declared per transition. */
  readonly outcomes?: ReadonlyMap<string, MapSchema>;
  /** Where the name of each is declared. */
  readonly outcomeSpans?: ReadonlyMap<string, Span>;
  readonly interceptors: readonly Interceptor[];
  readonly constraints: readonly Constraint[];
  readonly regions: ReadonlyMap<string, readonly Mention[]>;
  /** What starts it under `mycelium serve`. Absent on a fragment. */
  readonly triggers?: readonly Trigger[];
  /** How many of its runs may be under way at once, where it has triggers. 1 by default. */
  readonly concurrency?: number;
  /** Absent where it has none. */
  readonly scenarios?: readonly Scenario[];
  /** False where the text, or that of a fragment, has a syntax error: parts may be missing. */
  readonly complete: boolean;
  /** What reading found, here and in the fragments and contracts that it uses. */
  readonly problems: readonly Problem[];
  /** True where a problem hides whole steps, the edges or the input: paths then prove nothing. */
  readonly hasGaps: boolean;
  /** Only on a fragment that is read on its own: the step where it begins. */
  readonly entry?: string;
}

/** A name, at the place where it is written. */
export interface Mention {
  readonly name: string;
  readonly span: Span;
}

export type Step = CellStep | WorkflowStep | JoinStep | UnresolvedStep;

interface StepBase extends Mention {
  /** Empty for a join's member. */
  readonly edges: readonly Edge[];
  readonly dispatches: readonly Dispatch[];
  /** From the cell's `:on-error`, else from its error group. */
  readonly onError?: Mention;
  /** From `:timeouts`, or a join's `:timeout-ms`. */
  readonly timeoutMs?: number;
  readonly resilience?: Resilience;
  readonly transforms?: Transforms;
  /** On a cell or a workflow. Its dispatches, time-out and policies are then those of one item. */
  readonly each?: Each;
  /** The name of the fragment that brought this step in. */
  readonly fragment?: string;
}

/** Runs a step once for each item of a list. */
export interface Each {
  readonly of: Mention;
  readonly as: Mention;
  readonly into: Mention;
  /** The one output key whose values make up the results, in place of whole outputs. */
  readonly pick?: Mention;
  readonly concurrency: number;
}

export interface CellStep extends StepBase {
  readonly kind: "cell";
  readonly cell: Cell;
  readonly params: JsonObject;
}

export interface WorkflowStep extends StepBase {
  readonly kind: "workflow";
  readonly workflow: Workflow;
}

export interface JoinStep extends StepBase {
  readonly kind: "join";
  readonly members: readonly (Mention & { readonly optional: boolean })[];
  readonly strategy: "parallel" | "sequential";
  readonly mergeFunction?: string;
  /** True for a `:parallel/x` group, whose `:join` target is read as its `done` edge. */
  readonly isGroup: boolean;
}

/** A step whose definition is missing or unreadable. That has a finding; nothing is assumed of it. */
export interface UnresolvedStep extends StepBase {
  readonly kind: "unresolved";
}

export interface Edge {
  /** Absent on a plain edge. */
  readonly label?: Mention;
  /** A step or an ending. */
  readonly target: Mention;
}

export interface Dispatch {
  readonly label: Mention;
  readonly predicate: Predicate;
}

/** What a cell's own file may reach past its resources, where the manifest allows it by name. */
export const AMBIENTS = ["clock", "random", "env", "files", "network"] as const;
export type Ambient = (typeof AMBIENTS)[number];

/** What a manifest says of a cell, wherever that cell is used. */
export interface Cell {
  readonly id: string;
  /** Of the id, where the cell is defined. */
  readonly span: Span;
  readonly doc: string;
  readonly input: MapSchema;
  readonly output: Output;
  readonly requires: readonly Mention[];
  /** As declared under `:transitions`. */
  readonly transitions: readonly Mention[];
  /** What holds of every input, beyond its schema. */
  readonly given: readonly Predicate[];
  /** What holds of every result, beyond its schema. */
  readonly ensures: readonly Predicate[];
  /** In the order of AMBIENTS. */
  readonly ambient: readonly Ambient[];
  readonly examples: readonly Example[];
  /** Files. In a workflow, the ids among them have become `helpers`. */
  readonly uses: readonly Mention[];
  /** The functions that `uses` names, by their ids or their files. Present where there are any. */
  readonly helpers?: readonly Helper[];
  readonly context: readonly Mention[];
  readonly resume?: MapSchema;
  /** Present where a model or an agent answers in place of code: the one resource that it requires. */
  readonly prompt?: Prompt;
  /** Present where its code is not in the file that its id gives. */
  readonly impl?: Implementation;
  /** With either of these two, its code is a plain function. */
  readonly args?: readonly Argument[];
  readonly returns?: Mention;
  /** Names at the top of its file for which the gate puts in fakes. A run leaves them as they are. */
  readonly fakes?: readonly Mention[];
}

/** A plain function with a contract, which cells call. */
export type Helper = Cell & { readonly impl: Implementation };

export interface Implementation {
  /** From the project's root. */
  readonly file: string;
  /** Of the export. */
  readonly name: string;
  readonly span: Span;
}

/** An input key or a resource, or an object that is made of some. */
export type Argument =
  Mention | { readonly members: readonly (Mention & { readonly property: string })[] };

export interface Prompt {
  readonly span: Span;
  /** A template. */
  readonly text: string;
  /** The keys on the path of each `{{variable}}`. */
  readonly variables: readonly (readonly Mention[])[];
  readonly model?: string;
  /** How many replies may be asked for in all. */
  readonly attempts: number;
  readonly maxTokens?: number;
  /** Present where the prompt goes to a coding agent. */
  readonly agent?: AgentTerms;
}

export interface AgentTerms {
  /** A line for the shell, which is run as it is written. */
  readonly verify: Mention;
  /** For all attempts and verifications together. */
  readonly timeoutMs: number;
}

export type Trigger =
  ScheduleTrigger | WebhookTrigger | (TriggerBase & { readonly type: "manual" });

interface TriggerBase extends Mention {
  readonly doc: string;
  /** The keys that it gives to every run. */
  readonly input: readonly (Mention & { readonly value: Value })[];
}

export interface ScheduleTrigger extends TriggerBase {
  readonly type: "schedule";
  readonly cron: string;
  readonly timezone: string;
  /** Whether one run makes up for the times that were missed. */
  readonly catchesUp: boolean;
}

export interface WebhookTrigger extends TriggerBase {
  readonly type: "webhook";
  /** The name of the environment variable that holds its secret. */
  readonly secretVariable: string;
  readonly maxBytes: number;
  /** What a request must send. By default, the keys of the workflow's input that are not fixed. */
  readonly body?: MapSchema;
}

export type Output =
  | { readonly kind: "single"; readonly schema: MapSchema }
  | { readonly kind: "per-transition"; readonly schemas: ReadonlyMap<string, MapSchema> };

export interface Example {
  readonly span: Span;
  readonly input: Value;
  readonly output?: Value;
  readonly transition?: string;
  readonly fixture?: string;
  /** What the cell must do to its resources. Empty for "changes nothing", absent for "says nothing". */
  readonly calls?: readonly ResourceCall[];
  /** Present where it has a `$copy`: its data, with the place that each part came from. */
  readonly expanded?: { readonly input?: Form; readonly output?: Form };
}

/** Runs that share one set of fakes. */
export interface Scenario extends Mention {
  readonly doc: string;
  readonly fixture?: string;
  readonly runs: readonly ScenarioRun[];
}

export interface ScenarioRun {
  readonly span: Span;
  readonly name?: string;
  readonly workflow: Mention;
  /** For a resume: the position of the run that halted. */
  readonly resumes?: number;
  /** These two have their copies expanded, and each `$result` as a form with RESULT_TAG. */
  readonly input?: Form;
  readonly output?: Form;
  readonly status: "completed" | "halted" | "failed";
  readonly exit?: Mention;
  /** The step at which it halts or fails. */
  readonly at?: Mention;
  /** A part of its failure's message. */
  readonly error?: string;
}

export interface ResourceCall {
  /** Of the method. */
  readonly span: Span;
  /** A resource and the names that follow it, such as `db.setStock`. */
  readonly method: string;
  readonly args: readonly Value[];
}

export interface Resilience {
  readonly timeout?: { readonly timeoutMs: number };
  readonly retry?: { readonly maxAttempts?: number; readonly waitMs?: number };
  readonly circuitBreaker?: {
    readonly failureRate?: number;
    readonly minimumCalls?: number;
    readonly slidingWindowSize?: number;
    readonly waitInOpenMs?: number;
  };
  readonly bulkhead?: { readonly maxConcurrent?: number; readonly maxWaitMs?: number };
  readonly rateLimiter?: {
    readonly limitForPeriod?: number;
    readonly limitRefreshPeriodMs?: number;
    readonly timeoutMs?: number;
  };
}

export interface Transforms {
  readonly input?: Transform;
  readonly output?: Transform;
  /** Output transforms that apply on one edge only. */
  readonly byLabel: ReadonlyMap<string, Transform>;
}

export interface Transform {
  /** The name under which the application supplies the function. */
  readonly fn: Mention;
  readonly input: MapSchema;
  readonly output: MapSchema;
}

export interface Interceptor {
  readonly id: string;
  readonly scope:
    | { readonly kind: "all" }
    | { readonly kind: "id-match"; readonly glob: string }
    | { readonly kind: "cells"; readonly cells: readonly Mention[] };
  readonly pre?: Mention;
  readonly post?: Mention;
}

export type Constraint = { readonly span: Span } & (
  | { readonly type: "must-follow"; readonly if: Mention; readonly then: Mention }
  | { readonly type: "must-precede"; readonly cell: Mention; readonly before: Mention }
  | { readonly type: "never-together"; readonly cells: readonly Mention[] }
  | { readonly type: "always-reachable"; readonly cell: Mention }
);

/** A workflow, then those inside it, each once. */
export function workflowsWithin(outermost: Workflow): Workflow[] {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  return [...workflows];
}

/** A workflow's steps, then those of the workflows inside it. Each workflow is entered once. */
export function stepsInside(outermost: Workflow): Step[] {
  return workflowsWithin(outermost).flatMap(({ steps }) => [...steps.values()]);
}
