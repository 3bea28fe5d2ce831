import { LONGEST_TIMER_MS } from "../runtime/local/timer.js";
import { shippedFile } from "../system/installation.js";
import type { Assignment } from "./agent.js";
import { MAILBOX_VARIABLE } from "./worker-tools.js";

/** The name that a user would give the conductor's server, which a worker's thereby replaces. */
export const SERVER_NAME = "mycelium";

/** Left alone, an agent gives up on a call within minutes. It is the launcher that ends a wait. */
export const CALL_LIMIT_MS = LONGEST_TIMER_MS;

/** How an agent's program starts the MCP server of its cell's tools. */
export function toolServerOf({ cell, mailbox, env }: Assignment): {
  command: string;
  args: string[];
  env: Record<string, string>;
} {
  // Claude Code and Gemini CLI would put a variable's value in the place of `${NAME}`.
  const id = cell.id.replace(/[$%]/g, encodeURIComponent);
  return {
    command: process.execPath,
    args: [shippedFile("dist/cli.js"), "mcp", `--cell=${id}`],
    env: {
      ELECTRON_RUN_AS_NODE: "1",
      [MAILBOX_VARIABLE]: mailbox,
      MYCELIUM_STEP: env.MYCELIUM_STEP ?? "",
    },
  };
}
