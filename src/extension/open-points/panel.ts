import * as vscode from "vscode";
import * as z from "zod";
import { askingsIn, type Asking, type Correction } from "../../build/open-points/question.js";
import { evidenceReportSchema } from "../../commands/evidence.js";
import { jsonObject } from "../../journal/evidence.js";
import type { Json } from "../../schema/value.js";
import { shippedFile } from "../../system/installation.js";
import { idArgument } from "../../system/shell-word.js";
import { unlessDismissed, type Editor } from "../actions/action.js";
import { askForInput } from "../actions/general.js";
import { agentSettings, launchWith } from "../actions/launch.js";
import {
  commandNamed,
  offerToSave,
  perform,
  showResult,
  stopAtErrors,
} from "../actions/perform.js";
import type { Subject } from "../actions/subject.js";
import { servePage } from "../views/page.js";
import {
  OPEN_POINTS_VIEW,
  type FromOpenPoints,
  type OpenPointsSubject,
  type ToOpenPoints,
} from "./messages.js";

const TITLE = "Open Points";

const correctionSchema = z
  .object({ output: jsonObject, transition: z.string(), calls: z.custom<Json>() })
  .partial();

const fromPageSchema: z.ZodType<FromOpenPoints> = z.union([
  z.object({ type: z.enum(["ready", "finished", "commit"]) }),
  z.object({ type: z.literal("answer"), id: z.string(), right: correctionSchema.optional() }),
]);

const stateSchema = z.object({
  subject: z.object({ root: z.string(), target: z.string().optional() }),
});

let shown: vscode.WebviewPanel | undefined;

/** Asks about the subject's open points, on a page of their own. With none, it says how things stand. */
export async function answerOpenPoints(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("evidence");
  // From the palette, the one project is meant as a whole.
  const [only, other] = editor.projects.outlines ?? [];
  const root = subject.root ?? (other ? undefined : only?.root);
  const { target, input } = await askForInput(editor, command, { ...subject, root });
  const result = await perform(editor, command, target.root, input);
  stopAtErrors(result);
  const askings = askingsIn(evidenceReportSchema.parse(result.data).cells);
  if (askings.length === 0)
    return showResult(editor, command, result, target.cell ?? target.workflow);
  const panel = vscode.window.createWebviewPanel(
    OPEN_POINTS_VIEW,
    TITLE,
    vscode.ViewColumn.Active,
    {
      retainContextWhenHidden: true,
    },
  );
  serve(editor, panel, { root: target.root, target: target.cell ?? target.workflow }, askings);
}

/** After a reload, asks about the points that are open now. With none, the page closes. */
export async function restoreOpenPoints(
  editor: Editor,
  panel: vscode.WebviewPanel,
  state: unknown,
): Promise<void> {
  const subject = stateSchema.safeParse(state).data?.subject;
  const command = commandNamed("evidence");
  const result =
    subject && vscode.workspace.isTrusted
      ? await editor.cli.run(command, { target: subject.target }, { cwd: subject.root })
      : undefined;
  const askings = askingsIn(evidenceReportSchema.safeParse(result?.data).data?.cells ?? []);
  if (subject && askings.length > 0) serve(editor, panel, subject, askings);
  else panel.dispose();
}

function serve(
  editor: Editor,
  panel: vscode.WebviewPanel,
  subject: OpenPointsSubject,
  askings: Asking[],
): void {
  shown?.dispose();
  shown = panel;
  const answers = new Answers(editor, subject.root);
  const { webview } = panel;
  const post = (message: ToOpenPoints): void => void webview.postMessage(message);
  webview.onDidReceiveMessage((raw: unknown) => {
    const message = fromPageSchema.safeParse(raw).data;
    if (message?.type === "ready") post({ type: "ask", askings, subject });
    if (message?.type === "answer") answers.save(message.id, message.right, post);
    if (message?.type === "finished") answers.startWorkers();
    if (message?.type === "commit") void vscode.commands.executeCommand("workbench.view.scm");
  });
  panel.onDidDispose(() => answers.startWorkers());
  panel.iconPath = vscode.Uri.file(shippedFile("media/icon.svg"));
  servePage(webview, "open-points", TITLE);
}

/** Saves answers one after another, behind the page, which has gone on to its next question. */
class Answers {
  private last = Promise.resolve();
  private readonly uncommitted = new Set<string>();
  /** Each cell that got a No and has no worker yet, and whether that must work in place. */
  private readonly corrected = new Map<string, boolean>();

  constructor(
    private readonly editor: Editor,
    private readonly root: string,
  ) {}

  save(id: string, right: Correction | undefined, post: (message: ToOpenPoints) => void): void {
    const refuse = (message: string): void => post({ type: "refused", id, message });
    const asText = (value?: Json): string | undefined =>
      value === undefined ? undefined : JSON.stringify(value);
    const input = right
      ? {
          no: id,
          output: asText(right.output),
          transition: right.transition,
          calls: asText(right.calls),
          later: true,
        }
      : { yes: [id] };
    this.inOrder(async () => {
      const { editor, root } = this;
      await offerToSave(editor, root).catch((error: unknown) => {
        refuse("It was not saved, as a file has unsaved changes.");
        throw error;
      });
      const { error, data } = await editor.cli.run(commandNamed("evidence"), input, { cwd: root });
      const answers = error ? undefined : evidenceReportSchema.parse(data).answers;
      if (!answers) {
        refuse(error?.message ?? "Correct the errors in the manifests first.");
        return;
      }
      for (const file of answers.uncommitted) this.uncommitted.add(file);
      for (const cell of answers.corrected) this.corrected.set(cell, answers.inPlace);
      post({ type: "saved", id, uncommitted: [...this.uncommitted] });
    });
  }

  startWorkers(): void {
    this.inOrder(async () => {
      const { editor, root, corrected } = this;
      if (corrected.size === 0) return;
      const input = {
        targets: [...corrected.keys()].map(idArgument),
        inPlace: [...corrected.values()].includes(true),
      };
      corrected.clear();
      await launchWith(editor, root, { ...input, ...agentSettings(root) });
    });
  }

  private inOrder(work: () => Promise<void>): void {
    this.last = this.last.then(work).catch(unlessDismissed);
  }
}
