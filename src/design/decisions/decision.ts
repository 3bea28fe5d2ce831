// A place where the text allows two readings, as one input with the result of each.
import * as z from "zod";
import { jsonEquals } from "../../schema/json-equality.js";

const MOST_READINGS = 4;

const keys = z.record(z.string(), z.unknown());
const sentence = z.string().trim().min(1);

const resultSchema = z.strictObject({
  transition: z.string().optional().describe("the outcome, where the cell has several"),
  output: keys.optional().describe("the keys of the cell's output that matter here"),
});
export type CellResult = z.output<typeof resultSchema>;

/** As the conductor writes it. */
export const questionSchema = z.strictObject({
  cell: z.string().describe("the id of the cell whose result depends on it"),
  section: z.string().optional().describe("where the text is open, as context cites it"),
  question: sentence,
  input: keys.describe("one whole input of the cell, on which the readings differ"),
  fixture: z.string().optional().describe("what the fakes hold, as in an example"),
  readings: z
    .array(z.strictObject({ means: sentence, ...resultSchema.shape }))
    .min(2)
    .max(MOST_READINGS),
});
export type Question = z.output<typeof questionSchema>;

export const decisionSchema = questionSchema.extend({
  picked: resultSchema.optional().describe("absent while it is open"),
});
export type Decision = z.output<typeof decisionSchema>;

export function isSameCase(one: Question, other: Question): boolean {
  return (
    one.cell === other.cell && one.fixture === other.fixture && jsonEquals(one.input, other.input)
  );
}
