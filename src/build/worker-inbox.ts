import type { Agent } from "../agents/agent.js";
import type { Asking, Letter, Receipt } from "../agents/worker-tools.js";
import { answerInWords, gistOf } from "../journal/message-words.js";
import { answer, ask, leaveNote, type Message } from "../journal/messages.js";
import { join } from "../journal/turns.js";
import { LONGEST_TIMER_MS } from "../runtime/local/timer.js";
import { withoutKeys } from "../system/keys.js";
import { loggerOf } from "./cell-log.js";
import type { AgentResult, WorkerJob } from "./job.js";

/** The agents that stand idle until they are answered. */
const IDLE_QUEUE = "asking";

/**
 * Gives workers turns until one ends with every answer in hand, so that no guess reaches the gate.
 * A worker that left before its answer came is followed by a fresh one, whose brief has it.
 */
export async function withInbox(
  job: WorkerJob,
  agent: Agent,
  takeTurn: (inbox: WorkerInbox) => Promise<AgentResult>,
): Promise<AgentResult> {
  const inbox = new WorkerInbox(job, agent);
  try {
    if (agent.isAttended)
      return await takeTurn(inbox).then((agentResult) => inbox.withdrawAll(agentResult));
    for (;;) {
      const stopped = await inbox.clear();
      if (stopped !== undefined) return { stopped };
      const agentResult = await takeTurn(inbox);
      if (agentResult.stopped !== undefined || !inbox.owesAnswer()) return agentResult;
    }
  } finally {
    inbox.close();
  }
}

/** Where a cell's worker leaves its notes and questions. While it waits, another has its job slot. */
export class WorkerInbox {
  /** True where the agent should not be kept waiting any longer. Its edits stay. */
  dismissesAgent = false;
  private readonly unheard = new Set<string>();
  private readonly closing = new AbortController();
  private readonly say: (text: string) => void;
  private waiting?: Promise<void>;
  private waitingSince?: number;
  private waitedMs = 0;
  private hasGivenUp = false;

  constructor(
    private readonly job: WorkerJob,
    private readonly agent: Agent,
  ) {
    this.say = loggerOf(job.context, job.cell.id, "launcher");
  }

  /** In milliseconds, by a clock that stands still while a question waits. */
  now(): number {
    return (this.waitingSince ?? performance.now()) - this.waitedMs;
  }

  /** Rejects where no answer comes in time. */
  readonly receive = async (letter: Letter): Promise<Receipt> => {
    const { journal } = this.job.context;
    if ("text" in letter) {
      const note = leaveNote(journal, { ...this.envelope(), text: letter.text });
      this.say(`notes: ${gistOf(note)}`);
      return { id: note.id };
    }
    const { id } = this.questionFor(letter);
    for (;;) {
      const question = journal.read().mail.get(id);
      if (question?.answer) {
        return { id, answer: answerInWords(question), values: question.answer.values };
      }
      this.unheard.add(id);
      await this.wait({ isAgentIdle: true });
    }
  };

  /** The worker has this in hand. */
  delivered({ id }: Receipt): void {
    this.unheard.delete(id);
  }

  /** True where the last worker left without an answer, or was sent away before it could use one. */
  owesAnswer(): boolean {
    return this.unheard.size > 0 || this.dismissesAgent;
  }

  /** Waits until no question of the cell's is open. Says why it stops, where one stays open. */
  async clear(): Promise<string | undefined> {
    try {
      while (this.waiting ?? this.open().length > 0) await this.wait({ isAgentIdle: false });
    } catch (error) {
      if (!this.hasGivenUp) throw error;
      const ids = this.open().map(({ id }) => id);
      return `It waits for an answer. Its edits are kept.\nSee ${ids.join(" and ")} in "mycelium inbox", answer, and launch again.`;
    }
    this.unheard.clear();
    this.dismissesAgent = false;
    return undefined;
  }

  /** A person who sat with the agent, and says that it is done, needs no answer any more. */
  async withdrawAll(agentResult: AgentResult): Promise<AgentResult> {
    if (agentResult.stopped !== undefined) return agentResult;
    for (const { id } of this.open()) {
      answer(this.job.context.journal, id, { from: "person", result: "withdrawn" });
    }
    await this.waiting;
    return agentResult;
  }

  close(): void {
    this.closing.abort();
  }

  /** What was asked before under this contract is not put to anyone again. */
  private questionFor({ question, choices, fields = [] }: Asking): Message {
    const { context, cell } = this.job;
    const form = [...(choices ? [{ label: "Answer", choices }] : []), ...fields];
    const text = withoutKeys(question, context.env);
    const draft = { ...this.envelope(), text, fields: form.length > 0 ? form : undefined };
    const gist = ({ contract, text, fields }: Partial<Message>): string =>
      JSON.stringify([contract, text, fields]);
    const earlier = context.journal
      .read()
      .mail.about(cell.id)
      .find((one) => one.answer?.result === "answered" && gist(one) === gist(draft));
    return earlier?.kind === "question" ? earlier : ask(context.journal, draft);
  }

  private envelope(): Pick<Message, "from" | "cell" | "contract" | "workflow"> {
    const { context, cell, collecting } = this.job;
    const nearest = context.journal.read().jobOf(cell.id)?.start.under?.at(-1);
    return {
      from: this.agent.role ?? "worker",
      cell: cell.id,
      contract: cell.digest,
      workflow: nearest ?? collecting.workflowId,
    };
  }

  private open(): Message[] {
    return this.job.context.journal.read().mail.openQuestionsOf(this.job.cell.id);
  }

  /** One wait serves all who ask at once. One that failed stays failed. */
  private wait({ isAgentIdle }: { isAgentIdle: boolean }): Promise<void> {
    this.waiting ??= this.standAside(isAgentIdle).then(() => (this.waiting = undefined));
    return this.waiting;
  }

  private async standAside(isAgentIdle: boolean): Promise<void> {
    const { context, launch, stepAside } = this.job;
    const { journal } = context;
    const since = (this.waitingSince = performance.now());
    const place = isAgentIdle && !this.agent.isAttended ? join(journal, IDLE_QUEUE) : undefined;
    // An idle agent takes as much memory as a busy one, so no more are kept than there are jobs.
    if (place && journal.read().queue(IDLE_QUEUE).length > launch.jobs) {
      this.dismissesAgent = true;
      place.leave();
    }
    try {
      await (stepAside?.(() => this.untilAnswered()) ?? this.untilAnswered());
    } finally {
      place?.leave();
      this.waitedMs += performance.now() - since;
      this.waitingSince = undefined;
    }
  }

  private async untilAnswered(): Promise<void> {
    const { journal, project, signal, waitsFor } = this.job.context;
    const minutes = this.agent.isAttended ? Infinity : project.settings.answerMinutes;
    const patience = new AbortController();
    const giveUp = (): void => {
      this.hasGivenUp = this.dismissesAgent = true;
      patience.abort();
    };
    const timer = setTimeout(giveUp, Math.min(minutes * 60_000, LONGEST_TIMER_MS));
    const told = new Set<string>();
    const isAnswered = (): boolean => {
      const open = this.open();
      for (const question of open.filter(({ id }) => !told.has(id))) {
        told.add(question.id);
        this.say(`asks: ${gistOf(question)}\nwaits for: mycelium answer ${question.id} TEXT`);
        waitsFor?.({ kind: "answer", id: question.id });
      }
      return open.length === 0;
    };
    try {
      const signals = [signal, patience.signal, this.closing.signal];
      await journal.until(isAnswered, AbortSignal.any(signals));
      this.say("has its answer");
    } finally {
      clearTimeout(timer);
    }
  }
}
