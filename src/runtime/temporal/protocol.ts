// What passes between client, workflow and activities. All of it is kept in Temporal's histories,
// so a later release must still read it.
import type { DatePaths } from "../../schema/date-paths.js";
import { ResumeError, type ResumeErrorCode } from "../errors.js";
import type { Data, Failure, Place, RunOptions, RunResult, Usage } from "../types.js";

/** `(input, token?, at?)`. The token lets a client learn what became of its own signal. */
export const RESUME_SIGNAL = "resume";
/** `(token)`. Calls that resume off, and leaves the run for another. */
export const CALL_OFF_SIGNAL = "call-off";
/** Gives a Report. */
export const REPORT_QUERY = "report";
/** `(token?)`. Gives a Rest once the run has one, or has refused that resume. */
export const REST_UPDATE = "rest";

/** Gives the Position of a run that waits for a resume. No history keeps a query. */
export const POSITION_QUERY = "position";

/** `(LoadCall)`. Tells a caller the workers' Program, as the activity does. */
export const LOAD_WORKFLOW = "mycelium:load";
export const LOAD_ACTIVITY = "mycelium:load";

export const FUNCTION_ACTIVITY = "mycelium:function";

export const USAGE_SIGNAL = "mycelium/usage";
export const CUT_OFF_SIGNAL = "mycelium/cut-off";

/** What a cell's activity tells besides: among its result's keys, or as its failure's last detail. */
export interface Remarks {
  /** What the cell's model used. */
  readonly [USAGE_SIGNAL]?: Usage;
  /** Present where an earlier attempt was lost with its worker. */
  readonly [CUT_OFF_SIGNAL]?: true;
}

/** The types of our ApplicationFailures. */
export const FAILURE_TYPES = {
  /** Its detail is a Thrown. */
  threw: "mycelium:threw",
  /** Its details are the reason of a TurnedAway, with a Thrown for a cause, and whether the cell is still running. */
  turnedAway: "mycelium:turned-away",
  resource: "mycelium:resource",
  unknownWorkflow: "mycelium:unknown-workflow",
  /** Its detail is a Report. */
  runFailed: "mycelium:run-failed",
} as const;

export const DEFAULT_PAYLOAD_BYTES = 2_000_000;

export interface Limits {
  /** How long a worker may be silent before its cell goes to another. 30,000 by default. */
  readonly heartbeatMs: number;
  /** How long one attempt at a cell may take. A day by default. */
  readonly attemptMs: number;
  /** How often a cell is started, where workers die or resources do not open. 10 by default. */
  readonly maxAttempts: number;
  /** The largest JSON that is sent at once. 2,000,000 by default, just within the server's. */
  readonly maxPayloadBytes: number;
}

/** What a worker tells a run. It is recorded, so an edited manifest never breaks a replay. */
export interface Program {
  readonly digest: string;
  readonly manifests: Readonly<Record<string, string>>;
  readonly limits: Limits;
}

export interface LoadCall {
  readonly workflow: string;
  /** The digest of the program that the run has. If it is the worker's, nothing is sent. */
  readonly known?: string;
}

export interface CellCall {
  readonly workflow: string;
  readonly path: readonly string[];
  readonly input: Data;
  readonly params: Data;
  readonly error?: Failure;
  /** Its post-interceptors, by the manifests of the run. */
  readonly post?: readonly string[];
}

export interface FunctionCall {
  readonly name: string;
  readonly argument: unknown;
  readonly place: Place;
}

export type StartOptions = Pick<RunOptions, "maxSteps" | "traceLimit">;

/** "moving": the run goes on under a new history, and is to be asked again. */
export type Rest = "waiting" | "ended" | "moving";

export interface Answer {
  readonly token: string;
  /** Absent where the resume was taken. */
  readonly refusal?: { readonly code: ResumeErrorCode; readonly message: string };
}

export interface Report {
  /** Absent while the run is under way. */
  readonly result?: RunResult & { readonly dates?: DatePaths };
  /** To the latest resumes. */
  readonly answers: readonly Answer[];
}

export function notHalted(id: string): ResumeError {
  const message = `The run ${id} is not halted: it has been resumed by another caller, or has yet to halt.`;
  return new ResumeError("already-resumed", message);
}
