import * as z from "zod";
import { changesOf } from "../build/changes.js";
import { select } from "../project/selection.js";
import { defineCommand } from "./command.js";
import { buildContextAt } from "./shared/targets.js";

export const changes = defineCommand({
  name: "changes",
  title: "Show Changes",
  summary: "Show, as a diff, the work on cells that is not on your branch yet",
  input: z.object({
    targets: z
      .array(z.string())
      .default([])
      .describe("workflows or cells; by default, every workflow"),
  }),
  positionals: ["targets"],
  examples: ["mycelium changes order/total", "mycelium changes checkout"],
  data: z.object({
    changes: z.array(
      z.object({
        cell: z.string(),
        branch: z.string(),
        /** True on the collecting branch; false on the cell's own, with its worktree's edits. */
        merged: z.boolean(),
        diff: z.string(),
        /** From the repository's top, each with the ids of git's blobs for the sides that exist. */
        files: z.array(
          z.object({
            path: z.string(),
            before: z.string().optional(),
            after: z.string().optional(),
          }),
        ),
      }),
    ),
  }),
  needsTrust: true,
  readsOnly: true,

  async run({ targets }, context) {
    const build = await buildContextAt(context);
    const choices = select(build.project, { targets, cwd: context.cwd });
    return { data: { changes: await changesOf(build, choices) } };
  },

  describe: ({ changes }) =>
    changes
      .map(({ cell, branch, merged, diff }) => {
        return `# ${cell}: ${merged ? "merged into" : "not merged, on"} ${branch}\n${diff}`;
      })
      .join("\n\n") || "There is no work that your branch lacks.",
});
