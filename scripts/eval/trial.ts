import { execFile } from "node:child_process";
import { join } from "node:path";
import type { Command, Result } from "../../src/commands/command.js";
import { argvOf, type Arguments } from "../../src/commands/parameters.js";
import type { Usage } from "../../src/journal/events.js";
import { repositoryOfExample } from "../example.js";
import { REPOSITORY, run } from "../steps.js";

export interface Score {
  /** "unjudged" is for a model that could not be reached, which says nothing of its skill. */
  readonly result: "passed" | "failed" | "unjudged";
  readonly why?: string;
  readonly usage: Usage[];
}

export interface Task {
  readonly kind: "build" | "design" | "spec";
  /** Its folder in examples/. */
  readonly example: string;
  readonly name: string;
  run(trial: Trial): Promise<Score>;
}

/** A scratch copy of an example, and the command line in it. */
export class Trial {
  readonly root: string;

  constructor(
    private readonly scratch: string,
    example: string,
    readonly terms: { readonly model: string; readonly dollars: number },
  ) {
    this.root = join(scratch, example);
    repositoryOfExample(join(REPOSITORY, "examples", example), this.root);
  }

  git(...args: string[]): void {
    run("git", args, { cwd: this.root, stdio: "ignore" });
  }

  /** Rejects where the command is refused. */
  async run<Data>(
    command: Command<Command["input"], Data>,
    input: Arguments,
  ): Promise<Result<Data>> {
    const argv = [join(REPOSITORY, "dist/cli.js"), ...argvOf(command, input, ["--json"])];
    const env = { ...process.env, MYCELIUM_HOME: join(this.scratch, "state") };
    const stdout = await new Promise<string>((resolve) => {
      const options = { cwd: this.root, env, maxBuffer: Infinity };
      execFile(process.execPath, argv, options, (_, text) => resolve(text));
    });
    const result = JSON.parse(stdout) as Result;
    if (result.error) throw new Error(result.error.message);
    return { ...result, data: command.data.parse(result.data) };
  }
}
