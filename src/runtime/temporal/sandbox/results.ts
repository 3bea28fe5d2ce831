import type { NamedPlace, Plan } from "../../steps/plan.js";
import { failed, placeIn, type Position } from "../../steps/result.js";
import type { Failure, RunResult } from "../../types.js";
import { bytesOf, packFailure, tooLarge, traceWithin } from "../payload.js";

/** The share of a payload that a run's own state may take. The rest is for what goes with it. */
const SHARE = 0.95;

/** A result that fits in a payload: with a shorter trace if need be, and else a failure. */
export function resultWithin(plan: Plan, whole: RunResult, maxBytes: number): RunResult {
  const result =
    whole.status === "failed"
      ? { ...whole, error: packFailure(whole.error, maxBytes / 16) }
      : whole;
  const bytes = bytesOf({ ...result, trace: [] });
  const room = maxBytes * SHARE - bytes;
  if (room >= 0) return { ...result, trace: traceWithin(result.trace, room) };
  const trace = traceWithin(result.trace, maxBytes / 2);
  if (result.status === "failed") return { ...result, data: {}, trace };
  const at = result.trace.at(-1)?.cell ?? "end";
  const error = notSaved(placeIn(plan, at), bytes, maxBytes, result);
  const { id, usage, cutOff } = result;
  return { id, status: "failed", data: {}, trace, error, usage, cutOff };
}

/** The same for a position that is to travel with something else. */
export function positionWithin(
  plan: Plan,
  position: Position,
  beside: unknown,
  maxBytes: number,
): { position: Position; failure?: Failure } {
  const bytes = bytesOf([{ ...position, trace: [] }, beside]);
  const room = maxBytes * SHARE - bytes;
  if (room < 0)
    return { position, failure: notSaved(placeIn(plan, position.at), bytes, maxBytes, position) };
  return { position: { ...position, trace: traceWithin(position.trace, room) } };
}

function notSaved(
  where: NamedPlace,
  bytes: number,
  maxBytes: number,
  { data }: Pick<Position, "data">,
): Failure {
  const { why, keys } = tooLarge(bytes, Math.floor(maxBytes * SHARE), data);
  const what = `left a map that Temporal cannot carry: ${why}`;
  return failed(where, "not-saved", what, { keys }).failure;
}
