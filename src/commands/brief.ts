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

  run: async (input, context) => (await import("./actions/brief.js")).brief(input, context),

  describe: ({ text }) => text.trimEnd(),
});
