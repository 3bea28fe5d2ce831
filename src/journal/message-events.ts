import * as z from "zod";

/** The sender of the notes that `pr --watch` makes, and the check by which their cell fails. */
export const FEEDBACK_SENDER = "github";

/** One line of a question's form. Without choices, any text fills it. */
export const fieldSchema = z.object({
  label: z.string().trim().min(1),
  choices: z.array(z.string().trim().min(1)).min(2).optional(),
});

export const messageEventSchema = z.object({
  type: z.literal("message"),
  id: z.string(),
  /** The journal stamps every line with this. */
  at: z.string().optional(),
  /** A question waits for an answer, and a proposal for a person's yes or no. */
  kind: z.enum(["note", "handoff", "question", "proposal"]),
  /** A role, such as "worker", "tester", "conductor" or "person". */
  from: z.string(),
  to: z.string(),
  text: z.string(),
  /** The cell that it is about, and the digest of that cell's contract at the time. */
  cell: z.string().optional(),
  contract: z.string().optional(),
  /** The workflow whose conductor it concerns. */
  workflow: z.string().optional(),
  /** A question's form. */
  fields: z.array(fieldSchema).optional(),
  /** What is proposed, such as "lesson". It chooses the code that acts on a yes. */
  subject: z.string().optional(),
  /** For the code that receives it. A person decides on `text`, so that must say it all. */
  payload: z.unknown().optional(),
});

/** Closes a message. Only the first answer to each counts. */
export const answerEventSchema = z.object({
  type: z.literal("answer"),
  id: z.string(),
  at: z.string().optional(),
  from: z.string(),
  /** A note is "read". What no longer matters is "withdrawn". */
  result: z.enum(["answered", "accepted", "declined", "read", "withdrawn"]),
  text: z.string().optional(),
  /** One for each field of the form, in its order. */
  values: z.array(z.string()).optional(),
});

export const answerSchema = answerEventSchema.omit({ type: true, id: true });
export type Answer = z.output<typeof answerSchema>;

/** A message as a command shows it. */
export const messageSchema = messageEventSchema
  .omit({ type: true, payload: true, contract: true })
  .extend({ answer: answerSchema.optional() });

export interface Message extends Omit<z.output<typeof messageEventSchema>, "type"> {
  answer?: Answer;
}
