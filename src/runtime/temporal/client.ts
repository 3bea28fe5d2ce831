import { randomUUID } from "node:crypto";
import {
  ApplicationFailure,
  CancelledFailure,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { START } from "../../manifest/workflow.js";
import { inQuotes } from "../../syntax/spelling.js";
import { ResumeError } from "../errors.js";
import type { Data, Exit, Failure, RunResult } from "../types.js";
import { obstacleIn, unpackFailure } from "./payload.js";
import {
  CALL_OFF_SIGNAL,
  FAILURE_TYPES,
  type Report,
  REPORT_QUERY,
  type Rest,
  REST_UPDATE,
  RESUME_SIGNAL,
} from "./protocol.js";
import type {
  TemporalResumeOptions,
  TemporalStartOptions,
  TemporalWaitOptions,
  TemporalWorkflow,
  TemporalWorkflowOptions,
} from "./types.js";

/** The caller's side of a workflow. It needs neither manifests nor cells: the workers have them. */
export function temporalWorkflow<Input = Data, Output = Data, Exits extends Exit = Exit<Output>>(
  id: string,
  options: TemporalWorkflowOptions,
): TemporalWorkflow<Input, Output, Exits> {
  // The schemas are enforced at run time; the type arguments only restate them.
  return new Caller(id.replace(/^:/, ""), options);
}

class Caller implements TemporalWorkflow<unknown> {
  constructor(
    readonly id: string,
    private readonly options: TemporalWorkflowOptions,
  ) {}

  readonly run = async (
    input: unknown,
    options: TemporalStartOptions & TemporalWaitOptions = {},
  ): Promise<RunResult> => {
    const { id = randomUUID(), signal } = options;
    const error = signal?.aborted ? cancelled(signal) : this.refusalOf(input);
    if (error) return { id, status: "failed", data: {}, trace: [], error };
    return this.result(await this.start(input, { ...options, id }), options);
  };

  readonly start = async (input: unknown, options: TemporalStartOptions = {}): Promise<string> => {
    refuseResources(options);
    const { client, taskQueue } = this.options;
    const { id = randomUUID(), maxSteps, traceLimit } = options;
    const refusal = this.refusalOf(input);
    if (refusal) throw new TypeError(refusal.message);
    await client.workflow.start(this.id, {
      taskQueue,
      workflowId: id,
      workflowIdReusePolicy: "REJECT_DUPLICATE",
      args: [input, { maxSteps, traceLimit }],
    });
    return id;
  };

  readonly result = (id: string, { signal }: TemporalWaitOptions = {}): Promise<RunResult> =>
    follow(this.options.client.workflow.getHandle(id), signal);

  readonly resume = async (
    id: string,
    input: Data = {},
    options: TemporalResumeOptions = {},
  ): Promise<RunResult> => {
    refuseResources(options);
    const { signal, at } = options;
    const obstacle = obstacleIn(input);
    if (obstacle) {
      throw new ResumeError("bad-input", `The run cannot resume with this input: ${obstacle.why}.`);
    }
    const handle = this.options.client.workflow.getHandle(id);
    const run = await handle.describe().catch(unlessNotFound);
    if (run?.status.name !== "RUNNING") {
      throw new ResumeError("unknown-run", `No run ${id} is halted.`);
    }
    if (run.type !== this.id) {
      throw new ResumeError(
        "unknown-run",
        `The run ${id} is of ${inQuotes(run.type)}, not ${inQuotes(this.id)}.`,
      );
    }
    // As on one machine, a resume that is called off before it begins leaves the run halted.
    if (signal?.aborted) {
      return {
        id,
        status: "failed",
        data: {},
        trace: [],
        error: cancelled(signal),
        resumable: true,
      };
    }
    const token = randomUUID();
    await handle.signal(RESUME_SIGNAL, input, token, at).catch(unlessNotFound);
    return follow(handle, signal, token);
  };

  private refusalOf(input: unknown): Failure | undefined {
    const obstacle = obstacleIn(input);
    if (!obstacle) return undefined;
    const message = `The workflow ${inQuotes(this.id)} cannot take its input: ${obstacle.why}`;
    return { kind: "workflow-input", message, cell: START, path: [START], keys: obstacle.keys };
  }
}

function cancelled({ reason: cause }: { reason: unknown }): Failure {
  const message = "The run was cancelled before it went on";
  return { kind: "cancelled", message, cell: START, path: [START], keys: [], cause };
}

/** Waits for the run's next rest. `token` is that of a resume that has been sent. */
/** Left out in silence, they would give way to the worker's own. */
function refuseResources(options: object): void {
  if (!("resources" in options) || options.resources === undefined) return;
  throw new TypeError(
    "A run on Temporal cannot bring resources, since its cells run in the workers. Define them for temporalWorker, and pass what differs as input.",
  );
}

function follow(handle: WorkflowHandle, signal?: AbortSignal, token?: string): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => {
      const sent = token === undefined ? handle.cancel() : handle.signal(CALL_OFF_SIGNAL, token);
      sent.catch(unlessNotFound).catch(reject);
    };
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    nextResult(handle, token)
      .finally(() => signal?.removeEventListener("abort", cancel))
      .then(resolve, reject);
  });
}

async function nextResult(handle: WorkflowHandle, token?: string): Promise<RunResult> {
  for (;;) {
    const asked = handle.executeUpdate<Rest, [string | undefined]>(REST_UPDATE, { args: [token] });
    // A run that has ended takes no update.
    const rest = (await asked.catch(unlessNotFound)) ?? "ended";
    if (rest === "moving") continue;
    const { result, answers } =
      rest === "ended" ? await lastReport(handle) : await handle.query<Report>(REPORT_QUERY);
    const answer = answers.find((each) => each.token === token);
    if (answer?.refusal) throw new ResumeError(answer.refusal.code, answer.refusal.message);
    if (token !== undefined && !answer) {
      const message = `The run ${handle.workflowId} has been resumed by another caller.`;
      throw new ResumeError("already-resumed", message);
    }
    if (result?.status === "failed") return { ...result, error: unpackFailure(result.error) };
    if (result) return result;
  }
}

async function lastReport(handle: WorkflowHandle): Promise<Report> {
  try {
    return (await handle.result()) as Report;
  } catch (error) {
    const cause = error instanceof WorkflowFailedError ? error.cause : undefined;
    // A cancelled execution keeps no result.
    if (cause instanceof CancelledFailure) return handle.query<Report>(REPORT_QUERY);
    if (!(cause instanceof ApplicationFailure)) throw error;
    if (cause.type === FAILURE_TYPES.runFailed) return cause.details?.[0] as Report;
    throw new Error(cause.message, { cause: error });
  }
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}
