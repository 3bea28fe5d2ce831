import { posix } from "node:path";
import { readCommitted } from "../../git/committed-files.js";
import { entriesIn, isPlainFile, pathsChangedBetween } from "../../git/trees.js";
import { filesOfWorker } from "../../project/cell-files.js";
import type { ProjectCell } from "../../project/cells.js";
import { trespassesIn } from "../../project/shared-file.js";
import { dependenciesIn } from "../../project/toolchain.js";
import { listed } from "../../syntax/words.js";
import type { Attempt, Check, CheckResult } from "../check.js";
import { packageRequest } from "./imports.js";

const PACKAGE_FILES = /(^|\/)(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;

/** The worker changed its own files and no other, nothing in them that is not the cell's, and they are still plain files. */
export const ownership: Check = {
  name: "ownership",
  isAboutDelivery: true,
  advice: "Solve it inside what is yours.",
  appliesTo: ({ attempt }) => attempt !== undefined,
  run: async ({ cell, attempt }) => ({ failure: attempt && (await faultOf(cell, attempt)) }),
};

async function faultOf(cell: ProjectCell, attempt: Attempt): Promise<CheckResult["failure"]> {
  const { repository, start, commit, turn } = attempt;
  const files = filesOfWorker(cell, turn?.role);
  const own = files.map((file) => posix.join(repository.prefix, file));
  const [changed, entries] = await Promise.all([
    pathsChangedBetween(repository, start, commit),
    entriesIn(repository, commit, own),
  ]);
  const foreign = changed.filter((path) => !own.includes(path));
  const requested = await packagesAdded(attempt, foreign);
  if (requested.length > 0) return packageRequest(requested);
  if (foreign.length > 0) {
    return {
      summary: `It changed files that are not the ${turn?.role ?? "cell"}'s: ${listed(foreign)}.`,
      detail: `Those changes are undone for the next attempt. Only ${files.join(" and ")} may change.`,
    };
  }
  const linked = [...entries].find(([, entry]) => entry && !isPlainFile(entry));
  if (linked) return { summary: `${linked[0]} must be a plain file, not a link or a folder.` };
  return faultInSharedFile(cell, attempt);
}

async function faultInSharedFile(
  { impl, files: { source } }: ProjectCell,
  { repository, start, commit }: Attempt,
): Promise<CheckResult["failure"]> {
  if (!impl) return undefined;
  const textAt = async (revision: string): Promise<string> =>
    (await readCommitted(repository, revision, [source]))(source) ?? "";
  const trespasses = trespassesIn(await textAt(start), await textAt(commit), impl.name);
  if (trespasses.length === 0) return undefined;
  return {
    summary: `It touched code in ${source} that is not the cell's: it ${listed(trespasses, 5)}.`,
    detail:
      "In a worktree, those changes are undone for the next attempt. In that file, only the cell's function, its imports and the unexported helpers that nothing else uses may change.",
  };
}

/** A worker that did nothing foreign but add dependencies is asking for them. */
async function packagesAdded(
  { repository, start, commit }: Attempt,
  foreign: readonly string[],
): Promise<string[]> {
  if (foreign.length === 0 || !foreign.every((path) => PACKAGE_FILES.test(path))) return [];
  const files = foreign
    .filter((path) => path.endsWith("package.json"))
    .map((path) => posix.relative(`/${repository.prefix}`, `/${path}`));
  const namesAt = async (revision: string): Promise<string[]> =>
    files.map(await readCommitted(repository, revision, files)).flatMap(dependenciesIn);
  const known = await namesAt(start);
  return (await namesAt(commit)).filter((name) => !known.includes(name));
}
