// The user's `gh`, which holds the sign-in. No token passes through our code.
import { execFile } from "node:child_process";
import which from "which";
import { environmentForAgent, pathVariableIn } from "../system/processes/environment.js";
import { Refusal } from "../system/refusal.js";

export interface GhSession {
  /** A folder of the repository, by whose remotes `gh` finds it on GitHub. */
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly report?: (line: string) => void;
}

export interface GhAnswer {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

const PATIENCE_MS = 120_000;
const MOST_BYTES = 256 * 1024 * 1024;
/** The exit status by which `gh` says that nobody is signed in. */
const SIGNED_OUT = 4;

/** Whatever the user has set for their terminal, the output must be plain and nothing may ask. */
const PLAIN = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  NO_COLOR: "1",
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
};

export async function gh(session: GhSession, args: string[], input?: string): Promise<GhAnswer> {
  const { cwd, signal } = session;
  const env = { ...environmentForAgent(session.env), ...PLAIN };
  const program = which.sync("gh", { path: session.env[pathVariableIn(env)], nothrow: true });
  if (program === null) {
    throw new Refusal("no-github", 'Install GitHub CLI, and sign in with "gh auth login".');
  }
  const options = { cwd, env, signal, timeout: PATIENCE_MS, maxBuffer: MOST_BYTES };
  const { status, ...answer } = await new Promise<GhAnswer & { status: unknown }>((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const silence = error?.killed ? "gh did not answer in time." : (error?.message ?? "");
      resolve({ ok: !error, status: error?.code, stdout, stderr: stderr.trim() || silence });
    });
    child.stdin?.on("error", () => undefined).end(input);
  });
  signal.throwIfAborted();
  if (status === SIGNED_OUT) throw signedOut("GitHub CLI is not signed in");
  return answer;
}

/** The environment, less the variables from which `gh` takes a token. */
export function withoutTokens(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isToken = (name: string): boolean => /^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/i.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isToken(name)));
}

export function signedOut(cause: string): Refusal {
  return new Refusal("no-github", `${cause}: run "gh auth login".`, [
    { command: "gh auth login", why: "signs GitHub CLI in" },
  ]);
}
