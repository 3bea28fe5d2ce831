// Commands whose argument is picked from what another call lists.
import { join } from "node:path";
import * as vscode from "vscode";
import { help } from "../../commands/help.js";
import { read } from "../../commands/read.js";
import { tasks } from "../../commands/tasks.js";
import { fileOfPage } from "../../system/manual.js";
import { TOPICS } from "../../system/topics.js";
import { openFile } from "../documents.js";
import { asLabel } from "../text.js";
import { endWith, type Action, type Editor } from "./action.js";
import { askToPick } from "./ask.js";
import { commandNamed, perform, showResult } from "./perform.js";
import { pickOne, pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

export async function openManual(): Promise<void> {
  const choices = TOPICS.map(({ topic, about, page, anchor }) => {
    const value = vscode.Uri.file(fileOfPage(page)).with({ fragment: anchor });
    return { label: topic, description: about, value };
  });
  const page = await pickOne(choices, help.title, "Which topic?", "The manual is not installed.");
  await vscode.commands.executeCommand("markdown.showPreview", page);
}

/** In an editor, to read a file and to edit it are both to open it. */
export async function openConductorsFile(editor: Editor, subject: Subject): Promise<void> {
  const { root } = await pickTarget(editor, subject, read.title, ["project"]);
  const { files } = read.data.parse((await perform(editor, read, root, {})).data);
  const choices = files.map(({ file }) => ({ label: asLabel(file), value: join(root, file) }));
  await openFile(await pickOne(choices, read.title, "Which file?", "There is no manifest yet."));
}

export function onRunningTask(name: "wait" | "cancel"): Action {
  return async (editor, subject) => {
    const { title } = commandNamed(name);
    const { root } = await pickTarget(editor, subject, title, ["project"]);
    const choices = (await taskChoices(editor, root)).filter(({ isRunning }) => isRunning);
    const id = await pickOne(choices, title, "Which task?", "No task is running.");
    await actOnTask(editor, name, root, id);
  };
}

/** Lists them, even a single one, and shows the result of the one that is picked. */
export async function showTasks(editor: Editor, subject: Subject): Promise<void> {
  const { title } = tasks;
  const { root } = await pickTarget(editor, subject, title, ["project"]);
  const choices = await taskChoices(editor, root);
  if (choices.length === 0) endWith("info", tasks.describe({ tasks: [] }));
  const { value } = await askToPick(choices, { title, placeHolder: "Which task's result?" });
  await actOnTask(editor, "wait", root, value);
}

type TaskChoice = vscode.QuickPickItem & { value: string; isRunning: boolean };

async function taskChoices(editor: Editor, root: string): Promise<TaskChoice[]> {
  const { data } = await perform(editor, tasks, root, {});
  return tasks.data.parse(data).tasks.map(({ id, status, startedAt }) => ({
    label: `$(${status === "running" ? "sync~spin" : "history"}) ${asLabel(id)}`,
    description: `${status} · started ${new Date(startedAt).toLocaleString()}`,
    value: id,
    isRunning: status === "running",
  }));
}

async function actOnTask(editor: Editor, name: string, root: string, id: string): Promise<void> {
  const command = commandNamed(name);
  await showResult(editor, command, await perform(editor, command, root, { id }), id);
}
