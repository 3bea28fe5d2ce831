import * as z from "zod";
import { decline as declineProposal } from "../design/accept.js";
import { proposalsOf } from "../design/store.js";
import { projectAt } from "../project/project.js";
import { defineCommand } from "./command.js";
import { proposalInput, START } from "./shared/proposal-report.js";

export const decline = defineCommand({
  name: "decline",
  title: "Decline a Proposal",
  summary: "Close a proposal, and write nothing",
  input: proposalInput,
  positionals: ["proposal"],
  examples: ["mycelium decline", "mycelium decline 2"],
  data: z.object({ id: z.int() }),
  needsTrust: true,

  async run({ proposal: named }, { cwd }) {
    const proposals = await proposalsOf(projectAt(cwd).root);
    const { id } = await declineProposal(proposals, named ?? proposals.onlyOpen());
    return { data: { id }, next: [START] };
  },

  describe: ({ id }) => `Proposal ${id} is declined.`,
});
