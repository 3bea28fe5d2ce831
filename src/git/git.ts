import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { text } from "node:stream/consumers";
import { simpleGit } from "simple-git";
import { isKeyVariable } from "../system/keys.js";
import { CALLERS_GIT_VARIABLES } from "../system/processes/environment.js";

/** Git failed. The message is git's own. */
export class GitFailure extends Error {
  override readonly name = "GitFailure";
}

export interface GitCall {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** True for a change that the user's hooks are to hear of. Our bookkeeping runs none. */
  readonly hooks?: boolean;
}

/** How long a lock that another git holds is waited for. Git alone gives up within a second. */
export const LOCK_WAIT_MS = 30_000;

/** The hooks that our calls of git could set off. */
const HOOK_EVENTS = [
  ...["reference-transaction", "post-index-change", "post-checkout", "post-merge", "pre-auto-gc"],
  ...["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-push"],
];
/** A hook is a file in a folder or, for a newer git, a command in its settings. */
const NO_HOOKS = [
  `core.hooksPath=${devNull}`,
  ...HOOK_EVENTS.map((name) => `hook.${name}.enabled=false`),
];

export interface GitAnswer {
  readonly status: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Git's output, less its last newline. Any exit status but 0 is a failure, however quiet. */
export async function git(folder: string, args: string[], call: GitCall = {}): Promise<string> {
  const answer = await askGit(folder, args, call);
  if (answer.status !== 0) throw failureOf(args, answer);
  return answer.stdout.toString().replace(/\n$/, "");
}

/** The fields of output that was asked for with `-z`. */
export async function gitFields(folder: string, args: string[], call?: GitCall): Promise<string[]> {
  return (await git(folder, args, call)).split("\0").filter((field) => field !== "");
}

/** For calls whose exit status is the answer. */
export async function askGit(
  folder: string,
  args: string[],
  call: GitCall = {},
): Promise<GitAnswer> {
  const env = environmentFor(call);
  // Gemini CLI's shell, for one, configures git through its environment.
  const configured = Object.entries(env).flatMap(([name, key]) =>
    key && /^GIT_CONFIG_KEY_\d+$/.test(name) ? key : [],
  );
  const given = args.flatMap((word, index) =>
    args[index - 1] === "-c" ? word.replace(/=.*/s, "") : [],
  );
  let answer: GitAnswer | undefined;
  await simpleGit({
    baseDir: folder,
    // The environment is the user's own, and git should behave as it does in their shell.
    allowEnvironment: Object.keys(env),
    allowConfig: [...given, ...configured],
    // `git -c` hands its settings on in GIT_CONFIG_PARAMETERS, which only this lets through.
    unsafe: { allowUnsafeConfigEnvCount: true },
    completion: { onClose: true, onExit: false },
    input: () => call.input,
    errors: (error, { exitCode, stdOut, stdErr }) => {
      const stderr = Buffer.concat(stdErr).toString();
      answer = { status: exitCode, stdout: Buffer.concat(stdOut), stderr };
      return exitCode === 0 ? error : undefined;
    },
  })
    .env(env)
    // simple-git waits 50 ms for late output after a silent call. The pipes have closed by then.
    .outputHandler((_, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))))
    .raw(args);
  if (!answer) throw new GitFailure(`git ${args.join(" ")} did not run.`);
  return answer;
}

/** Makes all of these changes, in the words of `git update-ref --stdin`, or none. */
export async function updateRefs(
  folder: string,
  updates: readonly string[],
  call: Pick<GitCall, "hooks"> = {},
): Promise<void> {
  const args = ["update-ref", "-m", "mycelium", "--stdin"];
  // In a group of its own, git outlives a kill of ours, and so always gives its locks back.
  const child = spawn("git", args, {
    cwd: folder,
    env: environmentFor(call),
    stdio: ["pipe", "ignore", "pipe"],
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  child.stdin.on("error", () => undefined).end(["start", ...updates, "commit", ""].join("\n"));
  const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]);
  const status = child.exitCode ?? 1;
  if (status !== 0) throw failureOf(args, { status, stdout: Buffer.alloc(0), stderr });
}

/** The user's own environment, less the agents' keys: a hook may run a cell's tests. */
export function usersEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !CALLERS_GIT_VARIABLES.includes(name) && !isKeyVariable(name),
  );
  return Object.fromEntries(inherited);
}

/** With our settings after those of any `git -c` above us, in the form in which git hands those on. */
function environmentFor(call: GitCall): NodeJS.ProcessEnv {
  const env = { ...usersEnvironment(), ...call.env };
  const ours = [
    `core.packedRefsTimeout=${LOCK_WAIT_MS}`,
    `core.filesRefLockTimeout=${LOCK_WAIT_MS}`,
    ...(call.hooks ? [] : NO_HOOKS),
  ];
  const settings = [env.GIT_CONFIG_PARAMETERS, ...ours.map((setting) => `'${setting}'`)];
  return {
    ...env,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_CONFIG_PARAMETERS: settings.filter(Boolean).join(" "),
  };
}

export function failureOf(args: string[], { status, stdout, stderr }: GitAnswer): GitFailure {
  const said = `${stderr.trim()}\n${stdout.toString().trim()}`.trim();
  const name = args.find((argument) => /^[a-z-]+$/.test(argument) && !argument.startsWith("-"));
  return new GitFailure(`git ${name ?? ""} failed: ${said || `exit status ${status}`}`);
}

/** A pathspec that matches exactly this path, whatever characters it holds. */
export function literally(path: string): string {
  return `:(literal)${path}`;
}
