import * as z from "zod";
import { defineCommand } from "./command.js";

const ids = z.array(z.string());

export const plan = defineCommand({
  name: "plan",
  title: "Show Plan",
  summary: "Show which cells of a workflow can be built side by side, and what must wait",
  input: z.object({
    workflow: z.string().describe("the workflow's id, or the path of its manifest"),
  }),
  positionals: ["workflow"],
  examples: ["mycelium plan checkout"],
  data: z.object({
    workflow: z.string(),
    /** Cells depend on contracts and never on each other's code, so all of these can start at once. */
    ready: ids,
    waiting: z.array(z.object({ id: z.string(), why: z.string() })),
    working: ids,
    passing: ids,
  }),
  needsTrust: true,

  run: async ({ workflow }, context) => (await import("./actions/plan.js")).plan(workflow, context),

  describe({ ready, waiting, working, passing }) {
    const sections: [string, string[]][] = [
      ["Can be built side by side", ready],
      ["Must wait", waiting.map(({ id, why }) => `${id}: ${why}`)],
      ["Being built", working],
      ["Passing", passing],
    ];
    return sections
      .filter(([, lines]) => lines.length > 0)
      .map(([title, lines]) => [`${title}:`, ...lines].join("\n  "))
      .join("\n");
  },
});
