import { join } from "node:path";
import pLimit from "p-limit";
import * as vscode from "vscode";
import { accept as acceptCommand } from "../../commands/accept.js";
import type { Result } from "../../commands/command.js";
import { decide as decideCommand } from "../../commands/decide.js";
import { decline as declineCommand } from "../../commands/decline.js";
import { design as designCommand } from "../../commands/design.js";
import type { Arguments } from "../../commands/parameters.js";
import { proposals as proposalsCommand } from "../../commands/proposals.js";
import type { Decision } from "../../design/decisions/decision.js";
import { describeInput, describeResult, letterOf } from "../../design/decisions/words.js";
import { openDecisionsOf, type Proposal } from "../../design/proposal.js";
import { Proposals } from "../../design/store.js";
import { Journal } from "../../journal/journal.js";
import { digestOf } from "../../system/digest.js";
import { SETTINGS_FILE } from "../../system/file-names.js";
import { unsavedDocuments } from "../documents.js";
import { running } from "../notify.js";
import { asLabel, withoutLinks } from "../text.js";
import { showProposalGraph } from "../views/proposal-graph.js";
import { answerTo, endWith, type Editor } from "./action.js";
import { askToPick, askToType } from "./ask.js";
import { keyEnvironment, setApiKey } from "./key.js";
import { agentSettings, launchWith } from "./launch.js";
import { offerToSave, runWithProgress, stopWith } from "./perform.js";
import { pickOne, pickTarget } from "./pick.js";
import { askForSpecifications, specificationsIn } from "./specifications.js";
import type { Subject } from "./subject.js";

const SET_KEY = "Set API Key";
/** "#42", and perhaps some words on it. */
const ISSUE = /^#(\d+)(?:\s+([^]+))?$/;

/** The reply is not shown from here: the control center follows it in the stored proposal. */
export async function design(editor: Editor, subject: Subject): Promise<void> {
  const { root } = await pickTarget(editor, subject, designCommand.title, ["project"]);
  const { cell, proposal } = subject;
  const text = (subject.words ?? (cell === undefined ? await askForMessage() : "")).trim();
  const [, issue, rest] = (proposal === undefined && ISSUE.exec(text)) || [];
  const message = issue === undefined ? text || undefined : rest;
  const attached = subject.attach ? await askForSpecifications(root) : [];
  const named = [...attached, ...specificationsIn(text, root)];
  const spec = named.length > 0 ? named : undefined;
  const input = { message, spec, issue, cell, proposal, ...conductorSettings(root) };
  await offerToSave(editor, root);
  await editor.controlCenter.show();

  const run = async (env?: Record<string, string>): Promise<Result["error"]> =>
    (await editor.cli.run(designCommand, input, { cwd: root, env })).error;
  let error = await run();
  // The stored key leaves its store only once it is clear that nothing else will do.
  if (error?.code === "no-agent" || error?.code === "no-key") {
    if (!(await keyEnvironment(editor))) {
      const options = { modal: true, detail: error.message };
      await answerTo(vscode.window.showInformationMessage("Before designing", options, SET_KEY));
      await setApiKey(editor);
    }
    error = await run(await keyEnvironment(editor));
  }
  if (error) stopWith(editor, error);
}

function askForMessage(): Promise<string> {
  return askToType({
    title: designCommand.title,
    prompt:
      "What should the application do? A file such as SPEC.md, or an issue such as #42, will do too.",
    validateInput: (text) => (text.trim() === "" ? "Say it in a sentence." : undefined),
  });
}

/** A setting that is left empty leaves the choice to mycelium.json. */
function conductorSettings(root: string): Arguments {
  const settings = vscode.workspace.getConfiguration("mycelium", vscode.Uri.file(root));
  const agent = settings.get<string>("designAgent") || undefined;
  return {
    agent,
    agentCommand: (agent === "acp" && settings.get<string>("agentCommand")) || undefined,
    dollars: settings.get<number | null>("designDollars") ?? undefined,
  };
}

/** A pick holds its proposal, so one that is pressed meanwhile would be refused. */
const inTurn = pLimit(1);

/** With no choice given, it goes through the open decisions. */
export async function decide(editor: Editor, subject: Subject): Promise<void> {
  const { root, proposal } = await pickProposal(editor, subject, decideCommand.title);
  const numbers = subject.choice ? [subject.choice.number] : openDecisionsOf(proposal);
  if (numbers.length === 0) endWith("info", `Proposal ${proposal.id} has no open decision.`);
  for (const number of numbers) {
    const decision = proposal.decisions[number - 1];
    if (!decision) continue;
    const letter = subject.choice ? subject.choice.letter : await askForReading(decision);
    let [answer, fault] = [letter, ""];
    for (;;) {
      if (letter === undefined) answer = await askForResult(decision, answer, fault);
      const input = { proposal: proposal.id, pick: [`${number}=${answer ?? ""}`] };
      const { error } = await inTurn(() => runWithProgress(editor, decideCommand, root, input));
      if (!error) break;
      if (letter !== undefined || error.code !== "usage") stopWith(editor, error);
      fault = error.message;
    }
  }
}

