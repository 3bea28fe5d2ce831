import * as vscode from "vscode";
import * as z from "zod";
import { CELL_STATES } from "../../authoring/status-shape.js";
import type { Result } from "../../commands/command.js";
import { type Arguments, argvOf } from "../../commands/parameters.js";
import { CLI_FILE } from "../cli.js";
import { running } from "../notify.js";
import { openTerminal } from "../terminal/terminals.js";
import { answerTo, type Editor, endWith, type Subject } from "./action.js";
import { askForInput } from "./general.js";
import { keyEnvironment, setApiKey } from "./key.js";
import { commandNamed, offerToSave, runWithProgress, stopAtErrors, stopWith } from "./perform.js";
import { pickTarget } from "./pick.js";

const COMMIT = "Commit and Launch";
const BY_HAND = "Write It Myself";
const SET_KEY = "Set API Key";

const preparedData = z.object({
  cells: z.array(
    z.object({
      id: z.string(),
      workflow: z.string(),
      state: z.enum(CELL_STATES),
      agents: z.array(z.string()).default([]),
    }),
  ),
});

export async function launch(editor: Editor, subject: Subject): Promise<void> {
  const { target, input } = await askForInput(editor, commandNamed("work"), subject);
  await launchWith(editor, target.root, { ...input, ...agentSettings(target.root) });
}

export async function launchAll(editor: Editor): Promise<void> {
  await launch(editor, await pickTarget(editor, {}, "Launch All Pending Cells", ["project"]));
}

/** Launches one cell with the user as its worker, whatever agent is set. */
export async function launchMyself(editor: Editor, subject: Subject): Promise<void> {
  const { root, workflow, cell = "" } = await pickTarget(editor, subject, BY_HAND, ["cell"]);
  await launchWith(editor, root, { targets: [cell], workflow, agent: "me" });
}

async function launchWith(editor: Editor, root: string, wanted: Arguments): Promise<void> {
  await offerToSave(editor, root);
  const { result, input } = await prepare(editor, root, wanted);
  stopAtErrors(result);
  const { cells } = preparedData.parse(result.data);
  // A cell that two workflows share gets one worker, not one for each.
  const pending = cells
    .filter(({ state }) => state === "pending")
    .filter(({ id }, index, all) => all.findIndex((other) => other.id === id) === index);
  if (pending.length === 0) sayNoneIsLeft(editor, root, result);
  editor.graph.choose(root, pending[0]?.workflow);

  for (const [index, { id, workflow, agents }] of pending.entries()) {
    const env = (agents.includes("builtin") && (await keyEnvironment(editor))) || {};
    const one = { ...input, targets: [id], workflow, commit: false };
    const argv = [CLI_FILE, ...argvOf(commandNamed("work"), one)];
    const { terminal, ended } = await openTerminal(id, { argv, cwd: root, env });
    editor.batches.add({ root, id, workflow }, ended);
    if (agents[0] === "me") editor.handover.expect({ root, id });
    else if (index === 0) terminal.show(true);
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
  const { cells } = preparedData.parse(data);
  if (!ok) endWith("warning", commandNamed("work").describe(data));
  if (cells.some(({ state }) => state === "working")) {
    endWith("info", "Nothing to launch: what is left already has a worker.");
  }
  const canLand = projects.cells().some((cell) => cell.root === root && cell.awaitsLanding);
  const what = cells.length === 1 ? "this cell passes" : "every cell passes";
  const buttons = { ...(canLand && { Land: running("mycelium.land", { root }) }) };
  endWith("info", `Nothing to launch: ${what}.`, buttons);
}

/** A setting that is left empty leaves the choice to mycelium.json. */
function agentSettings(root: string): Arguments {
  const settings = vscode.workspace.getConfiguration("mycelium", vscode.Uri.file(root));
  const names = ["agent", "agentCommand", "model"];
  return Object.fromEntries(names.map((name) => [name, settings.get<string>(name) || undefined]));
}
