import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { readText, replaceText } from "../system/text-file.js";
import type { Assignment } from "./agent.js";
import { CALL_LIMIT_MS, SERVER_NAME, toolServerOf } from "./tool-server.js";

const [FOLDER, SETTINGS] = [".gemini", "settings.json"];
/** What else Gemini CLI looks for in a home. */
const BESIDE = [".env", ".agents"];

const settingsSchema = z.looseObject({ mcpServers: z.looseObject({}).optional() }).catch({});

/**
 * A home for one turn, which is the user's with the cell's tools added. Gemini CLI takes no server
 * by a flag, heeds system settings only where root owns them, and a project's would be in the diff.
 */
export function geminiHomeFor(assignment: Assignment): string {
  const { env, mailbox } = assignment;
  const [own, home] = [env.GEMINI_CLI_HOME ?? env.HOME ?? homedir(), join(mailbox, "gemini")];
  mkdirSync(join(home, FOLDER), { recursive: true });
  const kept = existsSync(join(own, FOLDER)) ? readdirSync(join(own, FOLDER)) : [];
  const inside = kept.filter((name) => name !== SETTINGS).map((name) => join(FOLDER, name));
  for (const file of [...inside, ...BESIDE]) link(join(own, file), join(home, file));

  const settings = settingsSchema.parse(parse(readText(join(own, FOLDER, SETTINGS)) ?? "{}"));
  const server = { ...toolServerOf(assignment), trust: true, timeout: CALL_LIMIT_MS };
  const mcpServers = { ...settings.mcpServers, [SERVER_NAME]: server };
  replaceText(join(home, FOLDER, SETTINGS), JSON.stringify({ ...settings, mcpServers }));
  return home;
}

/** Windows lets anyone link a folder, but not a file. */
function link(target: string, path: string): void {
  const found = statSync(target, { throwIfNoEntry: false });
  if (found?.isFile() && process.platform === "win32") copyFileSync(target, path);
  else if (found) symlinkSync(target, path, "junction");
}
