import * as z from "zod";
import { answerSchema } from "../journal/message-events.js";
import { defineCommand } from "./command.js";

export const answer = defineCommand({
  name: "answer",
  title: "Answer a Message",
  summary: "Answer a question, accept or decline a proposal, or mark a note as read",
  input: z.object({
    id: z.string().describe('the message\'s id, from the inbox; or "notes", for every note'),
    text: z.string().trim().min(1).optional().describe("the answer, or a remark beside it"),
    values: z.array(z.string()).optional().describe("for a form: one for each field, in order"),
    accept: z.boolean().optional().describe("carry a proposal out; this is a person's to say"),
    decline: z
      .boolean()
      .optional()
      .describe("refuse a proposal, or leave a question to its worker"),
  }),
  positionals: ["id", "text"],
  examples: [
    'mycelium answer q3f9a1 "Round half to even."',
    "mycelium answer q3f9a1 --values EUR --values after",
    "mycelium answer p07c2e --accept",
  ],
  data: z.object({ id: z.string(), result: answerSchema.shape.result, message: z.string() }),
  needsTrust: true,

  run: async (input, context) => (await import("./actions/answer.js")).giveAnswer(input, context),

  describe: ({ message }) => message,
});
