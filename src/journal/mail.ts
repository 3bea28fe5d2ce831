import { CROSS_CHECK } from "./cross-check.js";
import type { EventOf } from "./events.js";
import { FEEDBACK_SENDER, type Message } from "./message-events.js";

/** The ledger's messages, each with its answer. Lists are oldest first. */
export class Mail {
  private readonly messages = new Map<string, Message>();
  private readonly unanswered = new Set<Message>();

  get(id: string): Message | undefined {
    return this.messages.get(id);
  }

  all(): Message[] {
    return [...this.messages.values()];
  }

  about(cell: string): Message[] {
    return this.all().filter((message) => message.cell === cell);
  }

  /** The questions and proposals that wait for an answer, and the notes that nobody has read. */
  open(): Message[] {
    return [...this.unanswered];
  }

  openQuestionsOf(cell: string): Message[] {
    return this.open().filter((message) => message.kind === "question" && message.cell === cell);
  }

  /** The open question on which of two workers is right, under this contract. */
  disputeOn(cell: string, contract: string): Message | undefined {
    return this.openQuestionsOf(cell).find(
      (one) => one.from === CROSS_CHECK && one.contract === contract,
    );
  }

  /** A question lapses once its cell is merged or given up, or has another contract than `kept`. */
  withdrawQuestionsOf(cell: string, kept?: string): void {
    for (const { id, contract = kept } of this.openQuestionsOf(cell)) {
      if (kept !== undefined && contract === kept) continue;
      this.apply({ type: "answer", id, from: "launcher", result: "withdrawn" });
    }
  }

  /** A cell that is merged has dealt with what its pull request said of it. */
  settleFeedbackOn(cell: string): void {
    for (const { id, from } of this.open().filter((message) => message.cell === cell)) {
      if (from === FEEDBACK_SENDER)
        this.apply({ type: "answer", id, from: "worker", result: "read" });
    }
  }

  apply(event: EventOf<"message" | "answer">): void {
    const known = this.messages.get(event.id);
    if (event.type === "answer") {
      const { at, from, result, text, values } = event;
      if (known && this.unanswered.delete(known)) known.answer = { at, from, result, text, values };
    } else if (!known) {
      const message: Message & { type?: string } = { ...event };
      delete message.type;
      this.messages.set(message.id, message);
      if (message.kind !== "handoff") this.unanswered.add(message);
    }
  }
}
