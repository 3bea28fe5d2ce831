import { outputOf } from "../../analysis/flow/flow.js";
import { withDates } from "../../schema/dates.js";
import { EMPTY_MAP, type MapSchema } from "../../schema/schema.js";
import type { RunResult } from "../types.js";
import type { Plan } from "./plan.js";

const outputs = new WeakMap<Plan, MapSchema>();

/** The result with a `Date` wherever the workflow's generated types have one. */
export function withResultDates(plan: Plan, result: RunResult): RunResult {
  if (result.status !== "completed") return result;
  const output = outputs.get(plan) ?? outputOf(plan.workflow) ?? EMPTY_MAP;
  outputs.set(plan, output);
  const ofExit = plan.outcomes.get(result.exit ?? "")?.schema ?? EMPTY_MAP;
  const data = withDates(ofExit, withDates(output, result.data));
  return data === result.data ? result : { ...result, data };
}
