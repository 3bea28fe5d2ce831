import { Argument, Command as Program, CommanderError, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import type { Command, Result, Shell } from "../commands/command.js";
import { execute, resultOfError } from "../commands/execute.js";
import { parametersOf, type Parameter } from "../commands/parameters.js";
import { withoutControls } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { hasCode } from "../system/text-file.js";
import { printResult } from "./print.js";
import { progressOn } from "./progress.js";
import { stopSignal } from "./stop-signal.js";

const JSON_HELP = "print one JSON object and nothing else";

const BACKGROUND_HELP = 'answer with a task\'s id, for "mycelium wait"';

/** What the whole program has, and the small bundle for `check` does without. */
export interface Extras {
  /** Adds the subcommands that give no result. */
  readonly addOthers: (program: Program) => void;
  readonly executeAsTask: typeof execute;
}

/** Does what this process's arguments ask. */
export async function runProgram(commands: readonly Command[], extras?: Extras): Promise<void> {
  tolerateClosedPipes();
  const argv = process.argv.slice(2);
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const asJson = flags.includes("--json");
  const finish = (result: Result, command?: Command): void => {
    if (asJson) process.stdout.write(`${withoutControls(JSON.stringify(result, null, 2))}\n`);
    else printResult(result, command, commands);
    process.exitCode = exitStatusOf(result);
  };
  const program = programOf(commands, async (command, { background, ...input }) => {
    const perform = background && extras ? extras.executeAsTask : execute;
    finish(await perform(command, input, terminalShell()), command);
  });
  extras?.addOthers(program);

  try {
    const isBare = argv.every((argument) => argument === "--json");
    await program.parseAsync(isBare ? ["status"] : argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const named = commands.find(({ name }) => name === flags.find((word) => word !== "--json"));
    finish(resultOfError(new Refusal("usage", error.message.replace(/^error: /, "")), named));
  }
}

/** The parser of command lines. It hands a command and its input to `act`, or else throws. */
export function programOf(
  commands: readonly Command[],
  act: (command: Command, input: Record<string, unknown>) => Promise<void>,
): Program {
  const program = new Program("mycelium")
    .description("Build software with coding agents, one small cell at a time.")
    .version(packageJson.version)
    .option("--json", JSON_HELP)
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  for (const command of commands) addCommand(program, command, (input) => act(command, input));
  return program;
}

/** A reader that has seen enough, such as `head`, is no fault. Work under way goes on to its end. */
function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (!hasCode(error, "EPIPE", "EIO")) throw error;
    });
  }
}

function addCommand(
  program: Program,
  command: Command,
  act: (input: Record<string, unknown>) => Promise<void>,
): void {
  const subcommand = program
    .command(command.name)
    .description(command.summary)
    .addHelpText("after", `\nExamples:\n${command.examples.map((line) => `  ${line}`).join("\n")}`);
  for (const parameter of parametersOf(command)) {
    if (parameter.flag === undefined) subcommand.addArgument(argumentFor(parameter));
    else subcommand.addOption(optionFor(parameter, parameter.flag));
  }
  if (command.duration) subcommand.option("--background", BACKGROUND_HELP);
  subcommand.action(async () => {
    const values: unknown[] = subcommand.processedArgs;
    const positionals = command.positionals.map((name, index) => [name, values[index]] as const);
    await act({ ...subcommand.opts(), ...Object.fromEntries(positionals) });
  });
}

function terminalShell(): Shell {
  return {
    cwd: process.cwd(),
    env: process.env,
    get signal() {
      return stopSignal();
    },
    ...progressOn(process.stderr),
  };
}

function argumentFor({ name, type, required, description }: Parameter): Argument {
  const spelling = type === "list" ? `${name}...` : name;
  return new Argument(required ? `<${spelling}>` : `[${spelling}]`, description);
}

function optionFor({ type, required, description, choices }: Parameter, flag: string): Option {
  if (type === "boolean") return new Option(flag, description);
  const option = new Option(`${flag} <${type === "number" ? "n" : "value"}>`, description);
  if (type === "number") option.argParser(Number);
  if (type === "list") option.argParser((item, items?: string[]) => [...(items ?? []), item]);
  if (choices) option.choices(choices);
  return option.makeOptionMandatory(required);
}

function exitStatusOf({ ok, error }: Result): number {
  if (ok) return 0;
  return error && error.code !== "failed" ? 2 : 1;
}
