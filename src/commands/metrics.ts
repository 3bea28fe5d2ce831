import * as z from "zod";
import { findRepository } from "../git/repository.js";
import { Journal, journalOf } from "../journal/journal.js";
import { metricsSchema } from "../journal/metrics-shape.js";
import { agentGridOf, cycleSummaryOf, phaseGridOf } from "../journal/metrics-words.js";
import { Meter } from "../journal/metrics.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";
import { projectFor, resolveTargets } from "./shared/targets.js";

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

  async run({ target }, { cwd }) {
    const { root } = projectFor(target, cwd);
    const choices = target === undefined ? undefined : resolveTargets([target], cwd).choices;
    const meter = new Meter();
    new Journal(journalOf(root, await findRepository(root)).file, meter.apply).read();
    const data = meter.read(choices?.map(({ cell }) => cell.id));
    const next =
      data.phases.length === 0
        ? { command: "mycelium work", why: "builds the cells that do not pass yet" }
        : { command: "mycelium status", why: "shows where each cell stands" };
    return { data, next: [next] };
  },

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
