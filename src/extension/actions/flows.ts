import type * as vscode from "vscode";
import type { HistoryData } from "../../commands/history.js";
import { describeSpending } from "../../journal/usage.js";
import { drawnRun } from "../../run/drawn-run.js";
import type { RunSummary } from "../../run/summary.js";
import { shippedFile } from "../../system/installation.js";
import { AS_NODE } from "../cli.js";
import { runInTerminal } from "../terminal/terminals.js";
import { asLabel } from "../text.js";
import { endWith, type Editor } from "./action.js";
import { askToPick } from "./ask.js";
import { keyEnvironment } from "./key.js";
import { commandNamed, offerToSave, perform, showResult } from "./perform.js";
import { pickTarget } from "./pick.js";
import type { Subject, Target } from "./subject.js";

const MOST_LISTED = 200;

const ICONS: Record<RunSummary["status"], string> = {
  running: "sync~spin",
  completed: "pass",
  halted: "debug-pause",
  failed: "error",
  interrupted: "debug-disconnect",
  skipped: "debug-step-over",
  missed: "clock",
};

/** In a terminal, where its runs scroll past, Ctrl+C ends it, and a reload of the window does not. */
export async function serve(editor: Editor, subject: Subject): Promise<void> {
  const { root } = await pickTarget(editor, subject, commandNamed("serve").title, ["project"]);
  await offerToSave(editor, root);
  const argv = [shippedFile("dist/cli.js"), "serve"];
  const env = { ...AS_NODE, ...(await keyForPrompts(editor, { root })) };
  const label = `serve ${editor.projects.nameOf(root)}`;
  const { terminal } = await runInTerminal(label, { argv, cwd: root, env });
  terminal.show();
}

/** Lists the runs, and shows the one that is picked: its trace as text, and its path in the graph. */
export async function history(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("history");
  const { root } = await pickTarget(editor, subject, command.title, ["project"]);
  const listed = await perform(editor, command, root, {
    name: subject.workflow,
    limit: MOST_LISTED,
  });
  const { runs } = listed.data as HistoryData;
  if (runs.length === 0) endWith("info", "No run is recorded yet.");
  const question = { title: command.title, placeHolder: "Which run?" };
  const { run } = await askToPick(runs.map(choiceOf), question);

  const result = await perform(editor, command, root, { name: run.id });
  const { report } = result.data as HistoryData;
  if (report) {
    editor.graph.showRun(root, run.workflow, drawnRun(root, report));
    await editor.graph.focus();
  }
  await showResult(editor, command, result, run.id.slice(0, 8));
}

/** The stored key goes to a project's code only where a prompt needs it. */
export async function keyForPrompts(
  editor: Editor,
  { root, workflow }: Target,
): Promise<Record<string, string> | undefined> {
  const workflows = editor.projects.outlines?.find((it) => it.root === root)?.workflows ?? [];
  const isNeeded = workflows.some(({ id, prompts }) => (workflow ?? id) === id && prompts);
  return isNeeded ? keyEnvironment(editor) : undefined;
}

function choiceOf(run: RunSummary): vscode.QuickPickItem & { run: RunSummary } {
  const { workflow, trigger, startedAt, status, exit, usage, message } = run;
  const facts = [
    status,
    exit,
    trigger,
    new Date(startedAt).toLocaleString(),
    describeSpending(usage),
  ];
  return {
    label: `$(${ICONS[status]}) ${asLabel(workflow)}`,
    description: asLabel(facts.filter(Boolean).join(" · ")),
    detail: message && asLabel(message),
    run,
  };
}
