import * as z from "zod";
import { processIdentity } from "../runtime/processes/identity-shape.js";
import { CROSS_CHECK_SCOPES, crossCheckSchema } from "./cross-check.js";
import { cycleSchema } from "./cycle.js";
import { evidenceSchema } from "./evidence.js";
import { checkRecordSchema, keptSchema } from "./kept.js";
import { answerEventSchema, messageEventSchema } from "./message-events.js";
import { WORKER_ROLES } from "./roles.js";
import { scenarioReportSchema } from "./scenarios.js";

export const JOURNAL_VERSION = 1;

export const PHASES = [
  "queued",
  "preparing",
  "paused",
  "agent",
  "waiting",
  "gate",
  "merging",
] as const;
export type Phase = (typeof PHASES)[number];

/** Why a cell was refused, in a form that the next worker can act on. */
export const failureSchema = z.object({
  /** The part of the gate that refused it, such as "ownership", "contract" or "tests". */
  check: z.string(),
  /** One line. */
  summary: z.string(),
  detail: z.string().optional(),
  /** What the cell was given and what it returned, as text. */
  input: z.string().optional(),
  output: z.string().optional(),
});
export type Failure = z.output<typeof failureSchema>;

/** What an agent reported of its own run. What it did not report is absent. */
export const usageSchema = z.object({
  turns: z.int().optional(),
  inputTokens: z.int().optional(),
  outputTokens: z.int().optional(),
  costUsd: z.number().optional(),
});
export type Usage = z.output<typeof usageSchema>;

/** The most that one attempt may spend. */
const allowanceSchema = usageSchema.pick({ turns: true, costUsd: true });
export type Allowance = z.output<typeof allowanceSchema>;

export type CheckRecord = z.output<typeof checkRecordSchema>;

const cell = z.string();
const ticket = z.string();

