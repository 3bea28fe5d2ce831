/** The variables through which the agents that we know of get their keys. */
export const KEY_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_CUSTOM_HEADERS",
  "ANTHROPIC_FOUNDRY_API_KEY",
  "AWS_BEARER_TOKEN_BEDROCK",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "OPENAI_API_KEY",
  "AZURE_OPENAI_API_KEY",
  "CODEX_API_KEY",
  "OPENROUTER_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
];

/** Anything shorter is a placeholder, and blanking it would garble ordinary words. */
const SHORTEST_KEY = 12;

/** On Windows a variable's name has no case. */
export function isKeyVariable(name: string): boolean {
  return KEY_VARIABLES.includes(name.toUpperCase());
}

/** The text with the value of every key in the environment blanked out. */
export function withoutKeys(text: string, env: NodeJS.ProcessEnv): string {
  return KEY_VARIABLES.flatMap((name) => spellingsOf(env[name]))
    .sort((one, other) => other.length - one.length)
    .reduce((safe, key) => safe.replaceAll(key, "[key]"), text);
}

/** A value may have several lines, and the text may be one line of a log, or JSON. */
function spellingsOf(value = ""): string[] {
  return [...new Set([value, ...value.split("\n")])]
    .map((part) => part.trim())
    .filter((part) => part.length >= SHORTEST_KEY)
    .flatMap((part) => [part, JSON.stringify(part).slice(1, -1)]);
}
