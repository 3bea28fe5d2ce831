import which from "which";
import { ROLES, type Role } from "../journal/roles.js";
import {
  AGENT_NAMES,
  layersFor,
  type AgentChoice,
  type AgentName,
  type WorkerSettings,
} from "../project/agent-settings.js";
import type { Settings } from "../project/settings.js";
import { pathVariableIn } from "../system/processes/environment.js";
import { hasTerminal } from "../system/processes/terminal.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import type { Agent } from "./agent.js";
import { interactiveClaudeAgent } from "./claude-interactive.js";
import { claudeAgent } from "./claude.js";
import { codexAgent } from "./codex.js";
import { commandAgent } from "./command.js";
import { geminiAgent } from "./gemini.js";
import { person } from "./person.js";

/** The agents that are programs of their own. */
export const PROGRAMS = {
  claude: { title: "Claude Code", file: "claude", adapt: claudeAgent },
  "claude-interactive": { title: "Claude Code", file: "claude", adapt: interactiveClaudeAgent },
  codex: { title: "Codex", file: "codex", adapt: codexAgent },
  gemini: { title: "Gemini CLI", file: "gemini", adapt: geminiAgent },
};

/** A role's flag is an agent's name, with a colon and a model if it is not to use its own. */
export type AgentFlags = AgentChoice & Partial<Record<Role, string>>;

export interface AgentRequest {
  readonly flags: AgentFlags;
  readonly isTestFirst?: (cell: string) => boolean;
  readonly settings: Settings;
  readonly env: NodeJS.ProcessEnv;
  readonly attempts: number;
  /** True where the workers will start later, in terminals of their own. */
  readonly isAhead?: boolean;
  readonly byHand: NextStep;
}

/** For each cell's id, its agents by role and then by attempt. A role's last takes all further attempts. */
export type CellAgents = ReadonlyMap<string, readonly Agent[]>;

/** Finds every agent that these cells may come to need, so that none is missed in mid-run. */
export async function chooseAgents(
  cells: readonly string[],
  request: AgentRequest,
): Promise<CellAgents> {
  const { flags, settings, attempts } = request;
  if (flags.agentCommand !== undefined && (flags.agent ?? "command") !== "command") {
    throw new Refusal("usage", "Give --agent or --agent-command, not both.");
  }
  const found = new Map<string, Agent>();
  const cellAgents = new Map<string, Agent[]>();
  for (const cell of cells) {
    const agents = [];
    for (const role of request.isTestFirst?.(cell) ? ROLES : [undefined]) {
      const retries = layersOf(settings, cell, role).map(({ retryWith = [] }) => retryWith.length);
      for (let attempt = 1; attempt <= Math.min(attempts, 1 + Math.max(...retries)); attempt++) {
        const options = choiceFor(settings, flags, cell, attempt, role);
        const agent = found.get(JSON.stringify(options)) ?? (await findAgent(options, request));
        found.set(JSON.stringify(options), agent);
        agents.push({ ...agent, role });
      }
    }
    cellAgents.set(cell, agents);
  }
  return cellAgents;
}

/** Flags outrank a cell's settings, which outrank the project's. In each, a role's and a retry's come last. */
export function choiceFor(
  settings: Settings,
  flags: AgentFlags,
  cell: string,
  attempt: number,
  role?: Role,
): AgentChoice {
  const layers = layersOf(settings, cell, role).flatMap((layer) => [
    layer,
    ...(layer.retryWith ?? []).slice(0, attempt - 1).slice(-1),
  ]);
  return [...layers, flags, ...choiceOfFlag(flags, role)].reduce<AgentChoice>((under, over) => {
    const agent = over.agent ?? (over.agentCommand === undefined ? under.agent : "command");
    // One agent's model means nothing to another. A flag may fill in what the settings left open.
    const isSame = agent === under.agent || (under.agent === undefined && over === flags);
    return {
      agent,
      agentCommand: over.agentCommand ?? under.agentCommand,
      model: over.model ?? (isSame ? under.model : undefined),
    };
  }, {});
}

function layersOf(settings: Settings, cell: string, role?: Role): WorkerSettings[] {
  return layersFor(settings, cell).flatMap((layer) => [layer, (role && layer.roles?.[role]) ?? {}]);
}

function choiceOfFlag(flags: AgentFlags, role?: Role): AgentChoice[] {
  const flag = role && flags[role];
  if (flag === undefined) return [];
  const [name, ...model] = flag.split(":");
  const agent = AGENT_NAMES.find((known) => known === name);
  if (agent) return [{ agent, model: model.join(":") || undefined }];
  throw new Refusal(
    "usage",
    `Give --${role} one of ${AGENT_NAMES.join(", ")}, or that and a model, as in claude:claude-opus-5-6.`,
  );
}

async function findAgent(
  options: AgentChoice,
  { env, byHand, isAhead }: AgentRequest,
): Promise<Agent> {
  const lacking = (code: "no-agent" | "no-key", advice: string): Refusal =>
    new Refusal(code, `${advice}, or write the cell yourself with the agent "me".`, [byHand]);
  const name = options.agent ?? firstAtHand(env);
  switch (name) {
    case undefined:
      throw lacking("no-agent", "No agent is at hand: install Claude Code, set ANTHROPIC_API_KEY");
    case "me":
      return person;
    case "command":
      if (options.agentCommand !== undefined) return commandAgent(options.agentCommand);
      throw lacking("no-agent", "No command is set for the agent: give --agent-command");
    case "builtin": {
      const key = anthropicKeyIn(env);
      if (key !== undefined) return (await import("./builtin.js")).builtinAgent(key, options.model);
      throw lacking("no-key", "The built-in agent has no API key: set ANTHROPIC_API_KEY");
    }
  }
  const { title, file, adapt } = PROGRAMS[name];
  const program = findProgram(file, env);
  if (program === undefined) throw lacking("no-agent", `${title} is not on the PATH: install it`);
  if (name === "claude-interactive" && !isAhead && !hasTerminal()) {
    throw new Refusal("usage", `The agent "${name}" needs a terminal: use one, or "claude".`);
  }
  return adapt(program, options.model);
}

export function firstAtHand(env: NodeJS.ProcessEnv): AgentName | undefined {
  return (["claude", "builtin", "codex", "gemini"] as const).find((name) =>
    name === "builtin" ? anthropicKeyIn(env) : findProgram(PROGRAMS[name].file, env),
  );
}

export function findProgram(file: string, env: NodeJS.ProcessEnv): string | undefined {
  return which.sync(file, { path: env[pathVariableIn(env)], nothrow: true }) ?? undefined;
}

export function anthropicKeyIn(env: NodeJS.ProcessEnv): string | undefined {
  return env.ANTHROPIC_API_KEY?.trim() || undefined;
}
