import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Command } from "../../commands/command.js";
import { fileIn } from "../../project/project.js";
import { saveAll, unsavedDocuments } from "../documents.js";
import { asLabel } from "../text.js";
import { answerTo, type Editor, type Subject, type Target } from "./action.js";
import { askForInput } from "./general.js";
import { commandNamed, perform, showResult, stopAtErrors } from "./perform.js";

const CONFIGURATION = /^(package(-lock)?|[jt]sconfig.*|mycelium(\.local)?|\..*)\.json$/;
const MOST_FILES = 500;
const BROWSE = { label: "$(folder-opened) Browse…", path: undefined };
const NO_FILE = { label: "$(circle-slash) No input", path: undefined };

/** Runs a workflow on a JSON file of the user's choice, and shows the trace. */
export function run(editor: Editor, subject: Subject): Promise<void> {
  return runOnFile(editor, commandNamed("run"), subject);
}

export function resume(editor: Editor, subject: Subject): Promise<void> {
  return runOnFile(editor, commandNamed("resume"), subject);
}

async function runOnFile(editor: Editor, command: Command, subject: Subject): Promise<void> {
  const { target, input } = await askForInput(editor, command, subject);
  const file = await pickInputFile(target, command.title);
  if (!(await saveAll(unsavedDocuments((path) => path === file)))) return;
  const result = await perform(editor, command, target.root, { ...input, input: file });
  stopAtErrors(result);
  await showResult(editor, command, result, target.workflow);
}

/** Files that are named after the workflow come first. */
async function pickInputFile(
  { root, workflow = "" }: Target,
  title: string,
): Promise<string | undefined> {
  const folder = vscode.Uri.file(root);
  const pattern = new vscode.RelativePattern(folder, "**/*.json");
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
  const question = {
    title,
    placeHolder: "Which JSON file holds the input?",
    matchOnDescription: true,
  };
  const picked = await answerTo(
    vscode.window.showQuickPick([...choices, BROWSE, NO_FILE], question),
  );
  if (picked !== BROWSE) return picked.path;
  const options = { title, defaultUri: folder, filters: { JSON: ["json"] }, openLabel: "Run" };
  return answerTo(vscode.window.showOpenDialog(options).then((uris) => uris?.[0]?.fsPath));
}
