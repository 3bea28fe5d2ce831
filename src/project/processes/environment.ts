import { REPOSITORY_VARIABLES } from "../git/git.js";

/** The variables through which the agents that we know of get their keys. */
const KEY_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "OPENAI_API_KEY",
  "CODEX_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
];

/** Meant for this process alone: they would make a child act as a part of its parent. */
const OWN_VARIABLES = [...REPOSITORY_VARIABLES, "NODE_TEST_CONTEXT"];

/** For a cell's code and tests, which run on our Node and must never see a key. */
export function environmentForTests(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...without(env, [...OWN_VARIABLES, ...KEY_VARIABLES, "FORCE_COLOR"]), NO_COLOR: "1" };
}

export function environmentForAgent(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return without(env, [...OWN_VARIABLES, "ELECTRON_RUN_AS_NODE"]);
}

/** The text with the value of every key in the environment blanked out. */
export function withoutKeys(text: string, env: NodeJS.ProcessEnv): string {
  const keys = KEY_VARIABLES.flatMap((name) => env[name] ?? []).filter((key) => key.length >= 8);
  return keys.reduce((safe, key) => safe.replaceAll(key, "[key]"), text);
}

function without(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
