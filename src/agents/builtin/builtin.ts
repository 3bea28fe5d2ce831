import type { AgentKind } from "../agent.js";
import { apiKeyIn, connect } from "./api.js";
import { design } from "./designer.js";
import { DEFAULT_MODEL } from "./prices.js";
import { work } from "./worker.js";

/** A model on the Anthropic API, which can do nothing but call the tools that it is given. */
export const builtin: AgentKind<"builtin"> = {
  name: "builtin",
  title: "Built-in",
  description: "Mycelium's own agent. It needs an Anthropic API key.",
  rank: { work: 2, design: 1 },
  needsApiKey: true,
  find({ env, model = DEFAULT_MODEL }) {
    const key = apiKeyIn(env);
    if (key === undefined) {
      return { code: "no-key", advice: "The built-in agent has no API key: set ANTHROPIC_API_KEY" };
    }
    const baseURL = env.ANTHROPIC_BASE_URL;
    return {
      model,
      reports: ["turns", "costUsd"],
      work: async (assignment) => work(assignment, await connect(key, baseURL), model),
      design: async (round) => design(round, await connect(key, baseURL), model),
    };
  },
};
