import which from "which";
import { type NextStep, Refusal } from "../../project/refusal.js";
import type { AgentName, Settings } from "../../project/settings.js";
import type { Agent } from "./agent.js";
import { claudeAgent } from "./claude.js";
import { commandAgent } from "./command.js";
import { person } from "./person.js";

export type AgentWish = Pick<Settings, "agent" | "agentCommand" | "model">;

/** The agent that the flags name, else the settings, else the first that is at hand. */
export async function chooseAgent(
  flags: AgentWish,
  settings: AgentWish,
  env: NodeJS.ProcessEnv,
  byHand: NextStep,
): Promise<Agent> {
  if (flags.agentCommand !== undefined && (flags.agent ?? "command") !== "command") {
    throw new Refusal("usage", "Give --agent or --agent-command, not both.");
  }
  const claude = which.sync("claude", { path: env.PATH, nothrow: true });
  const key = env.ANTHROPIC_API_KEY?.trim() || undefined;
  const model = flags.model ?? settings.model;
  const command = flags.agentCommand ?? settings.agentCommand;
  const lacking = (code: "no-agent" | "no-key", advice: string): Refusal =>
    new Refusal(code, `${advice}, or write the cell yourself with the agent "me".`, [byHand]);

  switch (nameIn(flags) ?? nameIn(settings) ?? (claude ? "claude" : key && "builtin")) {
    case "me":
      return person;
    case "command":
      if (command !== undefined) return commandAgent(command);
      throw lacking("no-agent", "No command is set for the agent: give --agent-command");
    case "claude":
      if (claude !== null) return claudeAgent(claude, model);
      throw lacking("no-agent", "Claude Code is not on the PATH: install it");
    case "builtin":
      if (key !== undefined) return (await import("./builtin.js")).builtinAgent(key, model);
      throw lacking("no-key", "The built-in agent has no API key: set ANTHROPIC_API_KEY");
    default:
      throw lacking("no-agent", "No agent is at hand: install Claude Code, set ANTHROPIC_API_KEY");
  }
}

function nameIn({ agent, agentCommand }: AgentWish): AgentName | undefined {
  return agent ?? (agentCommand === undefined ? undefined : "command");
}
