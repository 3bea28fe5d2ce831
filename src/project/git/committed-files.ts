import { posix } from "node:path";
import { decodeText } from "../../syntax/decode.js";
import { askGit, failureOf } from "./git.js";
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

  const args = ["cat-file", "--batch"];
  const input = wanted.map((file) => `${commit}:${posix.join(prefix, file)}\n`).join("");
  const answer = await askGit(top, args, { input });
  if (answer.status !== 0) throw failureOf(args, answer);

  // Each answer is "<id> <type> <size>\n<content>\n", or one line that ends in "missing".
  let offset = 0;
  for (const file of wanted) {
    const headerEnd = answer.stdout.indexOf("\n", offset);
    const header = /^\w+ (\w+) (\d+)$/.exec(answer.stdout.toString("utf8", offset, headerEnd));
    offset = headerEnd + 1;
    if (!header) continue;
    const end = offset + Number(header[2]);
    if (header[1] === "blob") texts.set(file, decodeText(answer.stdout.subarray(offset, end)));
    offset = end + 1;
  }
  return (file) => texts.get(file);
}
