import * as z from "zod";
import type { ResumeOptions } from "../runtime/types.js";
import type { RefusalCode } from "../system/refusal.js";

/** What the command asks of the process that runs the project's code. */
export type HostRequest = {
  readonly root: string;
  /** The workflow's manifest. */
  readonly file: string;
} & (RunRequest | { readonly replay: ReplayRequest });

export interface RunRequest {
  readonly id: string;
  readonly input: Record<string, unknown>;
  /** True where the id is that of a halted run. */
  readonly isResume?: boolean;
  /** Of its waiting steps, the one that the input is for. */
  readonly at?: string;
  readonly outdated?: ResumeOptions["outdated"];
}

export interface ReplayRequest {
  readonly call: RecordedCall;
  /** Present where the fakes stand in for the real resources. */
  readonly fakes?: { readonly fixture?: string };
}

export type ToHost = { readonly request: HostRequest } | { readonly cancel: true };

/** Under a key of ours, since a cell may call process.send too. */
export interface FromHost {
  readonly mycelium:
    | { readonly report: unknown }
    | { readonly refusal: RefusalCode; readonly message: string }
    | { readonly fault: string };
}

// z.record would rebuild the map, and lose a key named __proto__.
export const data = z.unknown().meta({ type: "object" }) as z.ZodType<Record<string, unknown>>;
const place = { cell: z.string(), id: z.string().optional(), path: z.array(z.string()) };

const failure = z.object({
  kind: z.string(),
  message: z.string(),
  ...place,
  keys: z.array(z.string()),
  policy: z.string().optional(),
  function: z.string().optional(),
  input: data.optional(),
  output: z.unknown().optional(),
  /** The failure that led to this one. */
  cause: z.unknown().optional(),
  /** The frames of the project's own code, where something was thrown. */
  stack: z.array(z.string()).optional(),
});

export type ReportedFailure = z.output<typeof failure>;

/** What models and agents used. `unpriced` counts the replies that had no known cost. */
export const runUsage = z
  .object({
    turns: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    costUsd: z.number(),
    unpriced: z.number(),
  })
  .partial();

const step = z.object({
  ...place,
  status: z.enum(["completed", "halted", "failed"]),
  label: z.string().optional(),
  next: z.string().optional(),
  ms: z.number(),
  changes: data,
  usage: runUsage.optional(),
  error: failure.optional(),
});

export type ReportedStep = z.output<typeof step> & { steps?: ReportedStep[] };

const traceEntry: z.ZodType<ReportedStep> = step.extend({
  steps: z.lazy(() => z.array(traceEntry)).optional(),
});

/** The steps of a resume that the next one takes again. */
export const unfinishedSteps = {
  /** These may have had their effect. */
  cutOff: z.array(z.object(place)).optional(),
  rolledBack: z.array(z.object(place)).optional(),
};

/** A run's result as JSON. */
export const runReport = z.object({
  id: z.string(),
  status: z.enum(["completed", "halted", "failed"]),
  /** The exit by which it completed, where the workflow has any. */
  exit: z.string().optional(),
  data,
  trace: z.array(traceEntry),
  usage: runUsage.optional(),
  error: failure.optional(),
  waiting: z
    .array(z.object({ ...place, reason: z.unknown().optional(), keys: z.array(z.string()) }))
    .optional(),
  /** Present where a resume failed, and another can go on with the run. */
  resumable: z.literal(true).optional(),
  ...unfinishedSteps,
  /** In words, what was cut because it is large. */
  leftOut: z.array(z.string()).optional(),
  /** The cell at fault in a failed run, and the brief for mending it. */
  blame: z
    .object({
      id: z.string(),
      message: z.string(),
      brief: z.string().optional(),
      briefFile: z.string().optional(),
    })
    .optional(),
});

export type RunReport = z.output<typeof runReport>;

/** Its secrets are masked. `output` has those keys of the declared output that hold one, as they are. */
export const hostReport = runReport.extend({ output: data.optional() });

/** What one call of a cell was given, with its secrets masked. */
export const recordedCall = z.object({
  ...place,
  id: z.string(),
  input: data,
  /** The keys of its input that were too large to keep. */
  leftOut: z.array(z.string()).optional(),
  error: failure.optional(),
});

export type RecordedCall = z.output<typeof recordedCall>;

export const replayReport = z.object({
  status: z.enum(["completed", "failed"]),
  label: z.string().optional(),
  output: data.optional(),
  error: failure.optional(),
});
