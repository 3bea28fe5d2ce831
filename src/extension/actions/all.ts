import * as vscode from "vscode";
import { running } from "../notify.js";
import { answerOpenPoints } from "../open-points/panel.js";
import { PALETTE, type EditorOnlyName, type PaletteEntry } from "../palette.js";
import { Dismissed, endWith, type Action, type Editor } from "./action.js";
import { adopt } from "./adopt.js";
import {
  addCiJob,
  brief,
  check,
  copyBrief,
  graph,
  init,
  scaffold,
  showGraph,
  test,
} from "./authoring.js";
import { convert } from "./convert.js";
import {
  accept,
  acceptAndBuild,
  decide,
  decline,
  design,
  showDiff,
  showGraphOfProposal,
} from "./design.js";
import { history, serve } from "./flows.js";
import { generalAction } from "./general.js";
import { clearApiKey, setApiKey } from "./key.js";
import { launch, launchAll, launchMyself, reject, retry } from "./launch.js";
import { onRunningTask, openConductorsFile, openManual, showTasks } from "./lookup.js";
import { answer } from "./messages.js";
import { openCode } from "./open-code.js";
import { commandNamed } from "./perform.js";
import { pullRequest } from "./pull-request.js";
import { resume, run } from "./run.js";
import { handOverScenario, showScenario } from "./scenarios.js";
import { approve, changes, confirm, logs, quietly, showTerminal } from "./steering.js";
import { subjectOf } from "./subject.js";
import { openTour } from "./tour.js";
import { done, land, openWorktree } from "./workers.js";

const EDITOR_ONLY: Record<EditorOnlyName, Action> = {
  workAll: launchAll,
  workMyself: launchMyself,
  reject,
  addCiJob,
  showControlCenter: ({ controlCenter }) => controlCenter.show(),
  getStarted: openTour,
  showGraph,
  openGraph: ({ graph }, { root = "", workflow }) => {
    graph.choose(root, workflow);
    graph.openPanel("workflow");
  },
  openMap: ({ graph }) => graph.openPanel("project"),
  showScenario,
  handOverScenario,
  acceptAndBuild,
  showProposalGraph: showGraphOfProposal,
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
  help: openManual,
  read: openConductorsFile,
  edit: openConductorsFile,
  tasks: showTasks,
  wait: onRunningTask("wait"),
  cancel: onRunningTask("cancel"),
  check,
  graph,
  scaffold,
  adopt,
  brief,
  test,
  design,
  proposals: showDiff,
  decide,
  accept,
  decline,
  work: launch,
  evidence: answerOpenPoints,
  retry,
  inbox: answer,
  answer,
  approve,
  confirm,
  changes,
  logs,
  stop: quietly("stop"),
  pause: quietly("pause"),
  unpause: quietly("unpause"),
  done,
  land,
  pr: pullRequest,
  run,
  resume,
  serve,
  history,
  convert,
};

const ACTIONS = new Map<string, Action>(Object.entries({ ...TAILORED, ...EDITOR_ONLY }));

/** Carries out the editor's command `mycelium.<name>`. */
export async function act(editor: Editor, name: string, given: unknown): Promise<void> {
  const entry = PALETTE.find((entry) => entry.name === name);
  if (!entry) throw new Error(`There is no command named ${name}.`);
  const action = ACTIONS.get(entry.name) ?? generalAction(commandNamed(entry.name));
  try {
    if (entry.needsTrust && !vscode.workspace.isTrusted) refuseUntrusted(entry);
    await action(editor, subjectOf(given));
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
