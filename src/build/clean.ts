import { existsSync, readdirSync, rmSync } from "node:fs";
import { CHECKOUT_SLOT, CHECKOUTS_FOLDER } from "../gate/checkout.js";
import { baseRef, cellBranch, collectingBranch, type Lineage } from "../git/branch-names.js";
import { checkoutOf } from "../git/checkouts.js";
import { updateRefs } from "../git/git.js";
import { ourBranches } from "../git/our-branches.js";
import { commitOf, mergeBase } from "../git/repository.js";
import { lineageOfJob } from "../journal/jobs.js";
import { claim, claimCell } from "../journal/turns.js";
import { outsideFolder, type BuildContext } from "../project/build-context.js";
import { filesOfCell } from "../project/cell-files.js";
import { collectionsIn } from "../project/conductors.js";
import { messageOf } from "../syntax/words.js";
import { idWord } from "../system/shell-word.js";
import { lineagesOfCell } from "./cell-branch.js";
import { CollectingBranch } from "./collecting.js";
import { removeSecondFolder } from "./cross-check/second-folder.js";
import { removeIfMerged } from "./leftovers.js";
import { launchersIn } from "./run.js";
import { Worktree } from "./worktree.js";

interface Item {
  name: string;
  why: string;
}
export type Cleaning = Record<"removed" | "kept", Item[]>;
type Fate = [keyof Cleaning, string];

/** With no names, removes all that holds no unmerged work. With names, those cells' work alone. */
export async function cleanUp(context: BuildContext, named: readonly string[]): Promise<Cleaning> {
  const cleaning: Cleaning = { removed: [], kept: [] };
  const decide = async (name: string, step: () => Promise<Fate>): Promise<void> => {
    const [fate, why] = await step().catch((error: unknown): Fate => {
      return ["kept", messageOf(error)];
    });
    cleaning[fate].push({ name, why });
  };

  const { project, repository, journal, cells } = context;
  const branches = await ourBranches(repository);
  // A cell may have left the manifest since it was launched.
  const launched = journal
    .read()
    .allJobs()
    .map(({ start }) => start.cell);
  for (const id of new Set(named.length > 0 ? named : [...cells.keys(), ...launched])) {
    for (const lineage of lineagesOfCell(context, id)) {
      const branch = cellBranch(repository, lineage, id);
      if (branches.has(branch))
        await decide(branch, () => cleanCell(context, lineage, id, named.length > 0));
    }
  }
  if (named.length > 0) return cleaning;

  // Children first, since a parent is kept for as long as one of them is.
  for (const { branch, lineage } of (await collectionsIn(project, repository)).reverse()) {
    const isNeeded = cleaning.kept.some(({ name }) => `${name}.`.startsWith(`${branch}.`));
    if (!isNeeded) await decide(branch, () => cleanCollecting(context, lineage));
  }
  const checkouts = outsideFolder(context, CHECKOUTS_FOLDER);
  for (const slot of existsSync(checkouts) ? readdirSync(checkouts) : []) {
    await decide(`the gate's checkout ${slot}`, () =>
      Promise.resolve(cleanCheckout(context, slot)),
    );
  }
  return cleaning;
}

async function cleanCell(
  context: BuildContext,
  lineage: Lineage,
  id: string,
  isNamed: boolean,
): Promise<Fate> {
  const { journal, cells, project } = context;
  const place = claimCell(journal, id);
  if (!place) return ["kept", `it is at work; "mycelium stop ${idWord(id)}" ends that`];
  try {
    const cell = cells.get(id) ?? { id, files: filesOfCell(project.settings, id) };
    const collecting = new CollectingBranch(context, lineage);
    if (!isNamed && !(await removeIfMerged(context, collecting, cell))) {
      return ["kept", `it holds unmerged work; "mycelium clean ${idWord(id)}" removes that too`];
    }
    const kept = isNamed && (await new Worktree(context, lineage, id).discard());
    removeSecondFolder(context, id);
    const job = journal.read().jobOf(id);
    if (job && collectingBranch(context.repository, lineageOfJob(job)) === collecting.name)
      journal.append({ type: "discarded", cell: id });
    return ["removed", kept ? `its work can be had back from ${kept}` : "it holds nothing new"];
  } finally {
    place.leave();
  }
}

async function cleanCollecting(context: BuildContext, lineage: Lineage): Promise<Fate> {
  const { repository, journal } = context;
  const collecting = new CollectingBranch(context, lineage);
  return collecting.inTurn(async () => {
    if (launchersIn(journal.read()).length > 0) return ["kept", "work is running"];
    const tip = await collecting.tip();
    const holds = async (commit: string | undefined): Promise<boolean> =>
      commit !== undefined && (await mergeBase(repository, tip, commit)) === tip;
    const { parent } = collecting;
    const isFolded = await holds(await parent?.findTip());
    if (!isFolded && !(await holds("HEAD"))) {
      const top = idWord(collecting.workflowId);
      const why = parent
        ? `${parent.name} lacks its commits; "mycelium work ${top}" folds them in`
        : `your branch lacks its commits; "mycelium land ${top}" brings them`;
      return ["kept", why];
    }
    if (await checkoutOf(repository, collecting.name)) return ["kept", "it is checked out"];
    const base = await commitOf(repository.top, baseRef(collecting.name));
    await updateRefs(repository.top, [
      `delete refs/heads/${collecting.name} ${tip}`,
      ...(base ? [`delete ${baseRef(collecting.name)} ${base}`] : []),
    ]);
    return ["removed", `${isFolded && parent ? parent.name : "your branch"} has all of it`];
  });
}

function cleanCheckout(context: BuildContext, slot: string): Fate {
  const place = claim(context.journal, `${CHECKOUT_SLOT} ${slot}`);
  if (!place) return ["kept", "it is in use"];
  try {
    rmSync(outsideFolder(context, CHECKOUTS_FOLDER, slot), {
      recursive: true,
      force: true,
      maxRetries: 5,
    });
    return ["removed", "it is made again when it is needed"];
  } finally {
    place.leave();
  }
}
