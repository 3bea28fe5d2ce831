import { supervise } from "../system/processes/supervise.js";
import { lendTerminal } from "../system/processes/terminal.js";
import type { Agent } from "./agent.js";
import { environmentForClaude, settingsArguments } from "./claude-settings.js";
import { programOf } from "./program.js";

const PROMPT = "Do the work on the cell that the brief in your system prompt describes.";

/** In its automatic mode it would allow itself more than its cell needs, without asking. */
const ASK_FIRST = "--permission-mode=manual";

/** Claude Code with its own interface, in the launcher's terminal. Leaving it starts the gate. */
export function interactiveClaudeAgent(program: string, model: string | undefined): Agent {
  return {
    name: "claude-interactive",
    model,
    reports: [],
    isAttended: true,
    async work(assignment) {
      const brief = ["--append-system-prompt-file", assignment.briefFile];
      const args = [...settingsArguments(assignment, model), ASK_FIRST, ...brief, PROMPT];
      assignment.say("Claude Code takes the terminal. Leave it with /exit, and the gate runs.");
      const { status } = await lendTerminal(() =>
        supervise({
          ...programOf(assignment, program, args),
          env: environmentForClaude(assignment),
          inTerminal: true,
        }),
      );
      if (status === 0) return {};
      return { unavailable: `Claude Code was left with exit status ${status ?? "none"}.` };
    },
  };
}
