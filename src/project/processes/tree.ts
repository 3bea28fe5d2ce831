import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { hasCode } from "../text-file.js";
import { readProc } from "./identity.js";

/** A process that we started, as the leader of a group of its own, and all that it starts. */
export interface ProcessTree {
  readonly pid: number;
  /** The name of a variable in its environment, which its descendants inherit. */
  readonly marker: string;
}

/** Ends every process of the tree at once, including those that have left its group. */
export function endTree({ pid, marker }: ProcessTree): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  const strays = process.platform === "linux" ? markedWith(marker) : descendantsOf(pid);
  for (const target of [-pid, ...strays]) {
    try {
      process.kill(target, "SIGKILL");
    } catch (error) {
      if (!hasCode(error, "ESRCH", "EPERM")) throw error;
    }
  }
}

function markedWith(marker: string): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && readProc(`${name}/environ`)?.includes(`${marker}=`))
    .map(Number);
}

function descendantsOf(root: number): number[] {
  const listing = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout;
  const pairs = [...listing.matchAll(/(\d+)\s+(\d+)/g)];
  const family = new Set([root]);
  for (const parent of family) {
    for (const [, pid, ppid] of pairs) if (Number(ppid) === parent) family.add(Number(pid));
  }
  family.delete(root);
  return [...family];
}
