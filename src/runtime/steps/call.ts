import { messageOf } from "../data.js";
import type { Failure } from "../types.js";
import type { Scope } from "./engine.js";
import { LEAST_PATIENCE_MS, type Reason } from "./interruption.js";
import type { NamedPlace } from "./plan.js";
import { failed, type Failed, interrupted } from "./result.js";
import { addStray } from "./strays.js";

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  const isObject = typeof value === "object" && value !== null;
  return isObject && typeof (value as { then?: unknown }).then === "function";
}

/** Waits for the application's code, but not for long beyond an interruption, which it need not heed. */
export function unlessInterrupted(
  work: PromiseLike<unknown>,
  where: NamedPlace,
  scope: Scope,
): Promise<unknown> {
  const { interruption, run } = scope;
  // A query builder does its work anew at each call of `then`.
  const settled = Promise.resolve(work);
  if (!interruption.isPossible) return settled;
  return new Promise((resolve, reject) => {
    let endWait: (() => void) | undefined;
    let hasGivenUp = false;
    const stopListening = interruption.listen((reason) => {
      const { kind, message, isPatient, patienceMs = LEAST_PATIENCE_MS } = reason;
      const graceMs = kind === "cancelled" ? run.graceMs : 0;
      const waitMs = isPatient ? patienceMs : graceMs;
      const giveUp = (): void => {
        if (!hasGivenUp) addStray(run, where.place.path, settled, patienceMs - waitMs);
        hasGivenUp = true;
        reject(new Error(message));
      };
      endWait?.();
      if (waitMs > 0) endWait = run.engine.after(waitMs, giveUp);
      else giveUp();
    });
    const tidy = (): void => {
      stopListening();
      endWait?.();
    };
    settled.then(resolve, reject);
    settled.then(tidy, tidy);
  });
}

/** What an engine throws where it turns a call, or its result, away: the code itself did not throw. */
export class TurnedAway extends Error {
  /** The message goes on from the step's name. */
  constructor(readonly reason: Reason & Partial<Pick<Failure, "keys" | "input" | "function">>) {
    super(reason.message);
  }
}

/** The failure for code that threw, or that was interrupted. */
export function thrown(
  where: NamedPlace,
  scope: Scope,
  cause: unknown,
  { role, ...details }: Pick<Failure, "input" | "function"> & { role?: string },
): Failed {
  const { reason } = scope.interruption;
  if (reason) return interrupted(where, { ...reason, ...details });
  if (cause instanceof TurnedAway) return interrupted(where, { ...details, ...cause.reason });
  const what =
    role === undefined ? "threw" : `failed, as the ${role} ${details.function ?? ""} threw`;
  return failed(where, "threw", `${what}: ${messageOf(cause)}`, { cause, ...details });
}

/** Calls a transform, an interceptor or a merge. */
export async function callNamed(
  role: string,
  name: string,
  argument: unknown,
  where: NamedPlace,
  scope: Scope,
): Promise<{ status: "returned"; value: unknown } | Failed> {
  try {
    const returned = scope.run.engine.callFunction(name, argument, where.place);
    const value = isThenable(returned) ? await unlessInterrupted(returned, where, scope) : returned;
    const { reason } = scope.interruption;
    return reason ? interrupted(where, reason) : { status: "returned", value };
  } catch (error) {
    return thrown(where, scope, error, { role, function: name });
  }
}
