import { existsSync } from "node:fs";
import {
  baseRef,
  collectingBranch,
  historyRef,
  type BranchNaming,
  type Lineage,
} from "../git/branch-names.js";
import { checkoutOf } from "../git/checkouts.js";
import { git, updateRefs } from "../git/git.js";
import { headOf, mergeBase, tipOf } from "../git/repository.js";
import { inTurn } from "../journal/turns.js";
import type { BuildContext } from "../project/build-context.js";
import { combine } from "./combine.js";

/** The branch on which one workflow's verified cells gather. */
export class CollectingBranch {
  readonly name: string;
  readonly naming: BranchNaming;
  /** The workflow at the top of its tree. */
  readonly workflowId: string;
  /** Where its work goes. At the top there is none, and it goes to the user. */
  readonly parent?: CollectingBranch;

  constructor(
    private readonly context: BuildContext,
    readonly lineage: Lineage,
  ) {
    const [top, ...below] = lineage;
    this.name = collectingBranch(context.repository, lineage);
    this.naming = context.repository;
    this.workflowId = top;
    if (below.length > 0) this.parent = new CollectingBranch(context, [top, ...below.slice(0, -1)]);
  }

  /** Undefined until the first `work`. */
  findTip(): Promise<string | undefined> {
    return tipOf(this.context.repository, this.name);
  }

  async tip(): Promise<string> {
    const tip = await this.findTip();
    if (tip === undefined) throw new Error(`${this.name} was deleted: run "mycelium work" again.`);
    return tip;
  }

  /** The merge queue: whoever moves the branch does so in here, one at a time. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const { journal, signal } = this.context;
    return inTurn(journal, { queue: `merge ${this.name}`, signal }, work);
  }

  /** Starts the branch at its parent's tip, or at the top at the user's HEAD, or brings that in. */
  async catchUp(): Promise<void> {
    const { context, name, parent } = this;
    await this.inTurn(async () => {
      const head = await (parent?.tip() ?? headOf(context.repository.top));
      const tip = await this.findTip();
      await this.move(tip, tip ? await combine(context, { branch: name, head, tip }) : head, head);
    });
  }

  /** `base` is the commit from above that `to` holds, where that has changed. */
  async move(from: string | undefined, to: string, base?: string): Promise<void> {
    const { repository } = this.context;
    const updates = base === undefined ? [] : [`update ${baseRef(this.name)} ${base}`];
    if (from === undefined) {
      updates.push(`create refs/heads/${this.name} ${to}`);
    } else if (from !== to) {
      const isRewritten = base !== undefined && (await mergeBase(repository, from, to)) !== from;
      if (isRewritten) updates.push(`update ${historyRef(this.name, from)} ${from}`);
      // Were only the ref moved, a checkout of the branch would show the change undone.
      const checkout = await inWorktreeTurn(this.context, () => checkoutOf(repository, this.name));
      if (checkout !== undefined && existsSync(checkout)) await fastForward(checkout, to);
      else updates.push(`update refs/heads/${this.name} ${to} ${from}`);
    }
    await updateRefs(repository.top, updates, { hooks: true });
  }
}

/** Moves a checkout and its branch together. Git refuses rather than overwrite anything. */
export async function fastForward(checkout: string, to: string): Promise<void> {
  await git(checkout, ["merge", "--ff-only", "--no-overwrite-ignore", "--no-autostash", to], {
    hooks: true,
  });
}

/** Git stumbles on a worktree that another git is still making or removing. */
export function inWorktreeTurn<T>(
  { journal, signal }: BuildContext,
  work: () => Promise<T>,
): Promise<T> {
  return inTurn(journal, { queue: "worktrees", signal }, work);
}
