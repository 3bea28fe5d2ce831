import { styleText } from "node:util";
import { describeFinding } from "../analysis/finding.js";
import type { Command, Result } from "../commands/command.js";
import { describeResult, goesWithoutSaying } from "../commands/execute.js";
import { withoutControls } from "../syntax/words.js";

const COLOURS = { error: "red", warning: "yellow", info: "blue" } as const;

/** Findings and the command's own text go to stdout; errors and advice to stderr. */
export function printResult(
  result: Result,
  command: Command | undefined,
  commands: readonly Command[],
): void {
  const findings = command?.describesFindings?.(result.data) ? [] : result.findings;
  for (const finding of findings) {
    const { severity, code } = finding;
    const text = withoutControls(describeFinding(finding));
    const painted = paint(process.stdout, COLOURS[severity], severity);
    process.stdout.write(`${text.replace(` ${severity} ${code}`, ` ${painted} ${code}`)}\n\n`);
  }
  write(result.error ? process.stderr : process.stdout, describeResult(result, command, commands));
  for (const step of result.next) {
    if (result.ok && goesWithoutSaying(step)) continue;
    write(process.stderr, `Next: ${step.command}  (${step.why})`);
  }
}

/** Only on a terminal that has colours, which NO_COLOR turns off. */
function paint(
  stream: NodeJS.WriteStream,
  colour: "red" | "yellow" | "blue",
  text: string,
): string {
  return stream.isTTY && stream.hasColors() ? styleText(colour, text, { stream }) : text;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  if (text !== "") stream.write(`${withoutControls(text)}\n`);
}
