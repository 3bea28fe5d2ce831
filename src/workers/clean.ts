import { existsSync, readdirSync, rmSync } from "node:fs";
import { filesOfCell } from "../project/cell-files.js";
import { baseRef, cellBranch, collectingBranch, historyRef } from "../project/git/branch-names.js";
import { checkoutOf } from "../project/git/checkouts.js";
import { git } from "../project/git/git.js";
import { commitOf, mergeBase } from "../project/git/repository.js";
import { claim, claimCell } from "../project/journal/turns.js";
import { idWord } from "../project/shell-word.js";
import { ourBranches } from "./changes.js";
import { CollectingBranch, updateRefs } from "./collecting.js";
import { removeIfMerged } from "./leftovers.js";
import { launchersIn } from "./run.js";
import { outsideFolder, type Workshop } from "./workshop.js";
import { Worktree } from "./worktree.js";

interface Item {
  name: string;
  why: string;
}
export type Cleaning = Record<"removed" | "kept", Item[]>;
type Fate = [keyof Cleaning, string];

/** With no names, removes all that holds no unmerged work. With names, those cells' work alone. */
export async function cleanUp(workshop: Workshop, named: readonly string[]): Promise<Cleaning> {
  const cleaning: Cleaning = { removed: [], kept: [] };
  const decide = async (name: string, step: () => Promise<Fate>): Promise<void> => {
    const [fate, why] = await step().catch((error: unknown): Fate => {
      return ["kept", error instanceof Error ? error.message : String(error)];
    });
    cleaning[fate].push({ name, why });
  };

  const branches = await ourBranches(workshop);
  const isAsked = (id: string): boolean => named.length === 0 || named.includes(id);
  for (const [branch, { workflow, id }] of cellBranches(workshop)) {
    if (!branches.has(branch) || !isAsked(id)) continue;
    await decide(branch, () => cleanCell(workshop, workflow, id, named.length > 0));
  }
  if (named.length > 0) return cleaning;

  for (const { id } of workshop.project.catalog.workflows()) {
    const name = collectingBranch(id);
    const isNeeded = cleaning.kept.some((item) => item.name.startsWith(`${name}.`));
    if (branches.has(name) && !isNeeded) await decide(name, () => cleanCollecting(workshop, id));
  }
  const benches = outsideFolder(workshop, "benches");
  for (const slot of existsSync(benches) ? readdirSync(benches) : []) {
    await decide(`the gate's checkout ${slot}`, () => Promise.resolve(cleanBench(workshop, slot)));
  }
  return cleaning;
}

/** Every branch that one of this project's cells may have, even one that has left the manifest. */
function cellBranches({ cells, journal }: Workshop): Map<string, { workflow: string; id: string }> {
  const uses = [
    ...[...cells.values()].flatMap(({ id, workflows }) =>
      workflows.map((workflow) => ({ workflow, id })),
    ),
    ...journal
      .read()
      .allJobs()
      .map(({ start }) => ({ workflow: start.workflow, id: start.cell })),
  ];
  return new Map(uses.map((use) => [cellBranch(use.workflow, use.id), use]));
}

async function cleanCell(
  workshop: Workshop,
  workflow: string,
  id: string,
  isNamed: boolean,
): Promise<Fate> {
  const { journal, cells, project } = workshop;
  const place = claimCell(journal, id);
  if (!place) return ["kept", `it is at work; "mycelium stop ${idWord(id)}" ends that`];
  try {
    const cell = cells.get(id) ?? { id, files: filesOfCell(project.settings, id) };
    const collecting = new CollectingBranch(workshop, workflow);
    if (!isNamed && !(await removeIfMerged(workshop, collecting, cell))) {
      return ["kept", `it holds unmerged work; "mycelium clean ${idWord(id)}" removes that too`];
    }
    const kept = isNamed && (await discard(new Worktree(workshop, workflow, id)));
    if (journal.read().jobOf(id)?.start.workflow === workflow)
      journal.append({ type: "discarded", cell: id });
    return ["removed", kept ? `its work can be had back from ${kept}` : "it holds nothing new"];
  } finally {
    place.leave();
  }
}

/** Even work that is asked away by name stays in the history. Gives its ref there. */
async function discard(worktree: Worktree): Promise<string> {
  const commit = await worktree.lastCommit();
  if (commit === undefined || !(await worktree.remove(commit))) {
    throw new Error("it was changed just now");
  }
  return historyRef(worktree.branch, commit);
}

async function cleanCollecting(workshop: Workshop, workflow: string): Promise<Fate> {
  const { repository, journal } = workshop;
  const collecting = new CollectingBranch(workshop, workflow);
  return collecting.inTurn(async () => {
    if (launchersIn(journal.read()).length > 0) return ["kept", "work is running"];
    const [tip, head] = [await collecting.tip(), await git(repository.top, ["rev-parse", "HEAD"])];
    if ((await mergeBase(repository, tip, head)) !== tip) {
      return [
        "kept",
        `your branch lacks its commits; "mycelium land ${idWord(workflow)}" brings them`,
      ];
    }
    if (await checkoutOf(repository, collecting.name)) return ["kept", "it is checked out"];
    const base = await commitOf(repository.top, baseRef(workflow));
    await updateRefs(workshop, [
      `delete refs/heads/${collecting.name} ${tip}`,
      ...(base ? [`delete ${baseRef(workflow)} ${base}`] : []),
    ]);
    return ["removed", "your branch has all of it"];
  });
}

function cleanBench(workshop: Workshop, slot: string): Fate {
  const place = claim(workshop.journal, `bench ${slot}`);
  if (!place) return ["kept", "it is in use"];
  try {
    rmSync(outsideFolder(workshop, "benches", slot), {
      recursive: true,
      force: true,
      maxRetries: 5,
    });
    return ["removed", "it is made again when it is needed"];
  } finally {
    place.leave();
  }
}
