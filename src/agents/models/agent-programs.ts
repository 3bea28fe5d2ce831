import type { ReplyUsage } from "../../runtime/prompts/types.js";

/** What a coding agent has said of its work so far. */
export interface Account {
  /** Its last message. */
  text: string;
  usage: ReplyUsage;
  /** True once it has said that it ended. */
  hasEnded?: boolean;
  error?: string;
}

/** A coding agent that takes its prompt on stdin, and writes one JSON event a line. */
export interface AgentProgram {
  readonly title: string;
  readonly args: readonly string[];
  /** What an event changes in the account. */
  read(event: unknown, account: Account): Partial<Account> | undefined;
}

export type AgentProgramName = "claude" | "codex" | "gemini";

/** A prompt holds a run's data, so each may edit its folder, and has no shell outside a sandbox. */
export const AGENT_PROGRAMS: Readonly<Record<AgentProgramName, AgentProgram>> = {
  claude: {
    title: "Claude Code",
    args: [
      ...["-p", "--output-format=stream-json", "--verbose", "--strict-mcp-config"],
      ...["--permission-mode=acceptEdits", "--tools=Read,Write,Edit,Glob,Grep"],
    ],
    read(event) {
      if (textAt(event, "type") !== "result") return undefined;
      const text = textAt(event, "result") ?? "";
      const cached = ["cache_creation_input_tokens", "cache_read_input_tokens"];
      const usage = {
        ...tokensIn(valueAt(event, "usage"), cached),
        costUsd: numberAt(event, "total_cost_usd"),
      };
      const hasFailed = valueAt(event, "is_error") === true;
      const error = hasFailed ? text || textAt(event, "subtype") : undefined;
      return { text, usage, hasEnded: true, error };
    },
  },
  codex: {
    title: "Codex",
    args: ["exec", "--json", "--sandbox=workspace-write", "--skip-git-repo-check"],
    read(event) {
      switch (textAt(event, "type")) {
        case "item.completed":
          if (textAt(event, "item", "type") !== "agent_message") return undefined;
          return { text: textAt(event, "item", "text") ?? "" };
        case "turn.completed":
          return { usage: tokensIn(valueAt(event, "usage")), hasEnded: true };
        case "turn.failed":
          return { error: textAt(event, "error", "message") };
        default:
          return undefined;
      }
    },
  },
  gemini: {
    title: "Gemini CLI",
    args: ["--output-format=stream-json", "--skip-trust", "--approval-mode=auto_edit"],
    read(event, { text }) {
      switch (textAt(event, "type")) {
        case "message":
          // Text comes in pieces.
          if (textAt(event, "role") !== "assistant") return undefined;
          return { text: text + (textAt(event, "content") ?? "") };
        case "tool_use":
          return { text: "" };
        case "result": {
          const hasEnded = textAt(event, "status") === "success";
          const error = hasEnded ? undefined : textAt(event, "error", "message");
          return { usage: tokensIn(valueAt(event, "stats")), hasEnded, error };
        }
        default:
          return undefined;
      }
    },
  },
};

function tokensIn(usage: unknown, alsoInput: readonly string[] = []): ReplyUsage {
  const inputs = ["input_tokens", ...alsoInput].flatMap((key) => numberAt(usage, key) ?? []);
  const inputTokens = inputs.length > 0 ? inputs.reduce((sum, count) => sum + count) : undefined;
  return { inputTokens, outputTokens: numberAt(usage, "output_tokens") };
}

// A few fields are read by hand, since zod would be most of this entry point's size.

function valueAt(json: unknown, ...path: string[]): unknown {
  return path.reduce((holder, key) => {
    return typeof holder === "object" && holder ? (Reflect.get(holder, key) as unknown) : undefined;
  }, json);
}

function textAt(json: unknown, ...path: string[]): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === "string" ? value : undefined;
}

function numberAt(json: unknown, key: string): number | undefined {
  const value = valueAt(json, key);
  return typeof value === "number" ? value : undefined;
}
