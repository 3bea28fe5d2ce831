import { messageOf } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import type { Command, Context, Result, Shell } from "./command.js";
import { nextAfter, recoveryFrom, STATUS } from "./next-steps.js";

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
