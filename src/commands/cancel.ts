import * as z from "zod";
import { defineCommand } from "./command.js";
import { anyData, follow, taskNamed } from "./shared/background.js";

/** How long a cancelled task is given to end its agents and finish its step in git. */
const CANCEL_SECONDS = 40;

export const cancel = defineCommand({
  name: "cancel",
  title: "Cancel a Task",
  summary: "Stop a command that runs in the background, as Ctrl+C would, and give its result",
  input: z.object({ id: z.string().describe("the task's id") }),
  positionals: ["id"],
  examples: ["mycelium cancel work-3fa2c1"],
  data: anyData,
  needsTrust: true,

  async run({ id }, context) {
    const task = taskNamed(id, context.cwd);
    task.cancel();
    const patience = { seconds: CANCEL_SECONDS, after: task.progressAfter(0).cursor };
    const result = await follow(task, patience, context);
    return { ...result, data: anyData.parse(result.data) };
  },

  describe: () => "",
});
