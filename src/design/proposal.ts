// A proposal as it is stored, and as commands give it.
import * as z from "zod";
import { usageSchema, type Usage } from "../journal/events.js";
import { sumOf } from "../journal/usage.js";
import { decisionSchema } from "./decisions/decision.js";

/** Version 1 lacks the fields that have defaults. Its reader would accept past an open decision. */
export const PROPOSAL_VERSION = 2;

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

const specificationSchema = z.object({
  /** From the project's root. */
  file: z.string(),
  /** Of its text, as the conductor last read it. */
  digest: z.string(),
});
export type GivenSpecification = z.output<typeof specificationSchema>;

const ids = z.array(z.string());

export const effectsSchema = z.object({
  workflows: ids.describe("the workflows that it changes, with those that it edits first"),
  added: ids.describe("the cells that no workflow used before"),
  stale: ids.describe("the cells whose contracts it changes"),
  removed: ids.describe("the cells that no workflow uses any more"),
  fields: ids.default([]).describe("a line for each field of a contract that it changes"),
  uncovered: ids.default([]).describe("the sections of the specification that no cell would cover"),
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
  specs: z.array(specificationSchema).default([]),
  messages: z.array(messageSchema),
  /** False until the conductor has answered the last message in full. */
  isAnswered: z.boolean(),
  /** With an example for each pick. */
  edits: z.array(editSchema),
  /** The conductor's own edits, where picks have added to them. */
  drafted: z.array(editSchema).optional(),
  decisions: z.array(decisionSchema).default([]),
  effects: effectsSchema,
});
export type Proposal = z.output<typeof proposalSchema>;

export const NO_EFFECTS: Effects = {
  workflows: [],
  added: [],
  stale: [],
  removed: [],
  fields: [],
  uncovered: [],
  errors: [],
  warnings: [],
};

export function cellsToBuild({ added, stale }: Effects): string[] {
  return [...added, ...stale];
}

export function draftedIn({ drafted, edits }: Proposal): Edit[] {
  return drafted ?? edits;
}

/** The numbers of those that have no pick yet. */
export function openDecisionsOf({ decisions }: Pick<Proposal, "decisions">): number[] {
  return decisions.flatMap(({ picked }, at) => (picked ? [] : at + 1));
}

/** Whether the person's picks, or their yes, are all that it lacks. */
export function awaitsPerson({ state, edits, decisions, effects }: Proposal): boolean {
  return state === "open" && edits.length + decisions.length > 0 && effects.errors.length === 0;
}

export function canBeAccepted(proposal: Proposal): boolean {
  return awaitsPerson(proposal) && openDecisionsOf(proposal).length === 0;
}

/** What its replies used, as far as that is known. */
export function spentOn({ messages }: Proposal): Usage {
  return sumOf(messages.map(({ usage }) => usage));
}
