import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import * as z from "zod";
import { AGENT_SETTINGS } from "../agents/settings.js";
import { DEFAULT_BRANCH_PREFIX } from "../git/branch-names.js";
import { ROLES } from "../journal/roles.js";
import { isRooted } from "../manifest/files.js";
import { nearMiss } from "../syntax/near-miss.js";
import { locationOf, type Location, type Source } from "../syntax/source.js";
import { readData, refusalAt } from "../system/data-file.js";
import { LOCAL_SETTINGS_FILE, SETTINGS_FILE } from "../system/file-names.js";
import { refuseNewerVersion } from "../system/format-version.js";
import { Refusal } from "../system/refusal.js";
import { readSourceText } from "../system/text-file.js";
import { TEST_SUFFIXES, testPlaceFor, testSearchOf } from "./test-places.js";

export { LOCAL_SETTINGS_FILE, SETTINGS_FILE };
export const SETTINGS_VERSION = 1;

export const TEST_RUNNERS = ["vitest", "jest", "mocha", "node"] as const;
export type TestRunner = (typeof TEST_RUNNERS)[number];

/** The hooks of git that can refuse what Mycelium commits or pushes. */
export const JUDGING_HOOKS = [
  "pre-commit",
  "pre-merge-commit",
  "prepare-commit-msg",
  "commit-msg",
  "pre-push",
] as const;
export type JudgingHook = (typeof JUDGING_HOOKS)[number];

const plainPath = z
  .string()
  .min(1)
  .transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/(.)\/$/, "$1"));

const projectPath = plainPath.refine(
  (path) => !isRooted(path) && !/^\.\.(\/|$)|(^|\/)\.git(\/|$)/i.test(path),
  {
    error: "must be a relative path inside the project, and not in .git",
  },
);

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(SETTINGS_VERSION).optional(),
  paths: z
    .strictObject({
      workflows: projectPath.optional(),
      fragments: projectPath.optional(),
      contracts: projectPath.optional(),
      cells: projectPath.default("src/cells"),
      tests: projectPath.default("test/cells"),
      workflowTests: projectPath.default("test/workflows"),
      resources: projectPath.default("src/resources.ts"),
      fakes: projectPath.default("test/resources.ts"),
    })
    .prefault({}),
  specs: z.array(plainPath).default([]),
  testRunner: z.enum(TEST_RUNNERS).optional(),
  testSuffix: z.enum(TEST_SUFFIXES).default(".test"),
  ...AGENT_SETTINGS,
  jobs: z.int().min(1).default(4),
  depth: z.int().min(0).max(8).default(2),
  attempts: z.int().min(1).default(3),
  attemptMinutes: z.number().positive().default(15),
  answerMinutes: z.number().min(0).default(30),
  briefs: z.partialRecord(z.enum(["worker", ...ROLES]), projectPath).default({}),
  lessonCharacters: z.int().min(0).default(3000),
  testSeconds: z.number().positive().default(60),
  commands: z.array(z.string().min(1)).default([]),
  commandSeconds: z.number().positive().default(600),
  branchPrefix: z
    .string()
    .regex(/^(\w+([-.]\w+)*(?<!\.lock)\/)+$/, {
      error: 'must be words that end in a slash, such as "cells/" or "kim/feature/"',
    })
    .default(DEFAULT_BRANCH_PREFIX),
  commitMessage: z
    .string()
    .regex(/^[^\n]*\{[sS]ubject\}/, { error: "must have {subject} in its first line" })
    .refine((template) => !/\{(?!(type|[sS]ubject)\})\w*\}/.test(template), {
      error: "can have only {type}, {subject} and {Subject} in braces",
    })
    .default("{type}: {subject}"),
  skipHooks: z.array(z.enum(JUDGING_HOOKS)).default([]),
  sparse: z.boolean().default(true),
  include: z.array(projectPath).default([]),
  language: z
    .strictObject({
      name: z.string().min(1),
      source: projectPath.optional(),
      test: projectPath.optional(),
      templates: z
        .strictObject({ source: projectPath.optional(), test: projectPath.optional() })
        .optional(),
      verify: z.string().min(1).optional(),
    })
    .optional(),
  copy: z.array(projectPath).default([]),
});

export type Settings = z.output<typeof settingsSchema>;
type WrittenSettings = z.input<typeof settingsSchema>;

/** The project's settings, with the local file laid over the shared one. */
export function readSettings(root: string): Settings {
  const shared = readSettingsFile(root, SETTINGS_FILE);
  const local = readSettingsFile(root, LOCAL_SETTINGS_FILE);
  const paths = { ...shared.paths, ...local.paths };
  if (local.specs) {
    const message = `Move "specs" from ${LOCAL_SETTINGS_FILE} to ${SETTINGS_FILE}: every clone must have the same.`;
    throw new Refusal("bad-settings", message);
  }
  const written = { ...shared, ...local, paths };
  const forRunner = testSettingsFor(root, written);
  return settingsSchema.parse({
    ...forRunner,
    ...written,
    paths: { ...forRunner.paths, ...written.paths },
  });
}

