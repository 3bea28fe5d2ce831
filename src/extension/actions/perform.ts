import { basename } from "node:path";
import * as vscode from "vscode";
import type { Finding } from "../../analysis/finding.js";
import { COMMANDS } from "../../commands/all.js";
import type { Command, Result } from "../../commands/command.js";
import { describeResult } from "../../commands/execute.js";
import type { Arguments } from "../../commands/parameters.js";
import { counted } from "../../syntax/words.js";
import { saveAll, unsavedDocuments } from "../documents.js";
import { notify, running } from "../notify.js";
import { withoutLinks } from "../text.js";
import { answerTo, Dismissed, endWith, type Editor } from "./action.js";

/** Until then, only the status bar shows that a command runs. A notification can also cancel it. */
const QUIET_MS = 3000;

/** These are about work that was launched from what is saved, so no unsaved edit holds them up. */
const STEERING = new Set(["approve", "changes", "logs", "pause", "stop", "unpause"]);

export function commandNamed(name: string): Command {
  const command = COMMANDS.find((command) => command.name === name);
  if (!command) throw new Error(`There is no command named ${name}.`);
  return command;
}

/** Runs a command in a project. If it is refused or breaks, that is shown and the action ends. */
export async function perform(
  editor: Editor,
  command: Command,
  root: string,
  input: Arguments,
  env?: Record<string, string>,
): Promise<Result> {
  if (!STEERING.has(command.name)) await offerToSave(editor, root);
  const result = await runWithProgress(editor, command, root, input, env);
  if (result.error) stopWith(editor, result.error);
  return result;
}

export function stopWith({ log }: Editor, { code, message }: NonNullable<Result["error"]>): never {
  if (code === "failed") endWith("error", message, { "Show Log": () => log.show() });
  const wantsCommit = ["no-repository", "no-commit", "dirty-tree"].includes(code);
  endWith(
    "warning",
    message,
    wantsCommit ? { "Open Source Control": running("workbench.view.scm") } : {},
  );
}

export async function runWithProgress(
  { cli, projects }: Editor,
  command: Command,
  cwd: string,
  input: Arguments,
  env?: Record<string, string>,
): Promise<Result> {
  const stop = new AbortController();
  let shown: vscode.Progress<{ message: string }> | undefined;
  const report = (line: string): void => shown?.report({ message: withoutLinks(line) });
  const ended = cli.run(command, input, { cwd, env, signal: stop.signal, report });
  const title = `Mycelium: ${command.title}`;
  void vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => ended);
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, cancellation) => {
      shown = progress;
      cancellation.onCancellationRequested(() => stop.abort());
      return ended;
    });
  }, QUIET_MS);
  const result = await ended;
  clearTimeout(timer);
  await projects.refresh();
  if (stop.signal.aborted) throw new Dismissed();
  return result;
}

/** Commands read files from disk, and would not see what is only in an editor. */
export async function offerToSave({ projects }: Editor, root: string): Promise<void> {
  const unsaved = unsavedDocuments((path) => projects.dependsOn(root, path));
  if (unsaved.length === 0) return;
  const question = `Save ${unsaved.map(({ fileName }) => basename(fileName)).join(", ")} first?`;
  const options = { modal: true, detail: "Commands read the files on disk." };
  await answerTo(vscode.window.showInformationMessage(question, options, "Save and Continue"));
  if (!(await saveAll(unsaved))) throw new Dismissed();
}

/** One line goes into a notification, anything longer into a document named after `about`. */
export async function showResult(
  { reports }: Editor,
  command: Command,
  result: Result,
  about?: string,
): Promise<void> {
  const { ok, findings, warnings = [] } = result;
  const errors = findings.filter(({ severity }) => severity === "error");
  const text = [
    ...errors.map(describeFinding),
    describeResult(result, command, COMMANDS),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ]
    .join("\n\n")
    .trim();
  const name = [command.name, about?.replace(/[\p{Cc}/\\]/gu, "-")].filter(Boolean).join(" ");
  if (text.includes("\n")) await reports.show(`${name}.txt`, `${text}\n`);
  else if (text !== "") notify(ok ? "info" : "warning", text);
}

/** Ends the action where the manifests' errors stopped its command, and points at them. */
export function stopAtErrors({ ok, findings }: Result): void {
  const errors = findings.filter(({ severity }) => severity === "error");
  const [first] = errors;
  if (ok || !first) return;
  const where = errors.every(({ file }) => file === first.file) ? first.file : "the manifests";
  endWith("warning", `Correct ${counted(errors.length, "error")} in ${where} first.`, {
    "Show Problems": showProblems,
  });
}

export function showProblems(): Thenable<unknown> {
  return vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

function describeFinding({ file, range, code, message }: Finding): string {
  return `${file}:${range.start.line + 1}:${range.start.character + 1} ${code}\n${message}`;
}
