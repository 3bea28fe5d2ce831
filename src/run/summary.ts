import * as z from "zod";
import { runUsage } from "./messages.js";

/** A run is "interrupted" where its process died, and "skipped" or "missed" where it never began. */
const RUN_STATES = [
  "running",
  "completed",
  "halted",
  "failed",
  "interrupted",
  "skipped",
  "missed",
] as const;

/** One line of the history. */
export const runSummary = z.object({
  id: z.string(),
  workflow: z.string(),
  trigger: z.string().optional(),
  /** ISO 8601. */
  startedAt: z.string(),
  status: z.enum(RUN_STATES),
  /** The exit by which it completed. */
  exit: z.string().optional(),
  /** Without the time for which it was halted. */
  ms: z.number().optional(),
  usage: runUsage.optional(),
  /** Why it failed, or did not begin. */
  message: z.string().optional(),
  /** True where its trace and its data have gone, to keep the history within its size. */
  isTrimmed: z.boolean().optional(),
});

export type RunSummary = z.output<typeof runSummary>;
