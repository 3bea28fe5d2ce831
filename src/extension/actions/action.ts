import type * as vscode from "vscode";
import * as z from "zod";
import type { Batches } from "../batches.js";
import type { Cli } from "../cli.js";
import type { ControlCenter } from "../control/control-center.js";
import type { Reports } from "../documents.js";
import type { LanguageServer } from "../language-server.js";
import type { ManualWork } from "../manual-work.js";
import { notify } from "../notify.js";
import type { Projects } from "../projects.js";
import type { GraphView } from "../views/graph.js";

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

/** What an action is about. A row or a key binding gives it; the action asks for what is missing. */
export const subjectSchema = z.object({
  /** The project's folder. */
  root: z.string().optional(),
  workflow: z.string().optional(),
  /** The workflow at the top of the tree, where `workflow` is meant as a part of one. */
  top: z.string().optional(),
  cell: z.string().optional(),
  /** A message's id, and what the control center's form replies to it. */
  message: z.string().optional(),
  reply: z
    .object({
      text: z.string(),
      values: z.array(z.string()),
      accept: z.boolean(),
      decline: z.boolean(),
    })
    .partial()
    .optional(),
  proposal: z.int().optional(),
  /** What the person says to the conductor. */
  words: z.string().optional(),
});

export type Subject = z.output<typeof subjectSchema>;

/** A subject whose project is known. With neither workflow nor cell, it is the whole project. */
export type Target = Subject & { root: string };

export type Action = (editor: Editor, subject: Subject) => PromiseLike<void> | void;

/** Ends an action with no further word: the user backed out, or has been told why. */
export class Dismissed extends Error {}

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
