// A coding agent as the conductor. It works in a scratch folder that holds the manifests alone.
import { mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Follower, Turn } from "../agents/agent.js";
import { followClaude } from "../agents/claude.js";
import { followCodex } from "../agents/codex.js";
import { followCommand } from "../agents/command.js";
import { followGemini } from "../agents/gemini.js";
import { AGENT_PROGRAMS } from "../agents/models/agent-programs.js";
import { hasManifestExtension } from "../manifest/files.js";
import { paragraphs } from "../system/markdown.js";
import { environmentForAgent } from "../system/processes/environment.js";
import type { Program } from "../system/processes/supervise.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText, replaceText } from "../system/text-file.js";
import type { Designer, Round } from "./designer.js";
import { BadEdit } from "./draft.js";

const HOW =
  "The manifests are the files in your working folder. Edit them there, and nothing else.";

/** These would show it the way to the project. */
const PLACES = { OLDPWD: undefined, INIT_CWD: undefined };

type Follow = (program: Program, follower: Follower) => Promise<Turn>;

/** Claude Code and Gemini get no shell, and their own tools keep to the folder. */
const WAYS = {
  claude: {
    follow: followClaude,
    args: ({ allowance: { turns, costUsd } }: Round) => [
      ...["-p", "--output-format", "stream-json", "--verbose", "--strict-mcp-config"],
      ...["--permission-mode", "acceptEdits", "--tools", "Read,Write,Edit"],
      ...(turns === undefined ? [] : [`--max-turns=${turns}`]),
      ...(costUsd === undefined ? [] : [`--max-budget-usd=${costUsd}`]),
    ],
  },
  codex: {
    follow: followCodex,
    args: () => AGENT_PROGRAMS.codex.args,
  },
  gemini: {
    follow: followGemini,
    args: () => AGENT_PROGRAMS.gemini.args,
  },
};

export function programDesigner(
  name: keyof typeof WAYS,
  command: string,
  model: string | undefined,
): Designer {
  const { follow, args } = WAYS[name];
  const choice = model === undefined ? [] : [`--model=${model}`];
  return {
    name,
    model,
    knowsCost: name === "claude",
    work: (round) => inScratchFolder(round, follow, { command, args: [...args(round), ...choice] }),
  };
}

export function commandDesigner(command: string): Designer {
  return {
    name: "command",
    knowsCost: false,
    work: (round) => inScratchFolder(round, followCommand, { command }),
  };
}

function inScratchFolder(
  round: Round,
  follow: Follow,
  program: Pick<Program, "command" | "args">,
): Promise<Turn> {
  const { draft, brief, settings, signal, say, meter } = round;
  return withScratchFolder(async (scratch) => {
    const folder = join(realpathSync(scratch), "manifests");
    const briefFile = join(scratch, "brief.md");
    const input = paragraphs(brief.standing, brief.task, HOW);
    mkdirSync(folder);
    replaceText(briefFile, input);
    for (const file of draft.files()) replaceText(join(folder, file), draft.read(file));
    const own = { ...PLACES, PWD: folder, MYCELIUM_BRIEF_FILE: briefFile };
    const env = { ...environmentForAgent(round.env), ...own };
    const run = { ...program, cwd: folder, env, input, signal, sandbox: settings.sandbox.agent };
    const turn = await follow(run, { folder, say, meter });
    const remark = [turn.remark ?? [], takeEdits(round, folder)].flat().join("\n");
    return { ...turn, remark: remark || undefined };
  });
}

/** Brings the folder's files into the draft, and gives the reasons why any were refused. */
function takeEdits({ draft, say }: Round, folder: string): string[] {
  const found = new Map(entriesUnder(folder));
  const known = new Set(draft.files());
  const refusals: string[] = [];
  for (const file of known) if (!found.has(file)) draft.remove(file);
  for (const [file, isPlain] of found) {
    if (!hasManifestExtension(file) || (!known.has(file) && /(^|\/)\./.test(file))) {
      if (!file.startsWith(".")) say(`${file} is left out, since it is not a manifest.`);
      continue;
    }
    try {
      if (!isPlain) throw new BadEdit(`${file} must be a plain file, not a link.`);
      const text = readText(join(folder, file)) ?? "";
      if (!known.has(file) || text !== draft.read(file)) draft.write(file, text);
    } catch (error) {
      if (!(error instanceof BadEdit)) throw error;
      refusals.push(error.message);
    }
  }
  return refusals;
}

/** Everything but folders, and whether each is a plain file. No link is followed. */
function entriesUnder(folder: string, prefix = ""): [string, boolean][] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const file = prefix + entry.name;
    return entry.isDirectory() ? entriesUnder(folder, `${file}/`) : [[file, entry.isFile()]];
  });
}
