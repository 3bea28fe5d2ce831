import type { Attempt, Scope } from "./engine.js";
import { Interruption, LEAST_PATIENCE_MS, type Reason } from "./interruption.js";
import type { NamedPlace } from "./plan.js";
import { interrupted, type StepResult } from "./result.js";

/** How many times its limit a call may take before it counts as hung. */
const PATIENCE = 10;

/** When the time is up, the failure is this step's, whichever cell inside it was at work. */
export async function withTimeLimit(
  where: NamedPlace,
  ms: number,
  why: Reason,
  scope: Scope,
  attempt: Attempt,
): Promise<StepResult> {
  const reason = { ...why, patienceMs: Math.max(PATIENCE * ms, LEAST_PATIENCE_MS) };
  const interruption = new Interruption();
  const stopListening = scope.interruption.listen((outer) => interruption.interrupt(outer));
  const stopTimer = scope.run.engine.after(ms, () => interruption.interrupt(reason));
  try {
    const result = await attempt({ ...scope, interruption });
    const ranOut = result.status === "failed" && interruption.reason === reason;
    if (!ranOut) return result;
    const { path, input, function: fn } = result.failure;
    const own = path === where.place.path ? { input, function: fn } : {};
    return { ...interrupted(where, { ...reason, ...own }), steps: result.steps };
  } finally {
    stopTimer();
    stopListening();
  }
}
