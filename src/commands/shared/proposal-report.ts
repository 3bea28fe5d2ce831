import * as z from "zod";
import { waysToDecide } from "../../design/accept.js";
import { decisionSchema, type Decision } from "../../design/decisions/decision.js";
import {
  describeInput,
  describeResult,
  letterOf,
  pickedReadingOf,
} from "../../design/decisions/words.js";
import { diffOf, outdatedIn } from "../../design/patch.js";
import {
  awaitsPerson,
  canBeAccepted,
  cellsToBuild,
  effectsSchema,
  openDecisionsOf,
  proposalSchema,
  spentOn,
  type Proposal,
} from "../../design/proposal.js";
import type { Proposals } from "../../design/store.js";
import { usageSchema } from "../../journal/events.js";
import { describeSpending } from "../../journal/usage.js";
import { counted, listed } from "../../syntax/words.js";
import type { NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import { table } from "./table.js";

export const START: NextStep = {
  command: "mycelium design TEXT",
  why: "has the conductor propose an edit",
};

export const positiveInteger = z.coerce.number().int().min(1).optional();
export const proposalInput = z.object({
  proposal: positiveInteger.describe("its number; by default, the one that is open"),
});

export const summarySchema = proposalSchema
  .pick({ id: true, state: true, title: true, isAnswered: true })
  .extend({
    issue: z.int().optional(),
    isReplying: z.boolean(),
    usage: usageSchema.describe("of all its replies"),
  });

export const reportSchema = summarySchema.extend({
  ...effectsSchema.shape,
  messages: proposalSchema.shape.messages,
  specs: z.array(z.string()).describe("the specifications that it was given"),
  decisions: z
    .array(decisionSchema)
    .describe("numbered from 1, for the person to pick with decide"),
  files: z.array(z.string()).describe("the manifests that it changes, from the project's root"),
  diff: z.string(),
  outdated: z.array(z.string()).describe("the files that have changed since it was made"),
});

export type ProposalSummary = z.output<typeof summarySchema>;
export type ProposalReport = z.output<typeof reportSchema>;

export function describeSummary({ id, state, title, isReplying, usage }: ProposalSummary): string {
  const facts = [isReplying ? "being written" : state, describeSpending(usage)].filter(Boolean);
  return `Proposal ${id}: ${title} (${facts.join("; ")})`;
}

export function describeProposal(report: ProposalReport): string {
  const { diff, added, stale, removed, errors, warnings, outdated, uncovered, decisions } = report;
  const lists = {
    "New cells": added,
    "Stale cells, to build again": stale,
    "Cells no longer used, whose files stay": removed,
  };
  const reach = Object.entries(lists)
    .filter(([, ids]) => ids.length > 0)
    .map(([title, ids]) => `${title}: ${ids.join(", ")}`);
  if (report.fields.length > 0) reach.push(["Fields that change:", ...report.fields].join("\n  "));
  if (cellsToBuild(report).length === 0) reach.push("No cell needs building.");
  if (uncovered.length > 0) reach.push(`Sections that no cell covers: ${listed(uncovered, 20)}`);
  const open = openDecisionsOf(report).length;
  return [
    diff,
    ...decisions.map((decision, at) => `${describeDecision(decision, at)}\n`),
    ...errors,
    ...warnings,
    describeSummary(report),
    ...(diff === "" ? ["It changes no file."] : errors.length > 0 ? ["It has errors."] : reach),
    open > 0 &&
      report.state === "open" &&
      `It waits for your pick in ${counted(open, "decision")}.`,
    outdated.length > 0 && `Changed since it was made: ${outdated.join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeDecision(decision: Decision, at: number): string {
  const { cell, section, question, readings, picked } = decision;
  const chosen = pickedReadingOf(decision);
  const rows = readings.flatMap((reading, index) => [
    [`  ${index === chosen ? "✓" : " "} ${letterOf(index)}`, reading.means],
    ["", describeResult(reading)],
  ]);
  const own = picked && chosen < 0 ? [["  ✓ own", describeResult(picked)]] : [];
  return [
    `Decision ${at + 1}: ${question} (${[cell, section].filter(Boolean).join(", ")})`,
    ...table([["  Given", describeInput(decision)], ...rows, ...own]),
  ].join("\n");
}

export function summaryOf(proposals: Proposals, proposal: Proposal): ProposalSummary {
  const { id, state, title, isAnswered, issue } = proposal;
  const isReplying = proposals.isHeld(id);
  return {
    id,
    state,
    title,
    isAnswered,
    issue: issue?.number,
    isReplying,
    usage: spentOn(proposal),
  };
}

export function reportOf(root: string, proposals: Proposals, proposal: Proposal): ProposalReport {
  const { state, edits, effects, messages, specs, decisions } = proposal;
  return {
    ...summaryOf(proposals, proposal),
    ...effects,
    messages,
    specs: specs.map(({ file }) => file),
    decisions,
    files: edits.map(({ file }) => file),
    diff: diffOf(edits),
    outdated: state === "open" ? outdatedIn(root, proposal) : [],
  };
}

export function nextOn(proposal: Proposal, { outdated }: ProposalReport): NextStep[] {
  const { id, state, effects } = proposal;
  if (state !== "open") return [START];
  const others = [
    { command: `mycelium design --proposal ${id} TEXT`, why: "says more to the conductor" },
    { command: `mycelium decline ${id}`, why: "closes it" },
  ];
  if (outdated.length > 0 || !proposal.isAnswered) return [goingOn(id), ...others];
  if (!awaitsPerson(proposal)) return others;
  if (!canBeAccepted(proposal)) return [...waysToDecide(proposal), ...others];
  const graphs = effects.workflows.slice(0, 1).map((workflow) => ({
    command: `mycelium graph ${idWord(workflow)} --proposal ${id}`,
    why: "draws it, with the changes marked",
  }));
  return [...graphs, { command: `mycelium accept ${id}`, why: "writes its manifests" }, ...others];
}

function goingOn(id: number): NextStep {
  return { command: `mycelium design --proposal ${id}`, why: "has the conductor go on" };
}
