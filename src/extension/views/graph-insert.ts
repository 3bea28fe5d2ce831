import * as vscode from "vscode";
import type { FromGraph } from "../../graph/from-graph.js";
import { messageOf } from "../../syntax/words.js";
import type { LanguageServer } from "../language-server.js";
import { notify } from "../notify.js";
import { asLabel, withoutLinks } from "../text.js";

export type Edge = Extract<FromGraph, { type: "insert" }>;

/** Asks for a name, and leads the edge through a new cell in one edit that Undo takes back. */
export async function insertCell(
  server: LanguageServer,
  root: string,
  { file, from, to, label }: Edge,
): Promise<string | undefined> {
  const nameIn = (text: string): string => text.trim().replace(/^:/, "");
  const editFor = (text: string): ReturnType<typeof server.ask<"mycelium/insertCell">> =>
    server.ask("mycelium/insertCell", { root, workflow: file, from, label, name: nameIn(text) });
  const answer = await vscode.window.showInputBox({
    title: `Insert a Cell Between ${asLabel(from)} and ${asLabel(to)}`,
    placeHolder: "The new cell's name, such as check-stock",
    ignoreFocusOut: true,
    validateInput: (text) =>
      text === ""
        ? undefined
        : editFor(text).then(
            () => undefined,
            (error: unknown) => withoutLinks(messageOf(error)),
          ),
  });
  if (!answer) return undefined;
  try {
    const edit = await server.editFrom(await editFor(answer));
    if (await vscode.workspace.applyEdit(edit)) return nameIn(answer);
    notify("warning", "The manifest could not be edited, so no cell was inserted.");
  } catch (error) {
    notify("warning", messageOf(error));
  }
  return undefined;
}
