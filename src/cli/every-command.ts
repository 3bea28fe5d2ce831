import { type Command as Program, Option } from "commander";
import { COMMANDS } from "../commands/all.js";
import { runProgram } from "./program.js";

await runProgram(COMMANDS, addLanguageServer);

function addLanguageServer(program: Program): void {
  program
    .command("lsp")
    .description("Serve manifests to any editor that speaks the Language Server Protocol.")
    .option("--stdio", "talk on stdin and stdout, which is the only way")
    .addOption(new Option("--clientProcessId <pid>", "end when this process does").hideHelp())
    .action(async () => (await import("../lsp/server.js")).serve());
}
