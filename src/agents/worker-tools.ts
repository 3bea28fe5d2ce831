// A worker's two ways to speak. They are the same as SDK tools, over MCP and in a shell.
import * as z from "zod";
import { fieldSchema } from "../journal/message-events.js";

/** Names the folder through which a worker reaches its launcher. Only a worker has it. */
export const MAILBOX_VARIABLE = "MYCELIUM_MAILBOX";

const text = z.string().trim().min(1).max(4000);
const MOST_CHOICES = 12;
const MOST_FIELDS = 6;

/** On a command line, a field is its label or its JSON. */
function fieldFrom(given: unknown): unknown {
  if (typeof given !== "string") return given;
  try {
    return given.startsWith("{") ? JSON.parse(given) : { label: given };
  } catch {
    return given;
  }
}

export const ASK = {
  summary:
    "Ask the conductor what the contract leaves open, and wait for the answer. Your time limit stands still meanwhile",
  input: z.object({
    question: text.describe("one that can be answered without seeing your code"),
    choices: z.array(text).min(2).max(MOST_CHOICES).optional().describe("the likely answers"),
    fields: z
      .array(z.preprocess(fieldFrom, fieldSchema))
      .max(MOST_FIELDS)
      .optional()
      .describe("a small form, to ask several things at once"),
  }),
};
export type Asking = z.output<typeof ASK.input>;

export const NOTE = {
  summary: "Tell the conductor and this cell's later workers something. It waits for nothing",
  input: z.object({ text: text.describe("what they should know") }),
};

export const letterSchema = z.union([ASK.input, NOTE.input]);
export type Letter = z.output<typeof letterSchema>;

export const receiptSchema = z.object({
  /** The message's id in the journal. */
  id: z.string(),
  /** For a question: its answer, in words. */
  answer: z.string().optional(),
  /** For a form that was filled in: one for each field, in its order. */
  values: z.array(z.string()).optional(),
});
export type Receipt = z.output<typeof receiptSchema>;
