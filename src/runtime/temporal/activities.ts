import { ApplicationFailure, Context as Activity } from "@temporalio/activity";
import { isPlainObject } from "../../schema/json-equality.js";
import { copyOf, Layer, messageOf } from "../data.js";
import { verdictAlone } from "../judge.js";
import { LocalEngine } from "../local/engine.js";
import type { Lease } from "../local/resources.js";
import { Masker } from "../secrets/masker.js";
import { thrown, unlessInterrupted, type TurnedAway } from "../steps/call.js";
import { review } from "../steps/cell.js";
import { Context } from "../steps/context.js";
import type { Scope } from "../steps/engine.js";
import { cancellation, Interruption, LEAST_PATIENCE_MS } from "../steps/interruption.js";
import type { CellPlan, NamedPlace } from "../steps/plan.js";
import { interrupted, type StepResult } from "../steps/result.js";
import { haveStopped } from "../steps/strays.js";
import type { Data, Failure } from "../types.js";
import { sumOf, type Meter } from "../usage.js";
import type { ServedCell } from "./deployment.js";
import { obstacleIn, packThrown, unpackFailure } from "./payload.js";
import {
  CUT_OFF_SIGNAL,
  FAILURE_TYPES,
  USAGE_SIGNAL,
  type CellCall,
  type Limits,
  type Remarks,
} from "./protocol.js";

/** The SDK sends only as many of them as the time-out needs. */
const MOST_MS_BETWEEN_HEARTBEATS = 1000;
const LONGEST_MESSAGE = 1000;

/** Heartbeats show that this process lives, and are how a cancellation comes to it. */
export async function withHeartbeat<T>(limits: Limits, work: () => Promise<T>): Promise<T> {
  const activity = Activity.current();
  const period = Math.min(limits.heartbeatMs / 4, MOST_MS_BETWEEN_HEARTBEATS);
  const timer = setInterval(() => activity.heartbeat(activity.info.heartbeatDetails), period);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

/** Calls a cell and its post-interceptors. The result is judged in the workflow. */
export async function serveCell(
  served: ServedCell,
  call: CellCall,
  limits: Limits,
): Promise<unknown> {
  const activity = Activity.current();
  // Temporal counts the attempts, and a heartbeat's details count those that never came to the cell.
  const unopened = Number(activity.info.heartbeatDetails ?? 0);
  const wasCutOff = activity.info.attempt - 1 > unopened;
  let remarks: Remarks = wasCutOff ? { [CUT_OFF_SIGNAL]: true } : {};
  const meter: Meter = (more) => {
    remarks = { ...remarks, [USAGE_SIGNAL]: sumOf(remarks[USAGE_SIGNAL], more) };
  };
  try {
    const lease = await served.resources.lease().catch((error: unknown) => {
      activity.heartbeat(unopened + 1);
      throw resourceFailure(error, { nonRetryable: false });
    });
    const result = await closing(lease, async () => {
      const sent = sendable(await attempt(served, lease.values, call, meter), limits);
      // Only a map has room for remarks, and anything else breaks the contract.
      const isMap = isPlainObject(sent ?? {});
      if (served.resources.hasTransactions || (wasCutOff && !isMap)) {
        checkContract(served.plan, call.input, sent);
      }
      return sent;
    });
    return Object.keys(remarks).length > 0 ? { ...(result as Data), ...remarks } : result;
  } catch (error) {
    if (!(error instanceof ApplicationFailure)) throw error;
    const { type, message, nonRetryable } = error;
    const details = [...(error.details ?? []), remarks];
    throw ApplicationFailure.create({
      type: type ?? "",
      message,
      details,
      nonRetryable: !!nonRetryable,
    });
  }
}

async function closing(lease: Lease, work: () => Promise<unknown>): Promise<unknown> {
  const result = await work().catch(async (error: unknown) => {
    // The cell's failure is the one worth telling.
    await lease.release("failed").catch(() => undefined);
    throw error;
  });
  await lease.release("completed").catch((error: unknown) => {
    throw resourceFailure(error, { nonRetryable: true });
  });
  return result;
}

/** Calls a transform, a pre-interceptor or a merge. */
export async function serveFunction(
  call: () => unknown,
  masker: Masker,
  limits: Limits,
): Promise<unknown> {
  let result: unknown;
  try {
    result = await call();
  } catch (error) {
    throw threw(masker.learn(error).thrown(error));
  }
  return sendable(result, limits);
}

async function attempt(
  { plan, code, secrets, policy, resources: { hasTransactions } }: ServedCell,
  resources: ReadonlyMap<string, unknown>,
  { input, params, error, post = [] }: CellCall,
  meter: Meter,
): Promise<unknown> {
  const { cancellationSignal: signal } = Activity.current();
  const interruption = new Interruption();
  const cancel = (): void => interruption.interrupt(cancellation(signal.reason));
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);

  const engine = new LocalEngine(code, resources);
  const masker = new Masker(secrets).learn(input, error?.input);
  const run = {
    engine,
    masker,
    onStep: undefined,
    graceMs: 0,
    maxSteps: 1,
    traceLimit: 0,
    stepsTaken: 0,
  };

  const outer: Scope = { run, interruption, error: error && unpackFailure(error), meter };
  const shown = copyOf(input) as Data;
  let returned: unknown;
  const outcome = await policy(plan, outer, async (scope): Promise<StepResult> => {
    try {
      const context = new Context(params, scope);
      const called = engine.callCell(plan, input, context);
      returned = await unlessInterrupted(Promise.resolve(called), plan, scope);
      const objection = Context.objectionTo(context);
      if (objection) return interrupted(plan, objection);
      if (post.length > 0) {
        masker.learn(returned);
        const reviewed = await review({ ...plan, post }, returned, scope);
        if (reviewed.status === "failed") return reviewed;
        returned = reviewed.value;
      }
      return { status: "completed", label: undefined, target: undefined, changes: {} };
    } catch (cause) {
      return thrown(plan, scope, cause, {});
    }
  });
  if (outcome.status !== "failed") {
    // Temporal keeps an activity's result in the run's history.
    return isPlainObject(returned) ? plan.contract.trimmed(returned, new Layer(shown)) : returned;
  }
  // A transaction stays open until the cell has stopped. Anything else waits only a moment.
  if (!hasTransactions) interruption.interrupt(cancellation(outcome.failure));
  const isRunning = !(await haveStopped([], outer, LEAST_PATIENCE_MS));
  // A worker that shuts down aborts too, and then the SDK hands the cell to another.
  if (!isRunning || messageOf(signal.reason) !== "CANCELLED") signal.throwIfAborted();
  throw failureOf(plan, masker.learnFrom(outcome.failure).told(outcome.failure), isRunning);
}

