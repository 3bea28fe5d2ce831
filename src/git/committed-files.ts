import { posix } from "node:path";
import { decodeText } from "../syntax/decode.js";
import { askGit, failureOf, git, gitFields } from "./git.js";
import type { Repository } from "./repository.js";

/** Gives a file's text by its path from the project's root; undefined where there is none. */
export type FileReader = (file: string) => string | undefined;

/** Reads these files of the project as they are in a commit, all in one call of git. */
export async function readCommitted(
  { top, prefix }: Repository,
  commit: string,
  files: readonly string[],
): Promise<FileReader> {
  const wanted = [...new Set(files)].filter((file) => !file.includes("\n"));
  const texts = new Map<string, string>();
  if (wanted.length === 0) return () => undefined;

  const args = ["cat-file", "--batch", "--follow-symlinks"];
  const input = wanted.map((file) => `${commit}:${posix.join(prefix, file)}\n`).join("");
  const answer = await askGit(top, args, { input });
  if (answer.status !== 0) throw failureOf(args, answer);

  // Each answer is "<id> <type> <size>\n<content>\n", or one line that ends in "missing".
  // For a link that leads to nothing in the commit, one word stands in place of the first two.
  let offset = 0;
  for (const file of wanted) {
    const headerEnd = answer.stdout.indexOf("\n", offset);
    const header = /^(?:\w+ )?(\w+) (\d+)$/.exec(answer.stdout.toString("utf8", offset, headerEnd));
    offset = headerEnd + 1;
    if (!header) continue;
    const end = offset + Number(header[2]);
    if (header[1] === "blob") texts.set(file, decodeText(answer.stdout.subarray(offset, end)));
    offset = end + 1;
  }
  return (file) => texts.get(file);
}

/**
 * The files of a commit in these folders, by their paths from the repository's top. A folder is
 * given with its last slash, and may be a link or hold some.
 */
export async function listCommitted(
  { top }: Repository,
  commit: string,
  folders: readonly string[],
): Promise<string[]> {
  const entriesOf = async (tree: string, lead: string): Promise<Entry[]> =>
    (await gitFields(top, ["ls-tree", "-r", "-z", tree])).map((line) => {
      const tab = line.indexOf("\t");
      return { path: lead + line.slice(tab + 1), object: line.slice(0, tab) };
    });
  const isInside = (path: string): boolean => folders.some((it) => path.startsWith(it));
  const entries = await entriesOf(commit, "");
  const followed = new Set<string>();
  for (const { path, object } of entries) {
    if (!object.startsWith(LINK_MODE) || path.includes("\n")) continue;
    if (!isInside(path) && !folders.some((it) => it.startsWith(`${path}/`))) continue;
    const input = `${commit}:${path}\n`;
    const answer = await git(top, ["cat-file", "--batch-check", "--follow-symlinks"], { input });
    const tree = /^(\w+) tree /.exec(answer)?.[1];
    if (tree === undefined || followed.has(tree)) continue;
    followed.add(tree);
    const below = await entriesOf(tree, `${path}/`);
    const leadsRound = below.some((entry) => entry.object === object);
    if (!leadsRound) for (const entry of below) entries.push(entry);
  }
  return entries.map(({ path }) => path).filter(isInside);
}

const LINK_MODE = "120000";

interface Entry {
  readonly path: string;
  /** Its mode, type and id. */
  readonly object: string;
}
