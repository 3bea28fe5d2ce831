import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  scheduleActivity,
  type ActivityOptions,
} from "@temporalio/workflow";
import { isPlainObject } from "../../../schema/json-equality.js";
import { messageOf } from "../../data.js";
import { policyOf } from "../../local/policies.js";
import { TurnedAway } from "../../steps/call.js";
import { Context } from "../../steps/context.js";
import type { Attempt, Engine, Scope } from "../../steps/engine.js";
import type { Interruption } from "../../steps/interruption.js";
import { templateOf } from "../../steps/items.js";
import type { CellPlan, StepPlan } from "../../steps/plan.js";
import type { Path, StepResult } from "../../steps/result.js";
import type { CellContext, Data, Place } from "../../types.js";
import { bytesOf, obstacleIn, packFailure, unpackThrown, type Thrown } from "../payload.js";
import {
  CUT_OFF_SIGNAL,
  FAILURE_TYPES,
  FUNCTION_ACTIVITY,
  USAGE_SIGNAL,
  type CellCall,
  type FunctionCall,
  type Limits,
  type Remarks,
} from "../protocol.js";
import type { Pacer } from "./pacer.js";

interface Listeners {
  /** Is told of a cell that its worker has left running. Nothing will tell of its end. */
  onStray(path: Path): void;
  /** Is told of a cell of which an attempt was lost with its worker. */
  onCutOff(place: Place): void;
}

/** Makes the application's code into activities. The sandbox's clock and timers are durable. */
export class TemporalEngine implements Engine {
  /** The cell's activity does that, so that they see the result whole, and before its commit. */
  readonly reviewsResults = true;

  constructor(
    private readonly workflow: string,
    private readonly limits: Limits,
    /** That of the whole walk. */
    private readonly interruption: Interruption,
    private readonly pacer: Pacer,
    private readonly listeners: Listeners,
  ) {}

  now(): number {
    return Date.now();
  }

  after(ms: number, action: () => void): () => void {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  }

  async callCell(plan: CellPlan, input: Data, context: CellContext): Promise<unknown> {
    const { step, place, post } = plan;
    const { params, signal } = context;
    const error = context.error && packFailure(context.error, this.limits.maxPayloadBytes / 16);
    const call: CellCall = {
      workflow: this.workflow,
      path: templateOf(plan).place.path,
      input,
      params,
      error,
      post,
    };
    const heed = ({ [USAGE_SIGNAL]: usage, [CUT_OFF_SIGNAL]: wasCutOff }: Remarks): void => {
      if (usage) Context.meterOf(context)?.(usage);
      if (wasCutOff) this.listeners.onCutOff(place);
    };
    try {
      const returned = await this.call(step.cell.id, call, input, place.cell, signal);
      if (!isPlainObject(returned)) return returned;
      const { [USAGE_SIGNAL]: usage, [CUT_OFF_SIGNAL]: wasCutOff, ...result } = returned;
      heed({ [USAGE_SIGNAL]: usage, [CUT_OFF_SIGNAL]: wasCutOff } as Remarks);
      return result;
    } catch (failure) {
      if (failure instanceof ActivityFailure) heed(remarksIn(failure));
      throw this.causeOf(failure, place.path);
    }
  }

  callFunction(name: string, argument: unknown, place: Place): Promise<unknown> {
    const call: FunctionCall = { name, argument, place };
    return this.call(FUNCTION_ACTIVITY, call, argument, name, this.interruption.signal).catch(
      (failure: unknown) => {
        throw this.causeOf(failure, place.path);
      },
    );
  }

  /** A cell's other policies are kept by its worker, where they can count across runs. */
  withPolicies(plan: StepPlan, scope: Scope, attempt: Attempt): Promise<StepResult> {
    const { retry, timeout } = plan.step.resilience ?? {};
    const here = plan.kind === "cell" ? { retry } : { retry, timeout };
    return policyOf(here)(plan, scope, attempt);
  }

  private async call(
    activity: string,
    call: CellCall | FunctionCall,
    input: unknown,
    summary: string,
    signal: AbortSignal,
  ): Promise<unknown> {
    const { heartbeatMs, attemptMs, maxAttempts, maxPayloadBytes } = this.limits;
    const obstacle = obstacleIn(input, maxPayloadBytes) ?? obstacleIn(call, maxPayloadBytes);
    if (obstacle) {
      const message = `has an input that Temporal cannot carry: ${obstacle.why}`;
      throw new TurnedAway({ kind: "cell-input", message, keys: obstacle.keys });
    }
    return this.pacer.inTurn(bytesOf(call), () =>
      runActivity(activity, call, signal, {
        summary,
        heartbeatTimeout: heartbeatMs,
        startToCloseTimeout: attemptMs,
        retry: { maximumAttempts: maxAttempts },
        // The step logic goes on at once all the same, but it learns when the call has ended.
        cancellationType: "WAIT_CANCELLATION_COMPLETED",
      }),
    );
  }

  private causeOf(failure: unknown, path: Path): unknown {
    if (!(failure instanceof ActivityFailure)) return failure;
    const { cause } = failure;
    const { type, details } = cause instanceof ApplicationFailure ? cause : NOT_OURS;
    if (type === FAILURE_TYPES.threw) return unpackThrown(details?.[0] as Thrown);
    if (type === FAILURE_TYPES.turnedAway) {
      const reason = details?.[0] as TurnedAway["reason"];
      if (details?.[1] === true) this.listeners.onStray(path);
      // An interceptor threw.
      if (reason.function !== undefined) {
        return new TurnedAway({
          ...reason,
          cause: unpackThrown(reason.cause as Thrown),
          input: undefined,
        });
      }
      // A cell that a policy kept from being called was shown nothing.
      const wasCalled = reason.policy === undefined || reason.policy === "timeout";
      return new TurnedAway(wasCalled ? reason : { ...reason, input: undefined });
    }
    if (type === FAILURE_TYPES.resource) {
      // As on one machine, no edge leads on from that.
      this.interruption.interrupt({ kind: "resource", message: `stopped. ${messageOf(cause)}` });
    }
    const message = `was given up by Temporal: ${messageOf(cause)}`;
    return new TurnedAway({ kind: "threw", message, cause });
  }
}

const NOT_OURS = { type: undefined, details: undefined };

function remarksIn({ cause }: ActivityFailure): Remarks {
  if (cause instanceof CancelledFailure) return {};
  const isOurs = cause instanceof ApplicationFailure && cause.type?.startsWith("mycelium:");
  // Any other says that the last attempt was lost too.
  return isOurs ? (cause.details?.at(-1) ?? {}) : { [CUT_OFF_SIGNAL]: true };
}

/** When the signal aborts, the activity is asked to stop. By default it is not waited for. */
export async function runActivity(
  name: string,
  call: unknown,
  signal: AbortSignal,
  options: ActivityOptions,
): Promise<unknown> {
  signal.throwIfAborted();
  const scope = new CancellationScope();
  const cancel = (): void => scope.cancel();
  signal.addEventListener("abort", cancel);
  try {
    return await scope.run(() =>
      scheduleActivity(name, [call], { cancellationType: "TRY_CANCEL", ...options }),
    );
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}
