import * as z from "zod";
import { tryParseJson } from "../../syntax/json/try-parse.js";

/** What an action is about. A row or a key binding gives it; the action asks for what is missing. */
export const subjectSchema = z.object({
  /** The project's folder. */
  root: z.string().optional(),
  workflow: z.string().optional(),
  /** The workflow at the top of the tree, where `workflow` is meant as a part of one. */
  top: z.string().optional(),
  cell: z.string().optional(),
  /** The name of one of the workflow's scenarios. */
  scenario: z.string().optional(),
  /** A message's id, and what the control center's form replies to it. */
  message: z.string().optional(),
  reply: z
    .object({
      text: z.string(),
      values: z.array(z.string()),
      accept: z.boolean(),
      decline: z.boolean(),
    })
    .partial()
    .optional(),
  /** A function of the project's, as `impl` names one. */
  function: z.string().optional(),
  proposal: z.int().optional(),
  /** What the person says to the conductor. */
  words: z.string().optional(),
  /** True where they are to choose files to go with their words. */
  attach: z.boolean().optional(),
  /** A decision's number, and the letter of its reading. With no letter, they give their own result. */
  choice: z.object({ number: z.int(), letter: z.string().optional() }).optional(),
});

export type Subject = z.output<typeof subjectSchema>;

/** A subject whose project is known. With neither workflow nor cell, it is the whole project. */
export type Target = Subject & { root: string };

const testItemSchema = z.object({ id: z.string(), canResolveChildren: z.boolean() });
const scenarioIdSchema = z.tuple(
  [z.string(), z.literal("scenario"), z.string(), z.string()],
  z.string(),
);

/** Of a command's argument. The Test Explorer gives its item, or a message with the item. */
export function subjectOf(given: unknown): Subject {
  const item = z.union([
    testItemSchema,
    z.object({ test: testItemSchema }).transform(({ test }) => test),
  ]);
  const id = scenarioIdSchema.safeParse(tryParseJson(item.safeParse(given).data?.id ?? "")).data;
  if (id) return { root: id[0], workflow: id[2], scenario: id[3] };
  return subjectSchema.safeParse(given).data ?? {};
}
