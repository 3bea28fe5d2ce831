import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { shippedFile } from "../../system/installation.js";
import { identityOf } from "../../system/processes/identity.js";
import { forgetOldTasks, Task } from "./task.js";

/** What a task's process reads on stdin. It is never stored, since input may hold a secret. */
export interface TaskOrder {
  readonly id: string;
  readonly root: string;
  readonly command: string;
  readonly input: unknown;
  /** Whether the caller wants large values abridged. */
  readonly hasLittleRoom?: boolean;
}

type Caller = Pick<TaskOrder, "root" | "hasLittleRoom"> & { cwd: string; env: NodeJS.ProcessEnv };

export async function startTask(
  command: string,
  input: unknown,
  { root, cwd, env, hasLittleRoom }: Caller,
): Promise<Task> {
  forgetOldTasks(root);
  const task = new Task(`${command}-${randomBytes(3).toString("hex")}`, root);
  mkdirSync(task.folder, { recursive: true, mode: 0o700 });
  const log = openSync(task.progressFile, "a");
  const child = spawn(process.execPath, [shippedFile("dist/task.js")], {
    cwd,
    env,
    stdio: ["pipe", log, log],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  task.begin({ command, startedAt: new Date().toISOString(), process: identityOf(child.pid) });

  const order: TaskOrder = { id: task.id, root, command, input, hasLittleRoom };
  // A process that dies before it has read this is seen as a task without a result.
  child.stdin?.on("error", () => undefined).end(JSON.stringify(order));
  child.unref();
  return task;
}
