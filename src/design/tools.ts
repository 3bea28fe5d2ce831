// All that the built-in conductor can do.
import * as z from "zod";
import { wellFormed } from "../syntax/words.js";
import { BadEdit, type Draft } from "./draft.js";

const LONGEST_READ = 60_000;
const file = z.string().describe("From the project's root, such as workflows/checkout.edn.");

interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  /** For the line that tells the person of a call. */
  readonly verb: string;
  readonly description: string;
  readonly input: Input;
  run(draft: Draft, input: z.output<Input>): string;
}

const tool = <Input extends z.ZodObject>(one: Tool<Input>): Tool<Input> => one;

export const TOOLS: readonly Tool[] = [
  tool({
    name: "read_manifest",
    verb: "Read",
    description: "Reads a manifest, with your edits.",
    input: z.object({ file, offset: z.int().min(0).optional().describe("In characters.") }),
    run(draft, { file, offset = 0 }) {
      const [text, end] = [draft.read(file), offset + LONGEST_READ];
      const more = text.length > end ? `\n[It goes on at offset ${end}.]` : "";
      return wellFormed(text.slice(offset, end)) + more || "[Empty.]";
    },
  }),
  tool({
    name: "edit_manifest",
    verb: "Edit",
    description: "Replaces a text that stands exactly once in a manifest.",
    input: z.object({ file, old: z.string(), new: z.string() }),
    run(draft, input) {
      draft.replace(input.file, input.old, input.new);
      return "Edited.";
    },
  }),
  tool({
    name: "create_manifest",
    verb: "Create",
    description: "Writes a new manifest.",
    input: z.object({ file, text: z.string() }),
    run(draft, { file, text }) {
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
    run(draft, { file }) {
      draft.remove(file);
      return "Deleted.";
    },
  }),
];

export interface Answer {
  readonly text: string;
  readonly isError: boolean;
  /** The same, for the person. */
  readonly line: string;
}

export function callTool(draft: Draft, name: string, given: unknown): Answer {
  try {
    const wanted = TOOLS.find((one) => one.name === name);
    if (!wanted) throw new BadEdit(`There is no tool ${name}.`);
    const { data, error } = wanted.input.safeParse(given);
    if (error) throw new BadEdit(`The call of ${name} is malformed.\n${z.prettifyError(error)}`);
    const text = wanted.run(draft, data);
    return { text, isError: false, line: `${wanted.verb} ${String(data.file)}` };
  } catch (error) {
    if (!(error instanceof BadEdit)) throw error;
    const line = `Refused: ${error.message.split("\n")[0] ?? ""}`;
    return { text: error.message, isError: true, line };
  }
}
