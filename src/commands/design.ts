import * as z from "zod";
import { cellsToBuild, effectsSchema, proposalSchema } from "../design/proposal.js";
import { usageSchema } from "../journal/events.js";
import { describeSpending } from "../journal/usage.js";
import { defineCommand } from "./command.js";
import { WORKER_FLAGS } from "./terms/launch.js";

const number = z.coerce.number().int().min(1).optional();
const named = z.object({
  proposal: number.describe("its number; by default, the one that is open"),
});

const summarySchema = proposalSchema
  .pick({ id: true, state: true, title: true, isAnswered: true })
  .extend({
    issue: z.int().optional(),
    isReplying: z.boolean(),
    usage: usageSchema.describe("of all its replies"),
  });

const reportSchema = summarySchema.extend({
  ...effectsSchema.shape,
  messages: proposalSchema.shape.messages,
  files: z.array(z.string()).describe("the manifests that it changes, from the project's root"),
  diff: z.string(),
  outdated: z.array(z.string()).describe("the files that have changed since it was made"),
});

const designInput = z.object({
  message: z.string().trim().min(1).optional().describe("what the application should do"),
  issue: number.describe("a GitHub issue to design for"),
  cell: z.string().optional().describe("a cell at an impasse, to make clearer or to split"),
  proposal: number.describe("an open proposal to go on with"),
  agent: z
    .enum(["builtin", "claude", "codex", "gemini", "command"])
    .optional()
    .describe("who conducts; by default, the first at hand"),
  agentCommand: WORKER_FLAGS.agentCommand,
  model: WORKER_FLAGS.model,
  rounds: number.describe("the most times that the conductor edits; by default, 4"),
  dollars: z.number().positive().optional().describe("the most money for this message"),
});

export type DesignInput = z.output<typeof designInput>;
export type ProposalSummary = z.output<typeof summarySchema>;
export type ProposalReport = z.output<typeof reportSchema>;

export const design = defineCommand({
  name: "design",
  title: "Design a Change",
  summary: "Have the conductor propose an edit of the manifests, which you then accept or decline",
  input: designInput,
  positionals: ["message"],
  examples: [
    'mycelium design "add a second factor to sign-in"',
    'mycelium design --proposal 1 "lock the account after five wrong codes"',
    "mycelium design --issue 42 --dollars 1",
    "mycelium design --cell order/total",
  ],
  data: reportSchema,
  needsTrust: true,
  duration: "long",

  run: async (input, context) => (await import("./actions/design.js")).design(input, context),

  describe: describeProposal,
});

export const proposals = defineCommand({
  name: "proposals",
  title: "Show a Proposal's Diff",
  summary: "List the conductor's proposals, or show one with its conversation and its diff",
  input: z.object({ proposal: number.describe("its number; with none, all are listed") }),
  positionals: ["proposal"],
  examples: ["mycelium proposals", "mycelium proposals 1"],
  data: z.object({ proposals: z.array(summarySchema), shown: reportSchema.optional() }),
  needsTrust: true,
  readsOnly: true,

  run: async ({ proposal }, context) =>
    (await import("./actions/design.js")).list(proposal, context),

  describe({ proposals, shown }) {
    if (!shown) return proposals.map(describeSummary).join("\n") || "There is no proposal yet.";
    const said = shown.messages.map(({ from, text }) => `${from}:\n${indented(text)}\n`);
    return [...said, describeProposal(shown)].join("\n");
  },
});

export const accept = defineCommand({
  name: "accept",
  title: "Accept a Proposal",
  summary: "Write a proposal's manifests, unless they have changed since it was made",
  input: named,
  positionals: ["proposal"],
  examples: ["mycelium accept", "mycelium accept 2"],
  data: z.object({
    id: z.int(),
    files: z.array(z.string()),
    build: z.array(z.string()).describe("the cells that are new, or whose contracts changed"),
    workflow: z.string().optional().describe("the one to build them for, where one has them all"),
  }),
  needsTrust: true,

  run: async ({ proposal }, { cwd }) => (await import("./actions/design.js")).accept(proposal, cwd),

  describe: ({ id, files }) => `Proposal ${id} is accepted. It changed ${files.join(", ")}.`,
});

export const decline = defineCommand({
  name: "decline",
  title: "Decline a Proposal",
  summary: "Close a proposal, and write nothing",
  input: named,
  positionals: ["proposal"],
  examples: ["mycelium decline", "mycelium decline 2"],
  data: z.object({ id: z.int() }),
  needsTrust: true,

  run: async ({ proposal }, { cwd }) =>
    (await import("./actions/design.js")).decline(proposal, cwd),

  describe: ({ id }) => `Proposal ${id} is declined.`,
});

function describeSummary({ id, state, title, isReplying, usage }: ProposalSummary): string {
  const facts = [isReplying ? "being written" : state, describeSpending(usage)].filter(Boolean);
  return `Proposal ${id}: ${title} (${facts.join("; ")})`;
}

function describeProposal(report: ProposalReport): string {
  const { diff, added, stale, removed, errors, warnings, outdated } = report;
  const lists = {
    "New cells": added,
    "Stale cells, to build again": stale,
    "Cells no longer used, whose files stay": removed,
  };
  const reach = Object.entries(lists)
    .filter(([, ids]) => ids.length > 0)
    .map(([title, ids]) => `${title}: ${ids.join(", ")}`);
  if (cellsToBuild(report).length === 0) reach.push("No cell needs building.");
  return [
    diff,
    ...errors,
    ...warnings,
    describeSummary(report),
    ...(diff === "" ? ["It changes no file."] : errors.length > 0 ? ["It has errors."] : reach),
    outdated.length > 0 && `Changed since it was made: ${outdated.join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function indented(text: string): string {
  return text.replace(/^/gm, "  ");
}
