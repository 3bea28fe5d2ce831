import { labelOf } from "../../agents/agent.js";
import * as decide from "../../design/decide.js";
import { chooseDesigner } from "../../design/designer.js";
import { openingOf } from "../../design/opening.js";
import { diffOf, outdatedIn } from "../../design/patch.js";
import { canBeAccepted, cellsToBuild, spentOn, type Proposal } from "../../design/proposal.js";
import { converse } from "../../design/rounds.js";
import { proposalsOf, type Proposals } from "../../design/store.js";
import { readIssue } from "../../github/issues.js";
import { cellIdsOf } from "../../project/cells.js";
import { findWorkflow, openProject, projectAt } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import type { DesignInput, ProposalReport, ProposalSummary } from "../design.js";

const START: NextStep = {
  command: "mycelium design TEXT",
  why: "has the conductor propose an edit",
};

export async function design(
  input: DesignInput,
  context: Context,
): Promise<Outcome<ProposalReport>> {
  const { message, issue, cell, proposal: given } = input;
  if ([message, issue, cell, given].every((one) => one === undefined)) {
    throw new Refusal("usage", "Say what the application should do, or give --issue or --cell.");
  }
  if (given !== undefined && (issue ?? cell) !== undefined) {
    throw new Refusal("usage", "--issue and --cell begin a proposal, so give them no --proposal.");
  }
  const { cwd, env, signal, report, show } = context;
  const project = projectAt(cwd);
  const { root, settings } = project;
  const proposals = await proposalsOf(root);
  const cellId = cell === undefined ? undefined : cellNamed(project, cell).id;
  const designer = await chooseDesigner(input, settings, env);
  const dollars = input.dollars ?? settings.design.dollars ?? settings.runDollars;
  if (dollars !== undefined && !designer.knowsCost) {
    context.warn(`The cost of ${labelOf(designer)} is unknown, so no limit on money can hold it.`);
  }
  const read =
    issue === undefined ? issue : await readIssue(issue, { cwd: root, env, signal, report });
  const id = given ?? proposals.add(openingOf({ message, cell: cellId, issue: read }, env)).id;

  const rounds = input.rounds ?? settings.design.rounds;
  const sitting = { project, proposals, designer, rounds, dollars, env, signal, report, show };
  const further = given === undefined ? undefined : message;
  const proposal = await converse(sitting, id, further);
  const data = reportOf(root, proposals, proposal);
  return { ok: proposal.isAnswered, data, next: nextOn(proposal, data) };
}

export async function list(
  id: number | undefined,
  { cwd, warn }: Context,
): Promise<Outcome<{ proposals: ProposalSummary[]; shown?: ProposalReport }>> {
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
}

export async function accept(
  named: number | undefined,
  cwd: string,
): Promise<Outcome<{ id: number; files: string[]; build: string[]; workflow?: string }>> {
  const { root } = projectAt(cwd);
  const proposals = await proposalsOf(root);
  const { id, edits, effects } = await decide.accept(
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
  return { data: { id, files: edits.map(({ file }) => file), build, workflow }, next };
}

export async function decline(
  named: number | undefined,
  cwd: string,
): Promise<Outcome<{ id: number }>> {
  const proposals = await proposalsOf(projectAt(cwd).root);
  const { id } = await decide.decline(proposals, named ?? proposals.onlyOpen());
  return { data: { id }, next: [START] };
}

function summaryOf(proposals: Proposals, proposal: Proposal): ProposalSummary {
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

function reportOf(root: string, proposals: Proposals, proposal: Proposal): ProposalReport {
  const { state, edits, effects, messages } = proposal;
  return {
    ...summaryOf(proposals, proposal),
    ...effects,
    messages,
    files: edits.map(({ file }) => file),
    diff: diffOf(edits),
    outdated: state === "open" ? outdatedIn(root, edits) : [],
  };
}

function nextOn(proposal: Proposal, { outdated }: ProposalReport): NextStep[] {
  const { id, state, effects } = proposal;
  if (state !== "open") return [START];
  const others = [
    { command: `mycelium design --proposal ${id} TEXT`, why: "says more to the conductor" },
    { command: `mycelium decline ${id}`, why: "closes it" },
  ];
  if (outdated.length > 0 || !proposal.isAnswered) return [goingOn(id), ...others];
  if (!canBeAccepted(proposal)) return others;
  const graphs = effects.workflows.slice(0, 1).map((workflow) => ({
    command: `mycelium graph ${idWord(workflow)} --proposal ${id}`,
    why: "draws it, with the changes marked",
  }));
  return [...graphs, { command: `mycelium accept ${id}`, why: "writes its manifests" }, ...others];
}

function goingOn(id: number): NextStep {
  return { command: `mycelium design --proposal ${id}`, why: "has the conductor go on" };
}
