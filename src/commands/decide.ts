import * as z from "zod";
import { pick, type Choice } from "../design/decisions/pick.js";
import { describeResult, letterOf } from "../design/decisions/words.js";
import type { Proposal } from "../design/proposal.js";
import { proposalsOf } from "../design/store.js";
import { projectAt } from "../project/project.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand, type Keyboard } from "./command.js";
import { SEVERAL } from "./parameters.js";
import {
  describeDecision,
  nextOn,
  proposalInput,
  reportOf,
  reportSchema,
} from "./shared/proposal-report.js";

export const decide = defineCommand({
  name: "decide",
  title: "Pick a Proposal's Decisions",
  summary: "Pick a result where the text allows two readings, to be kept as an example",
  input: proposalInput.extend({
    pick: z
      .array(z.string())
      .optional()
      .describe("the person's pick: a decision's number, =, and a letter or a result of their own")
      .register(SEVERAL),
  }),
  positionals: ["proposal"],
  examples: ["mycelium decide", "mycelium decide 1 --pick 1=b '2={ tax: 7 }'"],
  data: reportSchema.pick({ id: true, decisions: true }),
  needsTrust: true,

  async run({ proposal: named, pick: picks = [] }, { cwd, withKeyboard }) {
    const { root } = projectAt(cwd);
    const proposals = await proposalsOf(root);
    const id = named ?? proposals.onlyOpen();
    const save = (choices: Choice[]): Promise<Proposal> => pick(root, proposals, id, choices);
    if (picks.length > 0) await save(picks.map(choiceIn));
    else await withKeyboard?.((keyboard) => askEach(keyboard, proposals.read(id), save));
    const proposal = proposals.read(id);
    const next = nextOn(proposal, reportOf(root, proposals, proposal));
    return { data: { id, decisions: proposal.decisions }, next };
  },

  describe: ({ id, decisions }) =>
    decisions.map(describeDecision).join("\n\n") || `Proposal ${id} has no decision.`,
});

function choiceIn(text: string): Choice {
  const [, number, answer] = /^\s*(\d+)\s*=(.*)$/s.exec(text) ?? [];
  if (number !== undefined && answer !== undefined) return { number: Number(number), answer };
  throw new Refusal("usage", `Give a pick with its decision's number, as in --pick 1=b.`);
}

/** Each pick is stored as it is made. */
async function askEach(
  keyboard: Keyboard,
  { state, decisions }: Proposal,
  save: (choices: Choice[]) => Promise<unknown>,
): Promise<void> {
  for (const [at, decision] of decisions.entries()) {
    if (decision.picked || state !== "open") continue;
    keyboard.say(`\n${describeDecision(decision, at)}`);
    const letters = decision.readings.map((_, index) => letterOf(index));
    const prompt = `Which is right? ${letters.map((it) => `[${it}]`).join(", ")}, [o]ther, [s]kip, [q]uit: `;
    let typed = describeResult(decision.readings[0] ?? {});
    for (;;) {
      const key = await keyboard.press(prompt, [...letters, "o", "s", "q"]);
      if (key === undefined || key === "q") return;
      if (key === "s") break;
      const answer = key === "o" ? await keyboard.edit("The right result: ", typed) : key;
      if (answer === undefined) continue;
      try {
        await save([{ number: at + 1, answer }]);
        break;
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "usage") throw error;
        keyboard.say(error.message);
        typed = answer;
      }
    }
  }
}
