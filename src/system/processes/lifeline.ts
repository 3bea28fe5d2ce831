import type { ChildProcess } from "node:child_process";
import spawn from "cross-spawn";
import type { Guard } from "./supervise.js";
import { endTree } from "./tree.js";

/**
 * The guard for an application, which ships no watchdog: a shell that ends the program's group once
 * its pipe from this process closes. A process that a signal ends has no "exit" event.
 */
export const lifeline: Guard = (marker) => {
  let shell: ChildProcess | undefined;
  let pid: number | undefined;
  const end = (): void => endTree({ pid, marker });
  return {
    started(id) {
      pid = id;
      process.on("exit", end);
      if (process.platform === "win32") return;
      shell = spawn("/bin/sh", ["-c", `read line; kill -s KILL -- -${id}`], {
        env: {},
        stdio: ["pipe", "ignore", "ignore"],
        detached: true,
      }).on("error", () => undefined);
    },
    ended() {
      process.off("exit", end);
      shell?.kill("SIGKILL");
    },
  };
};
