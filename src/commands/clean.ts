import * as z from "zod";
import { cleanUp } from "../build/clean.js";
import { cellNamed } from "../project/selection.js";
import { defineCommand } from "./command.js";
import { buildContextAt } from "./shared/targets.js";

const items = z.array(z.object({ name: z.string(), why: z.string() }));

export const clean = defineCommand({
  name: "clean",
  title: "Clean Up",
  summary: "Remove the worktrees, branches and checkouts that hold no unmerged work",
  input: z.object({
    cells: z.array(z.string()).default([]).describe("cells whose unmerged work is to go too"),
  }),
  positionals: ["cells"],
  examples: ["mycelium clean", "mycelium clean order/total"],
  data: z.object({ removed: items, kept: items }),
  needsTrust: true,

  async run({ cells }, context) {
    const build = await buildContextAt(context);
    // A cell may have left the manifest since it was launched.
    const idOf = (name: string): string =>
      build.journal.read().jobOf(name) ? name : cellNamed(build.project, name).id;
    return { data: await cleanUp(build, cells.map(idOf)) };
  },

  describe: ({ removed, kept }) =>
    [
      ...removed.map(({ name, why }) => `Removed ${name}: ${why}`),
      ...kept.map(({ name, why }) => `Kept ${name}: ${why}`),
    ].join("\n") || "There is nothing to clean up.",
});
