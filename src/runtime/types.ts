/** A run's data map, or a part of it. */
export type Data = Record<string, unknown>;

/** The third argument of a cell. */
export interface CellContext {
  /** Aborts when the run is cancelled or a time-out ends. */
  readonly signal: AbortSignal;
  /** The step's `:params`. */
  readonly params: Data;
  /** Present in a cell that an error, time-out or failure edge led to. */
  readonly error?: Failure;
}

/** Any cell fits this type. Its generated contract holds it to an exact one. */
export type CellFunction = (...args: never[]) => unknown;

/** A transform, an interceptor or a merge, which a manifest calls by name. */
export type NamedFunction = (argument: never, place: never) => unknown;

/** Where a step stands. */
export interface Place {
  /** Its name in the manifest. */
  readonly cell: string;
  /** The id of the cell or workflow. A join has none. */
  readonly id?: string;
  /** The names of the workflows and joins that hold it, outermost first, and then its own. An item's index follows its step. */
  readonly path: readonly string[];
}

export type FailureKind =
  | "workflow-input"
  | "workflow-output"
  | "cell-input"
  | "cell-output"
  | "threw"
  | "no-edge"
  | "error-edge"
  | "timeout"
  | "policy"
  | "cancelled"
  | "step-limit"
  | "resource"
  | "not-saved"
  | "outdated";

export type PolicyName = "timeout" | "retry" | "circuit-breaker" | "bulkhead" | "rate-limiter";

export interface Failure extends Place {
  readonly kind: FailureKind;
  readonly message: string;
  /** The top-level keys at fault. */
  readonly keys: readonly string[];
  /** The policy that gave up. */
  readonly policy?: PolicyName;
  /** The transform, interceptor or merge at fault, where the cell is not. */
  readonly function?: string;
  /** What the cell was shown. */
  readonly input?: Data;
  /** What it returned. */
  readonly output?: unknown;
  /** What was thrown, or the failure that led to this one. */
  readonly cause?: unknown;
}

/** One step that was taken. */
export interface TraceEntry extends Place {
  readonly status: "completed" | "halted" | "failed";
  /** The label of the edge that it left by. */
  readonly label?: string;
  /** The step or ending that came next. */
  readonly next?: string;
  readonly ms: number;
  /** The keys that it set. */
  readonly changes: Data;
  /** Without `input`, `output` and `cause`. */
  readonly error?: Failure;
  /** A join's members, a list's items, or the steps of a workflow that is used as a cell. */
  readonly steps?: readonly TraceEntry[];
  /** What the cell's model or agent used. */
  readonly usage?: Usage;
}

/** A sum over replies. What none of them reported is absent. */
export interface Usage {
  /** How many replies there were. */
  readonly turns?: number;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly costUsd?: number;
  /** How many replies had no known cost, and so are missing from `costUsd`. */
  readonly unpriced?: number;
}

/** A step at which a halted run waits. */
export interface Wait extends Place {
  /** The value of `mycelium/halt`, where the cell returned one. */
  readonly reason?: unknown;
  /** The keys of the cell's `:resume` schema. */
  readonly keys: readonly string[];
}

export type RunStatus = "completed" | "halted" | "failed";

/** How a run completed. Generated types have one of these for each exit. */
export interface Exit<Output = unknown> {
  /** The exit that it took, where the workflow has several outputs. */
  readonly exit?: string;
  readonly data: Output;
}

export type RunResult<Output = Data, Exits extends Exit = Exit<Output>> = {
  readonly id: string;
  readonly trace: readonly TraceEntry[];
  /** What all of its models and agents used. */
  readonly usage?: Usage;
  /** The steps that a resume began and did not see to their end. They may have had their effect. */
  readonly cutOff?: readonly Place[];
  /** The steps of a resume whose transaction was rolled back, so that they count as not taken. */
  readonly rolledBack?: readonly Place[];
} & (
  | ({ readonly status: "completed" } & Exits)
  | {
      readonly status: "halted";
      readonly exit?: undefined;
      readonly data: Data;
      readonly waiting: readonly Wait[];
    }
  | {
      readonly status: "failed";
      readonly exit?: undefined;
      readonly data: Data;
      readonly error: Failure;
      /** Present where the run is still saved, and `resume` goes on with it. */
      readonly resumable?: true;
    }
);

