// Completion in a shell. Each script only asks `mycelium completion --for`, so it never goes stale.
import { SEVERITIES } from "../analysis/codes.js";
import type { Command } from "../commands/command.js";
import { parametersOf, type Parameter } from "../commands/parameters.js";
import { cellsOfProject } from "../project/cells.js";
import { projectAt } from "../project/project.js";
import { idArgument } from "../system/shell-word.js";
import { TOPICS } from "../system/topics.js";

const ASK = "mycelium completion --for --";

/** Where we offer nothing, each falls back on file names. A candidate is quoted, never expanded. */
export const SCRIPTS = {
  bash: `_mycelium() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(${ASK} "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _mycelium mycelium`,
  zsh: `_mycelium() {
  local -a candidates
  candidates=(\${(f)"$(${ASK} "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -- "\${candidates[@]}"; else _files; fi
}
compdef _mycelium mycelium`,
  fish: `function __mycelium
  set -l current (commandline -ct)
  set -l candidates (${ASK} (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q candidates[1]; printf '%s\\n' $candidates; else; __fish_complete_path "$current"; end
end
complete -c mycelium -f -a '(__mycelium)'`,
};

/** What the last of these words may become. They are the words after `mycelium`. */
export function candidatesFor(
  words: readonly string[],
  commands: readonly Command[],
  subcommands: readonly string[],
): string[] {
  const [name, ...given] = words.slice(0, -1).filter((word) => word !== "--json");
  const typed = words.at(-1) ?? "";
  const command = commands.find((one) => one.name === name);
  let candidates: readonly string[] = [];
  if (name === undefined)
    candidates = typed.startsWith("-") ? ["--help", "--json", "--version"] : subcommands;
  else if (name === "completion") candidates = Object.keys(SCRIPTS);
  else if (command) candidates = within(command, given, typed);
  if (name === "help" && given.length === 0) candidates = [...candidates, ...subcommands];
  return [...new Set(candidates)].filter((one) => one.startsWith(typed) && !/\p{Cc}/u.test(one));
}

function within(command: Command, given: readonly string[], typed: string): readonly string[] {
  const parameters = parametersOf(command);
  const awaitedBy = (word: string | undefined): Parameter | undefined =>
    parameters.find(({ flag, type }) => flag !== undefined && flag === word && type !== "boolean");
  const awaited = awaitedBy(given.at(-1));
  if (awaited) return valuesOf(awaited);
  if (typed.startsWith("-")) {
    const flags = parameters.flatMap(({ flag }) => flag ?? []);
    return [...flags, ...(command.duration ? ["--background"] : []), "--json", "--help"];
  }
  const positionals = command.positionals.flatMap((name) =>
    parameters.filter((one) => one.name === name),
  );
  const filled = given.filter((word, at) => !word.startsWith("-") && !awaitedBy(given[at - 1]));
  const next = positionals[filled.length] ?? positionals.find(({ type }) => type === "list");
  return next ? valuesOf(next) : [];
}

function valuesOf({ name, choices }: Parameter): readonly string[] {
  if (name === "topic") return TOPICS.map(({ topic }) => topic);
  if (name === "code") return Object.keys(SEVERITIES);
  const isTarget = name === "target" || name === "targets";
  if (!isTarget && name !== "workflow" && name !== "cell") return choices ?? [];
  const project = projectAt(process.cwd());
  return [
    ...(name === "cell" ? [] : project.catalog.workflows().map(({ id }) => id)),
    ...(name === "workflow" ? [] : cellsOfProject(project).keys()),
  ].map(idArgument);
}
