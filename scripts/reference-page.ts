import { format } from "prettier";
import { COMMANDS } from "../src/commands/all.js";
import type { Command } from "../src/commands/command.js";
import { type Parameter, parametersOf } from "../src/commands/parameters.js";

export const REFERENCE_FILE = "docs/commands.md";

const INTRODUCTION = `<!-- Written by \`npm run reference\`. Change the definitions in src/commands. -->

# Commands

A workflow is named by its id or its path, and a cell by its id, with or without the colon.
\`mycelium\` alone is \`mycelium status\`. \`mycelium lsp\` is the language server, and \`mycelium mcp\`
[offers these commands as tools](agents.md#conducting-with-an-agent).

| Exit status | Means |
| --- | --- |
| 0 | done |
| 1 | errors were found, or the work or the run failed |
| 2 | wrong usage or a missing prerequisite; nothing was changed |

With \`--json\`, stdout holds one object and nothing else. Progress goes to stderr.

| Field | Holds |
| --- | --- |
| \`ok\` | whether the exit status is 0 |
| \`data\` | the command's own result |
| \`findings\` | what the [checker](contracts.md#checking) found |
| \`next\` | what to do next: each a \`command\` and its \`why\` |
| \`warnings\` | what is amiss though it stopped nothing, where there is any |
| \`task\` | its \`id\`, \`status\` and \`progress\`, where the command ran in the [background](agents.md#tasks) |
| \`error\` | a \`code\` and a \`message\`, where the command stopped without a result |`;

export function referencePage(): Promise<string> {
  return format([INTRODUCTION, ...COMMANDS.map(sectionOf)].join("\n\n"), { parser: "markdown" });
}

function sectionOf(command: Command): string {
  const rows = parametersOf(command).map((parameter) => {
    const choices = parameter.choices?.map((choice) => `\`${choice}\``).join(", ");
    const meaning = parameter.description + (choices ? ` (${choices})` : "");
    return `| \`${spellingOf(parameter)}\` | ${meaning.replaceAll("|", "\\|")} |`;
  });
  if (command.duration) rows.push("| `--background` | answer with a task's id, for `wait` |");
  const table =
    rows.length === 0 ? [] : [["| Argument | Meaning |", "| --- | --- |", ...rows].join("\n")];
  const examples = ["```sh", ...command.examples, "```"].join("\n");
  return [`## ${command.name}`, `${command.summary}.`, ...table, examples].join("\n\n");
}

function spellingOf({ name, flag, type, required }: Parameter): string {
  if (flag !== undefined)
    return type === "boolean" ? flag : `${flag} ${type === "number" ? "N" : "VALUE"}`;
  const word = type === "list" ? `${name}…` : name;
  return required ? `<${word}>` : `[${word}]`;
}
