import * as z from "zod";
import { hasNode, nodeModule } from "../node.js";
import { processIdentity } from "../processes/identity-shape.js";
import { identityOf, isRunningNow } from "../processes/identity.js";

/** A holder that cannot be looked up, as on another machine, is dead after so long a silence. */
export const SILENCE_MS = 60_000;

/** The process that has claimed a run. */
export const holderShape = z.object({
  /** Equal for two processes that can look each other up. */
  machine: z.string().optional(),
  process: processIdentity.optional(),
  /** Its latest sign of life, in milliseconds since 1970. */
  seenAt: z.number(),
});

export type Holder = z.output<typeof holderShape>;

export function ownHolder(): Holder {
  const own = hasNode() && { machine: ownMachine(), process: identityOf(process.pid) };
  return { ...own, seenAt: Date.now() };
}

/** A process on this machine is alive for as long as it exists, however busy or stopped it is. */
export function isAlive({ machine, process, seenAt }: Holder): boolean {
  const isNear = process && hasNode() && machine === ownMachine();
  return isNear ? isRunningNow(process) : Date.now() - seenAt < SILENCE_MS;
}

/** Containers may share a host's name, and each has process ids of its own. */
function ownMachine(): string {
  const fs = nodeModule("node:fs");
  const name = nodeModule("node:os").hostname();
  try {
    const boot = fs.readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
    return `${name} ${boot} ${fs.readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return name;
  }
}
