// How a program edits a draft: in a scratch folder that holds the manifests alone.
import { mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { DesignRound, Follower, Turn } from "../agents/agent.js";
import { hasManifestExtension } from "../manifest/files.js";
import { readData, refusalAt } from "../system/data-file.js";
import { code, paragraphs } from "../system/markdown.js";
import { environmentForAgent } from "../system/processes/environment.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText, replaceText } from "../system/text-file.js";
import { questionSchema, type Question } from "./decisions/decision.js";
import { BadEdit, type Draft } from "./draft.js";
import { readableIn, readSpecification } from "./specification.js";

const DECISIONS_FILE = "decisions.yaml";
const HOW = `The manifests are the files in your working folder. Edit them there, and nothing else. The
one exception is ${DECISIONS_FILE}, which you write there to list decisions.`;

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
    const copies = copiesOfSpecifications(draft);
    const places = [...copies.keys()].map(code).join(", ");
    const toRead =
      places &&
      `The specification is copied to ${places}, for you to read. Cite it by its own path.`;
    const input = paragraphs(brief.system, brief.task, HOW, toRead);
    mkdirSync(folder);
    replaceText(briefFile, input);
    for (const file of draft.files()) replaceText(join(folder, file), draft.read(file));
    for (const [file, text] of copies) replaceText(join(folder, file), text);
    if (draft.questions.length > 0) {
      const questions = draft.questions.map((question) => ({ ...question, picked: undefined }));
      replaceText(join(folder, DECISIONS_FILE), JSON.stringify(questions, null, 2));
    }
    const own = { ...PLACES, PWD: folder, MYCELIUM_BRIEF_FILE: briefFile };
    const env = { ...environmentForAgent(round.env), ...own };
    const turn = await work({ cwd: folder, env, input, signal, sandbox }, { folder, say, meter });
    const remark = [turn.remark ?? [], takeEdits(round, folder, copies)].flat().join("\n");
    return { ...turn, remark: remark || undefined };
  });
}

/** By their paths in the folder. */
function copiesOfSpecifications(draft: Draft): Map<string, string> {
  const project = draft.after();
  return new Map(
    readableIn(project).map((file) => [
      `specification/${file.replaceAll("../", "")}`,
      readSpecification(project, file),
    ]),
  );
}

/** Brings the folder's files into the draft, and gives the reasons why any were refused. */
function takeEdits(
  { draft, say }: Round,
  folder: string,
  copies: ReadonlyMap<string, string>,
): string[] {
  const found = new Map(entriesUnder(folder).filter(([file]) => !copies.has(file)));
  const known = new Set(draft.files());
  const refusals: string[] = [];
  for (const file of known) if (!found.has(file)) draft.remove(file);
  if (!found.has(DECISIONS_FILE)) draft.questions = [];
  for (const [file, isPlain] of found) {
    if (!hasManifestExtension(file) || (!known.has(file) && /(^|\/)\./.test(file))) {
      if (!file.startsWith(".")) say(`${file} is left out, since it is not a manifest.`);
      continue;
    }
    try {
      if (!isPlain) throw new BadEdit(`${file} must be a plain file, not a link.`);
      const text = readText(join(folder, file)) ?? "";
      if (file === DECISIONS_FILE) draft.questions = questionsIn(text);
      else if (!known.has(file) || text !== draft.read(file)) draft.write(file, text);
    } catch (error) {
      if (!(error instanceof BadEdit)) throw error;
      refusals.push(error.message);
    }
  }
  return refusals;
}

function questionsIn(text: string): Question[] {
  if (text.trim() === "") return [];
  const { data, fault } = readData({ file: DECISIONS_FILE, text }, "yaml");
  if (fault) throw new BadEdit(refusalAt("unreadable", fault).message);
  const { data: questions, error } = z.array(questionSchema).safeParse(data ?? []);
  if (error) throw new BadEdit(`${DECISIONS_FILE} is malformed.\n${z.prettifyError(error)}`);
  return questions;
}

/** Everything but folders, and whether each is a plain file. No link is followed. */
function entriesUnder(folder: string, prefix = ""): [string, boolean][] {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const file = prefix + entry.name;
    return entry.isDirectory() ? entriesUnder(folder, `${file}/`) : [[file, entry.isFile()]];
  });
}
