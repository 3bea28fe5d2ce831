// Runs code-server on loopback, in a profile that shares nothing with the user's own.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "./steps.js";
import type { CodeServer } from "./tools.js";

export interface ServerOptions {
  /** A folder for the editor's settings, state and extensions. */
  readonly profile: string;
  readonly env: NodeJS.ProcessEnv;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly vsix?: string;
  /** The page gives a shell, so only a test may go without. */
  readonly password?: string;
  readonly asksForTrust?: boolean;
}

export interface RunningServer {
  /** Such as "http://127.0.0.1:41234/". */
  readonly address: string;
  /** Gives all that the server printed. */
  readonly ended: Promise<string>;
  /** Ends the server and every process under it, terminals included. */
  readonly stop: () => void;
}

const START_LIMIT_MS = 60_000;

export async function startCodeServer(
  server: CodeServer,
  options: ServerOptions,
): Promise<RunningServer> {
  const env = { ...options.env, EXTENSIONS_GALLERY: "{}" };
  const args = [...server.args, ...prepareProfile(options)];
  if (options.vsix) {
    const install = [...args, "--install-extension", options.vsix, "--force"];
    const { status, stdout, stderr } = spawnSync(server.command, install, {
      env,
      encoding: "utf8",
    });
    if (status !== 0) throw new SetupError(`The extension did not install:\n${stdout}${stderr}`);
  }
  args.push("--disable-proxy", "--disable-getting-started-override", "--ignore-last-opened");
  if (!options.asksForTrust) args.push("--disable-workspace-trust");
  // In a group of its own, so that Ctrl+C reaches only us, while the tree can still be listed.
  const child = spawn(server.command, args, { env, stdio: "pipe", detached: true });

  const stop = (): void => {
    process.off("exit", stop);
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (isRunning && child.pid !== undefined) endTree(child.pid);
  };
  process.on("exit", stop);

  let output = "";
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(String(error))).on("exit", () => resolve(output));
  });
  const listening = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-20_000);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
  });
  const limit = setTimeout(stop, START_LIMIT_MS);
  const address = await Promise.race([listening, ended.then(() => undefined)]);
  clearTimeout(limit);
  if (address === undefined) throw new SetupError(`code-server did not start:\n${await ended}`);
  return { address, ended, stop };
}

/** Writes the profile's files, and gives the flags that name them. */
function prepareProfile({ profile, settings, password }: ServerOptions): string[] {
  const config = join(profile, "config.yaml");
  const access = password === undefined ? { auth: "none" } : { auth: "password", password };
  mkdirSync(join(profile, "data/User"), { recursive: true });
  writeFileSync(join(profile, "data/User/settings.json"), JSON.stringify(settings, null, 2));
  writeFileSync(config, JSON.stringify(access), { mode: 0o600 });
  return [
    `--config=${config}`,
    "--bind-addr=127.0.0.1:0",
    `--user-data-dir=${join(profile, "data")}`,
    `--extensions-dir=${join(profile, "extensions")}`,
    "--disable-telemetry",
    "--disable-update-check",
  ];
}

/** Terminals leave the server's process group, so they are found by descent. */
function endTree(root: number): void {
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const member of tree) {
    for (const [pid, parent] of processes) if (pid && parent === member) tree.add(pid);
  }
  for (const pid of [-root, ...tree]) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}
