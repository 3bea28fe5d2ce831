import type * as z from "zod";
import type { Finding } from "../analysis/finding.js";
import type { NextStep, RefusalCode } from "../project/refusal.js";

/** What every command answers, and what `--json` prints. */
export interface Result<Data = unknown> {
  ok: boolean;
  data: Data;
  /** Their files are relative to the folder that the command ran in. */
  findings: Finding[];
  next: NextStep[];
  /** Present where the command stopped without its own result; `data` is then empty. */
  error?: { code: RefusalCode | "failed"; message: string };
}

/** What a shell lends to a command. */
export interface Context {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  /** Shows one line of progress, apart from the result. */
  readonly report: (line: string) => void;
  /** Keeps these lines in view, in place of the last ones. Only a terminal has it. */
  readonly show?: (lines: readonly string[]) => void;
}

/**
 * An action, defined once. The palette entry and the subcommand are both made from this.
 * Every shell loads every definition, so `run` imports anything heavy only when it is called.
 */
export interface Command<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  readonly name: string;
  /** For the palette, in title case. */
  readonly title: string;
  readonly summary: string;
  /** Each field has a description. `agentCommand` becomes the flag `--agent-command`. */
  readonly input: Input;
  /** The fields that are given without a flag, in order. */
  readonly positionals: readonly string[];
  /** Command lines for `--help`. */
  readonly examples: readonly string[];
  readonly data: z.ZodType<Data>;
  /** True where it writes files, or runs git, an agent or the project's code. */
  readonly needsTrust: boolean;
  run(input: z.output<Input>, context: Context): Promise<Outcome<Data>>;
  /** The data as a person reads it. The shell adds the findings and the next steps. */
  describe(data: Data): string;
  /** True where that text has the findings in it, so that the shell must not add them. */
  describesFindings?(data: Data): boolean;
}

/** A result whose defaults are left out: it is ok unless a finding is an error. */
export type Outcome<Data> = Pick<Result<Data>, "data"> & Partial<Omit<Result, "data" | "error">>;

export function defineCommand<Input extends z.ZodObject, Data>(
  command: Command<Input, Data>,
): Command<Input, Data> {
  return command;
}
