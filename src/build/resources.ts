// What the cells of workflows/ may require. life-cycle.ts and tdd/resources.ts supply them.
import type { Cycle, TurnStep } from "../journal/cycle.js";
import type { Failure, Phase } from "../journal/events.js";
import type { CrossCheckEnd } from "./cross-check/cross-check.js";
import type { AgentResult } from "./job.js";
import type { Delivery } from "./target.js";
import type { CycleMail } from "./tdd/mail.js";
import type { TurnEnd } from "./tdd/turn.js";

export interface Resources {
  readonly git: {
    readonly branch: string;
    readonly collecting: string;
    /** True where the work is in the user's checkout, and stays there. */
    readonly isInPlace: boolean;
    /** Gives the collecting branch's commit, and the one on top of it that the worker starts from. */
    prepare(): Promise<{ base: string; start: string }>;
    save(attempt: number): Promise<string>;
    merge(delivery: Delivery): Promise<Failure | undefined>;
  };
  readonly agent: (attempt: number, failure: Failure | undefined) => Promise<AgentResult>;
  readonly gate: (commits: Delivery & { start: string }) => Promise<Failure | undefined>;
  /** Holds the code in a commit that has passed the gate against a second worker's. */
  readonly "cross-check": (commit: string) => Promise<CrossCheckEnd>;
  /** Says why verified work must wait for the user, where it must. */
  readonly review: () => string | undefined;
  readonly journal: {
    enter(phase: Phase, attempt: number): void;
    refuse(attempt: number, failure: Failure): void;
    /** True where none of this launch's workers ended well. */
    hasAgentFailed(): boolean;
    /** One line for each attempt that was refused under this contract. */
    history(): string[];
  };
  readonly cycle: {
    now(): Cycle;
    move(changes: Partial<Cycle>): void;
    /** Begins the cycle, or takes it up on this commit of the collecting branch. */
    standOn(base: string): Promise<void>;
    /** Whether a failure is about the cell's tests, and not its code. */
    blamesTests(failure: Failure): boolean;
  };
  /** One role's turn, which ends committed or reverted. */
  readonly turn: (step: TurnStep, failure?: Failure) => Promise<TurnEnd>;
  readonly mail: CycleMail;
}

/** Those that every job has. The rest are for test-first mode. */
export type BuildResources = Omit<Resources, "cycle" | "turn" | "mail">;
