// Turns what a program tells of its session into lines of the log, and into usage.
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import * as z from "zod";
import type { Follower } from "../agent.js";
import { fromFolder } from "../program.js";
import { pathsOf } from "./permissions.js";

const VERBS = new Map([
  ["read", "Read"],
  ["edit", "Write"],
  ["delete", "Delete"],
  ["move", "Move"],
  ["search", "Search"],
  ["execute", "Run"],
  ["fetch", "Fetch"],
]);

/** Tokens are still a draft of the protocol's, so the SDK's types lack them. */
const count = z.int().min(0);
const answerSchema = z.object({
  usage: z.object({ totalTokens: count, inputTokens: count, outputTokens: count }),
});

export class Updates {
  lastMessage = "";
  /** Text comes in pieces. A key that is split between two would not be blanked. */
  private pieces = "";
  private messageId?: string | null;
  private readonly calls = new Map<string, ToolCallUpdate>();
  /** A call may be announced before its input is known, so it is shown once it starts. */
  private readonly unshown = new Set<string>();

  constructor(private readonly follower: Follower) {}

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        if (update.messageId !== this.messageId) this.endMessage();
        this.messageId = update.messageId;
        if (update.content.type === "text") this.pieces += update.content.text;
        break;
      case "tool_call":
      case "tool_call_update":
        this.takeCall(update);
        break;
      case "usage_update":
        if (update.cost?.currency === "USD") this.follower.meter({ costUsd: update.cost.amount });
        break;
      default:
    }
  }

  /** Gives all that is known of the call. No reply's end is told, so each call counts as a turn. */
  takeCall(update: ToolCallUpdate): ToolCallUpdate {
    const { toolCallId: id } = update;
    const known = this.calls.get(id);
    const told = Object.entries(update).filter(
      ([, value]) => value !== undefined && value !== null,
    );
    const call = { ...known, ...Object.fromEntries(told), toolCallId: id };
    this.calls.set(id, call);
    if (!known) {
      this.endMessage();
      this.unshown.add(id);
      this.follower.meter({ turns: this.calls.size });
    }
    if ((update.status ?? "pending") !== "pending") this.show(id);
    if (update.status === "failed" && known?.status !== "failed")
      this.follower.say(`Failed: ${this.describe(call)}`);
    return call;
  }

  /** Programs differ in whether the input's count has the cached tokens, but the total always has. */
  takeAnswer(answer: unknown): void {
    const { usage } = answerSchema.safeParse(answer).data ?? {};
    if (!usage) return;
    const { totalTokens, inputTokens, outputTokens } = usage;
    this.follower.meter({
      inputTokens: Math.max(inputTokens, totalTokens - outputTokens),
      outputTokens,
    });
  }

  deny(what: string, why: string): void {
    this.follower.say(`Denied: ${fromFolder(this.follower, what)}. ${why}`);
  }

  denyCall(call: ToolCallUpdate, why: string): void {
    this.unshown.delete(call.toolCallId);
    this.calls.set(call.toolCallId, { ...call, status: "failed" });
    this.deny(this.describe(call), why);
  }

  flush(): void {
    for (const id of this.unshown) this.show(id);
    this.endMessage();
  }

  private endMessage(): void {
    if (this.pieces === "") return;
    [this.lastMessage, this.pieces] = [this.pieces, ""];
    this.follower.say(this.lastMessage);
  }

  private show(id: string): void {
    const call = this.calls.get(id);
    if (!call || !this.unshown.delete(id)) return;
    this.follower.say(this.describe(call));
  }

  private describe(call: ToolCallUpdate): string {
    const files = pathsOf(call).map((path) => fromFolder(this.follower, path));
    const isOfFiles = files.length > 0 && call.kind !== "execute";
    const what = isOfFiles ? [...new Set(files)].join(", ") : (call.title ?? call.name ?? "a tool");
    return `${VERBS.get(call.kind ?? "") ?? "Call"} ${what}`;
  }
}
