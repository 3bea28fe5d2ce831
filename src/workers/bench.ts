import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { ProjectCell } from "../authoring/cells.js";
import type { Bench } from "../authoring/harness/test-run.js";
import type { Verdict } from "../authoring/harness/verdict.js";
import { verifyCell } from "../authoring/harness/verify.js";
import { fingerprintOf } from "../authoring/standing.js";
import { recordVerdict } from "../authoring/verdicts.js";
import { git } from "../project/git/git.js";
import { inTurn, withSlot } from "../project/journal/turns.js";
import { readText } from "../project/text-file.js";
import { furnish } from "./furnish.js";
import { outsideFolder, type Workshop } from "./workshop.js";

/** Tries a cell as it is in a commit or a tree, and remembers the verdict. */
export async function verifyAt(
  workshop: Workshop,
  commit: string,
  cell: ProjectCell,
  { delivered }: { delivered: boolean },
): Promise<Verdict> {
  return withBench(workshop, commit, async (bench) => {
    const read = (file: string): string | undefined => readText(join(bench.folder, file));
    const fingerprint = fingerprintOf(cell, workshop.project.settings, read);
    const verdict = await verifyCell(cell, bench);
    recordVerdict(workshop.journal, cell, { ...fingerprint, failure: verdict.failure, delivered });
    return verdict;
  });
}

/**
 * Lends a full checkout that holds exactly what a commit does, and that no worker has touched.
 * A few of these stand ready, since moving one to another commit is far quicker than making one.
 */
export async function withBench<T>(
  workshop: Workshop,
  commit: string,
  work: (bench: Bench) => Promise<T>,
): Promise<T> {
  const { journal, signal, around, repository, env } = workshop;
  const turn = { queue: "benches", width: Math.max(2, availableParallelism()), signal };
  return inTurn(journal, turn, () =>
    withSlot(journal, "bench", async (slot) => {
      const tree = await checkOut(
        workshop,
        outsideFolder(workshop, "benches", String(slot)),
        commit,
      );
      const folder = join(tree, repository.prefix);
      return work({ around, folder, signal, env: { ...env, MYCELIUM_SLOT: String(slot) } });
    }),
  );
}

/** With an index of its own and no HEAD, it is no worktree of the user's repository. */
async function checkOut(workshop: Workshop, holder: string, commit: string): Promise<string> {
  const tree = join(holder, "tree");
  const env = {
    GIT_DIR: workshop.repository.commonFolder,
    GIT_WORK_TREE: tree,
    GIT_INDEX_FILE: join(holder, "index"),
  };
  mkdirSync(tree, { recursive: true });
  // The slot is ours alone, so a lock here was left by a process that died.
  rmSync(`${env.GIT_INDEX_FILE}.lock`, { force: true });
  const config = ["-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false"];
  await git(tree, [...config, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit], {
    env,
  });
  await git(tree, [...config, "clean", "-ffdx"], { env });
  furnish(workshop, tree);
  return tree;
}
