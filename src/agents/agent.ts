import type * as z from "zod";
import type { Allowance, Usage } from "../journal/events.js";
import type { WorkerRole } from "../journal/roles.js";
import type { Program } from "../system/processes/supervise.js";

/** One entry of the registry: all that the rest of Mycelium knows of an agent. */
export interface AgentKind<Name extends string = string> {
  /** As settings and flags spell it. */
  readonly name: Name;
  /** Its label and its description in the editor's settings. */
  readonly title: string;
  readonly description: string;
  /** Where no agent is named, the lowest that is at hand is taken. Those without one come last. */
  readonly rank?: Readonly<Record<Use, number>>;
  /** Present where it is a program that works unattended on any task, and so on an agent cell. */
  readonly program?: AgentProgram;
  /** True where a person is at it. It then has no time limit, and `mycelium done` ends it. */
  readonly isAttended?: boolean;
  /** True where it is the user, who is never paused, queued or charged, and asks nobody. */
  readonly isPerson?: boolean;
  /** Present where it takes over the terminal: the agent that does the same without one. */
  readonly withoutTerminal?: AgentKind;
  readonly needsApiKey?: boolean;
  /** True where it runs the `agentCommand` setting. */
  readonly needsCommand?: boolean;
  /** True where that may be any script. It is then not taken for a model, and is kept from the packages. */
  readonly isScript?: boolean;
  /** True where it may tell a cost or not. An attempt that tells none is then counted as free. */
  readonly mayTellNoCost?: boolean;
  find(wanted: Wanted): Abilities | Missing;
}

export type Use = "work" | "design";

export interface Wanted {
  readonly use: Use;
  readonly env: NodeJS.ProcessEnv;
  readonly model?: string;
  readonly agentCommand?: string;
}

/** Why an agent is not at hand. */
export interface Missing {
  readonly code: "no-agent" | "no-key";
  /** A sentence without its full stop. */
  readonly advice: string;
}

/** An agent only edits files. Whatever it reports, the gate or the checker judges them. */
export interface Abilities {
  readonly model?: string;
  /** What it tells of its own spending. No limit in another measure can hold it. */
  readonly reports: readonly (keyof Allowance)[];
  readonly work: (assignment: Assignment) => Promise<Turn>;
  readonly design?: (round: DesignRound) => Promise<Turn>;
  /** Starts it in a folder without calling its model, for `doctor`. Rejects with why it cannot work. */
  readonly tryOut?: (start: Start) => Promise<string>;
}

/** An agent that was found on this machine. */
export interface Agent extends AgentKind, Abilities {
  /** Its role in test-first mode, or in the cross-check. */
  readonly role?: WorkerRole;
}

export interface Turn {
  /** Why the agent could not work at all, such as a refused key. That is not the cell's failure. */
  readonly unavailable?: string;
  /** How it ended, where that was not well. It may explain a refusal. */
  readonly remark?: string;
  /** What to tell the user, where it looks as if the agent was never started. */
  readonly setUpFault?: string;
}

/** Whoever follows an agent as it works. */
export interface Follower {
  /** Where the agent works. */
  readonly folder: string;
  readonly say: (line: string) => void;
  /** Takes what has been used so far. A field that is left out keeps its last value. */
  readonly meter: (usage: Usage) => void;
}

/** One worker's turn at one cell, in the worktree's copy of the project's root. */
export interface Assignment extends Follower {
  /** The cell's id. */
  readonly cell: string;
  /** The project's root in the user's own checkout, which has the files that git ignores. */
  readonly root: string;
  /** The files that it may write, from its folder. */
  readonly files: readonly string[];
  readonly brief: string;
  readonly briefFile: string;
  /** With the MYCELIUM_ variables, and `mycelium` on the PATH. */
  readonly env: NodeJS.ProcessEnv;
  /** The PATH of the user's own shell, which may have no `mycelium`. */
  readonly usersPath?: string;
  readonly sandbox?: Program["sandbox"];
  /** The temporary folder through which it asks and leaves notes. It goes when the turn ends. */
  readonly mailbox: string;
  /** The most that it may spend, in those measures that it reports. */
  readonly allowance: Allowance;
  /** Aborted when the work is stopped, its time or turns are up, or the worktree is gone. */
  readonly signal: AbortSignal;
  /** Tells whoever follows the launch that it now waits for a person. */
  readonly waitsFor?: (need: { kind: "cell"; id: string }) => void;
  /** Does what the brief's test command does. Gives one line for the log, and the whole report. */
  readonly runTests: () => Promise<{ summary: string; report: string }>;
  /** Why it may not read this file of its folder, if it may not. */
  readonly whyHidden: (file: string) => string | undefined;
}

