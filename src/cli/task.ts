import { json } from "node:stream/consumers";
import { COMMANDS } from "../commands/all.js";
import type { Shell } from "../commands/command.js";
import { execute } from "../commands/execute.js";
import type { TaskOrder } from "../journal/tasks/start.js";
import { Task } from "../journal/tasks/task.js";
import { watchFolder } from "../system/folder-watch.js";
import { stopController } from "./stop-signal.js";

/** The process of one task: it reads its order on stdin, and leaves the result in the task's folder. */
export async function runTask(): Promise<void> {
  const order = (await json(process.stdin)) as TaskOrder;
  const command = COMMANDS.find(({ name }) => name === order.command);
  if (!command) throw new Error(`There is no command named ${order.command}.`);
  const task = new Task(order.id, order.root);

  const stop = stopController();
  const look = (): void => {
    if (task.isCancelled()) stop.abort();
  };
  const unwatch = watchFolder(task.folder, look);
  look();

  const shell: Shell = {
    cwd: process.cwd(),
    env: process.env,
    signal: stop.signal,
    hasLittleRoom: order.hasLittleRoom,
    report: (line) => task.report(line),
    waitsFor: (need) => task.waitForCaller(need),
  };
  task.end(await execute(command, order.input, shell));
  unwatch();
}
