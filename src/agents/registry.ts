import { acp } from "./acp/acp.js";
import type { AgentKind, Use } from "./agent.js";
import { builtin } from "./builtin/builtin.js";
import { claude, interactiveClaude } from "./claude.js";
import { codex } from "./codex.js";
import { command } from "./command.js";
import { gemini } from "./gemini.js";
import { person } from "./person.js";

/** Every agent, in the order in which settings, flags and messages list them. */
const ALL = [claude, interactiveClaude, codex, gemini, acp, builtin, command, person] as const;

export type AgentName = (typeof ALL)[number]["name"];
export const AGENTS: readonly AgentKind<AgentName>[] = ALL;
export const AGENT_NAMES = AGENTS.map(({ name }) => name);

/** The agents that can design, with the one that is preferred first. */
export const DESIGNERS = rankedFor("design");

export function agentNamed(name: unknown): AgentKind<AgentName> | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** The agent that is taken where none is named. */
export function firstAtHand(use: Use, env: NodeJS.ProcessEnv): AgentKind<AgentName> | undefined {
  return rankedFor(use).find((agent) => !("advice" in agent.find({ use, env })));
}

function rankedFor(use: Use): AgentKind<AgentName>[] {
  const rankOf = ({ rank }: AgentKind): number => rank?.[use] ?? AGENTS.length;
  const unattended = AGENTS.filter(({ isAttended }) => !isAttended);
  return unattended.sort((one, other) => rankOf(one) - rankOf(other));
}
