import type { CodingAgentOptions } from "../agents/models/options.js";
import { usualResourceOf } from "../manifest/read-prompt.js";
import type { Project } from "../project/project.js";
import type { Settings } from "../project/settings.js";
import type { Plan } from "../runtime/steps/plan.js";
import { stepsWithin } from "../runtime/steps/planner.js";
import type { ResourceDefinition } from "../runtime/types.js";

/** What answers a plan's prompts where the project's resources do not. Each loads when it opens. */
export function readyMadeFor(project: Project, plan: Plan): Record<string, ResourceDefinition> {
  const makers = { model: openModel, agent: () => openProjectAgent(project) };
  const names = stepsWithin(plan).flatMap(({ step }) => {
    return step.kind === "cell" && step.cell.prompt ? usualResourceOf(step.cell.prompt) : [];
  });
  return Object.fromEntries(names.map((name) => [name, { open: makers[name] }]));
}

async function openModel(): Promise<unknown> {
  const { anthropicModel } = await import("../agents/models/anthropic.js");
  return anthropicModel().open(undefined as never);
}

/** Under the watchdog and in the project's sandboxes, as a worker and its gate are. */
async function openProjectAgent({ root, settings }: Project): Promise<unknown> {
  const { openAgent } = await import("../agents/models/agent.js");
  const { supervise } = await import("../system/processes/supervise.js");
  const { environmentForAgent } = await import("../system/processes/environment.js");
  return openAgent(
    { ...choiceIn(settings), folder: root, env: environmentForAgent(process.env) },
    {
      work: (program) => supervise({ ...program, sandbox: settings.sandbox.agent }),
      verify: (program) => supervise({ ...program, sandbox: settings.sandbox.gate }),
    },
  );
}

/** The project's own agent, where that is one that can work unattended on any task. */
function choiceIn({ agent, agentCommand, model }: Settings): CodingAgentOptions {
  if (agent === "claude" || agent === "codex" || agent === "gemini") return { agent, model };
  return (agent ?? "command") === "command" ? { command: agentCommand } : {};
}
