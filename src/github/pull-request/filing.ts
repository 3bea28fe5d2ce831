import { regenerateIn } from "../../build/regenerate.js";
import * as z from "zod";
import type { CollectingBranch } from "../../build/collecting.js";
import { messageFor } from "../../build/commit-message.js";
import { commitForUser, judgeUnseen } from "../../build/hooks/commit.js";
import { baseRef, collectingBranch } from "../../git/branch-names.js";
import { askGit } from "../../git/git.js";
import { commitOf, mergeBase } from "../../git/repository.js";
import { mergeTrees, pathsChangedBetween } from "../../git/trees.js";
import { inTurn } from "../../journal/turns.js";
import type { BuildContext } from "../../project/build-context.js";
import { workflowsWithin } from "../../project/conductors.js";
import { listed } from "../../syntax/words.js";
import { withoutKeys } from "../../system/keys.js";
import { Refusal } from "../../system/refusal.js";
import { shellWord } from "../../system/shell-word.js";
import { unlessHidden, type GitHub } from "../github.js";
import { findOpenPull, pullSchema, type Pull } from "../pulls.js";
import type { Remotes } from "../remotes.js";
import { accountOf, type Account } from "./account.js";
import { bodyOf } from "./body.js";

/** One branch, and its way to GitHub. */
export interface PullRequestTarget {
  readonly context: BuildContext;
  readonly collecting: CollectingBranch;
  readonly github: GitHub;
  readonly remotes: Remotes;
  readonly warn: (text: string) => void;
}

/** What is left out stays as it is on an open pull request. */
export interface FilingOptions {
  readonly base?: string;
  readonly title?: string;
  readonly closes?: readonly number[];
  readonly draft?: boolean;
  /** True where one that was closed meanwhile is not to be followed by a new one. */
  readonly onlyUpdates?: boolean;
}

export interface Filing {
  readonly pull: Pull;
  readonly account: Account;
  readonly closes: readonly number[];
  readonly isNew: boolean;
}

export class PullClosed extends Error {}

/** Pushes the branch, and opens its one pull request or brings that up to date. */
export function file(target: PullRequestTarget, options: FilingOptions): Promise<Filing> {
  const { context, collecting, github, remotes } = target;
  const { journal, signal, env } = context;
  const branch = collecting.name;
  return inTurn(journal, { queue: `filing ${branch}`, signal }, async () => {
    const open = await findOpenPull(github, remotes.head.owner, branch);
    if (!open && options.onlyUpdates) throw new PullClosed();
    const base = await baseOf(target, options.base ?? open?.base.ref);
    const { commit: collected, replacing, foreign } = await takeInRemote(target);
    const since = await forkOf(target, base, collected);
    const commit = await withGeneratedFiles(target);
    const workflowId = collecting.lineage.at(-1) ?? collecting.workflowId;
    const account = await accountOf(context, workflowId, { since, commit });
    const last = journal.read().filings.get(branch);
    const named = options.closes ?? (last?.pull === open?.number ? last?.closes : undefined);
    const closes = named ?? (await issuesAnswered(target, account));
    if (closes.length > 0 && base.name !== github.home.defaultBranchRef?.name) {
      target.warn(
        `GitHub closes an issue only on a merge into the default branch, not ${base.name}.`,
      );
    }

    await judgeUnseen(context, {
      branch,
      base: (await commitOf(context.repository.top, baseRef(branch))) ?? since,
      tip: commit,
    });
    if (base.isMissing) await remotes.base.push(context, base.commit, base.name);
    await remotes.head.push(context, commit, branch, replacing);
    // Read again, so that what a person wrote while we pushed is not lost.
    const current = open && (await github.get(`pulls/${open.number}`, pullSchema));
    const body = withoutKeys(bodyOf(account, closes, current?.body), env);
    const pull = current
      ? await update(github, current, { body, title: options.title, base: options.base })
      : await github.send(
          "POST",
          "pulls",
          {
            ...{ body, base: base.name, draft: options.draft },
            head: `${remotes.head.owner}:${branch}`,
            title: options.title ?? titleOf(context, workflowId),
          },
          pullSchema,
        );
    journal.append({
      type: "filed",
      branch,
      pull: pull.number,
      commit,
      closes: named?.slice(),
      foreign,
    });
    return { pull, account, closes, isNew: !open };
  });
}

/** A squash merge makes it the message of a commit. */
function titleOf({ project }: BuildContext, workflowId: string): string {
  const message = messageFor(project.settings, { type: "feat", subject: `build ${workflowId}` });
  return message.slice(0, message.indexOf("\n"));
}

async function update(
  github: GitHub,
  pull: Pull,
  change: { body: string; title?: string; base?: string },
): Promise<Pull> {
  if (change.body === pull.body && (change.title ?? change.base) === undefined) return pull;
  return github.send("PATCH", `pulls/${pull.number}`, change, pullSchema);
}

