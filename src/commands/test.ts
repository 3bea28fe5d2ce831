import * as z from "zod";
import { describeIntegration, describeVerdict, integrationReportSchema } from "../gate/verdict.js";
import { failureSchema } from "../journal/events.js";
import { indent } from "../schema/typescript.js";
import { defineCommand } from "./command.js";

export const test = defineCommand({
  name: "test",
  title: "Test",
  summary: "Hold cells to their contracts, and run their tests",
  input: z.object({
    target: z.string().optional().describe("a workflow or a cell; by default, every workflow"),
  }),
  positionals: ["target"],
  examples: ["mycelium test", "mycelium test auth/parse-request"],
  data: z.object({
    cells: z.array(
      z.object({
        id: z.string(),
        passed: z.boolean(),
        failure: failureSchema.optional(),
        warnings: z.array(z.string()),
      }),
    ),
    /** For each workflow that is named, has an integration test, and whose cells all pass. */
    integrations: z.array(integrationReportSchema),
  }),
  needsTrust: true,
  duration: "varies",

  run: async (input, context) => (await import("./actions/test.js")).test(input.target, context),

  describe({ cells, integrations }) {
    const lines = cells.map((cell) => {
      const heading = `${cell.passed ? "✓" : "✗"} ${cell.id}`;
      const isPlain = cell.passed && cell.warnings.length === 0;
      return isPlain ? heading : `${heading}\n${indent(describeVerdict(cell))}`;
    });
    const passing = cells.filter(({ passed }) => passed).length;
    return cells.length === 0
      ? "No cell was tested."
      : [
          ...lines,
          ...integrations.map(describeIntegration),
          `${passing}/${cells.length} cells pass.`,
        ].join("\n");
  },
});
