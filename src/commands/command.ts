import type * as z from "zod";
import type { Finding } from "../analysis/finding.js";
import type { Need } from "../journal/tasks/task.js";
import type { NextStep, RefusalCode } from "../system/refusal.js";

/** What every command answers, and what `--json` prints. */
export interface Result<Data = unknown> {
  ok: boolean;
  data: Data;
  /** Their files are relative to the folder that the command ran in. */
  findings: Finding[];
  next: NextStep[];
  /** What is amiss, though it stopped nothing. Absent where there is none. */
  warnings?: string[];
  /** Present where the command stopped without its own result; `data` is then empty. */
  error?: { code: ErrorCode; message: string };
  /** Present where the command ran in the background. While it runs, `data` is empty. */
  task?: TaskState;
}

export type ErrorCode = RefusalCode | "failed";

export interface TaskState {
  id: string;
  command: string;
  status: "running" | "ended";
  /** The latest lines that it reported. */
  progress: string[];
  /** Where in its progress the next `wait` may go on. */
  cursor: number;
}

/** What a shell lends to a command. */
export interface Shell {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  /** Shows one line of progress, apart from the result. */
  readonly report: (line: string) => void;
  /** Keeps these lines in view, in place of the last ones. Only a terminal has it. */
  readonly show?: (lines: readonly string[]) => void;
  /** Lends the keyboard for some questions. Only a terminal has it, and not under `--json`. */
  readonly withKeyboard?: <T>(talk: (keyboard: Keyboard) => Promise<T>) => Promise<T>;
  /** Hears that the work waits for its caller. Only a task has it, whose caller is not watching. */
  readonly waitsFor?: (need: Need) => void;
  /** How soon its caller must have an answer, where a wait has no end of its own. */
  readonly patienceSeconds?: number;
  /** True where a model reads the result, so that large values in it should be abridged. */
  readonly hasLittleRoom?: boolean;
}

/** Both ways to ask give undefined where the user breaks off. */
export interface Keyboard {
  readonly say: (text: string) => void;
  /** Waits for one of these keys. */
  readonly press: (prompt: string, keys: readonly string[]) => Promise<string | undefined>;
  /** Has the user edit one line, which starts out as `draft`. */
  readonly edit: (prompt: string, draft: string) => Promise<string | undefined>;
}

export interface Context extends Shell {
  /** Shows a warning now, and puts it in the result. */
  readonly warn: (text: string) => void;
}

/** An action, defined once. The palette entry, the subcommand and the MCP tool are made from this. */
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
  /** True where it changes nothing, whatever its input, so that an MCP client need not ask first. */
  readonly readsOnly?: boolean;
  /**
   * Set where it can outlast a caller's patience, and so can be run as a task. One that is "long"
   * gives its id over MCP at once; one that "varies" gives it only if it has not ended in time.
   */
  readonly duration?: "long" | "varies";
  run(
    input: z.output<Input>,
    context: Context,
  ): Outcome<NoInfer<Data>> | Promise<Outcome<NoInfer<Data>>>;
  /** The data as a person reads it. The shell adds the findings and the next steps. */
  describe(data: Data): string;
  /** True where that text has the findings in it, so that the shell must not add them. */
  describesFindings?(data: Data): boolean;
}

/** A result whose defaults are left out: it is ok unless a finding is an error. */
export type Outcome<Data> = Pick<Result<Data>, "data"> & Partial<Omit<Result, "data">>;

export function defineCommand<Input extends z.ZodObject, Data>(
  command: Command<Input, Data>,
): Command<Input, Data> {
  return command;
}
