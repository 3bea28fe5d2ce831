import * as z from "zod";
import { launchReportSchema } from "../build/report-shape.js";
import { readWorkflowStatuses } from "../status/status.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { describeLaunch, launchCells, WORKER_FLAGS } from "./shared/launch.js";

export const retry = defineCommand({
  name: "retry",
  title: "Retry a Cell",
  summary: "Give a cell that failed, stopped or waits for review to a fresh worker",
  input: z.object({
    cell: z.string().describe("the cell's id"),
    note: z.string().trim().min(1).optional().describe("what its next workers are to be told"),
    ...WORKER_FLAGS,
  }),
  positionals: ["cell"],
  examples: [
    'mycelium retry order/total --note "Round half to even."',
    "mycelium retry order/total --model claude-opus-5-6",
  ],
  data: launchReportSchema,
  needsTrust: true,
  duration: "long",

  async run({ cell: name, note, ...options }, context) {
    let sendBack: (() => void) | undefined;
    const order = {
      ...options,
      targets: [name],
      mode: "retry" as const,
      onStart: () => sendBack?.(),
    };
    return launchCells(order, context, async ({ project, journal, cells }) => {
      const id = name.replace(/^:/, "");
      const [cell, job, word] = [cells.get(id), journal.read().jobOf(id), idWord(id)];
      if (!cell) throw new Refusal("usage", `${name} is a workflow: name one of its cells.`);
      if (job && journal.read().isLive(job)) {
        throw new Refusal("at-work", `${id} has a worker now: stop that one first.`, [
          { command: `mycelium stop ${word}`, why: "ends it, and keeps its edits" },
        ]);
      }
      const workflow = project.catalog.workflows().find(({ id }) => id === job?.start.workflow);
      const status = (await readWorkflowStatuses(project, workflow))[0]?.cells.find(
        (one) => one.id === id,
      );
      const passes = status?.state === "passing" && job?.start.change === undefined;
      if (!workflow || job?.end?.result === "merged" || passes) {
        throw new Refusal("not-waiting", `${id} has no unfinished work to try again.`, [
          { command: `mycelium work ${word}`, why: "builds it, if it does not pass" },
        ]);
      }
      sendBack = () => journal.append({ type: "retry", cell: id, note });
      return [{ cell, workflow }];
    });
  },

  describe: describeLaunch,
});
