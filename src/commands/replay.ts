import * as z from "zod";
import { replayReport } from "../run/messages.js";
import { inQuotes } from "../syntax/spelling.js";
import { defineCommand } from "./command.js";

const input = z.object({
  run: z.string().describe('the id of a run, the beginning of one, or "last"'),
  cell: z.string().describe("the cell's id, or its name in the manifest"),
  save: z
    .boolean()
    .optional()
    .describe("replay on the fakes, and add the call to the cell's examples"),
  fixture: z.string().optional().describe("replay on the fakes, in the state of this name"),
});

/** Empty where the workflow has errors, and so nothing ran. */
const data = z.union([
  replayReport.extend({
    cell: z.string(),
    input: z.unknown(),
    example: z.object({ file: z.string(), action: z.enum(["added", "kept"]) }).optional(),
  }),
  z.strictObject({}),
]);

export type ReplayInput = z.output<typeof input>;
export type ReplayData = z.output<typeof data>;

export const replay = defineCommand({
  name: "replay",
  title: "Replay a Cell",
  summary: "Run one cell again, on the input that it had in a run",
  input,
  positionals: ["run", "cell"],
  examples: ["mycelium replay last user/fetch-profile", "mycelium replay 7c9e6679 pay --save"],
  data,
  needsTrust: true,
  duration: "varies",
  async run(given, context) {
    const { replayCell } = await import("./actions/run/replay.js");
    return replayCell(given, context);
  },
  describe(data) {
    if (!("cell" in data)) return "The workflow has errors, so nothing was run.";
    const { cell, input, label, output, error, example } = data;
    const json = (value: unknown): string => JSON.stringify(value, null, 2);
    const answer = error
      ? [`Failed (${error.kind}): ${error.message}`, ...(error.stack ?? [])].join("\n  ")
      : `It returned${label === undefined ? "" : `, as ${inQuotes(label)},`} ${json(output)}`;
    const saved = example?.action === "added" ? "The example is now" : "The example was already";
    const parts = [`${cell} was given ${json(input)}`, answer];
    return [...parts, ...(example ? [`${saved} in ${example.file}.`] : [])].join("\n\n");
  },
});
