import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../system/refusal.js";
import { LOCK_WAIT_MS } from "./git.js";
import type { Repository } from "./repository.js";

/** Git holds a ref's lock for milliseconds. One that is this old was left by a git that died. */
const ABANDONED_MS = 5000;
const POLL_MS = 50;

/**
 * Waits for whatever git holds these locks, and removes those that none gives back. It is only for
 * the branch and the worktree of a job whose launcher has died, never for a lock that others share.
 */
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

/** Deleting any branch takes this lock. Nothing shows whose it is, so it is never removed. */
export async function waitForPackedRefs(
  { commonFolder }: Repository,
  { signal, report }: { signal: AbortSignal; report: (line: string) => void },
): Promise<void> {
  const lock = join(commonFolder, "packed-refs.lock");
  for (let waited = 0; existsSync(lock); waited += POLL_MS) {
    if (waited === 20 * POLL_MS) report(`Waiting for the git that holds ${lock}.`);
    if (waited >= LOCK_WAIT_MS) {
      const message = `Another git holds ${lock}. Wait for its end or, if no git is running, remove that file.`;
      throw new Refusal("at-work", message);
    }
    await delay(POLL_MS, undefined, { signal });
  }
}
