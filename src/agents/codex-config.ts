// What the user's own Codex configuration means for a Codex that works unattended.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { readText } from "../system/text-file.js";
import { foldersFromTop, homeIn } from "./program.js";

const configSchema = z
  .object({
    mcp_servers: z.record(z.string(), z.object({ url: z.string().optional() })),
    cli_auth_credentials_store: z.string(),
    windows: z.object({ sandbox: z.string().optional() }),
    features: z.record(z.string(), z.unknown()),
  })
  .partial();
type Config = z.output<typeof configSchema>;

export function codexHome(env: NodeJS.ProcessEnv): string {
  return env.CODEX_HOME ?? join(homeIn(env), ".codex");
}

export function configIn(folder: string): Config {
  try {
    return configSchema.parse(parse(readText(join(folder, "config.toml")) ?? ""));
  } catch {
    // Codex itself refuses to start on such a file, and says what is wrong with it.
    return {};
  }
}

/** Each has a way to be reached, which Codex demands of a server whose file it does not load. */
export function serversTurnedOff(cwd: string, env: NodeJS.ProcessEnv): Record<string, object> {
  const projects = foldersFromTop(cwd).map((folder) => join(folder, ".codex"));
  const folders = ["/etc/codex", codexHome(env), ...projects];
  const servers = folders.flatMap((folder) => Object.entries(configIn(folder).mcp_servers ?? {}));
  return Object.fromEntries(
    servers.map(([name, { url }]) => [
      name,
      {
        enabled: false,
        ...(url === undefined ? { command: "off" } : { url: "http://off.invalid" }),
      },
    ]),
  );
}

/** Its default provider reads only CODEX_API_KEY. That outranks a sign-in, so it must not replace one. */
export function keyFor(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const home = codexHome(env);
  const hasKeyring = ["keyring", "auto"].includes(configIn(home).cli_auth_credentials_store ?? "");
  if (env.CODEX_API_KEY || hasKeyring || existsSync(join(home, "auth.json"))) return {};
  return { CODEX_API_KEY: env.OPENAI_API_KEY };
}

export function whyReadOnly({ windows, features }: Config, platform: string): string | undefined {
  const byOldName = features?.experimental_windows_sandbox ?? features?.elevated_windows_sandbox;
  if (platform !== "win32" || windows?.sandbox !== undefined || byOldName) return undefined;
  return 'On Windows, Codex can write no file until it has a sandbox: set windows.sandbox to "elevated" or "unelevated" in its config.toml';
}
