import * as z from "zod";
import { defineCommand } from "./command.js";
import { tasksAround } from "./shared/background.js";
import { table } from "./shared/table.js";

export const tasks = defineCommand({
  name: "tasks",
  title: "Show Tasks",
  summary: "List the commands that were run in the background, the latest first",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium tasks"],
  data: z.object({
    tasks: z.array(
      z.object({
        id: z.string(),
        command: z.string(),
        status: z.enum(["running", "ended"]),
        startedAt: z.string(),
      }),
    ),
  }),
  needsTrust: true,
  readsOnly: true,

  run(_input, { cwd }) {
    const tasks = tasksAround(cwd).map(({ task, command, startedAt }) => {
      const status = task.isRunning() ? ("running" as const) : ("ended" as const);
      return { id: task.id, command, status, startedAt };
    });
    const next = tasks
      .filter(({ status }) => status === "running")
      .map(({ id }) => ({ command: `mycelium wait ${id}`, why: "gives its result" }));
    return { data: { tasks }, next };
  },

  describe: ({ tasks }) =>
    table(tasks.map(({ id, status, startedAt }) => [id, status, startedAt])).join("\n") ||
    "No command has been run in the background.",
});
