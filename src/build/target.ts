import type { VerificationState } from "../gate/verification.js";
import type { Lineage } from "../git/branch-names.js";
import type { Failure } from "../journal/events.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import type { Worktree } from "./worktree.js";

/** Where a conductor's cells are built and gather: a collecting branch, or the user's checkout. */
export interface BuildTarget {
  readonly name: string;
  readonly lineage: Lineage;
  /** A commit of what it holds now. */
  tip(): Promise<string>;
  /** Undefined where cells have no branches. */
  branchOf(cell: string): string | undefined;
  /** Keeps other cells' workers away from this one's files while `work` runs. */
  keepApart<T>(claim: Claim, work: (context: BuildContext) => Promise<T>): Promise<T>;
  /** Whether the cell needs a worker. */
  assess(context: BuildContext, cell: ProjectCell): Promise<VerificationState>;
  open(claim: Claim): Promise<Workspace>;
}

/** A launcher's hold on one cell. The context's signal ends with it. */
export interface Claim {
  readonly context: BuildContext;
  readonly cell: ProjectCell;
  readonly ticket: string;
}

/** Where one cell's workers write, and where their verified work goes. */
export interface Workspace {
  readonly worktree: Pick<
    Worktree,
    "branch" | "folder" | "briefFile" | "exists" | "prepare" | "save" | "remove"
  >;
  readonly collecting: {
    readonly name: string;
    /** The workflow that was launched. */
    readonly workflowId: string;
    /** The commit that the cell is judged on. */
    tip(): Promise<string>;
    merge(delivery: Delivery): Promise<Failure | undefined>;
  };
  /** Present where the workers write in the user's own checkout. */
  readonly inPlace?: {
    /** A commit of the checkout before any of them did. */
    readonly baseline: string;
    /** What a brief must add for that. */
    section(): string;
  };
}

/** A worker's code that has passed the gate. */
export interface Delivery {
  /** The collecting branch's commit that it was judged on. */
  readonly base: string;
  readonly commit: string;
  /** The body of the message with which it is merged. */
  readonly story?: string;
}
