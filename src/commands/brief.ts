import * as z from "zod";
import { ROLES } from "../journal/roles.js";
import { defineCommand } from "./command.js";

const briefSchema = z.object({
  cell: z.string().optional(),
  text: z.string().describe("empty with --all, and where a manifest has errors"),
  briefs: z
    .array(z.object({ cell: z.string(), text: z.string() }))
    .optional()
    .describe("with --all"),
});
export type Briefs = z.output<typeof briefSchema>;

export const brief = defineCommand({
  name: "brief",
  title: "Open Brief",
  summary: "Print all that a worker needs to write one cell, or a conductor to build a workflow",
  input: z.object({
    cell: z.string().optional().describe("a cell's id, or a workflow for its conductor's brief"),
    workflow: z
      .string()
      .optional()
      .describe("the workflow that it is meant in, where several use it"),
    role: z
      .enum(ROLES)
      .optional()
      .describe("with a cell: the brief of this role in test-first mode"),
    all: z.boolean().optional().describe("the brief of every cell, in the project or the workflow"),
    region: z.string().optional().describe("one brief for the cells of this region"),
  }),
  positionals: ["cell"],
  examples: [
    "mycelium brief auth/parse-request",
    "mycelium brief billing --workflow checkout",
    "mycelium brief auth/parse-request --role tester",
    "mycelium brief --all --workflow checkout --json",
    "mycelium brief --region payment",
  ],
  data: briefSchema,
  needsTrust: false,
  readsOnly: true,

  run: async (input, context) => (await import("./actions/brief.js")).brief(input, context),

  describe: ({ text, briefs = [{ text }] }) =>
    briefs.map((one) => one.text.trimEnd()).join("\n\n---\n\n"),
});
