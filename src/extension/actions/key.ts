import { notify } from "../notify.js";
import type { Editor } from "./action.js";
import { askToType } from "./ask.js";

const VARIABLE = "ANTHROPIC_API_KEY";

export async function setApiKey({ secrets }: Editor): Promise<void> {
  const key = await askToType({
    title: "Anthropic API Key",
    prompt: "For the built-in agent and for prompts. It is kept in the editor's secret storage.",
    password: true,
    validateInput: (text) => (/^\s*\S+\s*$/.test(text) ? undefined : "Paste the key alone."),
  });
  await secrets.store(VARIABLE, key.trim());
  notify("info", "The key is stored.");
}

export async function clearApiKey({ secrets }: Editor): Promise<void> {
  await secrets.delete(VARIABLE);
  notify("info", "No key is stored now.");
}

/** The stored key, as the built-in agent's environment takes it. */
export async function keyEnvironment(editor: Editor): Promise<Record<string, string> | undefined> {
  const key = await editor.secrets.get(VARIABLE);
  return key === undefined ? undefined : { [VARIABLE]: key };
}
