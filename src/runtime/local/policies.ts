import type { Resilience } from "../../manifest/workflow.js";
import type { Attempt, Scope } from "../steps/engine.js";
import type { NamedPlace, StepPlan } from "../steps/plan.js";
import { failed, interrupted, type Failed, type StepResult } from "../steps/result.js";
import { haveStopped, straysIn } from "../steps/strays.js";
import { withTimeLimit } from "../steps/time-limit.js";
import type { PolicyName } from "../types.js";
import { bulkhead, circuitBreaker, CountBreaker, handleWhenResult } from "./cockatiel.js";

/** It keeps its state, such as an open circuit, from one run, and one item, to the next. */
export type Policy = (where: StepPlan, scope: Scope, attempt: Attempt) => Promise<StepResult>;

type Settings<Name extends keyof Resilience> = NonNullable<Resilience[Name]>;

/** The order keeps a call that was turned away from counting against the circuit. */
export function policyOf(resilience: Resilience): Policy {
  const outermostFirst = [
    resilience.retry && retrying(resilience.retry),
    resilience.rateLimiter && limitingRate(resilience.rateLimiter),
    resilience.bulkhead && limitingCalls(resilience.bulkhead),
    resilience.circuitBreaker && breaking(resilience.circuitBreaker),
    resilience.timeout && limitingTime(resilience.timeout),
  ].filter((policy) => policy !== undefined);
  return outermostFirst.reduceRight<Policy>(
    (inner, outer) => (where, scope, attempt) =>
      outer(where, scope, (within) => inner(where, within, attempt)),
    async (where, scope, attempt) => {
      const { reason } = scope.interruption;
      return reason ? interrupted(where, reason) : attempt(scope);
    },
  );
}

/** A broken contract is a fault in the code, which trying again or later does not mend. */
function isTransient(result: StepResult): result is Failed {
  return result.status === "failed" && ["threw", "policy", "timeout"].includes(result.failure.kind);
}

function gaveUp(where: NamedPlace, policy: PolicyName, what: string): Failed {
  return failed(where, "policy", what, { policy });
}

function retrying({ maxAttempts = 3, waitMs = 500 }: Settings<"retry">): Policy {
  const spent = `failed ${maxAttempts === 1 ? "once" : `${maxAttempts} times`}`;
  return async (where, scope, attempt) => {
    for (let made = 1; ; made++) {
      const result = await attempt(scope);
      if (scope.interruption.reason || !isTransient(result)) return result;
      if (made >= maxAttempts) return afterLastAttempt(where, result, spent);
      await sleep(waitMs, scope);
      const obstacle = await obstacleToRetry(where, scope);
      if (obstacle) return afterLastAttempt(where, result, `was not tried again, as ${obstacle}`);
    }
  };
}

async function obstacleToRetry(plan: StepPlan, scope: Scope): Promise<string | undefined> {
  const hasStopped = await haveStopped(plan.place.path, scope);
  // The attempt then says why, and calls nothing.
  if (scope.interruption.reason) return undefined;
  if (!hasStopped) return "its last attempt is still running";
  for (const keeper of scope.run.keepers?.toReversed() ?? []) {
    const obstacle = await keeper.startOver(plan, scope);
    if (obstacle) return obstacle;
  }
  return undefined;
}

function afterLastAttempt(where: NamedPlace, last: Failed, what: string): Failed {
  const { message, input, cause } = last.failure;
  const details = { policy: "retry", input, cause: cause ?? last.failure } as const;
  const { failure } = failed(where, "policy", `${what}; last, ${message}`, details);
  return { ...last, failure: { ...failure, function: last.failure.function } };
}

