// How much of a cell is vouched for, and by what. The gate finds it, and a verdict keeps it.
import * as z from "zod";
import { isPlainObject } from "../schema/json-equality.js";
import type { Json, JsonObject } from "../schema/value.js";

// z.record would rebuild a map, and lose a key named __proto__.
export const jsonObject = z
  .custom<JsonObject>(isPlainObject, "expected an object")
  .meta({ type: "object" });
const json = z.custom<Json>((value) => value !== undefined).meta({ description: "any JSON value" });

/** Behaviour that nobody has vouched for, as a question: for this input the cell gives that. Is it right? */
export const openPointSchema = z.object({
  input: jsonObject,
  fixture: z.string().optional(),
  /** What the cell returns. */
  output: jsonObject,
  /** The outcome that it takes, where it has several. */
  transition: z.string().optional(),
  /** Its writes, where the question is about them. */
  calls: z.array(z.object({ method: z.string(), args: z.array(json) })).optional(),
  /** The keys of the output that differ from one call to the next, which no example can state. */
  varying: z.array(z.string()).optional(),
  /** The parts of the input that matter, such as `lines[0].price`. */
  fields: z.array(z.object({ path: z.string(), value: json })),
  /** The digest of the contract that it is under. A cell nearly always has one. */
  contract: z.string(),
  /** The ids of the changes that an answer settles. They hold for as long as the code does. */
  changes: z.array(z.string()),
  /** The lines of the cell that those are in. */
  lines: z.array(z.int()),
  /** True where a second worker's code does the same. */
  agreed: z.boolean().optional(),
});
export type OpenPoint = z.output<typeof openPointSchema>;

export const evidenceSchema = z.object({
  /** How many inputs the cell was tried on. */
  inputs: z.int(),
  /** The ways through its code, and how many of them those inputs took. */
  branches: z.object({ total: z.int(), reached: z.int() }),
  /** How many small changes to it alter what it does. */
  mutants: z.int(),
  /** How many of those the contract catches. The worker's own tests do not count. */
  caught: z.int(),
  /** What catches them: an example, a rule under `ensures`, or the schemas and the gate's own rules. */
  by: z.object({ examples: z.int(), rules: z.int(), schema: z.int() }),
  /** Those that settle most come first. */
  open: z.array(openPointSchema),
});
export type Evidence = z.output<typeof evidenceSchema>;
