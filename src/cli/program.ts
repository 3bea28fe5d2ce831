import { Argument, Command as Program, CommanderError, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import type { Command, Result } from "../commands/command.js";
import { execute, resultOfError } from "../commands/execute.js";
import { type Parameter, parametersOf } from "../commands/parameters.js";
import { Refusal } from "../project/refusal.js";
import { hasCode } from "../project/text-file.js";
import { printResult } from "./print.js";
import { progressOn } from "./progress.js";

const JSON_HELP = "print one JSON object and nothing else";
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Does what this process's arguments ask. `addServers` adds the subcommands that give no result. */
export async function runProgram(
  commands: readonly Command[],
  addServers?: (program: Program) => void,
): Promise<void> {
  tolerateClosedPipes();
  const argv = process.argv.slice(2);
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const asJson = flags.includes("--json");
  const program = new Program("mycelium")
    .description("Build software with coding agents, one small cell at a time.")
    .version(packageJson.version)
    .option("--json", JSON_HELP)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  for (const command of commands) addCommand(program, command, asJson);
  addServers?.(program);

  try {
    const isBare = argv.every((argument) => argument === "--json");
    await program.parseAsync(isBare ? ["status"] : argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const message = `${error.message.replace(/^error: /, "")}\nSee "mycelium --help".`;
    finish(resultOfError(new Refusal("usage", message)), undefined, asJson);
  }
}

/** A reader that has seen enough, such as `head`, is no fault. Work under way goes on to its end. */
function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (!hasCode(error, "EPIPE", "EIO")) throw error;
    });
  }
}

function addCommand(program: Program, command: Command, asJson: boolean): void {
  const subcommand = program
    .command(command.name)
    .description(command.summary)
    .addHelpText("after", `\nExamples:\n${command.examples.map((line) => `  ${line}`).join("\n")}`);
  for (const parameter of parametersOf(command)) {
    if (parameter.flag === undefined) subcommand.addArgument(argumentFor(parameter));
    else subcommand.addOption(optionFor(parameter, parameter.flag));
  }
  subcommand.action(async () => {
    const values: unknown[] = subcommand.processedArgs;
    const positionals = command.positionals.map((name, index) => [name, values[index]] as const);
    const result = await execute(
      command,
      { ...subcommand.opts(), ...Object.fromEntries(positionals) },
      {
        cwd: process.cwd(),
        env: process.env,
        get signal() {
          return stopSignal();
        },
        ...progressOn(process.stderr),
      },
    );
    finish(result, command, asJson);
  });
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

let stop: AbortController | undefined;

/** A command that asks for the signal gets to tidy up; any other ends at once on Ctrl+C. */
function stopSignal(): AbortSignal {
  if (!stop) {
    stop = new AbortController();
    for (const name of STOP_SIGNALS) process.once(name, () => stop?.abort());
  }
  return stop.signal;
}

function finish(result: Result, command: Command | undefined, asJson: boolean): void {
  if (asJson) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  else printResult(result, command);
  if (result.ok) process.exitCode = 0;
  else process.exitCode = result.error && result.error.code !== "failed" ? 2 : 1;
}
