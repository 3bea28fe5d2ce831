import * as z from "zod";
import { failureSchema, PHASES, usageSchema } from "../journal/events.js";
import { evidenceSchema } from "../journal/evidence.js";
import { messageSchema } from "../journal/message-events.js";
import { WORKER_ROLES } from "../journal/roles.js";
import { scenarioResultSchema } from "../journal/scenarios.js";

export const CELL_STATES = ["pending", "working", "passing", "failing"] as const;
export type CellState = (typeof CELL_STATES)[number];

/** The sum of what agents reported. `unpriced` counts the attempts that told no cost. */
const spendingSchema = usageSchema.extend({ unpriced: z.int().optional() });

const refusedAttemptSchema = z.object({
  agent: z.string(),
  model: z.string().optional(),
  role: z.enum(WORKER_ROLES).optional(),
  check: z.string(),
  summary: z.string(),
});
export type RefusedAttempt = z.output<typeof refusedAttemptSchema>;

/** A cell's evidence without its questions. */
const evidenceCountsSchema = evidenceSchema.pick({ mutants: true, caught: true, by: true }).extend({
  /** How many of the mutants that are not caught lie where two workers agreed. */
  agreed: z.int(),
  /** How many open points it has. */
  open: z.int(),
});
export type EvidenceCounts = z.output<typeof evidenceCountsSchema>;

/** A cell that passes has one of the two. */
export const vouchingFields = {
  evidence: evidenceCountsSchema.optional(),
  unmeasured: z.enum(["older-verdict", "other-language"]).optional(),
};

const cellStatusSchema = z.object({
  id: z.string(),
  state: z.enum(CELL_STATES),
  /** A few words on why: "not written yet", "at the gate", "Its tests fail.". */
  reason: z.string(),
  /** With `impl`: the line, from 1, on which its function starts in its saved file. */
  line: z.int().optional(),
  /** True where the passing code is on the collecting branch, and not yet on the user's. */
  awaitsLanding: z.boolean(),
  /** True where the passing code is on a sub-workflow's branch, which has not folded up yet. */
  awaitsFolding: z.boolean().optional(),
  /** True where its work is verified, and it stays pending until `approve`. */
  awaitsApproval: z.boolean().optional(),
  /** How the last work on its present contract ended, where that is why it does not pass. */
  ended: z.enum(["impasse", "blocked", "stopped", "interrupted"]).optional(),
  /** The id of a helper that must pass before a worker starts on it. */
  waitsFor: z.string().optional(),
  /** The id of its question, while that waits for an answer. */
  question: z.string().optional(),
  ...vouchingFields,
  /** Over every attempt that was ever made at it. */
  usage: spendingSchema.optional(),
  /** Present at an impasse: what was tried under this contract, oldest first. */
  history: z.array(refusedAttemptSchema).optional(),
  /** Of a cell that is failing: all that the gate said. */
  failure: failureSchema.optional(),
  /** What the gate warns of, in code that it has passed. */
  warnings: z.array(z.string()).optional(),
  /** From the project's root. They need not exist yet. */
  files: z.object({ contract: z.string(), source: z.string(), test: z.string() }),
  /** Present while the cell is being worked on. Paths are absolute. */
  worker: z
    .object({
      agent: z.string(),
      model: z.string().optional(),
      /** In test-first mode and in a cross-check, whose turn it is. */
      role: z.enum(WORKER_ROLES).optional(),
      /** In "waiting", a person has the cell, and the gate runs when they say `done`. */
      phase: z.enum(PHASES),
      attempt: z.int(),
      /** The worktree's copy of the project's root. */
      folder: z.string().optional(),
      briefFile: z.string().optional(),
    })
    .optional(),
});

const scenarioStatusSchema = z.object({
  name: z.string(),
  /** From 1, in its workflow's file. */
  line: z.int(),
  state: z.enum(["pending", "passing", "failing"]),
  reason: z.string(),

  suspects: scenarioResultSchema.shape.suspects,
});

const conductorStatusSchema = z.object({
  workflow: z.string(),
  branch: z.string(),
  /** The branch that it folds into. Absent at the top. */
  parent: z.string().optional(),
  /** The ids of the cells that are built on its own branch. */
  cells: z.array(z.string()),
  /** Of all that is below it. It is not "passing" while it has work to fold. */
  state: z.enum(CELL_STATES),
  reason: z.string(),
});

const coverageSchema = z.object({
  file: z.string(),
  fault: z.string().optional(),
  sections: z.array(z.object({ citation: z.string(), line: z.int(), cells: z.array(z.string()) })),
});

export const statusSchema = z.object({
  /** Each cell counts once, however many workflows use it. */
  totals: z.object({
    cells: z.int(),
    pending: z.int(),
    working: z.int(),
    /** How many of those wait for `unpause`. Absent where none does. */
    paused: z.int().optional(),
    passing: z.int(),
    failing: z.int(),
  }),
  workflows: z.array(
    z.object({
      id: z.string(),
      file: z.string(),
      /** How many errors the checker finds in it. */
      errors: z.int(),
      warnings: z.int(),
      /** Its own cells and those of the workflows that it uses as cells. */
      cells: z.array(cellStatusSchema),
      /** Where it has sub-workflows: its own conductor and those below, each parent first. */
      conductors: z.array(conductorStatusSchema).optional(),
      /** True where another workflow in this list uses it as a cell. */
      isPart: z.boolean().optional(),
      /** Those that a model or an agent answers. They need no worker, and are in no total. */
      prompts: z.array(z.object({ id: z.string(), kind: z.enum(["prompt", "agent"]) })),
      /** Absent where it has none. */
      scenarios: z.array(scenarioStatusSchema).optional(),
      /** True where it has a schedule or a webhook. */
      isServable: z.boolean(),
    }),
  ),
  /** Which cells cover each section of the specifications. Absent where the project lists none. */
  specs: z.array(coverageSchema).optional(),
  /** Over every attempt that was ever made at these cells. */
  usage: spendingSchema.optional(),
  /** The questions and proposals that wait for an answer, and unread notes. Absent where none. */
  inbox: z.array(messageSchema).optional(),
  /** "uncommitted" where a manifest is saved and not committed. */
  checkout: z.enum(["no-repository", "no-commit", "uncommitted", "ready"]),
  /** Absolute. It changes whenever work does, and need not exist yet. */
  journal: z.string(),
});

export type CellStatus = z.output<typeof cellStatusSchema>;
export type ScenarioStatus = z.output<typeof scenarioStatusSchema>;
export type Status = z.output<typeof statusSchema>;
export type ConductorStatus = z.output<typeof conductorStatusSchema>;
export type WorkflowStatus = Status["workflows"][number];