/** The workflow would refuse such a result only after its commit. */
function checkContract(plan: CellPlan, input: Data, result: unknown): void {
  const verdict = verdictAlone(plan.step, plan.contract, input, result);
  if (verdict.ok) return;
  throw turnedAway({ kind: verdict.kind, message: verdict.message, keys: verdict.keys });
}

function failureOf({ name }: NamedPlace, failure: Failure, isRunning: boolean): Error {
  const { kind, message, policy, cause } = failure;
  const reason = { kind, policy, message: message.slice(`${name} `.length) };
  if (kind !== "threw") return turnedAway(reason, isRunning);
  if (failure.function === undefined) return threw(cause);
  const short = reason.message.slice(0, LONGEST_MESSAGE);
  return turnedAway({ kind, message: short, function: failure.function, cause: packThrown(cause) });
}

function sendable(result: unknown, { maxPayloadBytes }: Limits): unknown {
  const obstacle = obstacleIn(result, maxPayloadBytes);
  if (!obstacle) return result;
  const message = `has a result that Temporal cannot carry: ${obstacle.why}`;
  throw turnedAway({ kind: "cell-output", message, keys: obstacle.keys });
}

/** Temporal does not retry it: the manifest says whether a throw is tried again. */
function threw(cause: unknown): Error {
  const details = [packThrown(cause)];
  const message = messageOf(cause).slice(0, LONGEST_MESSAGE);
  const type = FAILURE_TYPES.threw;
  return ApplicationFailure.create({ type, message, details, nonRetryable: true });
}

function turnedAway(reason: TurnedAway["reason"], isRunning = false): Error {
  const { message } = reason;
  const type = FAILURE_TYPES.turnedAway;
  return ApplicationFailure.create({
    type,
    message,
    details: [reason, isRunning],
    nonRetryable: true,
  });
}

function resourceFailure(error: unknown, retry: { nonRetryable: boolean }): Error {
  const message = messageOf(error);
  return ApplicationFailure.create({ type: FAILURE_TYPES.resource, message, ...retry });
}
