import { acp, answerCell } from "../agents/acp/acp.js";
import { anthropicModel } from "../agents/models/anthropic.js";
import { openAgent } from "../agents/models/coding-agent.js";
import { agentNamed } from "../agents/registry.js";
import { usualResourceOf } from "../manifest/read-prompt.js";
import type { Project } from "../project/project.js";
import type { Agent } from "../runtime/prompts/types.js";
import type { Plan } from "../runtime/steps/plan.js";
import { stepsWithin } from "../runtime/steps/planner.js";
import type { ResourceDefinition } from "../runtime/types.js";
import { environmentForAgent } from "../system/processes/environment.js";

/** What answers a plan's prompts where the project's resources do not. */
export function readyMadeFor(project: Project, plan: Plan): Record<string, ResourceDefinition> {
  const resources = { model: anthropicModel(), agent: { open: () => openProjectAgent(project) } };
  const names = stepsWithin(plan).flatMap(({ step }) => {
    return step.kind === "cell" && step.cell.prompt ? usualResourceOf(step.cell.prompt) : [];
  });
  return Object.fromEntries(names.map((name) => [name, resources[name]]));
}

/**
 * The project's own agent, where that is one that can work unattended on any task. It runs under
 * the watchdog and in the project's sandboxes, as a worker and its gate do.
 */
function openProjectAgent({ root, settings }: Project): Agent {
  const { agent, agentCommand, model, sandbox } = settings;
  const kind = agentNamed(agent);
  const command = !kind || kind.needsCommand ? agentCommand : undefined;
  const choice = kind?.program ? { agent, model } : { command };
  const env = environmentForAgent(process.env);
  const opened = openAgent(
    { ...choice, folder: root, env },
    { work: { sandbox: sandbox.agent }, verify: { sandbox: sandbox.gate } },
  );
  if (kind !== acp || command === undefined) return opened;
  const program = { command, cwd: root, env, sandbox: sandbox.agent };
  return {
    ...opened,
    work: (request) => answerCell(program, { ...request, model: request.model ?? model }),
  };
}
