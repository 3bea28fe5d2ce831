import * as z from "zod";
import { launchReportSchema } from "../build/report-shape.js";
import { defineCommand } from "./command.js";
import { describeLaunch } from "./terms/launch.js";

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
    const { heldCells, launchCells } = await import("./actions/work.js");
    // With a second attempt allowed, work that no longer passes is pending and not at an impasse.
    return launchCells({ targets, mode: "approve", attempts: 2 }, context, heldCells);
  },

  describe: describeLaunch,
});
