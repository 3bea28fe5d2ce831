import * as z from "zod";
import { describeVerdict } from "../authoring/harness/verdict.js";
import { failureSchema } from "../project/journal/events.js";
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
  }),
  needsTrust: true,

  async run({ target }, { cwd, env, signal }) {
    const { resolveTargets } = await import("./targets.js");
    const { distinctCells } = await import("../authoring/selection.js");
    const { testCells } = await import("../authoring/test-cells.js");
    const { project, choices, errors } = resolveTargets(target === undefined ? [] : [target], cwd);
    if (errors.length > 0) return { data: { cells: [] }, findings: errors };
    const cells = await testCells(project, distinctCells(choices), { env, signal });
    return { data: { cells }, ok: cells.every(({ passed }) => passed) };
  },

  describe({ cells }) {
    const lines = cells.map((cell) => {
      const heading = `${cell.passed ? "✓" : "✗"} ${cell.id}`;
      const isPlain = cell.passed && cell.warnings.length === 0;
      return isPlain ? heading : `${heading}\n${indent(describeVerdict(cell))}`;
    });
    const passing = cells.filter(({ passed }) => passed).length;
    return cells.length === 0
      ? "No cell was tested."
      : [...lines, `${passing}/${cells.length} cells pass.`].join("\n");
  },
});
