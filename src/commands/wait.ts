import * as z from "zod";
import { defineCommand } from "./command.js";
import { anyData, follow, taskNamed } from "./shared/background.js";

export const wait = defineCommand({
  name: "wait",
  title: "Wait for a Task",
  summary: "Follow a command that runs in the background, and give its result",
  input: z.object({
    id: z.string().optional().describe("the task's id; by default, the latest"),
    seconds: z.number().min(0).optional().describe("answer after this long, ended or not"),
    after: z.int().min(0).optional().describe("leave out the progress before this cursor"),
  }),
  positionals: ["id"],
  examples: ["mycelium wait", "mycelium wait work-3fa2c1 --seconds 60"],
  data: anyData,
  needsTrust: true,
  readsOnly: true,

  async run({ id, seconds, after }, context) {
    const patience = { seconds: seconds ?? context.patienceSeconds, after };
    const result = await follow(taskNamed(id, context.cwd), patience, context);
    return { ...result, data: anyData.parse(result.data) };
  },

  describe: () => "",
});
