import * as z from "zod";
import { accept as acceptProposal } from "../design/accept.js";
import { cellsToBuild } from "../design/proposal.js";
import { proposalsOf } from "../design/store.js";
import { cellIdsOf } from "../project/cells.js";
import { findWorkflow, openProject, projectAt } from "../project/project.js";
import { adviceOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { proposalInput } from "./shared/proposal-report.js";

export const accept = defineCommand({
  name: "accept",
  title: "Accept a Proposal",
  summary: "Write a proposal's manifests, unless they have changed since it was made",
  input: proposalInput,
  positionals: ["proposal"],
  examples: ["mycelium accept", "mycelium accept 2"],
  data: z.object({
    id: z.int(),
    files: z.array(z.string()),
    build: z.array(z.string()).describe("the cells that are new, or whose contracts changed"),
    workflow: z.string().optional().describe("the one to build them for, where one has them all"),
  }),
  needsTrust: true,

  async run({ proposal: named }, { cwd }) {
    const { root } = projectAt(cwd);
    const proposals = await proposalsOf(root);
    const { id, files, effects } = await acceptProposal(
      root,
      proposals,
      named ?? proposals.onlyOpen(),
    );
    const build = cellsToBuild(effects);
    const project = openProject(root);
    // Left to itself, `work` would build a shared cell on the branch of the first workflow to use it.
    const workflow = effects.workflows.find((name) => {
      const host = findWorkflow(project, name, root);
      return host && build.every((cell) => cellIdsOf(host).includes(cell));
    });
    const scope = workflow === undefined ? [] : ["--workflow", idWord(workflow)];
    const work = {
      command: ["mycelium work", ...build.map(idWord), ...scope, "--commit"].join(" "),
      why: "commits the manifests, and builds only the new and stale cells",
    };
    const next = build.length > 0 ? [work] : adviceOn(await readStatus(project));
    return { data: { id, files, build, workflow }, next };
  },

  describe: ({ id, files }) => `Proposal ${id} is accepted. It changed ${files.join(", ")}.`,
});
