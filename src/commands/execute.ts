import type { Finding } from "../analysis/finding.js";
import { FIRST_COMMIT, GIT_INIT } from "../status/advice.js";
import { messageOf } from "../syntax/words.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import type { Command, Context, ErrorCode, Result, Shell } from "./command.js";

/** Runs a command on input from outside. Whatever goes wrong, the answer is a result. */
export async function execute(command: Command, input: unknown, shell: Shell): Promise<Result> {
  const warnings = new Set<string>();
  const warn = (text: string): void => {
    if (!warnings.has(text)) shell.report(`Warning: ${text}`);
    warnings.add(text);
  };
  // Not a copy, which would ask the shell for its signal: that changes what Ctrl+C does.
  const context = Object.assign(Object.create(shell) as Shell, { warn }) satisfies Context;
  const result = await resultOf(command, input, context);
  return warnings.size > 0 ? { ...result, warnings: [...warnings] } : result;
}

async function resultOf(command: Command, input: unknown, context: Context): Promise<Result> {
  try {
    const outcome = await command.run(parseInput(command, input), context);
    const { data, findings = [], next = [], ok, ...more } = outcome;
    const isOk = ok ?? findings.every(({ severity }) => severity !== "error");
    const steps = next.length > 0 ? next : nextAfter(command, findings);
    return { ok: isOk, data, findings, next: steps, ...more };
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError" && context.signal.aborted)
      return { ...resultOfError(new Error(`"${command.name}" was stopped.`)), next: [STATUS] };
    return resultOfError(error, command);
  }
}

export function resultOfError(error: unknown, command?: Command): Result {
  const refusal = error instanceof Refusal ? error : undefined;
  const code = refusal?.code ?? "failed";
  return {
    ok: false,
    data: {},
    findings: [],
    next: refusal?.next.length ? refusal.next : [recoveryFrom(code, command)],
    error: { code, message: messageOf(error) },
  };
}

/** A field that the command does not have is refused, since it was meant to change something. */
export function parseInput(command: Command, input: unknown): Record<string, unknown> {
  const parsed = command.input.strict().safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new Refusal("usage", `${faults.join("; ")}. See "mycelium ${command.name} --help".`);
}

/** A result as a person reads it, apart from its findings and its next steps. */
export function describeResult(
  { data, error, task }: Result,
  command: Command | undefined,
  commands: readonly Command[],
): string {
  if (error) return error.message;
  if (task?.status === "running") return `${task.id} is running.`;
  const author = task ? commands.find(({ name }) => name === task.command) : command;
  return author?.describe(data) ?? "";
}

export const STATUS = {
  command: "mycelium status",
  why: "says where things stand, and what comes next",
};
const DOCTOR = { command: "mycelium doctor", why: "checks git, the agents and the settings" };

const RECOVERIES: Partial<Record<ErrorCode, NextStep>> = {
  "bad-settings": { command: "mycelium help settings", why: "lists each setting" },
  "bad-id": { command: "mycelium help cells", why: "says how an id becomes a file's name" },
  "no-repository": GIT_INIT,
  "no-commit": FIRST_COMMIT,
  "dirty-tree": { command: "git status", why: "shows what to commit or put aside" },
  "cannot-resume": { command: "mycelium help halts", why: "says when a run can go on" },
  "newer-format": { command: "mycelium --version", why: "shows which release this is" },
  "no-github": { command: "mycelium help github", why: "says what GitHub CLI needs" },
  "no-git": DOCTOR,
  "no-agent": DOCTOR,
  "no-key": DOCTOR,
  "no-runner": DOCTOR,
  "no-packages": DOCTOR,
  failed: DOCTOR,
};

function recoveryFrom(code: ErrorCode, command?: Command): NextStep {
  if (code !== "usage") return RECOVERIES[code] ?? STATUS;
  return command
    ? { command: `mycelium help ${command.name}`, why: "shows its arguments, with examples" }
    : { command: "mycelium --help", why: "lists the commands" };
}

/** What a result advises where its command had nothing more exact to say. */
function nextAfter(command: Command, findings: readonly Finding[]): NextStep[] {
  const gravest =
    findings.find(({ severity }) => severity === "error") ??
    findings.find(({ severity }) => severity === "warning");
  if (gravest) return [{ command: `mycelium explain ${gravest.code}`, why: "says how to mend it" }];
  return command.name === "status" ? [] : [STATUS];
}

/** True of the advice that would follow any command. A person at a terminal is spared it. */
export function goesWithoutSaying({ why }: NextStep): boolean {
  return why === STATUS.why;
}