/** One turn at a draft of the manifests. An agent edits it either by tools or in a folder. */
export interface DesignRound extends Pick<Follower, "meter"> {
  readonly root: string;
  readonly brief: { readonly system: string; readonly task: string };
  readonly allowance: Allowance;
  readonly signal: AbortSignal;
  /** Takes the reply piece by piece, as it comes. */
  readonly write: (text: string) => void;
  readonly tools: readonly { name: string; description: string; input: z.ZodObject }[];
  readonly callTool: (name: string, input: unknown) => { text: string; isError: boolean };
  /** Lays the draft out in a scratch folder for a program, and takes its edits back. */
  readonly inFolder: (work: (start: Start, follower: Follower) => Promise<Turn>) => Promise<Turn>;
}

/** Where a process starts, and with what on stdin. */
export type Start = Omit<Program, "command" | "args">;

/**
 * A worker may write its cell's files, run the brief's test command and call the cell's tools. The
 * other two may edit their folder, and have no shell outside a sandbox.
 */
export type Duty =
  | { readonly as: "worker"; readonly assignment: Assignment }
  | { readonly as: "designer"; readonly allowance: Allowance }
  | { readonly as: "agent-cell" };

export interface Surroundings {
  /** Where the program will work, and the project's root in the user's own checkout. */
  readonly cwd: string;
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  /** For files that are to last as long as the program runs. */
  readonly scratch: string;
}

export interface Launch {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** A coding agent that takes its prompt on stdin, and writes one JSON event a line. */
export interface AgentProgram {
  readonly title: string;
  /** Its name on the PATH. */
  readonly file: string;
  /** Where it keeps a project's instructions and settings. */
  readonly settingsFolder: string;
  readonly reports: Abilities["reports"];
  /** Why it could not work on this machine, though it is installed. */
  readonly whyUnfit?: (env: NodeJS.ProcessEnv) => string | undefined;
  /** Gives it the user's sign-in, and none of the rights that the user's own settings would add. */
  readonly launch: (duty: Duty, surroundings: Surroundings) => Launch;
  /** Makes the reader of one run's events, which gives the result at the event that has it. */
  readonly reader: (follower: Follower) => (json: unknown) => ProgramResult | undefined;
}

export interface ProgramResult {
  /** Its last message. */
  readonly text: string;
  /** Why it failed, in its own words. */
  readonly error?: string;
  /** Present where it stopped early, though it could reach its model. */
  readonly remark?: string;
}

export const OUT_OF_TURNS = "The agent used all of its turns.";
export const OUT_OF_MONEY = "The agent used all of its money.";
export const CONTEXT_FULL = "The agent's context was full.";
export const CUT_OFF = "The agent's reply was cut off at its length limit.";
export const DECLINED = "The model declined the task.";

export function isContextFull(message: string): boolean {
  return /prompt is too long|context.(window|length)|token count.*exceeds/i.test(message);
}

/** The remark on an error that this one conversation brought about, and that another would not meet. */
export function remarkOn(error: string): string | undefined {
  if (isContextFull(error)) return CONTEXT_FULL;
  if (/output token maximum|max_output_tokens/i.test(error)) return CUT_OFF;
  const isDeclined = /usage polic|safeguards|content.(filter|policy)|invalid.prompt/i.test(error);
  return isDeclined ? DECLINED : undefined;
}

/** Such as "claude (claude-opus-5-6)". */
export function labelOf({ name, model }: { name: string; model?: string }): string {
  return model === undefined ? name : `${name} (${model})`;
}
