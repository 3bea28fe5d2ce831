import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { hasCode } from "../text-file.js";
import { readProc } from "./identity.js";

/** A process that we started, and all that it starts. */
export interface ProcessTree {
  /** Absent where it is not known, or may since have been given to another process. */
  readonly pid?: number;
  /** The name of a variable in its environment, which its descendants inherit. Absent where none can outlive the group. */
  readonly marker?: string;
}

/** A process may start another while the tree is being listed, so it is listed again. */
const MOST_SWEEPS = 10;

export function markerOf(uuid: string): string {
  return `MYCELIUM_TREE_${uuid.replaceAll("-", "")}`;
}

/** Ends every process of the tree at once, including those that have left its group. */
export function endTree({ pid, marker }: ProcessTree): void {
  if (process.platform === "win32") {
    if (pid) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  if (pid) kill([...(process.platform === "linux" ? [] : familyOf(pid)), -pid]);
  for (let sweep = 0; marker !== undefined && sweep < MOST_SWEEPS; sweep++) {
    const strays = markedWith(marker);
    if (strays.length === 0) return;
    kill(strays);
  }
}

function kill(targets: readonly number[]): void {
  for (const target of targets) {
    try {
      process.kill(target, "SIGKILL");
    } catch (error) {
      if (!hasCode(error, "ESRCH", "EPERM")) throw error;
    }
  }
}

function markedWith(marker: string): number[] {
  if (process.platform !== "linux") {
    // On macOS, -E shows each process's environment after its command.
    return processList("-Eww", "-o", "pid=,command=")
      .filter((line) => line.includes(` ${marker}=1`))
      .map((line) => parseInt(line));
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && readProc(`${name}/environ`)?.includes(`${marker}=`))
    .map(Number);
}

/** The process, if it still runs, and its descendants. */
function familyOf(root: number): number[] {
  const pairs = processList("-o", "pid=,ppid=").map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(pairs.some(([pid]) => pid === root) ? [root] : []);
  for (const parent of family) {
    for (const [pid, ppid] of pairs) if (pid && ppid === parent) family.add(pid);
  }
  return [...family];
}

function processList(...args: string[]): string[] {
  const { error, stdout } = spawnSync("/bin/ps", ["-A", ...args], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return error ? [] : stdout.split("\n");
}
