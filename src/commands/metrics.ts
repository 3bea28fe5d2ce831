import * as z from "zod";
import { metricsSchema } from "../journal/metrics-shape.js";
import { agentGridOf, cycleSummaryOf, phaseGridOf } from "../journal/metrics-words.js";
import { defineCommand } from "./command.js";
import { table } from "./terms/table.js";

export const metrics = defineCommand({
  name: "metrics",
  title: "Show Metrics",
  summary: "Show hand-offs, reverts, time and cost by phase, and each agent's first-attempt passes",
  input: z.object({
    target: z
      .string()
      .optional()
      .describe("a workflow or a cell; by default, all the work there was"),
  }),
  positionals: ["target"],
  examples: ["mycelium metrics", "mycelium metrics checkout --json"],
  data: metricsSchema,
  needsTrust: true,

  run: async ({ target }, context) =>
    (await import("./actions/metrics.js")).metrics(target, context),

  describe(data) {
    const tables = [phaseGridOf(data), agentGridOf(data)]
      .filter((grid) => grid.length > 1)
      .map((grid) =>
        table(grid)
          .map((line) => line.trimEnd())
          .join("\n"),
      );
    return (
      [cycleSummaryOf(data), ...tables].filter(Boolean).join("\n\n") || "No worker has run yet."
    );
  },
});
