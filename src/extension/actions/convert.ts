import * as vscode from "vscode";
import { convert as command } from "../../commands/convert.js";
import { SPELLINGS } from "../../syntax/spelling.js";
import { type Action, answerTo } from "./action.js";
import { askForWord } from "./ask.js";
import { perform, showResult } from "./perform.js";
import { pickTarget } from "./pick.js";

const MOST_LISTED = 10;

/** Tries the conversion first, so that the user agrees to it knowing what it would lose. */
export const convert: Action = async (editor, subject) => {
  const { title } = command;
  const { root, workflow } = await pickTarget(editor, subject, title, ["project", "workflow"]);
  const to = await askForWord(SPELLINGS, { title, placeHolder: "To which spelling?" });
  const input = { paths: workflow === undefined ? [] : [workflow], to };
  let result = await perform(editor, command, root, input);
  const { files, losses } = command.data.parse(result.data);
  if (files.length > 0) {
    const lines =
      losses.length > 0 ? losses.map((it) => `${it.file}: ${it.message}`) : ["Nothing is lost."];
    const detail = [
      ...lines.slice(0, MOST_LISTED),
      ...(lines.length > MOST_LISTED ? ["…"] : []),
    ].join("\n");
    const question = `Replace ${files.map(({ from }) => from).join(", ")}?`;
    await answerTo(vscode.window.showWarningMessage(question, { modal: true, detail }, "Convert"));
    result = await perform(editor, command, root, { ...input, write: true, lossy: true });
  }
  await showResult(editor, command, result, workflow);
};
