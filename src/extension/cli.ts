import { spawn } from "node:child_process";
import { delimiter } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type * as vscode from "vscode";
import type { Command, Result } from "../commands/command.js";
import { resultOfError } from "../commands/execute.js";
import type { Arguments } from "../commands/parameters.js";
import { shippedFile } from "../system/installation.js";

export const CLI_FILE = shippedFile("dist/cli.js");

/** In the desktop editor `process.execPath` is Electron, which this turns into plain Node. */
export const AS_NODE = { ELECTRON_RUN_AS_NODE: "1" };

export function nodeEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, ...AS_NODE };
}

export interface RunOptions {
  cwd: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
  report?: (line: string) => void;
}

/** Runs commands in processes of their own, so that no project's code enters the extension host. */
export class Cli {
  constructor(
    /** Holds the `mycelium` launcher that briefs tell workers to run. */
    private readonly shimFolder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Whatever goes wrong, the answer is a result. */
  async run(command: Command, input: Arguments, options: RunOptions): Promise<Result> {
    const { argvOf } = await import("../commands/parameters.js");
    const argv = argvOf(command, input, ["--json"]);
    this.log.info(`mycelium ${loggable(argv)} (in ${options.cwd})`);
    const result = await this.resultOf(argv, options).catch(resultOfError);
    if (result.error) this.log.warn(`${command.name}: ${result.error.message}`);
    return result;
  }

  private async resultOf(argv: string[], options: RunOptions): Promise<Result> {
    const child = spawn(process.execPath, [CLI_FILE, ...argv], {
      cwd: options.cwd,
      env: { ...this.environment(), ...options.env },
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    options.signal?.addEventListener("abort", () => child.kill());
    createInterface(child.stderr).on("line", (line) => {
      this.log.info(line);
      options.report?.(line);
    });
    const ended = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
    const [stdout] = await Promise.all([text(child.stdout), ended]);
    try {
      return JSON.parse(stdout) as Result;
    } catch {
      this.log.info(stdout);
      throw new Error(`"mycelium ${argv[0] ?? ""}" ended without a result.`);
    }
  }

  private environment(): NodeJS.ProcessEnv {
    const env = nodeEnvironment();
    // Windows spells it Path, and a second spelling beside that one would be ignored.
    const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
    return { ...env, [name]: [this.shimFolder, env[name]].filter(Boolean).join(delimiter) };
  }
}

/** People put tokens into an agent's command, and paste logs into bug reports. */
function loggable(argv: string[]): string {
  return argv.map((word) => word.replace(/^(--agent-command=).*/s, "$1…")).join(" ");
}
