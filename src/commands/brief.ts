import * as z from "zod";
import { defineCommand } from "./command.js";

export const brief = defineCommand({
  name: "brief",
  title: "Open Brief",
  summary: "Print all that a worker needs to write one cell",
  input: z.object({
    cell: z.string().describe("the cell's id"),
    workflow: z
      .string()
      .optional()
      .describe("the workflow that it is meant in, where several use it"),
  }),
  positionals: ["cell"],
  examples: ["mycelium brief auth/parse-request"],
  data: z.object({ cell: z.string(), text: z.string() }),
  needsTrust: false,

  async run(input, { cwd, env }) {
    const { projectFor, resolveTargets } = await import("./targets.js");
    const { cellNamed } = await import("../authoring/selection.js");
    const { briefOf } = await import("../authoring/brief/brief.js");
    const { surroundingsOf } = await import("../authoring/scaffold/templates.js");
    const { ownCommand } = await import("../project/shim.js");
    const cell = cellNamed(projectFor(input.workflow, cwd), input.cell);
    const { project, errors } = resolveTargets([cell.id], cwd, input.workflow);
    if (errors.length > 0) return { data: { cell: cell.id, text: "" }, findings: errors };
    const text = briefOf(cell, surroundingsOf(project), { program: ownCommand(env.PATH) });
    return { data: { cell: cell.id, text } };
  },

  describe: ({ text }) => text.trimEnd(),
});
