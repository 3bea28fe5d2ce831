import * as z from "zod";
import { examine } from "../build/doctor.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";

const MARKS = { ok: "✓", note: "–", warning: "!", error: "✗" };

export const doctor = defineCommand({
  name: "doctor",
  title: "Check the Set-up",
  summary: "Check git, the agents, their keys and the project's set-up",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium doctor"],
  data: z.object({
    checks: z.array(
      z.object({
        name: z.string(),
        /** With any "error", `work` would be refused or fail. */
        result: z.enum(["ok", "note", "warning", "error"]),
        message: z.string(),
      }),
    ),
  }),
  needsTrust: true,

  async run(_, context) {
    const checks = await examine(context.cwd, context);
    return { data: { checks }, ok: checks.every(({ result }) => result !== "error") };
  },

  describe: ({ checks }) =>
    table(checks.map(({ name, result, message }) => [`${MARKS[result]} ${name}`, message])).join(
      "\n",
    ),
});
