import * as vscode from "vscode";
import { OPEN_POINTS_VIEW } from "../open-points/messages.js";
import type { Editor } from "./action.js";

export interface ExtensionManifest {
  version: string;
  contributes: { commands: { command: string }[] };
}

/** By then the window has settled. Loading ahead spares the first command a tenth of a second. */
const LOAD_AHEAD_MS = 3000;

/** Registers what package.json lists. The actions themselves are no part of start-up. */
export function registerActions(editor: Editor, manifest: ExtensionManifest): vscode.Disposable[] {
  const { registerCommand } = vscode.commands;
  const loading = setTimeout(() => void import("./all.js"), LOAD_AHEAD_MS);
  return [
    new vscode.Disposable(() => clearTimeout(loading)),
    ...manifest.contributes.commands.map(({ command }) =>
      registerCommand(command, async (given: unknown) => {
        const { act } = await import("./all.js");
        await act(editor, command.replace("mycelium.", ""), given);
      }),
    ),
    vscode.window.registerWebviewPanelSerializer(OPEN_POINTS_VIEW, {
      async deserializeWebviewPanel(panel, state: unknown) {
        const { restoreOpenPoints } = await import("../open-points/panel.js");
        await restoreOpenPoints(editor, panel, state);
      },
    }),
  ];
}
