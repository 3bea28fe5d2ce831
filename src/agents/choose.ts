// Which agent takes a job, as flags and settings say, and whether it is at hand.
import { ROLES, SECOND, type Role } from "../journal/roles.js";
import { hasTerminal } from "../system/processes/terminal.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import type { Agent, DesignRound, Missing, Turn } from "./agent.js";
import { command } from "./command.js";
import { AGENT_NAMES, agentNamed, firstAtHand, type AgentName } from "./registry.js";
import {
  layersFor,
  type AgentChoice,
  type AgentSettings,
  type WorkerSettings,
} from "./settings.js";

/** A role's flag is an agent's name, with a colon and a model if it is not to use its own. */
export type AgentFlags = AgentChoice & Partial<Record<Role | "crossCheckWith", string>>;

export interface AgentRequest {
  readonly flags: AgentFlags;
  readonly isTestFirst?: (cell: string) => boolean;
  /** Whether the cell is to have a second worker, given who its first is. */
  readonly wantsSecond?: (cell: string, first: Agent) => boolean;
  readonly settings: AgentSettings;
  readonly env: NodeJS.ProcessEnv;
  readonly attempts: number;
  /** True where the workers will start later, in terminals of their own. */
  readonly isAhead?: boolean;
  readonly byHand: NextStep;
}

/** For each cell's id, its agents by role and then by attempt. A role's last takes all further attempts. */
export type CellAgents = ReadonlyMap<string, readonly Agent[]>;

/** Finds every agent that these cells may come to need, so that none is missed in mid-run. */
export function chooseAgents(cells: readonly string[], request: AgentRequest): CellAgents {
  const { flags, settings, attempts } = request;
  refuseTwoAgents(flags);
  const found = new Map<string, Agent>();
  const find = (choice: AgentChoice): Agent => {
    const agent = found.get(JSON.stringify(choice)) ?? findWorker(choice, request);
    found.set(JSON.stringify(choice), agent);
    return agent;
  };
  const cellAgents = new Map<string, Agent[]>();
  for (const cell of cells) {
    const agents: Agent[] = [];
    for (const role of request.isTestFirst?.(cell) ? ROLES : [undefined]) {
      const retries = layersOf(settings, cell, role).map(({ retryWith = [] }) => retryWith.length);
      for (let attempt = 1; attempt <= Math.min(attempts, 1 + Math.max(...retries)); attempt++) {
        agents.push({ ...find(choiceFor(settings, flags, cell, attempt, role)), role });
      }
    }
    const first = writerAmong(agents);
    if (first && request.wantsSecond?.(cell, first))
      agents.push({ ...find(secondChoiceFor(request, cell, first)), role: SECOND });
    cellAgents.set(cell, agents);
  }
  return cellAgents;
}

/** The one who first writes the cell's code. */
export function writerAmong(agents: readonly Agent[]): Agent | undefined {
  return agents.find(({ role }) => role === undefined || role === "coder");
}

/** Who the flag, or else the settings, pick as a cell's second worker. It is empty where none does. */
export function secondNamedFor(
  settings: AgentSettings,
  flags: AgentFlags,
  cell: string,
): AgentChoice {
  const set = layersFor(settings, cell).flatMap(({ crossCheck }) =>
    typeof crossCheck === "object" ? crossCheck : [],
  );
  const named = [...set, ...choiceOfFlag(flags.crossCheckWith, "cross-check-with")].at(-1) ?? {};
  return {
    ...named,
    agent: nameIn(named),
    agentCommand: named.agentCommand ?? set.at(-1)?.agentCommand,
  };
}

/** By default it is the first's own agent, unattended. Nobody can read a brief afresh after writing its cell. */
function secondChoiceFor(
  { settings, flags, env }: AgentRequest,
  cell: string,
  first: Agent,
): AgentChoice {
  const usual = choiceFor(settings, flags, cell, 1, first.role && "coder");
  const named = secondNamedFor(settings, flags, cell);
  const like = first.isPerson
    ? (firstAtHand("work", env) ?? first)
    : (first.withoutTerminal ?? first);
  const agent = named.agent ?? agentNamed(like.name)?.name;
  const isAlike = !first.isPerson && agent === like.name;
  return {
    agent,
    agentCommand: named.agentCommand ?? usual.agentCommand,
    model: named.model ?? (isAlike ? usual.model : undefined),
  };
}

