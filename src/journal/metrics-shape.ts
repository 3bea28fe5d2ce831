import * as z from "zod";
import { usageSchema } from "./events.js";

/** The four of test-first mode, the one worker's turn of the ordinary mode, the second worker's, and the launcher's own. */
export const MEASURED_PHASES = [
  "plan",
  "red",
  "green",
  "blue",
  "write",
  "cross-check",
  "gate",
  "merge",
] as const;
export type MeasuredPhase = (typeof MEASURED_PHASES)[number];

export const metricsSchema = z.object({
  handoffs: z.int(),
  /** How many of the test-first turns that were judged were reverted. */
  reverts: z.object({ count: z.int(), of: z.int() }),
  /** Those in which any time was spent. Cells that run side by side each count in full. */
  phases: z.array(
    z.object({
      phase: z.enum(MEASURED_PHASES),
      /** Workers' turns that were judged, and how many of them were refused. */
      attempts: z.int(),
      refused: z.int(),
      seconds: z.number(),
      /** The sum of what agents reported. `unpriced` counts the attempts that told no cost. */
      usage: usageSchema.extend({ unpriced: z.int().optional() }).optional(),
    }),
  ),
  /** Of each agent's first attempts at a cell or at a step of its cycle, how many passed. */
  agents: z.array(
    z.object({
      agent: z.string(),
      model: z.string().optional(),
      firstAttempts: z.int(),
      passed: z.int(),
    }),
  ),
});
export type Metrics = z.output<typeof metricsSchema>;
