import * as z from "zod";
import { integrationReportSchema } from "../gate/verdict.js";
import { usageSchema } from "../journal/events.js";
import { scenarioReportSchema } from "../journal/scenarios.js";
import { CELL_STATES, vouchingFields } from "../status/status-shape.js";

const cellReportSchema = z.object({
  id: z.string(),
  workflow: z.string(),
  state: z.enum(CELL_STATES),
  /** How many this launch made. One that was stopped does not count. */
  attempts: z.int(),
  /** Where the cell is built. It is gone once the cell is merged. Absent in place. */
  branch: z.string().optional(),
  message: z.string(),
  /** One for each attempt whose agent reported any. */
  usage: z.array(usageSchema).optional(),
  /** Who takes its first attempt, its second and so on. The last takes all that follow. In test-first mode, that for each role. Last, a second worker of another kind. */
  agents: z.array(z.string()).optional(),
  /** True where it is verified, and stays pending until `approve`. */
  awaitsApproval: z.boolean().optional(),
  /** What the gate warns of, in work that it has passed. */
  warnings: z.array(z.string()).optional(),
  ...vouchingFields,
});

const conductorReportSchema = z.object({
  workflow: z.string(),
  branch: z.string(),
  /** The branch that it folds into. Absent at the top. */
  parent: z.string().optional(),
  /** "passing" once it is folded or, at the top, verified as a whole. */
  state: z.enum(CELL_STATES),
  message: z.string(),
});

export const launchReportSchema = z.object({
  /** The first cell's first. Absent where no cell needed one. */
  agent: z.string().optional(),
  cells: z.array(cellReportSchema),
  /** For each workflow whose cells all pass and which has an integration test. */
  integrations: z.array(integrationReportSchema).optional(),
  scenarios: z.array(scenarioReportSchema).optional(),
  /** Where a workflow has sub-workflows: each conductor that had a part, children first. */
  conductors: z.array(conductorReportSchema).optional(),
});

export type CellReport = z.output<typeof cellReportSchema>;
export type LaunchReport = z.output<typeof launchReportSchema>;
export type ConductorReport = z.output<typeof conductorReportSchema>;
