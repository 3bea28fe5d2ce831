// The conductor's commands, run in this process against a scripted model.
import { COMMANDS } from "../../src/commands/all.js";
import { execute } from "../../src/commands/execute.js";
import { mockAnthropic, say, use } from "./mock-anthropic.js";

export const edit = (old, now, file = "workflows/shop.edn") => [
  "edit_manifest",
  { file, old, new: now },
];

/** Edits of the shop: a cell between the two, and a key of its for the label to read. */
export const ADD_TAX = [
  edit(
    "  :label {:id",
    `  :tax {:id :order/tax
        :doc "A fifth of the total, rounded down."
        :schema {:input {:total :int} :output {:tax :int}}}
  :label {:id`,
  ),
  edit(":start :label,", ":start :tax, :tax :label,"),
];
export const READ_TAX = edit(
  "{:input {:total :int} :output {:label",
  "{:input {:total :int :tax :int} :output {:label",
);
export const TAX_REPLIES = [use(...ADD_TAX, READ_TAX), say("I added the tax.")];

/** `replies` may be added to later. The last one answers all further requests. */
export async function conducting(where, replies = []) {
  const model = await mockAnthropic((_, index) => replies[index] ?? replies.at(-1));
  const lines = [];
  const run = (name, input = {}, shell = {}) =>
    execute(
      COMMANDS.find((command) => command.name === name),
      input,
      {
        cwd: where.root,
        env: { ...where.env, ...model.env },
        signal: new AbortController().signal,
        report: (line) => lines.push(line),
        ...shell,
      },
    );
  return {
    ...model,
    lines,
    run,
    design: (input, shell) => run("design", { message: "add tax", ...input }, shell),
    /** The brief with which this request's round began. */
    briefOf: (index) => model.requests[index].messages[0].content,
  };
}
