import { withDates } from "../../schema/dates.js";
import { EMPTY_MAP } from "../../schema/schema.js";
import type { RunResult } from "../types.js";
import { outputOf } from "./outputs.js";
import type { Plan } from "./plan.js";

/** The result with a `Date` wherever the workflow's generated types have one. */
export function withResultDates(plan: Plan, result: RunResult): RunResult {
  if (result.status !== "completed") return result;
  const output = outputOf(plan.workflow) ?? EMPTY_MAP;
  const ofExit = plan.outcomes.get(result.exit ?? "")?.schema ?? EMPTY_MAP;
  const data = withDates(ofExit, withDates(output, result.data));
  return data === result.data ? result : { ...result, data };
}
