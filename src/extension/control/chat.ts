import { statSync } from "node:fs";
import { awaitsPerson, canBeAccepted, spentOn, type Proposal } from "../../design/proposal.js";
import { Proposals } from "../../design/store.js";
import { Journal } from "../../journal/journal.js";
import { messageOf } from "../../syntax/words.js";
import type { ChatView, ProposalView } from "./chat-messages.js";

const MOST_EARLIER = 5;

type Shown = Omit<ProposalView, "isReplying">;

/** Follows one project's proposals, whoever makes them: this window, a shell or an agent. */
export class Chat {
  readonly proposals: Proposals;
  /** How many messages from this page have not had their answer yet. */
  sending = 0;
  private readonly known = new Map<number, { stamp: string; shown: Shown | string }>();

  constructor(journalFile: string) {
    this.proposals = new Proposals(new Journal(journalFile));
  }

  read(): ChatView {
    const all = this.proposals.ids().map((id) => this.shownOf(id));
    const views = all
      .filter((shown) => typeof shown !== "string")
      .map((shown) => ({ ...shown, isReplying: this.proposals.isHeld(shown.id) }))
      .reverse();
    return {
      open: views.filter(({ state }) => state === "open"),
      earlier: views.filter(({ state }) => state !== "open").slice(0, MOST_EARLIER),
      faults: all.filter((shown) => typeof shown === "string"),
      isSending: this.sending > 0,
    };
  }

  /** Or else why it cannot be read. A proposal holds whole manifests, so it is read only when new. */
  private shownOf(id: number): Shown | string {
    const stats = statSync(this.proposals.fileOf(id), { throwIfNoEntry: false });
    const stamp = [stats?.mtimeMs, stats?.size, stats?.ino].join();
    const known = this.known.get(id);
    if (known?.stamp === stamp) return known.shown;
    let shown: Shown | string;
    try {
      shown = viewOf(this.proposals.read(id));
    } catch (error) {
      shown = messageOf(error);
    }
    this.known.set(id, { stamp, shown });
    return shown;
  }
}

function viewOf(proposal: Proposal): Shown {
  const { id, state, title, messages, isAnswered, effects, edits, specs, decisions } = proposal;
  return {
    ...{ id, state, title, messages, isAnswered, effects, decisions },
    specs: specs.map(({ file }) => file),
    awaitsPerson: awaitsPerson(proposal),
    files: edits.map(({ file }) => file),
    usage: spentOn(proposal),
    canBeAccepted: canBeAccepted(proposal),
  };
}
