import { randomUUID } from "node:crypto";
import {
  ApplicationFailure,
  CancelledFailure,
  WorkflowFailedError,
  WorkflowNotFoundError,
  type WorkflowHandle,
} from "@temporalio/client";
import { START } from "../../manifest/workflow.js";
import { reviveDates } from "../../schema/date-paths.js";
import { inQuotes } from "../../syntax/spelling.js";
import { ResumeError } from "../errors.js";
import { badInput } from "../halts/waiting.js";
import { admitInput, inputFailure } from "../steps/input.js";
import type { Position } from "../steps/result.js";
import type { Data, Exit, Failure, RunResult } from "../types.js";
import {
  declaredOfResume,
  guardSecrets,
  termsOf,
  Unserved,
  WorkersTerms,
  type Terms,
} from "./border.js";
import { obstacleIn, unpackFailure } from "./payload.js";
import {
  CALL_OFF_SIGNAL,
  FAILURE_TYPES,
  notHalted,
  POSITION_QUERY,
  REPORT_QUERY,
  REST_UPDATE,
  RESUME_SIGNAL,
  type Report,
  type Rest,
} from "./protocol.js";
import type {
  TemporalResumeOptions,
  TemporalStartOptions,
  TemporalWaitOptions,
  TemporalWorkflow,
  TemporalWorkflowOptions,
} from "./types.js";

/** The caller's side of a workflow. It needs no cells, and can learn the manifests from the workers. */
export function temporalWorkflow<Input = Data, Output = Data, Exits extends Exit = Exit<Output>>(
  id: string,
  options: TemporalWorkflowOptions,
): TemporalWorkflow<Input, Output, Exits> {
  // The schemas are enforced at run time; the type arguments only restate them.
  return new Caller(id.replace(/^:/, ""), options);
}

class Caller implements TemporalWorkflow<unknown> {
  private readonly ownTerms: Terms | undefined;
  private readonly workersTerms: WorkersTerms;

  constructor(
    readonly id: string,
    private readonly options: TemporalWorkflowOptions,
  ) {
    const { manifests } = options;
    this.ownTerms = manifests && termsOf(id, { manifests }, options);
    this.workersTerms = new WorkersTerms(id, options);
  }

  readonly run = async (
    input: unknown,
    options: TemporalStartOptions & TemporalWaitOptions = {},
  ): Promise<RunResult> => {
    refuseResources(options);
    const { id = randomUUID(), signal } = options;
    const { data, failure } = await this.admit(input, signal);
    if (failure) return { id, status: "failed", data, trace: [], error: failure };
    return this.result(await this.send(data, { ...options, id }), options);
  };

  readonly start = async (input: unknown, options: TemporalStartOptions = {}): Promise<string> => {
    refuseResources(options);
    const { data, failure } = await this.admit(input);
    if (failure) throw new TypeError(failure.message);
    return this.send(data, options);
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
    const terms = await this.workersTerms.ask(signal).catch((error: unknown) => {
      throw error instanceof Unserved ? new ResumeError("changed-workflow", error.message) : error;
    });
    // As on one machine, a resume that is called off before it begins leaves the run halted.
    if (!terms) {
      const error = cancelled(signal?.reason);
      return { id, status: "failed", data: {}, trace: [], error, resumable: true };
    }
    const position = await handle.query<Position | undefined>(POSITION_QUERY);
    if (!position) throw notHalted(id);
    const declared = declaredOfResume(terms.plan, position, input);
    const obstacle = obstacleIn(declared, terms.maxPayloadBytes);
    if (obstacle) throw badInput(obstacle.why);
    guardSecrets(terms.plan, declared, this.options);
    const token = randomUUID();
    await handle.signal(RESUME_SIGNAL, declared, token, at).catch(unlessNotFound);
    return follow(handle, signal, token);
  };

  /** The map with which a run begins. Nothing else of the input is sent. */
  private async admit(
    input: unknown,
    signal?: AbortSignal,
  ): Promise<ReturnType<typeof admitInput>> {
    const terms = this.ownTerms ?? (await this.workersTerms.ask(signal));
    if (!terms || signal?.aborted) return { data: {}, failure: cancelled(signal?.reason) };
    const { plan, maxPayloadBytes } = terms;
    const { data, failure } = admitInput(plan, input);
    if (failure) return { data, failure };
    guardSecrets(plan, data, this.options);
    const obstacle = obstacleIn(data, maxPayloadBytes);
    return { data, failure: obstacle && inputFailure(plan, obstacle.why, obstacle.keys) };
  }

  private async send(data: Data, options: TemporalStartOptions): Promise<string> {
    const { client, taskQueue } = this.options;
    const { id = randomUUID(), maxSteps, traceLimit } = options;
    await client.workflow.start(this.id, {
      taskQueue,
      workflowId: id,
      workflowIdReusePolicy: "REJECT_DUPLICATE",
      args: [data, { maxSteps, traceLimit }],
    });
    return id;
  }
}

function cancelled(cause: unknown): Failure {
  const message = "The run was cancelled before it went on";
  return { kind: "cancelled", message, cell: START, path: [START], keys: [], cause };
}

/** Left out in silence, they would give way to the worker's own. */
function refuseResources(options: object): void {
  if (!("resources" in options) || options.resources === undefined) return;
  throw new TypeError(
    "A run on Temporal cannot bring resources, since its cells run in the workers. Define them for temporalWorker, and pass what differs as input.",
  );
}

/** Waits for the run's next rest. `token` is that of a resume that has been sent. */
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
    if (!result) continue;
    const { dates, ...plain } = result;
    reviveDates(plain.data, dates);
    return plain;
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
