import * as vscode from "vscode";
import { gistOf } from "../../journal/message-words.js";
import type { Reply } from "../control/messages.js";
import type { PlacedMessage } from "../projects.js";
import { asLabel, withoutLinks } from "../text.js";
import type { Editor } from "./action.js";
import { askToPick, askToType } from "./ask.js";
import { commandNamed, offerToSave, runWithProgress, showResult, stopWith } from "./perform.js";
import { pickOne } from "./pick.js";
import type { Subject } from "./subject.js";

/** A prompt shows one line, and a list's title a short one. The control center shows any text whole. */
const LONGEST = { prompt: 160, title: 70 };
const ICONS = new Map([
  ["question", "question"],
  ["proposal", "lightbulb"],
]);

/** Asks for the reply, unless the control center's form has given it. */
export async function answer(editor: Editor, subject: Subject): Promise<void> {
  const message = await pickMessage(editor, subject);
  const { root, id, kind, text } = message;
  const longest = LONGEST[message.fields ? "title" : "prompt"];
  const fitsPrompt = kind === "question" && text.length <= longest && !text.includes("\n");
  if (!subject.reply && !fitsPrompt) return editor.controlCenter.show();
  const reply = subject.reply ?? (await promptFor(message));
  if (reply.accept) await offerToSave(editor, root);
  const command = commandNamed("answer");
  const result = await runWithProgress(editor, command, root, { id, ...reply });
  if (result.error) stopWith(editor, result.error);
  if (reply.accept) await showResult(editor, command, result);
  else vscode.window.setStatusBarMessage(asLabel(command.describe(result.data)), 5000);
}

async function pickMessage({ projects }: Editor, subject: Subject): Promise<PlacedMessage> {
  await projects.refresh();
  const choices = projects
    .messages()
    .filter(({ root, id }) => root === (subject.root ?? root) && id === (subject.message ?? id))
    .filter(({ cell }) => cell === (subject.cell ?? cell))
    .map((message) => ({
      label: `$(${ICONS.get(message.kind) ?? "note"}) ${asLabel(gistOf(message))}`,
      description: asLabel(message.cell ?? message.from),
      value: message,
    }));
  const ifNone = subject.message ? "That has its answer already." : "Nothing waits for an answer.";
  return pickOne(choices, "Inbox", "Which message?", ifNone);
}

async function promptFor({ text, from, cell = from, fields = [] }: PlacedMessage): Promise<Reply> {
  const title = asLabel(`${cell} asks: ${text}`);
  const inOwnWords = async (): Promise<Reply> => ({
    text: await type(asLabel(`${cell} asks`), text),
  });
  const values = [];
  for (const { label, choices } of fields) {
    const value = choices ? await choose(title, label, choices) : await type(title, label);
    if (value === undefined) return inOwnWords();
    values.push(value);
  }
  return values.length > 0 ? { values } : inOwnWords();
}

/** Undefined where none of them will do. */
async function choose(
  title: string,
  label: string,
  choices: string[],
): Promise<string | undefined> {
  const items = [
    ...choices.map((value) => ({ label: asLabel(value), value })),
    { label: "$(edit) Answer in my own words…", value: undefined, alwaysShow: true },
  ];
  return (await askToPick(items, { title, placeHolder: label })).value;
}

function type(title: string, prompt: string): Promise<string> {
  return askToType({
    title,
    prompt: withoutLinks(asLabel(prompt)),
    validateInput: (value) => (value.trim() === "" ? "Type an answer." : undefined),
  });
}
