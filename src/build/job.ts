import type { LessonKind } from "../brief/lessons.js";
import type { StepAside } from "../journal/turns.js";
import type { LaunchSettings } from "./launch-settings.js";
import type { Claim, Workspace } from "./target.js";

/** The building of one cell, by as many workers as it takes. */
export interface Job extends Claim, Workspace {
  readonly launch: LaunchSettings;
  /** Frees its job slot for a while. Absent where it has none. */
  readonly stepAside?: StepAside;
  /** True where the cell's code was written for another contract. */
  readonly isStale: boolean;
  readonly contractChange?: string;
  /** What is to behave differently, where a cell that passes is being changed. */
  readonly change?: string;
}

/** A job as one worker's turn needs it. A second worker has a folder that is no worktree. */
export interface WorkerJob extends Omit<Job, "worktree"> {
  readonly worktree: Pick<Job["worktree"], "branch" | "folder" | "briefFile" | "exists">;
}

/** How a worker's turn ended. */
export interface AgentResult {
  /** Why work on the cell cannot go on, through no fault of the cell's. */
  readonly stopped?: string;
  readonly remark?: string;
  readonly closing?: ClosingWords;
}

/** What a worker said of its own turn. It is passed on as its word, and decides nothing. */
export interface ClosingWords {
  /** The last thing that it said. */
  words?: string;
  /** Why it left the code as it was. */
  whyUnchanged?: string;
  lessons: { kind: LessonKind; text: string }[];
}
