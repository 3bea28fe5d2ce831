import type { Allowance, Usage } from "../journal/events.js";
import type { Role } from "../journal/roles.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import type { AgentName } from "../project/settings.js";

/** One worker's turn at one cell. */
export interface Assignment {
  readonly context: BuildContext;
  readonly cell: ProjectCell;
  /** The worktree's copy of the project's root. */
  readonly folder: string;
  /** The files that it may write, from that folder. */
  readonly files: readonly string[];
  readonly brief: string;
  readonly briefFile: string;
  /** With the MYCELIUM_ variables, and `mycelium` on the PATH. */
  readonly env: NodeJS.ProcessEnv;
  /** The temporary folder through which it asks and leaves notes. It goes when the turn ends. */
  readonly mailbox: string;
  /** The most that it may spend, in those measures that it reports. */
  readonly allowance: Allowance;
  /** Aborted when the work is stopped, its time or turns are up, or the worktree is gone. */
  readonly signal: AbortSignal;
  readonly say: (line: string) => void;
  /** Takes what the attempt has used so far. A field that is left out keeps its last value. */
  readonly meter: (usage: Usage) => void;
}

/** Whoever follows an agent's program as it works. */
export type Follower = Pick<Assignment, "folder" | "say" | "meter">;

export interface Turn {
  /** Why the agent could not work at all, such as a refused key. That is not the cell's failure. */
  readonly unavailable?: string;
  /** Anything unusual in how it ended, which may explain a refusal. */
  readonly remark?: string;
}

/** An agent only edits files. Whatever it reports, the launcher commits and the gate judges. */
export interface Agent {
  readonly name: AgentName;
  readonly model?: string;
  /** What it is hired as, in test-first mode. */
  readonly role?: Role;
  /** What it tells of its own spending. No limit in another measure can hold it. */
  readonly reports: readonly (keyof Allowance)[];
  /** True where a person is at it. It then has no time limit, and `mycelium done` ends it. */
  readonly isAttended?: boolean;
  work(assignment: Assignment): Promise<Turn>;
}

export const OUT_OF_TURNS = "The agent used all of its turns.";
export const OUT_OF_MONEY = "The agent used all of its money.";

/** Such as "claude (claude-opus-5-6)". */
export function labelOf({ name, model }: { name: string; model?: string }): string {
  return model === undefined ? name : `${name} (${model})`;
}
