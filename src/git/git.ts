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
}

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
  // A commit hook may run a cell's tests, which must never see a key.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !CALLERS_GIT_VARIABLES.includes(name) && !isKeyVariable(name),
  );
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", ...call.env };
  // Gemini CLI's shell, for one, configures git through its environment.
  const configured = inherited.flatMap(([name, key]) =>
    key && /^GIT_CONFIG_KEY_\d+$/.test(name) ? key : [],
  );
  let answer: GitAnswer | undefined;
  await simpleGit({
    baseDir: folder,
    // The environment is the user's own, and git should behave as it does in their shell.
    allowEnvironment: Object.keys(env),
    allowConfig: [
      "core.fsmonitor",
      "core.sparseCheckout",
      "core.sparseCheckoutCone",
      ...configured,
    ],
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

export function failureOf(args: string[], { status, stdout, stderr }: GitAnswer): GitFailure {
  const said = `${stderr.trim()}\n${stdout.toString().trim()}`.trim();
  const name = args.find((argument) => /^[a-z-]+$/.test(argument) && !argument.startsWith("-"));
  return new GitFailure(`git ${name ?? ""} failed: ${said || `exit status ${status}`}`);
}

/** A pathspec that matches exactly this path, whatever characters it holds. */
export function literally(path: string): string {
  return `:(literal)${path}`;
}
