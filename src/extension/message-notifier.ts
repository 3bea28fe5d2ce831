import type * as vscode from "vscode";
import { gistOf } from "../journal/message-words.js";
import { counted } from "../syntax/words.js";
import { notify, running } from "./notify.js";
import type { PlacedMessage, Projects } from "./projects.js";

/** Tells of each question and proposal once, and never takes the focus. Notes wait to be found. */
export class MessageNotifier implements vscode.Disposable {
  private readonly told = new Set<string>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(() => this.look());
  }

  private look(): void {
    const keyOf = ({ root, id }: PlacedMessage): string => `${id} ${root}`;
    const fresh = this.projects
      .messages()
      .filter((message) => message.kind !== "note" && !this.told.has(keyOf(message)));
    for (const message of fresh) this.told.add(keyOf(message));
    const [first, second] = fresh;
    if (!first) return;
    const show = running("mycelium.showControlCenter");
    const { root, id, kind, from, cell = from } = first;
    if (second) {
      notify("info", `${counted(fresh.length, "message")} wait for your answer.`, { Show: show });
    } else if (kind === "proposal") {
      notify("info", `A proposal waits for you: ${gistOf(first)}`, { Review: show });
    } else {
      // A warning stays up longer, and a worker stands still meanwhile.
      notify("warning", `${cell} asks: ${gistOf(first)}`, {
        "Answer…": running("mycelium.answer", { root, message: id }),
      });
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