export const eventSchema = z.discriminatedUnion("type", [
  /** A process joined a queue. Its place ends with "left", or with the process. */
  z.object({
    type: z.literal("queued"),
    ticket,
    queue: z.string(),
    /** The ticket that it stands in front of, where it does not go to the end. */
    before: ticket.optional(),
    process: processIdentity,
  }),
  z.object({ type: z.literal("left"), ticket }),
  /** These places also end at this time, in milliseconds since 1970, unless it is put off again. */
  z.object({ type: z.literal("leased"), tickets: z.array(ticket), until: z.number() }),
  z.object({
    type: z.literal("started"),
    cell,
    /** The job runs for as long as this ticket holds its place. */
    ticket,
    workflow: z.string(),
    /** The sub-workflows from there down to the one on whose branch it is built. */
    under: z.array(z.string()).optional(),
    contract: z.string(),
    agent: z.string(),
    attempts: z.int(),
    folder: z.string(),
    briefFile: z.string(),
    run: z.string().optional(),
    /** Present where it runs in the user's checkout: a commit of that before its workers wrote. */
    baseline: z.string().optional(),
    /** What was to behave differently, where the cell passed before. */
    change: z.string().optional(),
    /** True where its work is to wait for the user's approval. */
    review: z.boolean().optional(),
    /** True where it is built test-first. */
    tdd: z.boolean().optional(),
    crossCheck: z.enum(CROSS_CHECK_SCOPES).optional(),
  }),
  z.object({
    type: z.literal("assigned"),
    cell,
    attempt: z.int(),
    agent: z.string(),
    model: z.string().optional(),
    /** In test-first mode, and for a second worker. `attempt` then counts this role's tries at one step. */
    role: z.enum(WORKER_ROLES).optional(),
    /** Present where it does not work in the job's own folder. */
    place: z.object({ folder: z.string(), briefFile: z.string() }).optional(),
    allowance: allowanceSchema,
  }),
  /** The test-first cycle has moved on. What is not named stays as it was. */
  z.object({ type: z.literal("cycle"), cell, changes: cycleSchema.partial() }),
  /** The cross-check has moved on. What is not named stays as it was. */
  z.object({
    type: z.literal("cross-check"),
    cell,
    changes: crossCheckSchema.partial(),
    /** Present where the first worker is to look at its code again. */
    failure: failureSchema.optional(),
    /** The digest that the contract has now, where the user's answer was added to it. */
    contract: z.string().optional(),
  }),
  /** This code waits for its cross-check no longer. A warning says why that came to nothing. */
  z.object({
    type: z.literal("cross-checked"),
    cell,
    code: z.string(),
    warning: z.string().optional(),
  }),
  z.object({ type: z.literal("phase"), cell, phase: z.enum(PHASES), attempt: z.int() }),
  /** Code that may well pass every check is to change. `code` is a digest of it as it stands. */
  z.object({
    type: z.literal("requested"),
    cell,
    cause: z.enum(["contract", "review", "feedback"]),
    code: z.string(),
  }),
  /** The latest worker has stopped. */
  z.object({
    type: z.literal("finished"),
    cell,
    /** Present where it did not end well. */
    remark: z.string().optional(),
    /** Why, in its own words, the code needs no change. */
    whyUnchanged: z.string().optional(),
  }),
  /** A person said that the cell is ready for the gate. */
  z.object({ type: z.literal("done"), cell }),
  /** What the latest attempt has used so far. */
  z.object({ type: z.literal("usage"), cell, attempt: z.int(), usage: usageSchema }),
  /** What the gate made of the latest attempt, check by check. */
  z.object({
    type: z.literal("judged"),
    cell,
    checks: z.array(checkRecordSchema),
    warnings: z.array(z.string()),
    failure: failureSchema.optional(),
  }),
  /** A workflow's integration test ran on its collecting branch. */
  z.object({
    type: z.literal("integrated"),
    workflow: z.string(),
    /** The workflow that was launched, where this one is a part of it. */
    top: z.string().optional(),
    failure: failureSchema.optional(),
    culprit: z.string().optional(),
  }),
  /** A scenario ran. The digests say what its result rests on. */
  z.object({
    type: z.literal("played"),
    report: scenarioReportSchema,
    digest: z.string(),
    /** Each cell that it came to, with the digest of its code. */
    code: z.array(z.tuple([z.string(), z.string()])),
    sharedFiles: z.array(z.string()),
    shared: z.string(),
  }),
  /** A sub-workflow's conductor ended, and told its parent how. */
  z.object({
    type: z.literal("concluded"),
    branch: z.string(),
    /** Where its branch stood then. */
    commit: z.string().optional(),
    result: z.enum(["folded", "failed"]),
    message: z.string(),
  }),
  z.object({
    type: z.literal("refused"),
    cell,
    attempt: z.int(),
    failure: failureSchema,
    /** What the next worker should learn from it. */
    reflection: z.string().optional(),
  }),
  z.object({
    type: z.literal("ended"),
    cell,
    result: z.enum(["merged", "held", "impasse", "blocked", "stopped"]),
    message: z.string(),
  }),
  /** The user sent the cell back to a worker. */
  z.object({ type: z.literal("retry"), cell, note: z.string().optional() }),
  /** Its worktree and branch were removed with no merge. */
  z.object({ type: z.literal("discarded"), cell }),
  /** The user asked the holder of this ticket to stop. */
  z.object({ type: z.literal("stop"), ticket }),
  z.object({ type: z.literal("pause"), run: z.string(), paused: z.boolean() }),
  /** A branch was pushed for its pull request. `closes` are the issues that the user named. */
  z.object({
    type: z.literal("filed"),
    branch: z.string(),
    pull: z.int(),
    commit: z.string(),
    closes: z.array(z.int()).optional(),
    /** The latest commit that someone else pushed, which no later push may drop. */
    foreign: z.string().optional(),
  }),
  messageEventSchema,
  answerEventSchema,
  /** An agent could not work at all, as when its key is refused. */
  z.object({ type: z.literal("outage"), agent: z.string(), message: z.string() }),
  /** The user accepted a proposal of the conductor's, and its manifests were written. */
  z.object({
    type: z.literal("accepted"),
    proposal: z.int(),
    /** The GitHub issue that it answers. */
    issue: z.int().optional(),
    /** The ids of the workflows that it changed. */
    workflows: z.array(z.string()),
    /** The ids of the cells that it added or made stale. */
    cells: z.array(z.string()),
  }),
  /** A second worker's version does the same as this code, on the inputs that show these changes. */
  z.object({ type: z.literal("agreed"), cell, code: z.string(), changes: z.array(z.string()) }),
  /** The gate judged this content. `code`, `contract` and `shared` are digests. */
  z.object({
    type: z.literal("verdict"),
    cell,
    code: z.string(),
    contract: z.string(),
    shared: z.string(),
    /** The files that `shared` is the digest of. */
    sharedFiles: z.array(z.string()),
    /** Those of them that are reached only for their types. */
    typeFiles: z.array(z.string()).optional(),
    /** True where a worker delivered the code for this very contract. */
    delivered: z.boolean(),
    /** The contract that was judged, where this one only adds what the user said the code does rightly. */
    follows: z.string().optional(),
    /** The contract in words, and its schemas by side, to tell a later worker what has changed. */
    contractText: z.string().optional(),
    contractSchemas: z.record(z.string(), z.string()).optional(),
    /** Present where a worker has just handed the code in. */
    awaitsCrossCheck: z.boolean().optional(),
    warnings: z.array(z.string()).optional(),
    evidence: evidenceSchema.optional(),
    /** Present where it can stand in for the gate. */
    kept: keptSchema.optional(),
    failure: failureSchema.optional(),
  }),
]);

export type JournalEvent = z.output<typeof eventSchema>;
export type EventOf<Type> = Extract<JournalEvent, { type: Type }>;
