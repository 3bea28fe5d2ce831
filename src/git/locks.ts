import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

/** Git holds a ref's lock for milliseconds. One that is this old was left by a git that died. */
const ABANDONED_MS = 5000;
const POLL_MS = 50;

/** Waits for whatever git holds these locks, and removes those that none gives back. */
export async function outlastLocks(locks: readonly string[]): Promise<void> {
  const since = Date.now();
  for (const lock of locks) {
    for (;;) {
      const madeAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
      if (madeAt === undefined) break;
      // A lock from the future, after the clock was set back, is as old as our wait.
      const age = Date.now() - (madeAt > Date.now() ? since : madeAt);
      if (age > ABANDONED_MS) rmSync(lock, { force: true });
      else await delay(POLL_MS);
    }
  }
}

export function locksIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".lock")).map((name) => join(folder, name));
}
