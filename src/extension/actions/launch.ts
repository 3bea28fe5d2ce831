import * as vscode from "vscode";
import { agentNamed } from "../../agents/registry.js";
import { launchReportSchema } from "../../build/report-shape.js";
import type { Result } from "../../commands/command.js";
import { argvOf, type Arguments } from "../../commands/parameters.js";
import { git } from "../../git/git.js";
import { findRepository } from "../../git/repository.js";
import { messageOf } from "../../syntax/words.js";
import { CLI_FILE } from "../cli.js";
import { running } from "../notify.js";
import { distinctCells, type PlacedCell } from "../projects.js";
import { runInTerminal } from "../terminal/terminals.js";
import { answerTo, endWith, type Editor } from "./action.js";
import { askToType } from "./ask.js";
import { askForInput } from "./general.js";
import { keyEnvironment, setApiKey } from "./key.js";
import { commandNamed, offerToSave, runWithProgress, stopAtErrors, stopWith } from "./perform.js";
import { pickAmong, pickHeld, pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

const COMMIT = "Commit and Launch";
const START = "Set Up Git and Launch";
const BY_HAND = "Write It Myself";
const SET_KEY = "Set API Key";

/** Each is named as its flag of `work`. */
const SETTINGS = [
  "agent",
  "agentCommand",
  "model",
  "jobs",
  "attempts",
  "review",
  "crossCheckWith",
  "cellDollars",
  "runDollars",
];

export async function launch(editor: Editor, subject: Subject): Promise<void> {
  const { target, input } = await askForInput(editor, commandNamed("work"), subject);
  // From its row under a parent, a sub-workflow is built as a part of that.
  const workflow = subject.top ?? input.workflow;
  await launchWith(editor, target.root, { ...input, workflow, ...agentSettings(target.root) });
}

export async function launchAll(editor: Editor): Promise<void> {
  await launch(editor, await pickTarget(editor, {}, "Launch All Pending Cells", ["project"]));
}

/** Launches one cell with the user as its worker, whatever agent is set. */
export async function launchMyself(editor: Editor, subject: Subject): Promise<void> {
  const { root, workflow, cell = "" } = await pickTarget(editor, subject, BY_HAND, ["cell"]);
  await launchWith(editor, root, { targets: [cell], workflow, agent: "me" });
}

/** Gives a cell to a fresh worker, with a note if the user has one. */
export async function retry(editor: Editor, subject: Subject): Promise<void> {
  const unfinished = editor.projects
    .cells()
    .filter(({ awaitsApproval, ended }) => awaitsApproval ?? ended !== undefined);
  const ifNone = "No cell has unfinished work to try again.";
  const cell = await pickAmong(unfinished, subject, commandNamed("retry").title, ifNone);
  const note = await askToType({
    title: `Retry ${cell.id}`,
    prompt: "What should its next worker be told? Leave this empty to just try again.",
  });
  await sendBack(editor, cell, note);
}

export async function reject(editor: Editor, subject: Subject): Promise<void> {
  const cell = await pickHeld(editor, subject, "Reject");
  const note = await askToType({
    title: `Reject ${cell.id}`,
    prompt: "What is wrong with it? A fresh worker starts from its code, and is told this.",
  });
  await sendBack(editor, cell, note);
}

async function sendBack(editor: Editor, cell: PlacedCell, note: string): Promise<void> {
  const { root, id, workflow } = cell;
  await offerToSave(editor, root);
  const { result, input } = await prepare(editor, root, { targets: [id], ...agentSettings(root) });
  stopAtErrors(result);
  // No agent is chosen ahead for a cell that waits for review, so its last one is expected.
  const last = (await editor.projects.activityOf(root))?.lastAgentOf(id);
  const agents = launchReportSchema.parse(result.data).cells[0]?.agents ?? [
    String(input.agent ?? last),
  ];
  const argv = argvOf(commandNamed("retry"), {
    ...input,
    cell: id,
    note: note.trim() || undefined,
  });
  (await startWorker(editor, { root, id, workflow }, argv, agents))?.show(true);
}

/** One launcher takes these cells in turn, until the scenario passes. */
export async function handOver(
  editor: Editor,
  cell: { root: string; id: string; workflow: string },
  wanted: { targets: string[]; scenario: string },
): Promise<void> {
  const { root, id, workflow } = cell;
  await offerToSave(editor, root);
  const { result, input } = await prepare(editor, root, {
    ...wanted,
    workflow,
    ...agentSettings(root),
  });
  stopAtErrors(result);
  const { agents = [] } =
    launchReportSchema.parse(result.data).cells.find((it) => it.id === id) ?? {};
  const argv = argvOf(commandNamed("work"), { ...input, commit: false });
  (await startWorker(editor, cell, argv, agents))?.show(true);
}

/** Gives the worker's terminal, unless the worker is the user, who gets the files instead. */
async function startWorker(
  editor: Editor,
  cell: { root: string; id: string; workflow: string },
  argv: string[],
  agents: string[],
): Promise<vscode.Terminal | undefined> {
  const env =
    (agents.some((name) => agentNamed(name)?.needsApiKey) && (await keyEnvironment(editor))) || {};
  const order = { argv: [CLI_FILE, ...argv], cwd: cell.root, env };
  const { terminal, ended } = await runInTerminal(editor.projects.labelOf(cell), order);
  void editor.batches.during(cell, ended);
  if (!agentNamed(agents[0])?.isPerson) return terminal;
  editor.manualWork.expect(cell);
  return undefined;
}

export async function launchWith(editor: Editor, root: string, wanted: Arguments): Promise<void> {
  await offerToSave(editor, root);
  const { result, input } = await prepare(editor, root, wanted);
  stopAtErrors(result);
  const { cells } = launchReportSchema.parse(result.data);
  // A cell that two workflows share gets one worker, not one for each.
  const pending = cells
    .filter(({ state, awaitsApproval }) => state === "pending" && !awaitsApproval)
    .filter(({ id }, index, all) => all.findIndex((other) => other.id === id) === index);
  if (pending.length === 0) sayNoneIsLeft(editor, root, result);
  editor.graph.choose(root, pending[0]?.workflow);

  for (const [index, { id, workflow, agents = [] }] of pending.entries()) {
    const argv = argvOf(commandNamed("work"), { ...input, targets: [id], workflow, commit: false });
    const terminal = await startWorker(editor, { root, id, workflow }, argv, agents);
    if (index === 0) terminal?.show(true);
  }
}

/** Does all but start workers. Where that is refused, the user is offered the way past. */
async function prepare(
  editor: Editor,
  root: string,
  input: Arguments,
  key?: Record<string, string>,
): Promise<{ result: Result; input: Arguments }> {
  const command = commandNamed("work");
  const result = await runWithProgress(editor, command, root, { ...input, prepare: true }, key);
  const { error } = result;
  if (!error) return { result, input };
  if (
    error.code === "no-commit" ||
    (error.code === "no-repository" && /git init/.test(error.message))
  ) {
    const what = error.code === "no-commit" ? "has no commit yet" : "is not in a git repository";
    const plan =
      "Mycelium can set that up, and commit only the manifests and the files that it made.";
    await offer(`Workers build on git branches, and this folder ${what}. ${plan}`, START);
    await startRepository(root);
    return prepare(editor, root, { ...input, commit: true }, key);
  }
  if (error.code === "uncommitted") {
    await offer(error.message, COMMIT);
    return prepare(editor, root, { ...input, commit: true }, key);
  }
  if (error.code !== "no-agent" && error.code !== "no-key") stopWith(editor, error);

  // The stored key leaves its store only once it is clear that nothing else will do.
  const stored = key ? undefined : await keyEnvironment(editor);
  if (stored) return prepare(editor, root, input, stored);
  if ((await offer(error.message, BY_HAND, SET_KEY)) === BY_HAND) {
    return prepare(editor, root, { ...input, agent: "me", agentCommand: undefined });
  }
  await setApiKey(editor);
  const builtin = { ...input, agent: "builtin", agentCommand: undefined };
  return prepare(editor, root, builtin, await keyEnvironment(editor));
}

function offer(why: string, ...buttons: string[]): Promise<string> {
  const options = { modal: true, detail: why };
  return answerTo(vscode.window.showInformationMessage("Before launching", options, ...buttons));
}

function sayNoneIsLeft({ projects }: Editor, root: string, { ok, data }: Result): never {
  const {
    cells,
    integrations = [],
    scenarios = [],
    conductors = [],
  } = launchReportSchema.parse(data);
  const look = { "Open Control Center": running("mycelium.showControlCenter") };
  if (!ok) endWith("warning", commandNamed("work").describe(data));
  const failed = integrations.find(({ passed }) => !passed);
  if (failed) endWith("warning", `Every cell passes, but ${failed.file} fails.`, look);
  const wrong = scenarios.find(({ state }) => state === "failing");
  if (wrong) {
    const subject = { root, workflow: wrong.workflow, scenario: wrong.name };
    endWith(
      "warning",
      `Nothing to launch, but the scenario "${wrong.name}" fails. ${wrong.message}`,
      {
        ...(wrong.suspects?.length && {
          "Hand to Workers": running("mycelium.handOverScenario", subject),
        }),
      },
    );
  }
  const stuck = conductors.find(({ state }) => state === "failing");
  if (stuck) endWith("warning", `${stuck.workflow} is not folded. ${stuck.message}`, look);
  if (cells.some(({ awaitsApproval }) => awaitsApproval)) {
    endWith("info", "Nothing to launch: what is left waits for your approval.", look);
  }
  if (cells.some(({ state }) => state === "working")) {
    endWith("info", "Nothing to launch: what is left already has a worker.");
  }
  const canLand = distinctCells(projects.cells()).some(
    (cell) => cell.root === root && cell.awaitsLanding,
  );
  const what = cells.length === 1 ? "this cell passes" : "every cell passes";
  const buttons = { ...(canLand && { Land: running("mycelium.land", { root }) }) };
  endWith("info", `Nothing to launch: ${what}.`, buttons);
}

/** A setting that is left empty leaves the choice to mycelium.json. */
export function agentSettings(root: string): Arguments {
  const settings = vscode.workspace.getConfiguration("mycelium", vscode.Uri.file(root));
  const valueOf = (name: string): Arguments[string] =>
    settings.get<string | number | boolean | null>(name) || undefined;
  const crossCheck = valueOf("crossCheck");
  return {
    ...Object.fromEntries(SETTINGS.map((name) => [name, valueOf(name)])),
    // Settings that users have stored may have it under the name of its flag.
    tdd: valueOf("testFirst") ?? valueOf("tdd"),
    crossCheck: crossCheck === undefined ? undefined : crossCheck === "always",
  };
}

/** Gives work a commit to start from. It is empty: which of their files to commit is the user's choice. */
async function startRepository(root: string): Promise<void> {
  try {
    if (!(await findRepository(root))) await git(root, ["init"]);
    await git(
      root,
      ["commit", "--allow-empty", "--only", "--message", "chore: start the project"],
      { hooks: true },
    );
  } catch (error) {
    endWith("warning", messageOf(error));
  }
}
