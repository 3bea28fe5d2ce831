// A proposal as it is stored, and as commands give it.
import * as z from "zod";
import { usageSchema, type Usage } from "../journal/events.js";
import { sumOf } from "../journal/usage.js";

export const PROPOSAL_VERSION = 1;

const messageSchema = z.object({
  /** "mycelium" tells of the checker's findings, and of whatever cut a reply short. */
  from: z.enum(["person", "conductor", "mycelium"]),
  text: z.string(),
  /** For a reply: who wrote it, and what it used. */
  agent: z.string().optional(),
  usage: usageSchema.optional(),
});
export type Message = z.output<typeof messageSchema>;

const editSchema = z.object({
  /** From the project's root. */
  file: z.string(),
  /** The whole text that the conductor began from. Absent for a new file. */
  before: z.string().optional(),
  /** Absent for a file that is to go. */
  after: z.string().optional(),
});
export type Edit = z.output<typeof editSchema>;

const ids = z.array(z.string());

export const effectsSchema = z.object({
  workflows: ids.describe("the workflows that it changes, with those that it edits first"),
  added: ids.describe("the cells that no workflow used before"),
  stale: ids.describe("the cells whose contracts it changes"),
  removed: ids.describe("the cells that no workflow uses any more"),
  errors: z.array(z.string()).describe("with any, it cannot be accepted"),
  warnings: z.array(z.string()),
});
export type Effects = z.output<typeof effectsSchema>;

export const proposalSchema = z.object({
  id: z.int(),
  state: z.enum(["open", "accepted", "declined"]),
  title: z.string(),
  /** The GitHub issue that it answers, as it read when the design began. */
  issue: z.object({ number: z.int(), text: z.string() }).optional(),
  /** The cell whose contract it is to make clearer, or split. */
  cell: z.string().optional(),
  messages: z.array(messageSchema),
  /** False until the conductor has answered the last message in full. */
  isAnswered: z.boolean(),
  edits: z.array(editSchema),
  effects: effectsSchema,
});
export type Proposal = z.output<typeof proposalSchema>;

export const NO_EFFECTS: Effects = {
  workflows: [],
  added: [],
  stale: [],
  removed: [],
  errors: [],
  warnings: [],
};

export function cellsToBuild({ added, stale }: Effects): string[] {
  return [...added, ...stale];
}

export function canBeAccepted({ state, edits, effects }: Proposal): boolean {
  return state === "open" && edits.length > 0 && effects.errors.length === 0;
}

/** What its replies used, as far as that is known. */
export function spentOn({ messages }: Proposal): Usage {
  return sumOf(messages.map(({ usage }) => usage));
}