/** Where the project's runner would pass the usual tests over: the settings under which it finds them. */
export function testSettingsFor(root: string, written: WrittenSettings = {}): WrittenSettings {
  const search = written.paths?.tests ? undefined : testSearchOf(root, written.testRunner);
  const { folder = "test", suffix = ".test" } = (search && testPlaceFor(search)) ?? {};
  if ((folder === "test" && suffix === ".test") || hasUsualTests(root)) return {};
  return {
    ...(folder !== "test" && {
      paths: { tests: `${folder}/cells`, workflowTests: `${folder}/workflows` },
    }),
    ...(suffix !== ".test" && { testSuffix: suffix }),
  };
}

/** Those stay where they are. */
function hasUsualTests(root: string): boolean {
  const folder = join(root, "test/cells");
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  return names.some((name) => name.endsWith(".test.ts"));
}

/** What the file itself says, without defaults, so that it overrides only that. */
function readSettingsFile(root: string, file: string): WrittenSettings {
  const text = readSourceText(join(root, file));
  if (text === undefined) return {};
  const { written, faults } = judgeSettings(root, { file, text });
  if (faults[0]) throw faults[0].refusal;
  return written;
}

export interface SettingsFault {
  readonly refusal: Refusal;
  /** What may have been meant at the refusal's location, as JSON. */
  readonly suggestion?: string;
}

/** All that is wrong with one file of settings, which may be an editor's unsaved text. */
export function judgeSettings(
  root: string,
  source: Source,
): { written: WrittenSettings; faults: SettingsFault[] } {
  const { file } = source;
  const path = join(root, file);
  const { data, fault } = readData(source, "json", existsSync(path) ? path : undefined);
  if (fault) return { written: {}, faults: [{ refusal: refusalAt("bad-settings", fault) }] };
  const written = data ?? {};
  refuseNewerVersion(file, written, SETTINGS_VERSION, () => locationIn(source, ["version"]));
  const issues = settingsSchema.safeParse(written, { reportInput: true }).error?.issues ?? [];
  const faults = issues.flatMap((issue): SettingsFault[] => {
    const place = issue.path.length > 0 ? ` at "${issue.path.join(".")}"` : "";
    const faultOf = (what: string, location: Location, meant?: string): SettingsFault => {
      const suggestion = meant === undefined ? undefined : JSON.stringify(meant);
      const message = `Correct ${file}${place}: ${what}.${suggestion ? ` Did you mean ${suggestion}?` : ""}`;
      return { refusal: new Refusal("bad-settings", message, [], location), suggestion };
    };
    if (issue.code === "unrecognized_keys") {
      const unused = settingsUnder(issue.path).filter((name) => !(name in (issue.input ?? {})));
      return issue.keys.map((key) => {
        const location = locationIn(source, [...issue.path, key], "name");
        return faultOf(
          `there is no setting ${JSON.stringify(key)}`,
          location,
          nearMiss(key, unused),
        );
      });
    }
    const choices = issue.code === "invalid_value" ? issue.values.map(String) : [];
    const meant = typeof issue.input === "string" ? nearMiss(issue.input, choices) : undefined;
    const part = meant === undefined ? undefined : "value";
    return [faultOf(issue.message, locationIn(source, issue.path, part), meant)];
  });
  return { written: written as WrittenSettings, faults };
}

/** The names of the settings in the map at this path. */
function settingsUnder(path: readonly PropertyKey[]): string[] {
  type Described = z.core.JSONSchema.JSONSchema;
  const waysOf = (schema: unknown): Described[] => {
    if (typeof schema !== "object" || schema === null) return [];
    return [schema as Described, ...((schema as Described).anyOf ?? []).flatMap(waysOf)];
  };
  const maps = path.reduce(
    (outer, key) =>
      outer.flatMap((it) =>
        waysOf(it.properties?.[String(key)] ?? it.items ?? it.additionalProperties),
      ),
    waysOf(z.toJSONSchema(settingsSchema, { io: "input" })),
  );
  return maps.flatMap(({ properties = {}, propertyNames }) => [
    ...Object.keys(properties),
    ...waysOf(propertyNames).flatMap((it) => it.enum?.map(String) ?? []),
  ]);
}

/** Of the setting at this path: its name, its value, or by default both. */
function locationIn(source: Source, path: PropertyKey[], part?: "name" | "value"): Location {
  const root = parseTree(source.text);
  const value =
    root &&
    findNodeAtLocation(
      root,
      path.filter((key) => typeof key !== "symbol"),
    );
  const whole = value?.parent?.type === "property" ? value.parent : value;
  const { offset = 0, length = 1 } =
    (part ? { name: whole?.children?.[0], value }[part] : whole) ?? {};
  return locationOf({ source, start: offset, end: offset + length });
}
