import * as vscode from "vscode";
import { reveal } from "../documents.js";
import { running } from "../notify.js";
import { type EditorOnlyName, PALETTE, type PaletteEntry } from "../palette.js";
import type { Row } from "../views/tree-rows.js";
import { type Action, Dismissed, type Editor, endWith, subjectSchema } from "./action.js";
import {
  brief,
  check,
  copyBrief,
  graph,
  init,
  openCode,
  scaffold,
  showGraph,
  test,
} from "./authoring.js";
import { convert } from "./convert.js";
import { generalAction } from "./general.js";
import { clearApiKey, setApiKey } from "./key.js";
import { launch, launchAll, launchMyself } from "./launch.js";
import { commandNamed } from "./perform.js";
import { resume, run } from "./run.js";
import { done, land, openWorktree, showTerminal } from "./workers.js";

const EDITOR_ONLY: Record<EditorOnlyName, Action> = {
  workAll: launchAll,
  workMyself: launchMyself,
  showGraph,
  copyBrief,
  openCode,
  openWorktree,
  showTerminal,
  setApiKey,
  clearApiKey,
  refresh: ({ projects }) => projects.search(),
  showLog: ({ log }) => log.show(),
};

/** A command that is not listed is asked for its parameters and shown by its `describe`. */
const TAILORED = {
  init,
  check,
  graph,
  scaffold,
  brief,
  test,
  work: launch,
  done,
  land,
  run,
  resume,
  convert,
};

const ACTIONS = new Map<string, Action>(Object.entries({ ...TAILORED, ...EDITOR_ONLY }));

export function registerActions(editor: Editor): vscode.Disposable[] {
  const { registerCommand } = vscode.commands;
  return [
    ...PALETTE.map((entry) => {
      return registerCommand(`mycelium.${entry.name}`, (given) => act(editor, entry, given));
    }),
    registerCommand("mycelium.reveal", async ({ root, workflow, location }: Row) => {
      if (location) await reveal(root, location, true);
      editor.graph.choose(root, workflow);
    }),
  ];
}

async function act(editor: Editor, entry: PaletteEntry, given: unknown): Promise<void> {
  const action = ACTIONS.get(entry.name) ?? generalAction(commandNamed(entry.name));
  try {
    if (entry.needsTrust && !vscode.workspace.isTrusted) refuseUntrusted(entry);
    await action(editor, subjectSchema.safeParse(given).data ?? {});
  } catch (error) {
    if (error instanceof Dismissed) return;
    editor.log.error(`${entry.title} failed.`, error);
    throw error;
  }
}

function refuseUntrusted({ title }: PaletteEntry): never {
  const why = "it would run this workspace's code or change its files";
  endWith("warning", `"${title}" is off in Restricted Mode, since ${why}.`, {
    "Manage Workspace Trust": running("workbench.trust.manage"),
  });
}
