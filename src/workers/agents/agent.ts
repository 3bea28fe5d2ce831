import type { ProjectCell } from "../../authoring/cells.js";
import type { Usage } from "../../project/journal/events.js";
import type { AgentName } from "../../project/settings.js";
import type { Workshop } from "../workshop.js";

/** One worker's turn at one cell. */
export interface Assignment {
  readonly workshop: Workshop;
  readonly cell: ProjectCell;
  /** The worktree's copy of the project's root. */
  readonly folder: string;
  readonly brief: string;
  readonly briefFile: string;
  /** With the MYCELIUM_ variables, and `mycelium` on the PATH. */
  readonly env: NodeJS.ProcessEnv;
  /** Aborted when the work is stopped, the time is up or the worktree is gone. */
  readonly signal: AbortSignal;
  readonly say: (line: string) => void;
}

export interface Turn {
  /** Why the agent could not work at all, such as a refused key. That is not the cell's failure. */
  readonly unavailable?: string;
  /** Anything unusual in how it ended, which may explain a refusal. */
  readonly remark?: string;
  readonly usage?: Usage;
}

/** An agent only edits files. Whatever it reports, the launcher commits and the gate judges. */
export interface Agent {
  readonly name: AgentName;
  work(assignment: Assignment): Promise<Turn>;
}

/** How many replies of the model one attempt may take. */
export const MOST_TURNS = 40;
