// What an unattended Claude Code keeps of the user's settings: how it signs in, and what is denied.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { readText } from "../system/text-file.js";
import type { Surroundings } from "./agent.js";
import { homeIn } from "./program.js";

/** These choose the model and the way to it. None gives the agent a tool or a right. */
const KEPT = [
  ...["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"],
  ...["forceLoginMethod", "forceLoginOrgUUID", "otelHeadersHelper"],
  ...["model", "modelOverrides", "effortLevel", "alwaysThinkingEnabled", "language"],
];

/** Claude Code too passes over a file that it cannot read. */
const settingsSchema = z
  .looseObject({
    env: z.record(z.string(), z.coerce.string()).optional(),
    permissions: z.object({ deny: z.array(z.string()).optional() }).optional(),
  })
  .catch({});

interface UsersSettings {
  readonly kept: Record<string, unknown>;
  /** It may hold a key, and so is never written to a file. */
  readonly env: NodeJS.ProcessEnv;
  readonly deny: readonly string[];
  /** The path of the user's own CLAUDE.md, if there is one. */
  readonly instructions?: string;
}

export function usersSettings({ root, env }: Surroundings): UsersSettings {
  const [home, project] = [
    env.CLAUDE_CONFIG_DIR ?? join(homeIn(env), ".claude"),
    join(root, ".claude"),
  ];
  const layers = [
    join(home, "settings.json"),
    join(project, "settings.json"),
    join(project, "settings.local.json"),
  ].map((file) => settingsSchema.parse(tryParseJson(readText(file) ?? "{}")));
  const entries = layers.flatMap((layer) => Object.entries(layer));
  const variables = layers.flatMap((layer) => Object.entries(layer.env ?? {}));
  return {
    kept: Object.fromEntries(entries.filter(([key]) => KEPT.includes(key))),
    // A worker's PATH has `mycelium` on it.
    env: Object.fromEntries(variables.filter(([name]) => name.toUpperCase() !== "PATH")),
    deny: layers.flatMap(({ permissions }) => permissions?.deny ?? []),
    instructions: [join(home, "CLAUDE.md")].find((file) => existsSync(file)),
  };
}
