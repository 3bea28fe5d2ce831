import { join } from "node:path";
import * as z from "zod";
import { ResumeError } from "../runtime/errors.js";
import { fileStore, RUNS_FOLDER } from "../runtime/halts/file-store.js";
import { readHaltedRun } from "../runtime/halts/halted-run.js";
import { isHeld } from "../runtime/halts/hold.js";
import { settled } from "../runtime/halts/notes.js";
import type { RunStore } from "../runtime/halts/store.js";
import { nameOf, type Pause } from "../runtime/steps/result.js";
import { Refusal, type RefusalCode } from "../system/refusal.js";
import { unfinishedSteps } from "./messages.js";

const REFUSALS: Record<ResumeError["code"], RefusalCode> = {
  "unknown-run": "unknown-name",
  "already-resumed": "not-waiting",
  "bad-input": "usage",
  "changed-workflow": "cannot-resume",
  unreadable: "cannot-resume",
  "newer-format": "newer-format",
};

/** The store that an application gets by default when it starts in the project's root. */
export function storeOf(root: string): RunStore {
  return fileStore(join(root, RUNS_FOLDER));
}

export async function workflowOfRun(root: string, id: string): Promise<string> {
  try {
    return readHaltedRun(id, await storeOf(root).load(id)).workflow;
  } catch (error) {
    throw error instanceof ResumeError ? refusalOf(error) : error;
  }
}

/** Where a run in the store stands. One that is "failed" or "interrupted" can be resumed. */
export const savedRunState = z.object({
  workflow: z.string(),
  state: z.enum(["halted", "running", "failed", "interrupted", "unconfirmed"]),
  ...unfinishedSteps,
});

export type SavedRunState = z.output<typeof savedRunState>;

/** Undefined where the store has no such run that can be read. */
export async function stateOfRun(root: string, id: string): Promise<SavedRunState | undefined> {
  try {
    const run = readHaltedRun(id, await storeOf(root).load(id));
    const { workflow, unfinished, holder } = run;
    if (!unfinished) return { workflow, state: run.isUnconfirmed ? "unconfirmed" : "halted" };
    if (isHeld(run)) return { workflow, state: "running" };
    const { cutOff, rolledBack } = settled(unfinished);
    const state = holder ? "interrupted" : "failed";
    return savedRunState.parse({ workflow, state, cutOff, rolledBack });
  } catch (error) {
    if (error instanceof ResumeError) return undefined;
    throw error;
  }
}

/** The members and items at which a halted run waits, as `at` names them. None where it waits as a whole. */
export async function waitsOfRun(root: string, id: string): Promise<string[]> {
  const waitsIn = (pause: Pause | undefined): string[] => {
    if (pause?.kind === "workflow") return waitsIn(pause.position.pause);
    if (!pause || pause.kind === "cell") return [];
    return pause.members.flatMap(({ entry, pause: own }) => {
      const inner = waitsIn(own);
      return own && inner.length === 0 ? nameOf(entry.path) : inner;
    });
  };
  try {
    const { position, unfinished } = readHaltedRun(id, await storeOf(root).load(id));
    return unfinished ? [] : waitsIn(position.pause);
  } catch (error) {
    if (error instanceof ResumeError) return [];
    throw error;
  }
}

export function refusalOf({ code, message }: ResumeError): Refusal {
  return new Refusal(REFUSALS[code], message);
}
