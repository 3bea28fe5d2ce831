import { Argument, Command as Program, CommanderError, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { MAILBOX_VARIABLE } from "../agents/worker-tools.js";
import { COMMANDS } from "../commands/all.js";
import type { Command, Result, Shell } from "../commands/command.js";
import { execute, resultOfError } from "../commands/execute.js";
import { parametersOf, type Parameter } from "../commands/parameters.js";
import { executeAsTask } from "../commands/shared/background.js";
import { MESSAGE_COMMANDS } from "../commands/worker-tools.js";
import { withoutControls } from "../syntax/words.js";
import { hasTerminal } from "../system/processes/terminal.js";
import { Refusal } from "../system/refusal.js";
import { hasCode } from "../system/text-file.js";
import { candidatesFor, SCRIPTS } from "./completion.js";
import { withKeyboard } from "./keyboard.js";
import { printResult } from "./print.js";
import { progressOn } from "./progress.js";
import { stopSignal } from "./stop-signal.js";

const JSON_HELP = "print one JSON object and nothing else";

const BACKGROUND_HELP = 'answer with a task\'s id, for "mycelium wait"';

const isWorker = Boolean(process.env[MAILBOX_VARIABLE]);

/** Does what this process's arguments ask. */
export async function runProgram(): Promise<void> {
  const commands = isWorker ? [...COMMANDS, ...MESSAGE_COMMANDS] : COMMANDS;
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
    const perform = background ? executeAsTask : execute;
    finish(await perform(command, input, terminalShell(asJson)), command);
  });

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
  addOthers(program);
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
    if (parameter.offFlag) subcommand.addOption(new Option(parameter.offFlag).hideHelp());
  }
  if (command.duration) subcommand.option("--background", BACKGROUND_HELP);
  subcommand.action(async () => {
    const values: unknown[] = subcommand.processedArgs;
    const positionals = command.positionals.map((name, index) => [name, values[index]] as const);
    await act({ ...subcommand.opts(), ...Object.fromEntries(positionals) });
  });
}

function terminalShell(asJson: boolean): Shell {
  return {
    cwd: process.cwd(),
    env: process.env,
    get signal() {
      return stopSignal();
    },
    withKeyboard: !asJson && hasTerminal() ? withKeyboard : undefined,
    ...progressOn(process.stderr),
  };
}

function argumentFor({ name, type, required, description }: Parameter): Argument {
  const spelling = type === "list" ? `${name}...` : name;
  return new Argument(required ? `<${spelling}>` : `[${spelling}]`, description);
}

function optionFor(parameter: Parameter, flag: string): Option {
  const { type, takesSeveral, required, description, choices } = parameter;
  if (type === "boolean") return new Option(flag, description);
  const value = type === "number" ? "n" : "value";
  const option = new Option(`${flag} <${value}${takesSeveral ? "..." : ""}>`, description);
  if (type === "number") option.argParser(Number);
  if (type === "list") option.argParser((item, items?: string[]) => [...(items ?? []), item]);
  if (choices) option.choices(choices);
  return option.makeOptionMandatory(required);
}

function exitStatusOf({ ok, error }: Result): number {
  if (ok) return 0;
  return error && error.code !== "failed" ? 2 : 1;
}

/** Adds the subcommands that give no result. The two servers are large, and load only when asked for. */
function addOthers(program: Program): void {
  program
    .command("mcp")
    .description("Offer every command as a tool, by the Model Context Protocol on stdio")
    .option("--cell <id>", "offer only a worker's tools, for this cell")
    .action(async ({ cell }: { cell?: string }) => {
      const { serve, workersOffer } = await import("../mcp/server.js");
      // A worker's agent may start the project's own server too, and must not conduct with it.
      // A launcher encodes the id that it gives: see `toolServerOf`.
      const own = isWorker
        ? (process.env.MYCELIUM_CELL ?? (cell && decodeURIComponent(cell)))
        : cell;
      serve(own === undefined ? undefined : workersOffer(own));
    });
  program
    .command("lsp")
    .description("Serve manifests to any editor that speaks the Language Server Protocol")
    .option("--stdio", "talk on stdin and stdout, which is the only way")
    .addOption(new Option("--clientProcessId <pid>", "end when this process does").hideHelp())
    .action(async () => (await import("../lsp/server.js")).serve());
  program
    .command("completion")
    .description("Print a script that completes commands, flags and ids")
    .argument("<shell...>", "bash, zsh or fish")
    .addOption(
      new Option("--for", "take the words of a command line, and complete the last").hideHelp(),
    )
    .addHelpText(
      "after",
      "\nExamples:\n  source <(mycelium completion bash)\n  mycelium completion fish | source",
    )
    .action((words: string[], options: { for?: boolean }) => {
      const subcommands = program.commands.map((one) => one.name());
      const script = new Map(Object.entries(SCRIPTS)).get(words.join(" "));
      const lines = options.for
        ? candidatesFor(words, COMMANDS, subcommands)
        : [script ?? program.error("Name a shell: bash, zsh or fish.")];
      for (const line of lines) console.log(line);
    });
}
