import { Option, type Command as Program } from "commander";
import { MAILBOX_VARIABLE } from "../agents/worker-tools.js";
import { COMMANDS } from "../commands/all.js";

export const isWorker = Boolean(process.env[MAILBOX_VARIABLE]);

/** Adds the subcommands that give no result. */
export function addOthers(program: Program): void {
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
    .action(async (words: string[], options: { for?: boolean }) => {
      const { candidatesFor, SCRIPTS } = await import("./completion.js");
      const subcommands = program.commands.map((one) => one.name());
      const script = new Map(Object.entries(SCRIPTS)).get(words.join(" "));
      const lines = options.for
        ? candidatesFor(words, COMMANDS, subcommands)
        : [script ?? program.error("Name a shell: bash, zsh or fish.")];
      for (const line of lines) console.log(line);
    });
}