/** Flags outrank a cell's settings, which outrank the project's. In each, a role's and a retry's come last. */
export function choiceFor(
  settings: AgentSettings,
  flags: AgentFlags,
  cell: string,
  attempt: number,
  role?: Role,
): AgentChoice {
  const layers = layersOf(settings, cell, role).flatMap((layer) => [
    layer,
    ...(layer.retryWith ?? []).slice(0, attempt - 1).slice(-1),
  ]);
  return [...layers, flags, ...(role ? choiceOfFlag(flags[role], role) : [])].reduce<AgentChoice>(
    (under, over) => {
      const agent = nameIn(over) ?? under.agent;
      // One agent's model means nothing to another. A flag may fill in what the settings left open.
      const isSame = agent === under.agent || (under.agent === undefined && over === flags);
      return {
        agent,
        agentCommand: over.agentCommand ?? under.agentCommand,
        model: over.model ?? (isSame ? under.model : undefined),
      };
    },
    {},
  );
}

function layersOf(settings: AgentSettings, cell: string, role?: Role): WorkerSettings[] {
  return layersFor(settings, cell).flatMap((layer) => [layer, (role && layer.roles?.[role]) ?? {}]);
}

function choiceOfFlag(value: string | undefined, flag: string): AgentChoice[] {
  if (value === undefined) return [];
  const [name, ...model] = value.split(":");
  const agent = agentNamed(name)?.name;
  if (agent) return [{ agent, model: model.join(":") || undefined }];
  throw new Refusal(
    "usage",
    `Give --${flag} one of ${AGENT_NAMES.join(", ")}, or that and a model, as in claude:claude-opus-5-6.`,
  );
}

function findWorker(choice: AgentChoice, { env, byHand, isAhead }: AgentRequest): Agent {
  const lacking = ({ code, advice }: Missing): Refusal =>
    new Refusal(code, `${advice}, or write the cell yourself with the agent "me".`, [byHand]);
  const kind = agentNamed(choice.agent) ?? firstAtHand("work", env);
  if (!kind) {
    const advice = "No agent is at hand: install Claude Code, set ANTHROPIC_API_KEY";
    throw lacking({ code: "no-agent", advice });
  }
  const found = kind.find({ ...choice, use: "work", env });
  if ("advice" in found) throw lacking(found);
  if (kind.withoutTerminal && !isAhead && !hasTerminal()) {
    const other = kind.withoutTerminal.name;
    throw new Refusal(
      "usage",
      `The agent "${kind.name}" needs a terminal: use one, or "${other}".`,
    );
  }
  return { ...kind, ...found };
}

/** The agent that speaks as the conductor in `design`. */
export interface Designer extends Agent {
  readonly design: (round: DesignRound) => Promise<Turn>;
}

/** The flags, else the `design` setting, else the workers' agent, else the first at hand. */
export function chooseDesigner(
  flags: AgentChoice,
  settings: AgentChoice & { readonly design: AgentChoice },
  env: NodeJS.ProcessEnv,
): Designer {
  refuseTwoAgents(flags);
  const [set, workers] = [nameIn(settings.design), agentNamed(settings.agent)];
  // A command that is set for the workers expects a cell.
  const usual = workers?.isScript || workers?.isPerson ? undefined : workers;
  const named = agentNamed(nameIn(flags) ?? set) ?? usual ?? firstAtHand("design", env);
  const isAsSet = set === undefined || set === named?.name;
  const model = flags.model ?? (isAsSet ? settings.design.model : undefined);
  const workersCommand = named === usual ? settings.agentCommand : undefined;
  const agentCommand = flags.agentCommand ?? settings.design.agentCommand ?? workersCommand;
  const lacking = ({ code, advice }: Missing): Refusal =>
    new Refusal(code, `${advice}.`, [{ command: "mycelium doctor", why: "shows what is at hand" }]);

  const kind = named?.withoutTerminal ?? named;
  const found = kind?.find({ use: "design", env, model, agentCommand });
  if (found && "advice" in found) throw lacking(found);
  if (kind && found?.design) return { ...kind, ...found, design: found.design };
  const advice = "No agent is at hand: set ANTHROPIC_API_KEY, or install Claude Code";
  throw lacking({ code: "no-agent", advice });
}

/** To give a command is to name the agent that runs one. */
function nameIn({ agent, agentCommand }: AgentChoice): AgentName | undefined {
  return agent ?? (agentCommand === undefined ? undefined : command.name);
}

function refuseTwoAgents(flags: AgentChoice): void {
  if (flags.agentCommand !== undefined && !agentNamed(nameIn(flags))?.needsCommand) {
    throw new Refusal(
      "usage",
      `Give --agent or --agent-command, not both. Only "acp" takes a command too.`,
    );
  }
}
