import * as z from "zod";
import { proposalsOf } from "../design/store.js";
import { projectAt } from "../project/project.js";
import { defineCommand } from "./command.js";
import {
  describeProposal,
  describeSummary,
  nextOn,
  positiveInteger,
  reportOf,
  reportSchema,
  START,
  summaryOf,
  summarySchema,
} from "./shared/proposal-report.js";

export const proposals = defineCommand({
  name: "proposals",
  title: "Show a Proposal's Diff",
  summary: "List the conductor's proposals, or show one with its conversation and its diff",
  input: z.object({ proposal: positiveInteger.describe("its number; with none, all are listed") }),
  positionals: ["proposal"],
  examples: ["mycelium proposals", "mycelium proposals 1"],
  data: z.object({ proposals: z.array(summarySchema), shown: reportSchema.optional() }),
  needsTrust: true,
  readsOnly: true,

  async run({ proposal: id }, { cwd, warn }) {
    const { root } = projectAt(cwd);
    const proposals = await proposalsOf(root);
    if (id !== undefined) {
      const proposal = proposals.read(id);
      const shown = reportOf(root, proposals, proposal);
      const data = { proposals: [summaryOf(proposals, proposal)], shown };
      return { data, next: nextOn(proposal, shown) };
    }
    const all = proposals.all(warn).map((one) => summaryOf(proposals, one));
    const open = all.findLast(({ state }) => state === "open");
    const next = open ? { command: `mycelium proposals ${open.id}`, why: "shows its diff" } : START;
    return { data: { proposals: all }, next: [next] };
  },

  describe({ proposals, shown }) {
    if (!shown) return proposals.map(describeSummary).join("\n") || "There is no proposal yet.";
    const said = shown.messages.map(({ from, text }) => `${from}:\n${indented(text)}\n`);
    return [...said, describeProposal(shown)].join("\n");
  },
});

function indented(text: string): string {
  return text.replace(/^/gm, "  ");
}
