import type { Usage } from "../journal/events.js";
import { describeSpending } from "../journal/usage.js";
import { withoutKeys } from "../system/keys.js";
import type { Message, Proposal } from "./proposal.js";
import type { Proposals } from "./store.js";

/** How often a reply is stored as it grows. The control center shows it from there. */
const SAVE_MS = 100;

export interface Audience {
  readonly env: NodeJS.ProcessEnv;
  readonly report: (line: string) => void;
  /** Keeps the line that is being written in view. */
  readonly show?: (lines: readonly string[]) => void;
}

/** Adds to a proposal's conversation, and tells it to whoever watches. */
export class Transcript {
  private reply: Message | undefined;
  /** The reply as it came, and how much of that has been reported. */
  private text = "";
  private reported = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly proposal: Proposal,
    private readonly proposals: Proposals,
    private readonly audience: Audience,
  ) {}

  hear(message: string): void {
    this.proposal.messages.push({ from: "person", text: withoutKeys(message, this.audience.env) });
    this.save();
  }

  note(text: string): void {
    const safe = withoutKeys(text, this.audience.env);
    this.proposal.messages.push({ from: "mycelium", text: safe });
    this.audience.report(safe);
    this.save();
  }

  beginReply(agent: string): void {
    this.reply = { from: "conductor", text: "", agent };
    [this.text, this.reported] = ["", 0];
    this.proposal.messages.push(this.reply);
    this.save();
  }

  readonly write = (piece: string): void => {
    const { env, report, show } = this.audience;
    this.text += piece;
    const end = this.text.lastIndexOf("\n") + 1;
    if (end > this.reported) report(withoutKeys(this.text.slice(this.reported, end - 1), env));
    this.reported = end;
    const rest = withoutKeys(this.text.slice(end), env);
    show?.(rest.match(/.{1,78}(?:\s|$)|.{78}/gu) ?? []);
    this.saveSoon();
  };

  readonly say = (line: string): void => {
    if (this.reported < this.text.length) this.write("\n");
    if (line.trim() !== "") this.write(`${line}\n`);
  };

  readonly meter = (usage: Usage): void => {
    const told = Object.entries<number | undefined>(usage).filter(([, it]) => it !== undefined);
    if (this.reply) this.reply.usage = { ...this.reply.usage, ...Object.fromEntries(told) };
    this.saveSoon();
  };

  /** Gives what the reply used. */
  endReply(): Usage | undefined {
    this.say("");
    this.save();
    const usage = this.reply?.usage;
    this.reply = undefined;
    if (describeSpending(usage)) this.audience.report(`(${describeSpending(usage)})`);
    return usage;
  }

  save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.reply) this.reply.text = withoutKeys(this.text, this.audience.env).trimEnd();
    this.proposals.save(this.proposal);
  }

  private saveSoon(): void {
    this.timer ??= setTimeout(() => {
      try {
        this.save();
      } catch {
        // The save at the reply's end meets the same fault, and can report it.
      }
    }, SAVE_MS);
  }
}
