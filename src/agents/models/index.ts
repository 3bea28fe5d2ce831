// `mycelium/models`: what answers prompt cells and agent cells, unless an application has its own.
import type { Agent } from "../../runtime/prompts/types.js";
import type { ResourceDefinition } from "../../runtime/types.js";
import { lifeline } from "../../system/processes/lifeline.js";
import { openAgent } from "./coding-agent.js";
import type { CodingAgentOptions } from "./options.js";

export { anthropicModel, type AnthropicModelOptions } from "./anthropic.js";
export type { CodingAgentOptions } from "./options.js";

/** Claude Code, Codex, Gemini CLI or any command, as the resource of agent cells. */
export function codingAgent(options: CodingAgentOptions = {}): ResourceDefinition<Agent> {
  const guarded = { guard: lifeline };
  return { open: () => openAgent(options, { work: guarded, verify: guarded }) };
}