interface Base {
  readonly name: string;
  readonly commit: string;
  /** True where it must be made there first. */
  readonly isMissing?: boolean;
}

/** A sub-workflow's is its parent's branch. At the top it is the user's, else the default one. */
async function baseOf(target: PullRequestTarget, named: string | undefined): Promise<Base> {
  const { context, collecting, github, remotes } = target;
  const { top } = context.repository;
  const parent = collecting.parent?.name;
  const own = (await askGit(top, ["symbolic-ref", "--short", "HEAD"])).stdout.toString().trim();
  const usual = [own, github.home.defaultBranchRef?.name ?? ""];
  const names = [named ?? parent ?? usual].flat().filter((one) => one && one !== collecting.name);
  for (const name of names) {
    const commit = await remotes.base.fetch(name);
    if (commit !== undefined) return { name, commit };
    if (name !== parent) continue;
    // The parent may hold this work already, so there it starts where the whole tree did.
    const start = await commitOf(
      top,
      baseRef(collectingBranch(context.repository, [collecting.workflowId])),
    );
    if (start !== undefined) return { name, commit: start, isMissing: true };
  }
  const missing = `${remotes.base.name} has no branch ${[...new Set(names)].join(" or ")}`;
  throw new Refusal("unknown-name", `${missing}: push it, or name another with --base.`);
}

async function forkOf(
  { context, collecting }: PullRequestTarget,
  base: Base,
  commit: string,
): Promise<string> {
  const since = await mergeBase(context.repository, base.commit, commit);
  if (since === undefined) {
    throw new Refusal(
      "usage",
      `${collecting.name} and ${base.name} share no history: give --base.`,
    );
  }
  const differs = async (from: string): Promise<boolean> =>
    (await pathsChangedBetween(context.repository, from, commit)).length > 0;
  if ((await differs(since)) && (await differs(base.commit))) return since;
  throw new Refusal("not-waiting", `${base.name} has all that ${collecting.name} has.`, [
    { command: "mycelium status", why: "shows what is left to build" },
  ]);
}

/** The branch's commit, once its types and its bundle are as `land` would leave them. */
function withGeneratedFiles({ context, collecting }: PullRequestTarget): Promise<string> {
  return collecting.inTurn(async () => {
    const tip = await collecting.tip();
    const { commit } = await regenerateIn(context, { branch: collecting.name, commit: tip }, [
      "types",
      "bundle",
    ]);
    await collecting.move(tip, commit);
    return commit;
  });
}

/** What someone else has pushed to the branch is merged in here, and never overwritten. */
async function takeInRemote(
  target: PullRequestTarget,
): Promise<{ commit: string; replacing?: string; foreign?: string }> {
  const { context, collecting, remotes } = target;
  const { repository, journal } = context;
  const { name } = collecting;
  const theirs = await remotes.head.fetch(name);
  return collecting.inTurn(async () => {
    const tip = await collecting.tip();
    const common = theirs && (await mergeBase(repository, tip, theirs));
    const last = journal.read().filings.get(name);
    const foreign = theirs === last?.commit ? last?.foreign : theirs;
    if (theirs === undefined || common === theirs) return { commit: tip, foreign };
    // The branch was rewritten here since, as it is when the user rewrites theirs.
    if (foreign === undefined || (await mergeBase(repository, tip, foreign)) === foreign) {
      return { commit: tip, replacing: theirs, foreign };
    }
    const mergeBoth = async (): Promise<string> => {
      const { tree, conflicts } = await mergeTrees(repository, tip, theirs);
      const purpose = {
        type: "chore",
        subject: `merge ${name} from ${remotes.head.name}`,
      } as const;
      if (conflicts.length === 0) {
        return commitForUser(context, { branch: name, tree, parents: [tip, theirs], purpose });
      }
      const pull = `git pull --no-rebase ${shellWord(remotes.head.name)} ${name}`;
      throw new Error(
        `What was pushed to ${name} conflicts with yours in ${listed(conflicts)}: check it out, run "${pull}", and resolve them.`,
      );
    };
    const commit = common === tip ? theirs : await mergeBoth();
    await collecting.move(tip, commit);
    context.report(`Took in what was pushed to ${name} on ${remotes.head.name}.`);
    return { commit, foreign };
  });
}

/** The open issues that accepted designs of these workflows set out from. */
async function issuesAnswered(
  { context, github }: PullRequestTarget,
  account: Account,
): Promise<number[]> {
  const ids = new Set(workflowsWithin(account.workflow).map(({ id }) => id));
  const designs = context.journal.read().accepted;
  const numbers = designs.flatMap(({ issue, workflows }) =>
    issue !== undefined && workflows.some((id) => ids.has(id)) ? issue : [],
  );
  const open = [];
  for (const number of new Set(numbers)) {
    const issue = await github
      .get(`issues/${number}`, z.object({ state: z.string() }))
      .catch(unlessHidden);
    if (issue?.state === "open") open.push(number);
  }
  return open;
}