export interface RunOptions<Given = object> {
  /** Values for this run alone, beside or in place of those that are defined. The caller closes them. */
  readonly resources?: Given;
  readonly signal?: AbortSignal;
  /** How long a cancelled run waits for its running cells: by default 0, and 1000 in a resume. */
  readonly graceMs?: number;
  /** Called after each step, nested ones too. If it throws, the run rejects. */
  readonly onStep?: (entry: TraceEntry) => void;
  /** The most steps that one `run` or `resume` may take. 100,000 by default. */
  readonly maxSteps?: number;
  /** How many of the latest steps a trace keeps. 10,000 by default. */
  readonly traceLimit?: number;
}

export interface ResumeOptions<Given = object> extends RunOptions<Given> {
  /** Where several steps wait, the one that the input is for: its name, such as `review[3]`, or its path. */
  readonly at?: string | readonly (string | number)[];
  /** What becomes of a finished step that was given a result which a rollback has since changed. */
  readonly outdated?: "keep" | "rerun";
}

/** Takes back what a step that failed has done. It may be async. */
export type Undo = () => unknown;

/** How one resource opens and closes. Both may be async. */
export interface ResourceDefinition<Resource = unknown> {
  /** Is given the resources that it `needs`. */
  open(needed: never): Resource | PromiseLike<Resource>;
  /** A resource that lives for the process is always told "completed". */
  close?(resource: Resource, outcome: RunStatus): unknown;
  /** Marks a transaction before a step, under a name such as `step_1`. Gives the way back to the mark. */
  savepoint?(resource: Resource, name: string): Undo | PromiseLike<Undo>;
  /** "process", the default, or "run". A plain object gives the type `string`; compile checks it. */
  readonly lifetime?: "process" | "run" | (string & {});
  /** Other resources, which open before it and close after it. */
  readonly needs?: readonly string[];
}

/** What an application gives to a workflow. Whatever the workflow does not use is ignored. */
export interface Supplies {
  /** By id, without the colon. */
  readonly cells: Readonly<Record<string, CellFunction>>;
  readonly resources?: Readonly<Record<string, ResourceDefinition>>;
  /** The transforms, interceptors and merges that manifests name. */
  readonly functions?: Readonly<Record<string, NamedFunction>>;
}

/** Where each run must bring a resource, the options and their `resources` are required. */
export type OptionsFor<Given, Options extends { resources?: unknown }> = object extends Given
  ? [options?: Options]
  : [options: Options & Required<Pick<Options, "resources">>];

/** A workflow that is ready to run, any number of times and at once. */
export interface CompiledWorkflow<
  Input = Data,
  Output = Data,
  ResumeInput = Data,
  Exits extends Exit = Exit<Output>,
  Given = object,
> {
  readonly id: string;
  /** A run that fails resolves too, with the status "failed". */
  run(
    input: Input,
    ...options: OptionsFor<Given, RunOptions<Given>>
  ): Promise<RunResult<Output, Exits>>;
  /** Rejects with a ResumeError, and leaves the run halted, where it cannot go on. */
  resume(
    id: string,
    ...rest: object extends Given
      ? [input?: ResumeInput, options?: ResumeOptions<Given>]
      : [input: ResumeInput | undefined, ...OptionsFor<Given, ResumeOptions<Given>>]
  ): Promise<RunResult<Output, Exits>>;
  /** Closes the resources that live for the process. A later run opens them again. */
  close(): Promise<void>;
}

/** What tsc knows of a workflow. `mycelium scaffold` generates one for each. */
export interface WorkflowTypes {
  readonly id: string;
  readonly input: unknown;
  readonly output: unknown;
  /** Present where it has exits. */
  readonly exit?: Exit;
  readonly resume: unknown;
  /** The resources that its cells require, by name. */
  readonly resources: object;
}

/** The answer of one cell that was called alone. */
export type CellResult =
  | {
      readonly status: "completed";
      /** Absent on a plain edge, and where a dispatch reads keys that were not given. */
      readonly label?: string;
      readonly output: Data;
    }
  | { readonly status: "failed"; readonly error: Failure };

/** What is used of a Tracer from @opentelemetry/api, so that the package stays optional. */
export interface Tracer {
  startActiveSpan(
    name: string,
    options: { attributes: Record<string, string | undefined> },
    work: (span: Span) => unknown,
  ): unknown;
}

export interface Span {
  setAttribute(key: string, value: string): unknown;
  setStatus(status: { code: number; message?: string }): unknown;
  recordException(error: Error): unknown;
  end(): void;
}
