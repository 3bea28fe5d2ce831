// What the control center's page and the extension say to each other. The page imports this too.
import type { EventOf, Failure, Phase } from "../../journal/events.js";
import type { AttemptStory } from "../../journal/job-history.js";
import type { Metrics } from "../../journal/metrics-shape.js";
import type { WorkerRole } from "../../journal/roles.js";
import type { CellState, Status } from "../../status/status-shape.js";
import type { ChatView } from "./chat-messages.js";

/** The editor's commands, after `mycelium.`, that the page may ask for. */
export const CONTROL_COMMANDS = [
  "accept",
  "acceptAndBuild",
  "answer",
  "approve",
  "changes",
  "decide",
  "decline",
  "design",
  "done",
  "land",
  "logs",
  "openCode",
  "pause",
  "proposals",
  "reject",
  "retry",
  "showProposalGraph",
  "showTerminal",
  "stop",
  "test",
  "unpause",
  "work",
] as const;
export type ControlCommand = (typeof CONTROL_COMMANDS)[number];

/**
 * "interrupted" is a job whose launcher died with no word. One that is "asking" has a question
 * open, and one that is "verified" has passed in place.
 */
export type JobState = Phase | EventOf<"ended">["result"] | "verified" | "interrupted" | "asking";

export interface JobView {
  id: string;
  cell: string;
  workflow: string;
  state: JobState;
  /** What it ended with or, while it runs, the last line of its log. */
  line: string;
  agent: string;
  /** In test-first mode and in a cross-check, whose turn it is. */
  role?: WorkerRole;
  attempt: number;
  mostAttempts: number;
  attempts: AttemptStory[];
  startedAt: number;
  /** Absent while it runs. */
  endedAt?: number;
  commands: ControlCommand[];
}

export interface RunView {
  id: string;
  jobs: JobView[];
}

export interface FailedIntegration {
  workflow: string;
  /** The workflow that was launched, where this one is a part of it. */
  top?: string;
  failure: Failure;
  culprit?: string;
}

export interface ConductorView {
  workflow: string;
  branch: string;
  /** 0 at the top of its tree. */
  depth: number;
  state: CellState;
  reason: string;
}

export type MessageView = NonNullable<Status["inbox"]>[number];

/** The input of the command `answer`, less the id. */
export interface Reply {
  text?: string;
  values?: string[];
  accept?: boolean;
  decline?: boolean;
}

export interface ProjectView {
  root: string;
  name: string;
  chat: ChatView;
  isPaused: boolean;
  /** How many cells have no worker and need one. */
  unbuilt: number;
  /** How many have code that is not verified yet. */
  untested: number;
  inbox?: MessageView[];
  needsPerson: JobView[];
  atWork: JobView[];
  toLand: JobView[];
  /** The workflows whose collecting branch has work to land. */
  landable: string[];
  integrations: FailedIntegration[];
  /** Each tree that is under way, parents first. */
  conductors: ConductorView[];
  /** Newest first, with only the jobs that have ended. */
  history: RunView[];
  hasOlderRuns: boolean;
  metrics: Metrics;
}

export interface ToControl {
  projects: ProjectView[];
  /** Why something is missing, such as Restricted Mode. */
  notices: string[];
}

export interface ControlSubject {
  root: string;
  workflow?: string;
  cell?: string;
  message?: string;
  reply?: Reply;
  proposal?: number;
  /** What the person says to the conductor. */
  words?: string;
  /** True where they are to choose files to go with their words. */
  attach?: boolean;
  /** A decision's number, and the letter of its reading. With no letter, they give their own result. */
  choice?: { number: number; letter?: string };
}

export type FromControl =
  | { type: "ready" }
  | { type: "older" }
  | { type: "cancel"; root: string; proposal: number }
  | { type: "run"; command: ControlCommand; subject: ControlSubject };
