// Where a cell stands in test-first mode. It is all that a launcher needs to carry on.
import * as z from "zod";
import { jsonObject } from "./evidence.js";
import type { Role } from "./roles.js";

export const exampleSchema = z.strictObject({
  input: jsonObject,
  fixture: z.string().optional(),
  transition: z.string().optional(),
  output: jsonObject.optional(),
});
export type Example = z.output<typeof exampleSchema>;

/** One thing that the cell does, and that one turn of the tester can show. */
const behaviourSchema = z.object({
  title: z.string(),
  examples: z.array(exampleSchema),
  /** What the gate said, where that is the reason for it. */
  evidence: z.string().optional(),
});
export type Behaviour = z.output<typeof behaviourSchema>;

/** The steps of workflows/tdd-cell.yaml that a worker takes, each with its role. */
export const ROLE_AT = {
  plan: "architect",
  red: "tester",
  green: "coder",
  blue: "refactorer",
  rethink: "architect",
  "mend-code": "coder",
  "mend-test": "tester",
} as const;
export type TurnStep = keyof typeof ROLE_AT;
export const TURN_STEPS = Object.keys(ROLE_AT) as TurnStep[];

export const cycleSchema = z.object({
  next: z.enum([...TURN_STEPS, "decide", "gate"]),
  /** The collecting branch's commit that the work stands on. */
  base: z.string(),
  /** The titles of the behaviours that are built. */
  built: z.array(z.string()),
  /** The first is the one at hand. */
  left: z.array(behaviourSchema),
  /** The turn that is not judged yet: where it began, and whether its worker has stopped. */
  turn: z.object({ from: z.string(), isOver: z.boolean() }).nullable(),
  /** The commit before the failing test of the behaviour at hand. */
  beforeTest: z.string().nullable(),
  /** The trees before and after the latest attempt, where it was reverted. */
  reverted: z.object({ from: z.string(), to: z.string() }).nullable(),
  /** The id of the message that puts a change of contract to a person. */
  proposal: z.string().nullable(),
  /** In a row. */
  reverts: z.int(),
  /** How often the architect was asked for another strategy. */
  rethinks: z.int(),
  /** How often the finished cell was refused. */
  refusals: z.int(),
});
export type Cycle = z.output<typeof cycleSchema>;

/** Undefined at a step that is no worker's turn. */
export function roleAt(step: Cycle["next"]): Role | undefined {
  return step === "decide" || step === "gate" ? undefined : ROLE_AT[step];
}

/** What a launch after an impasse starts with. */
export const FRESH_COUNTS = { reverts: 0, rethinks: 0, refusals: 0 };

export const NEW_CYCLE: Cycle = {
  next: "plan",
  base: "",
  built: [],
  left: [],
  turn: null,
  beforeTest: null,
  reverted: null,
  proposal: null,
  ...FRESH_COUNTS,
};
