import type { Turn } from "../agents/agent.js";
import { anthropicKeyIn, findProgram, firstAtHand, PROGRAMS } from "../agents/choose.js";
import type { Allowance, Usage } from "../journal/events.js";
import type { AgentChoice } from "../project/agent-settings.js";
import type { Settings } from "../project/settings.js";
import { Refusal } from "../system/refusal.js";
import type { Brief } from "./brief.js";
import type { Draft } from "./draft.js";
import { commandDesigner, programDesigner } from "./program-designer.js";

/** One turn at a draft. */
export interface Round {
  readonly draft: Draft;
  readonly brief: Brief;
  readonly settings: Settings;
  readonly env: NodeJS.ProcessEnv;
  readonly allowance: Allowance;
  readonly signal: AbortSignal;
  /** Takes the reply piece by piece, as it comes. */
  readonly write: (text: string) => void;
  /** Takes a whole line of the reply. */
  readonly say: (line: string) => void;
  /** Takes what the round has used so far. A field that is left out keeps its last value. */
  readonly meter: (usage: Usage) => void;
}

/** The model or program that speaks as the conductor. It only edits the draft. */
export interface Designer {
  readonly name: string;
  readonly model?: string;
  /** False where no limit on money can hold it. */
  readonly knowsCost: boolean;
  work(round: Round): Promise<Turn>;
}

/** The flags, else the `design` setting, else the workers' agent, else the first at hand. */
export async function chooseDesigner(
  flags: AgentChoice,
  settings: Settings,
  env: NodeJS.ProcessEnv,
): Promise<Designer> {
  if (flags.agentCommand !== undefined && (flags.agent ?? "command") !== "command") {
    throw new Refusal("usage", "Give --agent or --agent-command, not both.");
  }
  const key = anthropicKeyIn(env);
  const [asked, set] = [agentOf(flags), agentOf(settings.design)];
  // A command that is set for the workers expects a cell.
  const workers =
    settings.agent === "command" || settings.agent === "me" ? undefined : settings.agent;
  const name = asked ?? set ?? workers ?? (key === undefined ? firstAtHand(env) : "builtin");
  const model = flags.model ?? ((set ?? name) === name ? settings.design.model : undefined);
  const lacking = (code: "no-agent" | "no-key", message: string): Refusal =>
    new Refusal(code, message, [{ command: "mycelium doctor", why: "shows what is at hand" }]);

  if (name === undefined || name === "me") {
    throw lacking(
      "no-agent",
      "No agent is at hand: set ANTHROPIC_API_KEY, or install Claude Code.",
    );
  }
  if (name === "builtin") {
    if (key !== undefined) return (await import("./api-designer.js")).apiDesigner(key, model);
    throw lacking("no-key", "The built-in agent has no API key: set ANTHROPIC_API_KEY.");
  }
  if (name === "command") {
    const command = flags.agentCommand ?? settings.design.agentCommand;
    if (command !== undefined) return commandDesigner(command);
    throw lacking("no-agent", "No command is set for the conductor: give --agent-command.");
  }
  const { title, file } = PROGRAMS[name];
  const program = findProgram(file, env);
  if (program === undefined) throw lacking("no-agent", `${title} is not on the PATH: install it.`);
  return programDesigner(name === "claude-interactive" ? "claude" : name, program, model);
}

function agentOf({ agent, agentCommand }: AgentChoice): AgentChoice["agent"] {
  return agent ?? (agentCommand === undefined ? undefined : "command");
}
