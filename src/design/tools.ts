// All that the built-in conductor can do.
import * as z from "zod";
import { wellFormed } from "../syntax/words.js";
import { questionSchema } from "./decisions/decision.js";
import { BadEdit, type Draft } from "./draft.js";
import { readSpecification } from "./specification.js";

const LONGEST_READ = 60_000;
/** Of the specification, in one round. The next begins afresh, with room for as much again. */
export const MOST_READ = 240_000;
const offset = z.int().min(0).optional().describe("In characters.");
const file = z.string().describe("From the project's root, such as workflows/checkout.yaml.");

interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  /** For the line that tells the person of a call. */
  readonly verb: string;
  readonly description: string;
  readonly input: Input;
  run(round: Round, input: z.output<Input>): string;
}

/** What the tools work on. */
export interface Round {
  readonly draft: Draft;
  /** How many characters of the specification were asked for. */
  asked: number;
}

const tool = <Input extends z.ZodObject>(one: Tool<Input>): Tool<Input> => one;

export const TOOLS: readonly Tool[] = [
  tool({
    name: "read_manifest",
    verb: "Read",
    description: "Reads a manifest, with your edits.",
    input: z.object({ file, offset }),
    run: ({ draft }, input) => pageOf(draft.read(input.file), input.offset),
  }),
  tool({
    name: "read_specification",
    verb: "Read",
    description: "Reads a specification, or one of its sections with all that is below it.",
    input: z.object({ file: z.string().describe("Such as SPEC.md or SPEC.md#tax."), offset }),
    run(round, input) {
      const page = pageOf(readSpecification(round.draft.after(), input.file), input.offset);
      round.asked += page.length;
      if (round.asked <= MOST_READ) return page;
      throw new BadEdit(
        "This round has no room for more. Design what you have read, and stop: the next round goes on.",
      );
    },
  }),
  tool({
    name: "edit_manifest",
    verb: "Edit",
    description: "Replaces a text that stands exactly once in a manifest.",
    input: z.object({ file, old: z.string(), new: z.string() }),
    run({ draft }, input) {
      draft.replace(input.file, input.old, input.new);
      return "Edited.";
    },
  }),
  tool({
    name: "create_manifest",
    verb: "Create",
    description: "Writes a new manifest.",
    input: z.object({ file, text: z.string() }),
    run({ draft }, { file, text }) {
      if (!draft.isNew(file) && draft.files().includes(file)) {
        throw new BadEdit(`${file} is the person's: use edit_manifest, which keeps its layout.`);
      }
      draft.write(file, text);
      return "Created.";
    },
  }),
  tool({
    name: "delete_manifest",
    verb: "Delete",
    description: "Removes a manifest.",
    input: z.object({ file }),
    run({ draft }, { file }) {
      draft.remove(file);
      return "Deleted.";
    },
  }),
  tool({
    name: "list_decisions",
    verb: "List",
    description: "Gives the whole list of decisions for the person, in place of any earlier one.",
    input: z.object({ decisions: z.array(questionSchema) }),
    run({ draft }, { decisions }) {
      draft.questions = decisions;
      return "Listed.";
    },
  }),
];

function pageOf(text: string, from = 0): string {
  const end = from + LONGEST_READ;
  const more = text.length > end ? `\n[It goes on at offset ${end}.]` : "";
  return wellFormed(text.slice(from, end)) + more || "[Empty.]";
}

export interface Answer {
  readonly text: string;
  readonly isError: boolean;
  /** The same, for the person. */
  readonly line: string;
}

export function callTool(round: Round, name: string, given: unknown): Answer {
  try {
    const wanted = TOOLS.find((one) => one.name === name);
    if (!wanted) throw new BadEdit(`There is no tool ${name}.`);
    const { data, error } = wanted.input.safeParse(given);
    if (error) throw new BadEdit(`The call of ${name} is malformed.\n${z.prettifyError(error)}`);
    const text = wanted.run(round, data);
    const object = typeof data.file === "string" ? data.file : "the decisions";
    return { text, isError: false, line: `${wanted.verb} ${object}` };
  } catch (error) {
    if (!(error instanceof BadEdit)) throw error;
    const line = `Refused: ${error.message.split("\n")[0] ?? ""}`;
    return { text: error.message, isError: true, line };
  }
}
