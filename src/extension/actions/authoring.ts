import { join } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import { counted } from "../../syntax/words.js";
import { slugOf } from "../../system/slug.js";
import { columnBesidePages, openFile } from "../documents.js";
import { notify, running } from "../notify.js";
import { answerTo, endWith, type Editor } from "./action.js";
import { askForInput } from "./general.js";
import { commandNamed, perform, showProblems, showResult, stopAtErrors } from "./perform.js";
import { pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

const testData = z.object({
  scenarios: z.array(z.object({ state: z.string() })),
  cells: z.array(z.object({ id: z.string(), warnings: z.array(z.string()) })),
});
const briefData = z.object({ cell: z.string(), text: z.string() });
const initData = z.object({ files: z.array(z.object({ file: z.string() })) });
const scaffoldData = z.object({
  files: z.array(z.object({ file: z.string(), role: z.string(), action: z.string() })),
});

export async function init(editor: Editor, subject: Subject): Promise<void> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) {
    const buttons = { "Open Folder": running("vscode.openFolder") };
    endWith("info", "Open a folder for the project first.", buttons);
  }
  const root =
    subject.root ??
    (second ? await answerTo(vscode.window.showWorkspaceFolderPick()) : first).uri.fsPath;
  await perform(editor, commandNamed("init"), root, {});
  await editor.projects.search();
  const workflow = editor.projects.outlineOf(root)?.workflows[0];
  if (!workflow) return;
  const options = { preview: false, viewColumn: columnBesidePages() };
  await openFile(join(root, workflow.location.file), options);
}

export async function addCiJob(editor: Editor, subject: Subject): Promise<void> {
  const { root } = await pickTarget(editor, subject, "Add a CI Job", ["project"]);
  const { data, next } = await perform(editor, commandNamed("init"), root, {
    ci: true,
    empty: true,
  });
  const job = initData.parse(data).files.find(({ file }) => file.includes(".github/workflows/"));
  if (job) await openFile(join(root, job.file));
  const install = next.find(({ command }) => command.includes("vendor/"));
  if (install) notify("info", `Run "${install.command}": ${install.why}.`);
}

export async function check(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("check");
  const { root } = await pickTarget(editor, subject, command.title, ["project"]);
  const { ok, data, findings } = await perform(editor, command, root, {});
  notify(ok ? "info" : "warning", command.describe(data));
  if (findings.length > 0) await showProblems();
}

/** Saves the graph as it is shown. */
export async function graph(editor: Editor, { root = "", workflow }: Subject): Promise<void> {
  editor.graph.choose(root, workflow);
  await editor.graph.export();
}

export async function showGraph(editor: Editor, subject: Subject): Promise<void> {
  const { root, workflow } = await pickTarget(editor, subject, "Show Graph", ["workflow"]);
  editor.graph.choose(root, workflow);
  await editor.graph.focus();
}

export async function scaffold(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("scaffold");
  const { target, input } = await askForInput(editor, command, subject);
  const result = await perform(editor, command, target.root, input);
  stopAtErrors(result);
  const { files } = scaffoldData.parse(result.data);
  const written = files.filter(({ action }) => action !== "kept");
  const source = files.find(({ role }) => role === "source");
  if (source && target.cell !== undefined) await openFile(join(target.root, source.file));
  if (written.length === 0) endWith("info", "Every file is there and up to date.");
  notify("info", `Scaffolded ${counted(written.length, "file")}.`, {
    "List Them": () => editor.reports.show("scaffold.txt", command.describe(result.data)),
  });
}

/** Only a result that has something to read opens a document. */
export async function test(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("test");
  const { target, input } = await askForInput(editor, command, subject);
  const { scenario } = subject;
  const result = await perform(editor, command, target.root, { ...input, scenario });
  stopAtErrors(result);
  const { cells, scenarios } = testData.parse(result.data);
  const [first, second] = cells;
  if (
    first &&
    result.ok &&
    scenarios.every(({ state }) => state === "passing") &&
    cells.every(({ warnings }) => warnings.length === 0)
  ) {
    endWith("info", second ? `All ${cells.length} cells pass.` : `${first.id} passes.`);
  }
  await showResult(editor, command, result, target.cell ?? target.workflow);
}

export async function brief(editor: Editor, subject: Subject): Promise<void> {
  const { cell, text } = await briefOf(editor, subject);
  await editor.reports.show(`${slugOf(cell)}.brief.md`, text);
}

/** From the button on an open brief, it copies that one. */
export async function copyBrief(editor: Editor, subject: Subject): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const isOpenBrief = document?.uri.scheme === "mycelium" && document.uri.path.endsWith(".md");
  const text =
    isOpenBrief && subject.cell === undefined
      ? document.getText()
      : (await briefOf(editor, subject)).text;
  await vscode.env.clipboard.writeText(text);
  notify("info", "The brief is on the clipboard.");
}

async function briefOf(editor: Editor, subject: Subject): Promise<z.output<typeof briefData>> {
  const command = commandNamed("brief");
  const { root, cell, workflow } = await pickTarget(editor, subject, command.title, ["cell"]);
  const result = await perform(editor, command, root, { cell, workflow });
  stopAtErrors(result);
  return briefData.parse(result.data);
}
