import type { Plan } from "../../gate/checks/plan.js";
import { answer, handOff, propose, type Message } from "../../journal/messages.js";
import { examplesOf } from "../../project/contract/samples.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { counted } from "../../syntax/words.js";
import { withoutKeys } from "../../system/keys.js";
import { loggerOf } from "../cell-log.js";
import type { Job } from "../job.js";

const CHANGE_SUBJECT = "contract-change";

/** The messages of one cell's cycle. */
export interface CycleMail {
  /** `words` are the sender's own, and `facts` what the gate saw. */
  handOff(from: string, to: string, words: string | undefined, facts: string): void;
  /** The latest hand-off, if it is for this role. */
  handoffTo(role: string): Message | undefined;
  /** Those that the architect has marked. The work does not wait for the answer. */
  proposeExamples(behaviours: Plan["behaviours"]): void;
  /** Gives the proposal's id. */
  proposeChange(change: string): string;
  proposal(id: string | null): Message | undefined;
  /** Takes back any change of contract that nobody has decided on, as the work has gone past it. */
  withdrawChanges(): void;
}

export function mailOf({ context, cell, collecting }: Job): CycleMail {
  const { journal, env } = context;
  const about = { cell: cell.id, contract: cell.digest, workflow: collecting.workflowId };
  const put = (subject: string, text: string, payload?: unknown): string => {
    const letter = { ...about, from: "architect", subject, text: withoutKeys(text, env), payload };
    const { id } = propose(journal, letter);
    loggerOf(context, cell.id, "launcher")(`a proposal waits in "mycelium inbox", as ${id}`);
    return id;
  };
  const latest = (): Message | undefined =>
    journal
      .read()
      .mail.about(cell.id)
      .findLast(({ kind, contract }) => kind === "handoff" && contract === cell.digest);
  return {
    handOff(from, to, words, facts) {
      // A turn that a crash had judged twice is handed off once.
      const last = latest();
      if (last?.from === from && last.to === to && last.text.startsWith(facts)) return;
      const text = [facts, words && `The ${from} says: ${words}`].filter(Boolean).join("\n\n");
      handOff(journal, { ...about, from, to, text: withoutKeys(text, env) });
    },
    handoffTo(role) {
      const last = latest();
      return last?.to === role ? last : undefined;
    },
    proposeExamples(behaviours) {
      const known = cell.contracts.flatMap(examplesOf);
      const marked = behaviours
        .flatMap(({ title, examples }) =>
          examples.flatMap(({ propose, ...example }) => (propose ? { title, example } : [])),
        )
        .filter(({ example: { input, fixture } }) =>
          known.every((one) => one.fixture !== fixture || !jsonEquals(one.input, input)),
        );
      if (marked.length === 0) return;
      const lines = marked.map(({ title, example }) => `${title}: ${JSON.stringify(example)}`);
      const lead = `Add ${counted(marked.length, "example")} to the contract of ${cell.id}:`;
      const payload = marked.map(({ example }) => example);
      put("examples", [lead, ...lines].join("\n"), payload);
    },
    proposeChange: (change) => put(CHANGE_SUBJECT, `Change the contract of ${cell.id}: ${change}`),
    proposal: (id) => (id === null ? undefined : journal.read().mail.get(id)),
    withdrawChanges() {
      for (const message of journal.read().mail.open()) {
        if (message.cell !== cell.id || message.subject !== CHANGE_SUBJECT) continue;
        answer(journal, message.id, { from: "architect", result: "withdrawn" });
      }
    },
  };
}
