// What a verdict needs, to stand in for the gate later on.
import * as z from "zod";

/** How much of a checkout a cell and its tests can see. */
const reachSchema = z.object({
  /** Of the modules that they import, or looked for: paths from the repository's top, without endings. */
  stems: z.array(z.string()),
  /** True where they may open any file. */
  seesAll: z.boolean(),
  readsClock: z.boolean(),
});
export type Reach = z.output<typeof reachSchema>;

/** One of the gate's checks. It is skipped where an earlier one failed. */
export const checkRecordSchema = z.object({
  name: z.string(),
  result: z.enum(["passed", "failed", "skipped"]),
});

export const keptSchema = z.object({
  reach: reachSchema,
  /** Digests of the values from which its inputs grew. */
  seeds: z.array(z.string()),
  /** Those that judged the code, and not how it was handed in, with their warnings. */
  checks: z.array(checkRecordSchema),
  warnings: z.array(z.string()),
  /** Signs all this, the evidence, and a digest of all that the verdict rests on. */
  seal: z.string(),
});
export type Kept = z.output<typeof keptSchema>;
