import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { processIdentity } from "../../runtime/processes/identity-shape.js";
import { identityOf, isRunning, ownIdentity } from "../../system/processes/identity.js";
import { readRecord, replaceText } from "../../system/text-file.js";

/** One of a few places that all processes share. It is free once its processes have died. */
export interface Slot {
  /** Keeps it taken for as long as this process lives too. */
  shareWith(pid: number): void;
  leave(): void;
}

const ticket = z.array(processIdentity);
const LONGEST_PAUSE_MS = 30;

/**
 * Undefined where all `width` places are taken. Each taker puts its ticket in the folder and only
 * then counts, so of two at once at least one sees the other. The journal's queues would serve, but
 * a schedule would add to that file for ever.
 */
export async function takeSlot(folder: string, width: number): Promise<Slot | undefined> {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${randomUUID()}.json`);
  const holders = [ownIdentity()];
  const write = (): void => replaceText(file, JSON.stringify(holders));
  const leave = (): void => rmSync(file, { force: true });
  const shareWith = (pid: number): void => {
    holders.push(identityOf(pid));
    write();
  };
  while (countTaken(folder) < width) {
    write();
    if (countTaken(folder) <= width) return { shareWith, leave };
    leave();
    await delay(Math.random() * LONGEST_PAUSE_MS);
  }
  return undefined;
}

function countTaken(folder: string): number {
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return files.filter((name) => {
    const holders = readRecord(join(folder, name), ticket);
    if (holders?.some(isRunning)) return true;
    // One that is gone may be written again at any moment, by a taker that tries anew.
    if (holders) rmSync(join(folder, name), { force: true });
    return false;
  }).length;
}
