// Finding one of the user's hooks, and running it.
import { accessSync, constants, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { tidied } from "../../gate/runners/test-run.js";
import { askGit, git, usersEnvironment } from "../../git/git.js";
import type { BuildContext } from "../../project/build-context.js";
import { JUDGING_HOOKS, SETTINGS_FILE, type JudgingHook } from "../../project/settings.js";
import { withoutKeys } from "../../system/keys.js";
import { supervise } from "../../system/processes/supervise.js";
import { Refusal } from "../../system/refusal.js";

export interface Hooks {
  /** In the user's own checkout, since git may ignore it. */
  readonly folder: string;
  /** Those that git's settings name, as they can for a newer git. */
  readonly configured: readonly string[];
  /** Those that git would run. */
  readonly installed: readonly JudgingHook[];
  /** Those of them that the settings do not skip. */
  readonly heeded: readonly JudgingHook[];
}

export async function hooksOf({ repository, project }: BuildContext): Promise<Hooks> {
  const { top } = repository;
  const [path, settings] = await Promise.all([
    git(top, ["rev-parse", "--git-path", "hooks"], { hooks: true }),
    askGit(top, ["config", "--get-regexp", "^hook\\..*\\.event$"]),
  ]);
  const folder = resolve(top, path);
  const configured = settings.stdout.toString().split(/\s/);
  const installed = JUDGING_HOOKS.filter(
    (name) => configured.includes(name) || isExecutable(join(folder, name)),
  );
  const heeded = installed.filter((name) => !project.settings.skipHooks.includes(name));
  return { folder, configured, installed, heeded };
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A hook ended badly, or not at all. The message has its words, and the setting that mends it. */
export class HookRefusal extends Refusal {
  constructor(
    readonly hook: JudgingHook,
    readonly words: string,
    readonly timedOut: boolean,
    what: string,
  ) {
    const skip = `list it under "skipHooks" in ${SETTINGS_FILE}`;
    const branches = /branch|mycelium\//i.test(words)
      ? ' ("branchPrefix" sets the names of branches)'
      : "";
    const advice = timedOut
      ? `Raise "commandSeconds", or ${skip}.`
      : hook.endsWith("-msg")
        ? `Set "commitMessage" in ${SETTINGS_FILE} to a form that it accepts, such as "{type}(cells): {subject}", or list it under "skipHooks".`
        : `Mend what it names${branches}, or ${skip}.`;
    const verdict = `Your ${hook} hook ${timedOut ? "ran out of time on" : "refuses"} ${what}`;
    const lines = words === "" ? [`${verdict}.`] : [`${verdict}:`, words.replace(/^/gm, "  ")];
    super("hook", [...lines, advice].join("\n"));
  }
}

export interface HookCall {
  readonly name: JudgingHook;
  /** What it judges, for a message. */
  readonly what: string;
  readonly args?: readonly string[];
  readonly input?: string;
}

/** Runs a hook in a checkout, with no terminal and within a time limit. It throws a `HookRefusal`. */
export async function runHook(
  context: BuildContext,
  { folder, configured }: Hooks,
  top: string,
  { name, what, args = [], input }: HookCall,
): Promise<void> {
  const { signal, project, env } = context;
  const inputFile = join(top, ".git", "HOOK_INPUT");
  if (input !== undefined) writeFileSync(inputFile, input);
  const stdin = input === undefined ? [] : [`--to-stdin=${inputFile}`];
  // Git 2.39 lacks that flag. There an alias does it, which git's own shell runs as it would a hook.
  const run =
    input === undefined || configured.includes(name)
      ? ["hook", "run", "--ignore-missing", ...stdin, name, "--"]
      : ["-c", "alias.run-hook=!env", "run-hook", join(folder, name)];
  // Lefthook takes a hooksPath for a fault, and the checkout has a copy of the usual folder.
  const isUsual = folder === join(context.repository.commonFolder, "hooks");
  const { status, timedOut, output } = await supervise({
    command: "git",
    args: [...(isUsual ? [] : ["-c", `core.hooksPath=${folder}`]), ...run, ...args],
    cwd: top,
    env: { ...usersEnvironment(), GIT_EDITOR: ":" },
    input,
    signal,
    timeoutMs: project.settings.commandSeconds * 1000,
  });
  if (status === 0) return;
  throw new HookRefusal(name, withoutKeys(tidied(output, top), env), timedOut, what);
}
