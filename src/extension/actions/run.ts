import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Command } from "../../commands/command.js";
import type { Arguments } from "../../commands/parameters.js";
import { linesOnUnfinished } from "../../commands/shared/run-report.js";
import { fileIn } from "../../project/project.js";
import { stateOfRun, waitsOfRun, type SavedRunState } from "../../run/halted-runs.js";
import { runReport } from "../../run/messages.js";
import { RUNS_FOLDER } from "../../runtime/halts/file-store.js";
import { nameOf } from "../../runtime/steps/result.js";
import { saveAll, unsavedDocuments } from "../documents.js";
import { notify } from "../notify.js";
import { asLabel } from "../text.js";
import { answerTo, Dismissed, endWith, unlessDismissed, type Editor } from "./action.js";
import { askToPick } from "./ask.js";
import { keyForPrompts } from "./flows.js";
import { askForInput } from "./general.js";
import { commandNamed, perform, showResult, stopAtErrors } from "./perform.js";
import { pickTarget } from "./pick.js";
import type { Subject, Target } from "./subject.js";

const CONFIGURATION = /^(package(-lock)?|[jt]sconfig.*|mycelium(\.local)?|\..*)\.json$/;
const MOST_FILES = 500;
const BROWSE = { label: "$(folder-opened) Browse…", path: undefined };
const NO_FILE = { label: "$(circle-slash) No input", path: undefined };
/** Each goes before the time at which the run was saved. */
const STATES: Record<SavedRunState["state"], string> = {
  halted: "halted",
  running: "running since",
  failed: "failed",
  interrupted: "interrupted in its resume of",
  unconfirmed: "not committed since",
};

/** Runs a workflow on a JSON file of the user's choice, and shows the trace. */
export async function run(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("run");
  const { target, input } = await askForInput(editor, command, subject);
  await runOn(editor, command, target, { ...input, input: await pickInput(target, command.title) });
}

export async function resume(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("resume");
  const { root } = await pickTarget(editor, subject, command.title, ["project"]);
  const { id, workflow } = await pickHaltedRun(root, command.title);
  const target = { root, workflow };
  const at = await pickWait(root, id, command.title);
  const input = { id, at, input: await pickInput(target, command.title) };
  const { error } = runReport.safeParse(await runOn(editor, command, target, input)).data ?? {};
  if (error?.kind !== "outdated") return;
  const resuming = (outdated: string) => (): Promise<unknown> =>
    runOn(editor, command, target, { id, outdated }).catch(unlessDismissed);
  const step = nameOf(error.path);
  notify("warning", `${step} has finished, but no longer fits the rest of the run.`, {
    "Keep Its Result": resuming("keep"),
    // With no keys to name, the run has gone another way, and would not come to the step again.
    ...(error.keys.length > 0 && { "Run It Again": resuming("rerun") }),
  });
}

/** Undefined where the input's keys are to say which step it is for. */
async function pickWait(root: string, id: string, title: string): Promise<string | undefined> {
  const waits = await waitsOfRun(root, id);
  if (waits.length < 2) return undefined;
  const choices = [
    { label: "Whichever the input fits", at: undefined },
    ...waits.map((at) => ({ label: asLabel(at), at })),
  ];
  return (await askToPick(choices, { title, placeHolder: "Several steps wait. Which one?" })).at;
}

/** Newest first. A run that cannot be read is listed too, so that `resume` can say why. */
async function pickHaltedRun(
  root: string,
  title: string,
): Promise<{ id: string; workflow?: string }> {
  const folder = join(root, RUNS_FOLDER);
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".json"));
  if (names.length === 0) endWith("info", "No run is halted in this project.");
  const choices = await Promise.all(
    names.map(async (name) => {
      const id = basename(name, ".json");
      const saved = await stateOfRun(root, id).catch(() => undefined);
      const workflow = saved?.workflow;
      const { mtime } = await stat(join(folder, name));
      const description = `${STATES[saved?.state ?? "halted"]} ${mtime.toLocaleString()}`;
      const detail = asLabel([id, ...linesOnUnfinished(saved ?? {})].join("  "));
      return { label: asLabel(workflow ?? "?"), description, detail, id, workflow, mtime };
    }),
  );
  choices.sort((a, b) => b.mtime.getTime() - a.mtime.getTime());
  const question = { title, placeHolder: "Which run?", matchOnDetail: true };
  return askToPick(choices, question);
}

/** Shows the trace, and gives the run's report. */
async function runOn(
  editor: Editor,
  command: Command,
  target: Target,
  input: Arguments,
): Promise<unknown> {
  if (!(await saveAll(unsavedDocuments((path) => path === input.input)))) throw new Dismissed();
  const env = await keyForPrompts(editor, target);
  const result = await perform(editor, command, target.root, input, env);
  stopAtErrors(result);
  editor.graph.choose(target.root, target.workflow);
  await showResult(editor, command, result, target.workflow);
  return result.data;
}

/** Files that are named after the workflow come first. */
async function pickInput(
  { root, workflow = "" }: Target,
  title: string,
): Promise<string | undefined> {
  const folder = vscode.Uri.file(root);
  const pattern = new vscode.RelativePattern(folder, "**/*.{json,JSON}");
  const found = await vscode.workspace.findFiles(pattern, "**/{node_modules,.*}/**", MOST_FILES);
  const choices = found
    .map(({ fsPath }) => ({ path: fsPath, file: fileIn(root, fsPath) }))
    .filter(({ file }) => !CONFIGURATION.test(basename(file)))
    .sort((a, b) => {
      const byName = Number(b.file.includes(workflow)) - Number(a.file.includes(workflow));
      return byName || a.file.localeCompare(b.file);
    })
    .map(({ path, file }) => {
      const description = dirname(file) === "." ? "" : asLabel(dirname(file));
      return { label: `$(json) ${asLabel(basename(file))}`, description, path };
    });
  const question = { title, placeHolder: "Which JSON file holds the input?" };
  const picked = await askToPick([...choices, BROWSE, NO_FILE], question);
  if (picked !== BROWSE) return picked.path;
  const options = {
    title,
    defaultUri: folder,
    filters: { Data: ["json", "yaml", "yml", "edn"] },
    openLabel: "Run",
  };
  return answerTo(vscode.window.showOpenDialog(options).then((uris) => uris?.[0]?.fsPath));
}
