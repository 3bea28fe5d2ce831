import { nodeModule } from "../node.js";
import type { ProcessIdentity } from "./identity-shape.js";

/** The boot time is worked out from two clocks, which drift apart. */
const BOOT_TIME_SLACK_SECONDS = 60;

export function identityOf(pid: number): ProcessIdentity {
  const birth = birthOf(pid);
  return birth === undefined ? { pid, bootedAt: bootedAt() } : { pid, birth };
}

export function isRunningNow(identity: ProcessIdentity): boolean {
  if (identity.birth !== undefined) return birthOf(identity.pid) === identity.birth;
  if (Math.abs(bootedAt() - (identity.bootedAt ?? 0)) > BOOT_TIME_SLACK_SECONDS) return false;
  try {
    return process.kill(identity.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function bootedAt(): number {
  return Math.round(Date.now() / 1000 - nodeModule("node:os").uptime());
}

function birthOf(pid: number): string | undefined {
  const stat = readProc(`${pid}/stat`);
  if (stat === undefined) return undefined;
  // The fields after the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, startTick] = [fields[0], fields[19]];
  if (state === "Z") return undefined;
  return `${readProc("sys/kernel/random/boot_id")?.trim() ?? ""}/${startTick ?? ""}`;
}

/** Undefined off Linux, and for a process that has ended or is someone else's. */
export function readProc(path: string): string | undefined {
  try {
    return nodeModule("node:fs").readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return undefined;
  }
}
