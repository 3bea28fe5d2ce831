import type * as vscode from "vscode";
import { messageOf } from "../../syntax/words.js";
import type { Batches } from "../batches.js";
import type { Cli } from "../cli.js";
import type { ControlCenter } from "../control/control-center.js";
import type { Reports } from "../documents.js";
import type { LanguageServer } from "../language-server.js";
import type { ManualWork } from "../manual-work.js";
import { notify } from "../notify.js";
import type { Projects } from "../projects.js";
import type { GraphView } from "../views/graph.js";
import type { Subject } from "./subject.js";

/** The parts of the extension that an action may use. */
export interface Editor {
  readonly cli: Cli;
  readonly server: LanguageServer;
  readonly projects: Projects;
  readonly reports: Reports;
  readonly graph: GraphView;
  readonly controlCenter: ControlCenter;
  readonly batches: Batches;
  readonly manualWork: ManualWork;
  readonly secrets: vscode.SecretStorage;
  readonly log: vscode.LogOutputChannel;
}

export type Action = (editor: Editor, subject: Subject) => PromiseLike<void> | void;

/** Ends an action with no further word: the user backed out, or has been told why. */
export class Dismissed extends Error {}

/** For work that goes on after its action has ended, where nobody else would tell of a failure. */
export function unlessDismissed(error: unknown): void {
  if (!(error instanceof Dismissed)) notify("error", messageOf(error));
}

/** Ends the action with a notification. */
export function endWith(...notification: Parameters<typeof notify>): never {
  notify(...notification);
  throw new Dismissed();
}

export async function answerTo<Answer>(question: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await question;
  if (answer === undefined) throw new Dismissed();
  return answer;
}
