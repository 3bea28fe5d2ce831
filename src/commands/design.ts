import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { labelOf } from "../agents/agent.js";
import { chooseDesigner } from "../agents/choose.js";
import { DESIGNERS } from "../agents/registry.js";
import { DEFAULT_RUN_DOLLARS } from "../agents/settings.js";
import { openingOf, requestFor } from "../design/opening.js";
import { converse } from "../design/rounds.js";
import { specificationsNamed } from "../design/specification.js";
import { proposalsOf } from "../design/store.js";
import { readIssue } from "../github/issues.js";
import { projectAt } from "../project/project.js";
import { cellNamed } from "../project/selection.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand } from "./command.js";
import { SEVERAL } from "./parameters.js";
import { WORKER_FLAGS } from "./shared/launch.js";
import {
  describeProposal,
  nextOn,
  positiveInteger,
  reportOf,
  reportSchema,
} from "./shared/proposal-report.js";

const designInput = z.object({
  message: z.string().trim().min(1).optional().describe("what the application should do"),
  spec: z
    .array(z.string())
    .optional()
    .describe("a specification's files, in Markdown or plain text")
    .register(SEVERAL),
  issue: positiveInteger.describe("a GitHub issue to design for"),
  cell: z.string().optional().describe("a cell at an impasse, to make clearer or to split"),
  proposal: positiveInteger.describe("an open proposal to go on with"),
  agent: z
    .enum(DESIGNERS.map(({ name }) => name))
    .optional()
    .describe("who conducts; by default, the first at hand"),
  agentCommand: WORKER_FLAGS.agentCommand,
  model: WORKER_FLAGS.model,
  rounds: positiveInteger.describe("the most times that the conductor edits; by default, 4"),
  dollars: z.number().positive().optional().describe("the most money for this message"),
});

export const design = defineCommand({
  name: "design",
  title: "Design a Change",
  summary: "Have the conductor propose an edit of the manifests, which you then accept or decline",
  input: designInput,
  positionals: ["message"],
  examples: [
    'mycelium design "add a second factor to sign-in"',
    'mycelium design --proposal 1 "lock the account after five wrong codes"',
    "mycelium design --spec SPEC.md docs/returns.md",
    "mycelium design --issue 42 --dollars 1",
    "mycelium design --cell order/total",
  ],
  data: reportSchema,
  needsTrust: true,
  duration: "long",

  async run(input, context) {
    const { issue, cell, proposal: given } = input;
    const { message, files } = wordsAndFiles(input, context.cwd);
    if ([message, files[0], issue, cell, given].every((one) => one === undefined)) {
      throw new Refusal(
        "usage",
        "Say what the application should do, or give --spec, --issue or --cell.",
      );
    }
    if (given !== undefined && (issue ?? cell) !== undefined) {
      throw new Refusal(
        "usage",
        "--issue and --cell begin a proposal, so give them no --proposal.",
      );
    }
    const { cwd, env, signal, report, show } = context;
    const project = projectAt(cwd);
    const { root, settings } = project;
    const proposals = await proposalsOf(root);
    const cellId = cell === undefined ? undefined : cellNamed(project, cell).id;
    const specs = specificationsNamed(project, cwd, files);
    const designer = chooseDesigner(input, settings, env);
    const chosen = input.dollars ?? settings.design.dollars ?? settings.runDollars;
    const dollars = chosen ?? DEFAULT_RUN_DOLLARS;
    if (chosen !== undefined && !designer.reports.includes("costUsd")) {
      context.warn(
        `The cost of ${labelOf(designer)} is unknown, so no limit on money can hold it.`,
      );
    }
    const read =
      issue === undefined ? issue : await readIssue(issue, { cwd: root, env, signal, report });
    const id =
      given ?? proposals.add(openingOf({ message, specs, cell: cellId, issue: read }, env)).id;

    const rounds = input.rounds ?? settings.design.rounds;
    const terms = { project, proposals, designer, rounds, dollars };
    const further = given === undefined ? {} : { message: message ?? requestFor(specs), specs };
    const proposal = await converse({ ...terms, env, signal, report, show }, id, further);
    const data = reportOf(root, proposals, proposal);
    return { ok: proposal.isAnswered, data, next: nextOn(proposal, data) };
  },

  describe: describeProposal,
});

/** A sentence that follows the files of --spec is the message. */
function wordsAndFiles(
  { message, spec = [] }: z.output<typeof designInput>,
  cwd: string,
): { message?: string; files: string[] } {
  const last = spec.at(-1) ?? "";
  const isSentence =
    spec.length > 1 &&
    /\s/.test(last) &&
    !/\.\w{1,8}$/.test(last) &&
    !existsSync(resolve(cwd, last));
  if (message === undefined && isSentence) return { message: last, files: spec.slice(0, -1) };
  return { message, files: spec };
}
