import * as z from "zod";
import { ROLES } from "../journal/roles.js";
import { isPlainObject } from "../schema/json-equality.js";
import { AGENT_NAMES } from "./registry.js";

const choiceSchema = z.strictObject({
  agent: z.enum(AGENT_NAMES).optional(),
  agentCommand: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
});
/** Who is to write a cell, as far as one flag or setting says. */
export type AgentChoice = z.output<typeof choiceSchema>;

const workerSchema = choiceSchema.extend({
  /** For the second attempt, the third and so on. The last one takes all that follow. */
  retryWith: z.array(choiceSchema).optional(),
});
export type WorkerSettings = z.output<typeof workerSchema>;

/** What the project sets for all of its cells, and `perCell` for some. */
const cellSettingsSchema = workerSchema.extend({
  tdd: z.boolean().optional(),
  roles: z.partialRecord(z.enum(ROLES), workerSchema).optional(),
  cellTurns: z.int().min(1).optional(),
  cellDollars: z.number().positive().optional(),
  review: z.boolean().optional(),
  /** True for every cell that is built, and false for none. A choice says who the second worker is. */
  crossCheck: z
    .union([z.boolean(), choiceSchema], {
      error: 'must be true, false, or { "agent": …, "model": …, "agentCommand": … }',
    })
    .optional(),
});
export type CellSettings = z.output<typeof cellSettingsSchema>;

const words = z.array(z.string());
const paths = z.array(z.string().min(1));
const variables = z.array(
  z.string().regex(/^[^\s=*]+\*?$/, "must be a variable's name, or the start of one and a star"),
);
const sandboxes = z.strictObject({
  /** Commands of the user's own. The gate's takes the place of the system's sandbox. */
  agent: words.optional(),
  gate: words.optional(),
  /** What a worker's code gets beyond the usual. */
  env: variables.optional(),
  network: z.boolean().optional(),
  read: paths.optional(),
  write: paths.optional(),
});
type Sandboxes = z.output<typeof sandboxes>;

/** Where neither a flag nor a setting gives `runDollars`. */
export const DEFAULT_RUN_DOLLARS = 20;

/** The keys of mycelium.json that say who works, within what limits, and in what sandbox. */
export const AGENT_SETTINGS = {
  ...cellSettingsSchema.shape,
  perCell: z.preprocess(withProtoKept, z.record(z.string(), cellSettingsSchema)).default({}),
  /** For the conductor that `design` runs. */
  design: choiceSchema
    .extend({ rounds: z.int().min(1).default(4), dollars: z.number().positive().optional() })
    .prefault({}),
  attemptTurns: z.int().min(1).default(40),
  runTurns: z.int().min(1).optional(),
  runDollars: z.number().positive().optional(),
  sandbox: z
    .union([words, sandboxes], {
      error:
        'must be a command as a list of words, or an object with "network" (true or false) and lists for "env", "read", "write", "agent" and "gate"',
    })
    .default({})
    .transform((given): Sandboxes =>
      Array.isArray(given) ? { agent: given, gate: given } : given,
    ),
};

export interface AgentSettings extends CellSettings {
  readonly perCell: Readonly<Record<string, CellSettings>>;
}

/** A key of `perCell` is a cell's id, or the start of one and a star. */
export function namesCell(pattern: string, id: string): boolean {
  const plain = pattern.replace(/^:/, "");
  return plain === id || (plain.endsWith("*") && id.startsWith(plain.slice(0, -1)));
}

/** The settings that bear on a cell, from the project's to the most particular. */
export function layersFor(settings: AgentSettings, id: string): CellSettings[] {
  const rank = (pattern: string): number => (pattern.endsWith("*") ? pattern.length : Infinity);
  const own = Object.entries(settings.perCell)
    .filter(([pattern]) => namesCell(pattern, id))
    .sort(([one], [other]) => rank(one) - rank(other));
  return [settings, ...own.map(([, layer]) => layer)];
}

export function settingFor<Key extends keyof CellSettings>(
  settings: AgentSettings,
  id: string,
  key: Key,
): CellSettings[Key] | undefined {
  return layersFor(settings, id).findLast((layer) => layer[key] !== undefined)?.[key];
}

/** z.record would drop a key named `__proto__`. With a colon, it names the same cell. */
function withProtoKept(table: unknown): unknown {
  if (!isPlainObject(table)) return table;
  const entries = Object.entries(table);
  return Object.fromEntries(
    entries.map(([key, value]) => [key.replace(/^__proto__$/, ":$&"), value]),
  );
}