async function askForReading(decision: Decision): Promise<string | undefined> {
  const readings = decision.readings.map((reading, at) => {
    return {
      label: asLabel(reading.means),
      detail: asLabel(describeResult(reading)),
      letter: letterOf(at),
    };
  });
  const items = [...readings, { label: "Another result…", letter: undefined }];
  const placeHolder = `${decision.cell} is given ${describeInput(decision)}`;
  return (await askToPick(items, { title: decision.question, placeHolder })).letter;
}

function askForResult(
  decision: Decision,
  typed: string | undefined,
  fault: string,
): Promise<string> {
  return askToType({
    title: decision.question,
    prompt: withoutLinks(
      fault || `What must ${decision.cell} give for ${describeInput(decision)}?`,
    ),
    value: typed ?? describeResult(decision.picked ?? decision.readings[0] ?? {}),
  });
}

export async function accept(editor: Editor, subject: Subject): Promise<void> {
  await write(editor, subject);
}

export async function acceptAndBuild(editor: Editor, subject: Subject): Promise<void> {
  const { root, build, workflow } = await write(editor, subject);
  if (build.length > 0)
    await launchWith(editor, root, { targets: build, workflow, ...agentSettings(root) });
}

async function write(
  editor: Editor,
  subject: Subject,
): Promise<{ root: string; build: string[]; workflow?: string }> {
  const { root, proposal } = await pickProposal(editor, subject, acceptCommand.title);
  const settings = proposal.specs.length > 0 ? [SETTINGS_FILE] : [];
  const unsaved = [...proposal.edits.map(({ file }) => file), ...settings].filter((file) => {
    const { fsPath } = vscode.Uri.file(join(root, file));
    return unsavedDocuments((path) => path === fsPath).length > 0;
  });
  if (unsaved.length > 0) {
    const remedy = "Undo them; or save them, and have the conductor bring the proposal up to date.";
    endWith("warning", `Nothing was written: ${unsaved.join(", ")} has unsaved edits. ${remedy}`);
  }
  const { data, error } = await runWithProgress(editor, acceptCommand, root, {
    proposal: proposal.id,
  });
  if (error?.code === "outdated") {
    const goOn = { root, proposal: proposal.id, words: "" };
    endWith("warning", error.message, { "Bring It Up to Date": running("mycelium.design", goOn) });
  }
  if (error?.code === "undecided") {
    const pickNow = running("mycelium.decide", { root, proposal: proposal.id });
    endWith("warning", error.message, { "Pick Now": pickNow });
  }
  if (error) stopWith(editor, error);
  return { root, ...acceptCommand.data.parse(data) };
}

export async function decline(editor: Editor, subject: Subject): Promise<void> {
  const { root, proposal } = await pickProposal(editor, subject, declineCommand.title);
  const { error } = await runWithProgress(editor, declineCommand, root, {
    proposal: proposal.id,
  });
  if (error) stopWith(editor, error);
}

export async function showDiff(editor: Editor, subject: Subject): Promise<void> {
  const { proposal } = await pickProposal(editor, subject, proposalsCommand.title);
  const sides = proposal.edits.map(({ file, before, after }) => {
    // Named by their content, so that a diff that is open stays that of one version.
    const [left, right] = [before, after].map((text) =>
      text === undefined ? undefined : editor.reports.keep(file, text, digestOf(text)),
    );
    return [right ?? left, left, right];
  });
  if (sides.length === 0) endWith("info", `Proposal ${proposal.id} changes no file.`);
  await vscode.commands.executeCommand("vscode.changes", `Proposal ${proposal.id}`, sides);
}

export async function showGraphOfProposal(editor: Editor, subject: Subject): Promise<void> {
  const title = "Show a Proposal's Graph";
  const { root, proposals, proposal } = await pickProposal(editor, subject, title);
  const choices = proposal.effects.workflows.map((id) => ({ label: asLabel(id), value: id }));
  const ifNone = `Proposal ${proposal.id} changes no workflow.`;
  const workflow = subject.workflow ?? (await pickOne(choices, title, "Which workflow?", ifNone));
  showProposalGraph(editor.server, editor.graph.layoutThread, {
    root,
    proposals,
    id: proposal.id,
    workflow,
  });
}

async function pickProposal(
  editor: Editor,
  subject: Subject,
  title: string,
): Promise<{ root: string; proposals: Proposals; proposal: Proposal }> {
  const { root } = await pickTarget(editor, subject, title, ["project"]);
  const ifNone = "No proposal is open.";
  const journal = editor.projects.statusOf(root)?.journal ?? endWith("info", ifNone);
  const proposals = new Proposals(new Journal(journal));
  if (subject.proposal !== undefined) {
    return { root, proposals, proposal: proposals.read(subject.proposal) };
  }
  const choices = proposals
    .all()
    .filter(({ state }) => state === "open")
    .map((value) => ({ label: asLabel(`${value.id}. ${value.title}`), value }));
  const remedies = { "Design a Change": running("mycelium.design", { root }) };
  const proposal = await pickOne(choices, title, "Which proposal?", ifNone, remedies);
  return { root, proposals, proposal };
}
