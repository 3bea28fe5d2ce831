import * as z from "zod";

const suspectSchema = z.object({
  id: z.string(),
  /** The workflow whose run called it. */
  workflow: z.string(),
  /** The calls that bear most on the wrong value, as JSON. */
  calls: z.array(z.object({ given: z.string(), gave: z.string() })),
});
export type Suspect = z.output<typeof suspectSchema>;

/** What came of one scenario. */
export const scenarioResultSchema = z.object({
  /** "waiting" where it comes to a cell that is unwritten, or does not pass. */
  state: z.enum(["passing", "failing", "waiting"]),
  /** Why it does not pass. */
  message: z.string().optional(),
  /** What the test runner printed, where the scenario did not come to its end. */
  detail: z.string().optional(),
  /** From 0: the run of a chain that went wrong. */
  run: z.int().optional(),
  /** The output key that is wrong, with both values as JSON. */
  wrong: z.object({ key: z.string(), wanted: z.string(), actual: z.string() }).optional(),
  /** The cell that threw or broke its contract. */
  culprit: z.string().optional(),
  /** The cells that made the result, from the last writer back. */
  suspects: z.array(suspectSchema).optional(),
});
export type ScenarioResult = z.output<typeof scenarioResultSchema>;

export const scenarioReportSchema = z.object({
  /** The workflow that it is written in. */
  workflow: z.string(),
  name: z.string(),
  file: z.string(),
  /** From 1: of what is wrong, else of its name. */
  line: z.int(),
  ...scenarioResultSchema.shape,
});
export type ScenarioReport = z.output<typeof scenarioReportSchema>;
