// The commands that exist only for a worker, in its shell and as its MCP tools.
import * as z from "zod";
import { post } from "../agents/mailbox.js";
import {
  ASK,
  MAILBOX_VARIABLE,
  NOTE,
  receiptSchema,
  type Letter,
  type Receipt,
} from "../agents/worker-tools.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand, type Command, type Context, type Outcome } from "./command.js";
import { test } from "./test.js";

const ask = defineCommand({
  name: "ask",
  title: "Ask the Conductor",
  ...ASK,
  positionals: ["question"],
  examples: [
    'mycelium ask "Is a tie rounded up?" --choices up --choices "to even"',
    `mycelium ask "How is a total shown?" --fields Currency --fields '{"label":"Sign","choices":["before","after"]}'`,
  ],
  data: receiptSchema,
  needsTrust: true,
  run: send,
  describe: ({ answer = "" }) => answer,
});

const note = defineCommand({
  name: "note",
  title: "Leave a Note",
  ...NOTE,
  positionals: ["text"],
  examples: ['mycelium note "The example has a negative price, which the schema allows."'],
  data: receiptSchema,
  needsTrust: true,
  run: send,
  describe: () => "Noted.",
});

export const MESSAGE_COMMANDS: readonly Command[] = [ask, note];

/** All that a worker is offered over MCP. None takes the name of a cell. */
export function toolsOfCell(cell: string): Command[] {
  const ownTest = defineCommand({
    name: test.name,
    title: test.title,
    summary: "Hold your cell to its contract, and run its tests",
    input: z.object({}),
    positionals: [],
    examples: [],
    data: test.data,
    needsTrust: true,
    run: (_, context) => test.run({ target: cell }, context),
    describe: (data) => test.describe(data),
  });
  return [ownTest, ...MESSAGE_COMMANDS];
}

async function send(letter: Letter, { env, signal }: Context): Promise<Outcome<Receipt>> {
  const mailbox = env[MAILBOX_VARIABLE];
  if (!mailbox) {
    throw new Refusal("not-running", 'Only a worker that "mycelium work" started can be heard.');
  }
  return { data: await post(mailbox, letter, signal) };
}
