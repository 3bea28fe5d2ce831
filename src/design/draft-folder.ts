// How a program edits a draft: in a scratch folder that holds the manifests alone.
import { mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { DesignRound, Follower, Turn } from "../agents/agent.js";
import { hasManifestExtension } from "../manifest/files.js";
import { paragraphs } from "../system/markdown.js";
import { environmentForAgent } from "../system/processes/environment.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText, replaceText } from "../system/text-file.js";
import { BadEdit, type Draft } from "./draft.js";

const HOW =
  "The manifests are the files in your working folder. Edit them there, and nothing else.";

/** These would show it the way to the project. */
const PLACES = { OLDPWD: undefined, INIT_CWD: undefined };

interface Round extends Pick<DesignRound, "brief" | "signal">, Omit<Follower, "folder"> {
  readonly env: NodeJS.ProcessEnv;
  readonly draft: Draft;
  readonly sandbox?: readonly string[];
}

export function inDraftFolder(
  round: Round,
  work: Parameters<DesignRound["inFolder"]>[0],
): Promise<Turn> {
  const { draft, brief, sandbox, signal, say, meter } = round;
  return withScratchFolder(async (scratch) => {
    const folder = join(realpathSync(scratch), "manifests");
    const briefFile = join(scratch, "brief.md");
    const input = paragraphs(brief.system, brief.task, HOW);
    mkdirSync(folder);
    replaceText(briefFile, input);
    for (const file of draft.files()) replaceText(join(folder, file), draft.read(file));
    const own = { ...PLACES, PWD: folder, MYCELIUM_BRIEF_FILE: briefFile };
    const env = { ...environmentForAgent(round.env), ...own };
    const turn = await work({ cwd: folder, env, input, signal, sandbox }, { folder, say, meter });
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
