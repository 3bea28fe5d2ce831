import { join } from "node:path";
import { ResumeError } from "../runtime/errors.js";
import { fileStore, RUNS_FOLDER } from "../runtime/halts/file-store.js";
import { readHaltedRun } from "../runtime/halts/halted-run.js";
import type { RunStore } from "../runtime/halts/store.js";
import { Refusal, type RefusalCode } from "../system/refusal.js";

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

export function refusalOf({ code, message }: ResumeError): Refusal {
  return new Refusal(REFUSALS[code], message);
}
