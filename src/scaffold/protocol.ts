// The few lines that tell any coding agent how to behave in a Mycelium project.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../project/project.js";
import { leavesRepository } from "../system/boundary.js";
import type { FileAction } from "../system/file-action.js";
import { code } from "../system/markdown.js";
import { Refusal } from "../system/refusal.js";
import { rewriteText, withLineEndingsOf } from "../system/rewrite-text.js";
import { createText, readText } from "../system/text-file.js";

export const PROTOCOL_FILES = ["AGENTS.md", "CLAUDE.md"] as const;

const BEGIN = "<!-- mycelium:begin -->";
const END = "<!-- mycelium:end -->";
/** With this line Claude Code reads AGENTS.md too, and would have the protocol twice. */
const INCLUDES_AGENTS = /^\s*@(\.\/)?AGENTS\.md\s*$/m;

/** It stands in every conversation, so it stays short and leaves the details to `help`. */
export function protocolOf({ folders, settings: { paths } }: Project): string {
  const [workflows, fragments, contracts] = [
    folders.workflows,
    folders.fragments,
    folders.contracts,
  ];
  return `${BEGIN}

## Mycelium

This project is a graph of small cells, whose contracts stand in manifests. You have one of two roles.

**Worker**, if you were given a cell's brief. The brief is all that you need. Change that cell's two
files and no other, do not use git, and run \`mycelium test <cell>\` until it passes.

**Conductor**, otherwise. You change contracts and launch workers, and never read or write a cell's
code: the gate verifies it for you. Run \`mycelium\` first: it says what to do next, as every command does.

- The conductor's: ${[workflows, fragments, contracts, paths.workflowTests].map((folder) => code(`${folder}/`)).join(", ")}, ${code(paths.resources)}, ${code(paths.fakes)}.
- Each cell's worker's: its file in ${code(`${paths.cells}/`)}, or the function that its \`impl\` names, and its test in ${code(`${paths.tests}/`)}.
- Generated, and nobody's to edit: \`*.contract.ts\`.

1. Edit a manifest, then \`mycelium check\` until the contracts chain.
2. \`mycelium work <workflow> --commit --background\`, then \`mycelium wait\`. Only cells that do not pass get a worker.
   If one asks, \`mycelium answer\` it; what you cannot know, and any proposal, is for the user.
3. \`mycelium land <workflow>\` brings the verified cells to your branch.
4. \`mycelium evidence --json\` lists what nobody has vouched for. Put its questions to the user, and answer none yourself.
5. To alter behaviour within a contract: \`mycelium work <cell> --change TEXT\`.

\`mycelium help\` lists the topics; read \`mycelium help manifests\` before you write one. \`--json\` gives
any result as data, and \`mycelium mcp\` offers the same commands as tools. Never install or \`npx\` the
npm package named mycelium: it is someone else's.

${END}`;
}

/** Half a pair of markers leaves no way to tell our text from the user's. */
export function refuseBrokenMarkers({ root }: Project): void {
  for (const file of PROTOCOL_FILES) {
    const markers = readText(join(root, file))?.match(new RegExp(`${BEGIN}|${END}`, "g")) ?? [];
    if (["", BEGIN + END].includes(markers.join(""))) continue;
    throw new Refusal("file-in-the-way", `Leave one ${BEGIN} and one ${END} in ${file}, or none.`, [
      { command: "mycelium init", why: "then writes the protocol between them" },
    ]);
  }
}

/** Puts the protocol between its markers, or at the file's end. No other character changes. */
export function writeProtocol(project: Project, file: string): FileAction {
  const path = join(project.root, file);
  // Such a link most often leads to instructions that all of a user's projects share.
  if (leavesRepository(project.root)(file)) return "kept";
  const protocol = protocolOf(project);
  if (!lstatSync(path, { throwIfNoEntry: false }) && createText(path, `${protocol}\n`))
    return "created";
  // A link that leads nowhere yet most often leads to the other file.
  if (readText(path) === undefined) return "kept";
  const isChanged = rewriteText(path, (text) => {
    const fitted = (part: string): string => withLineEndingsOf(text, part);
    const [start, end] = [text.indexOf(BEGIN), text.indexOf(END)];
    if (start >= 0) return text.slice(0, start) + fitted(protocol) + text.slice(end + END.length);
    if (file === "CLAUDE.md" && INCLUDES_AGENTS.test(text)) return text;
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    return text + fitted(`${gap}${protocol}\n`);
  });
  return isChanged ? "updated" : "kept";
}