function breaking(settings: Settings<"circuitBreaker">): Policy {
  const { failureRate = 50, slidingWindowSize = 100, minimumCalls = 10 } = settings;
  const handled = handleWhenResult((result) => isTransient(result as StepResult));
  const circuit = circuitBreaker(handled, {
    halfOpenAfter: settings.waitInOpenMs ?? 60_000,
    breaker: new CountBreaker({
      // cockatiel opens above its threshold, and a manifest's circuit opens at it.
      threshold: Math.max(failureRate / 100 - 1e-9, 1e-9),
      size: slidingWindowSize,
      minimumNumberOfCalls: Math.min(minimumCalls, slidingWindowSize),
    }),
  });
  return async (where, scope, attempt) => {
    const call = { isMade: false };
    try {
      return await circuit.execute(() => {
        call.isMade = true;
        return attempt(scope);
      });
    } catch (error) {
      if (call.isMade) throw error;
      return gaveUp(where, "circuit-breaker", "was not called, as its circuit is open");
    }
  };
}

function limitingCalls(settings: Settings<"bulkhead">): Policy {
  const { maxConcurrent = 25, maxWaitMs = 0 } = settings;
  const slots = bulkhead(maxConcurrent, Infinity);
  const full = `was not called, as ${maxConcurrent} of its calls are under way`;
  return (where, scope, attempt) => {
    if (maxWaitMs === 0 && slots.executionSlots === 0) {
      return Promise.resolve(gaveUp(where, "bulkhead", full));
    }
    return new Promise((resolve, reject) => {
      let hasLeft = false;
      const stopWaiting = whenOver(maxWaitMs, scope, () => {
        hasLeft = true;
        const { reason } = scope.interruption;
        resolve(reason ? interrupted(where, reason) : gaveUp(where, "bulkhead", full));
      });
      // One who has left the queue still takes a turn, or cockatiel would not call the next.
      const takeTurn = async (): Promise<void> => {
        stopWaiting();
        if (hasLeft) return;
        resolve(await attempt(scope));
        // A call keeps its place for as long as it runs, in time or not.
        await Promise.all(straysIn(scope.run, where.place.path).map(({ ended }) => ended));
      };
      slots.execute(takeTurn).catch(reject);
    });
  };
}

/** cockatiel has no rate limiter. Each call books a place in the first period that has one. */
function limitingRate(settings: Settings<"rateLimiter">): Policy {
  const { limitForPeriod = 50, limitRefreshPeriodMs = 500, timeoutMs = 5000 } = settings;
  let period = { start: -Infinity, booked: 0 };
  return async (where, scope, attempt) => {
    const now = scope.run.engine.now();
    if (now >= period.start + limitRefreshPeriodMs) period = { start: now, booked: 0 };
    const free =
      period.booked < limitForPeriod
        ? period
        : { start: period.start + limitRefreshPeriodMs, booked: 0 };
    if (free.start - now > timeoutMs) {
      const limit = `${limitForPeriod} in ${limitRefreshPeriodMs} ms`;
      return gaveUp(where, "rate-limiter", `was not called, as it is at its limit of ${limit}`);
    }
    period = { start: free.start, booked: free.booked + 1 };
    if (free.start > now) await sleep(free.start - now, scope);
    return attempt(scope);
  };
}

function limitingTime({ timeoutMs }: Settings<"timeout">): Policy {
  const message = `ran out of the ${timeoutMs} ms that an attempt may take`;
  return (where, scope, attempt) => {
    const { retry } = where.step.resilience ?? {};
    const isPatient = retry !== undefined && retry.maxAttempts !== 1;
    const reason = { kind: "policy", policy: "timeout", message, isPatient } as const;
    return withTimeLimit(where, timeoutMs, reason, scope, attempt);
  };
}

function sleep(ms: number, scope: Scope): Promise<void> {
  return new Promise((resolve) => whenOver(ms, scope, resolve));
}

/** Acts when the time is up or the scope is interrupted. Gives a function that calls it off. */
function whenOver(ms: number, { interruption, run }: Scope, action: () => void): () => void {
  const act = (): void => {
    callOff();
    action();
  };
  const stops = [run.engine.after(ms, act)];
  const callOff = (): void => stops.forEach((stop) => stop());
  stops.push(interruption.listen(act));
  return callOff;
}
