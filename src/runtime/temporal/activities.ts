import { ApplicationFailure, Context as Activity } from "@temporalio/activity";
import { isPlainObject } from "../../schema/json-equality.js";
import { copyOf, Layer, messageOf } from "../data.js";
import { verdictAlone } from "../judge.js";
import { LocalEngine } from "../local/engine.js";
import { Masker } from "../secrets/masker.js";
import { unlessInterrupted, thrown, type TurnedAway } from "../steps/call.js";
import { Context } from "../steps/context.js";
import type { Scope } from "../steps/engine.js";
import { cancellation, Interruption, LEAST_PATIENCE_MS } from "../steps/interruption.js";
import type { CellPlan, NamedPlace } from "../steps/plan.js";
import { interrupted, type StepResult } from "../steps/result.js";
import { haveStopped } from "../steps/strays.js";
import type { Data, Failure, Usage } from "../types.js";
import { sumOf } from "../usage.js";
import type { ServedCell } from "./deployment.js";
import { obstacleIn, packThrown, unpackFailure } from "./payload.js";
import { type CellCall, FAILURE_TYPES, type Limits, USAGE_SIGNAL } from "./protocol.js";

/** The SDK sends only as many of them as the time-out needs. */
const MOST_MS_BETWEEN_HEARTBEATS = 1000;

/** Heartbeats show that this process lives, and are how a cancellation comes to it. */
export async function withHeartbeat<T>(limits: Limits, work: () => Promise<T>): Promise<T> {
  const activity = Activity.current();
  const period = Math.min(limits.heartbeatMs / 4, MOST_MS_BETWEEN_HEARTBEATS);
  const timer = setInterval(() => activity.heartbeat(), period);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

/** Calls a cell with its resources. Its result is judged in the workflow. */
export async function serveCell(
  served: ServedCell,
  call: CellCall,
  limits: Limits,
): Promise<unknown> {
  const lease = await served.resources.lease().catch((error: unknown) => {
    throw resourceFailure(error, { nonRetryable: false });
  });
  let result: unknown;
  try {
    result = sendable(await attempt(served, lease.values, call), limits);
    if (served.resources.hasTransactions) checkBeforeCommit(served.plan, call.input, result);
  } catch (error) {
    // The cell's failure is the one worth telling.
    await lease.release("failed").catch(() => undefined);
    throw error;
  }
  await lease.release("completed").catch((error: unknown) => {
    throw resourceFailure(error, { nonRetryable: true });
  });
  return result;
}

/** Calls a transform, an interceptor or a merge. */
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
  { input, params, error }: CellCall,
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
  let usage: Usage | undefined;
  const meter = (more: Usage): void => void (usage = sumOf(usage, more));
  const outer: Scope = { run, interruption, error: error && unpackFailure(error), meter };
  const shown = copyOf(input) as Data;
  let returned: unknown;
  const outcome = await policy(outer, async (scope): Promise<StepResult> => {
    try {
      const context = new Context(params, scope);
      const called = engine.callCell(plan, input, context);
      returned = await unlessInterrupted(Promise.resolve(called), plan, scope);
      const objection = Context.objectionTo(context);
      if (objection) return interrupted(plan, objection);
      return { status: "completed", label: undefined, target: undefined, changes: {} };
    } catch (cause) {
      return thrown(plan, scope, cause, {});
    }
  });
  if (outcome.status !== "failed") {
    // Temporal keeps an activity's result in the run's history.
    if (isPlainObject(returned)) returned = plan.contract.trimmed(returned, new Layer(shown));
    return usage ? { ...(returned as Data), [USAGE_SIGNAL]: usage } : returned;
  }
  // A transaction stays open until the cell has stopped. Anything else waits only a moment.
  if (!hasTransactions) interruption.interrupt(cancellation(outcome.failure));
  const isRunning = !(await haveStopped([], outer, LEAST_PATIENCE_MS));
  // A worker that shuts down aborts too, and then the SDK hands the cell to another.
  if (!isRunning || messageOf(signal.reason) !== "CANCELLED") signal.throwIfAborted();
  throw failureOf(plan, masker.learnFrom(outcome.failure).told(outcome.failure), isRunning);
}

/** The workflow would refuse such a result only after its commit. An interceptor may yet mend one. */
function checkBeforeCommit(plan: CellPlan, input: Data, result: unknown): void {
  if (plan.post.length > 0) return;
  const verdict = verdictAlone(plan.step, plan.contract, input, result);
  if (verdict.ok) return;
  throw turnedAway({ kind: verdict.kind, message: verdict.message, keys: verdict.keys });
}

function failureOf({ name }: NamedPlace, failure: Failure, isRunning: boolean): Error {
  const { kind, message, policy, cause } = failure;
  if (kind === "threw") return threw(cause);
  return turnedAway({ kind, policy, message: message.slice(`${name} `.length) }, isRunning);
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
  const message = messageOf(cause).slice(0, 1000);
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
