import * as z from "zod";
import { launchReportSchema } from "../build/report-shape.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand } from "./command.js";
import { describeLaunch, launchCells, type Narrow } from "./shared/launch.js";

export const approve = defineCommand({
  name: "approve",
  title: "Approve",
  summary: "Merge verified cells that wait for your review",
  input: z.object({
    targets: z.array(z.string()).min(1).describe("cells, or workflows for all their waiting cells"),
  }),
  positionals: ["targets"],
  examples: ["mycelium approve auth/parse-request", "mycelium approve checkout"],
  data: launchReportSchema,
  needsTrust: true,
  duration: "varies",

  async run({ targets }, context) {
    // With a second attempt allowed, work that no longer passes is pending and not at an impasse.
    return launchCells({ targets, mode: "approve", attempts: 2 }, context, heldCells);
  },

  describe: describeLaunch,
});

/** The cells that wait for approval, each in the workflow that it was built for. */
const heldCells: Narrow = (build, choices) => {
  const ledger = build.journal.read();
  const held = choices.flatMap(({ cell }) => {
    const job = ledger.jobOf(cell.id);
    if (!job?.isHeld || job.start.contract !== cell.digest) return [];
    const workflow = build.project.catalog.workflows().find(({ id }) => id === job.start.workflow);
    return workflow ? { cell, workflow } : [];
  });
  if (held.length > 0)
    return Promise.resolve([...new Map(held.map((one) => [one.cell, one])).values()]);
  throw new Refusal("not-waiting", "Nothing of that name is waiting for your approval.", [
    { command: "mycelium status", why: "shows where each cell stands" },
  ]);
};
