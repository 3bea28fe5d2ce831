// `mycelium/models`: what answers prompt cells and agent cells, unless an application has its own.
import type { Agent } from "../../runtime/prompts/types.js";
import type { ResourceDefinition } from "../../runtime/types.js";
import { runInGroup } from "../../system/processes/run-program.js";
import { openAgent } from "./agent.js";
import type { CodingAgentOptions } from "./options.js";

export { anthropicModel, type AnthropicModelOptions } from "./anthropic.js";
export type { CodingAgentOptions } from "./options.js";

/** Claude Code, Codex, Gemini CLI or any command, as the resource of agent cells. */
export function codingAgent(options: CodingAgentOptions = {}): ResourceDefinition<Agent> {
  return { open: () => openAgent(options, { work: runInGroup, verify: runInGroup }) };
}
