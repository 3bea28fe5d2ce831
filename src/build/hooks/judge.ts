// What the user's hooks say to a commit or a push of ours, before it is made.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { STAGE_PATHS } from "../../git/checkouts.js";
import { git, gitFields } from "../../git/git.js";
import {
  commitAsMycelium,
  entriesIn,
  pathsChangedBetween,
  treeWith,
  type NewCommit,
  type TreeEdits,
} from "../../git/trees.js";
import type { BuildContext } from "../../project/build-context.js";
import type { JudgingHook } from "../../project/settings.js";
import { listed } from "../../syntax/words.js";
import { messageFor, type Purpose } from "../commit-message.js";
import { withHookCheckout, type Staging } from "./checkout.js";
import { HookRefusal, hooksOf, runHook, type HookCall } from "./hook.js";
import { standInsFor, type StandIns } from "./stand-ins.js";

/** A commit that is to reach the user's branch. */
export interface Draft {
  /** The branch that it is made on. */
  readonly branch: string;
  readonly parents: readonly [string] | readonly [string, string];
  readonly tree: string;
  /** Absent where only the files are to be judged. */
  readonly purpose?: Purpose;
  /** True where a hook may rewrite the files that it changes, as a formatter does. */
  readonly mayRewrite?: boolean;
  /** True where it only shows what the hooks would say, before a launch. */
  readonly isTrial?: boolean;
}

export interface Accepted extends NewCommit {
  /** True where a hook has judged its files. */
  readonly isJudged: boolean;
}

/** One run of hooks in their checkout. */
interface Sitting {
  readonly top: string;
  readonly staging: Staging;
  /** The staged paths that hold no stand-in. */
  readonly real: readonly string[];
  readonly run: (call: HookCall) => Promise<void>;
}

/** The commit as the hooks accept it. It throws a `HookRefusal` where they do not. */
export async function judgeCommit(context: BuildContext, draft: Draft): Promise<Accepted> {
  const { parents, tree, purpose } = draft;
  const { heeded } = await hooksOf(context);
  const first = parents.length > 1 ? "pre-merge-commit" : "pre-commit";
  const isJudged = heeded.includes(first);
  const onMessage = heeded.filter((name) => purpose && name.endsWith("-msg"));
  const message = purpose ? messageFor(context.project.settings, purpose) : "";
  if (!isJudged && onMessage.length === 0) return { tree, parents, message, isJudged };
  return inSitting(context, draft, async (sitting) => ({
    parents,
    isJudged,
    tree: isJudged ? await judgeFiles(context, draft, sitting, first) : tree,
    message: purpose ? await judgeMessage(context, purpose, sitting, onMessage) : message,
  }));
}

/** Where a push goes, and what the branch is at there. */
export interface Push {
  readonly remote: string;
  readonly url: string;
  readonly branch: string;
  readonly commit: string;
  readonly theirs: () => Promise<string | undefined>;
}

/** Runs the pre-push hook on the commit itself. The user's checkout lacks the cells. */
export async function judgePush(context: BuildContext, push: Push): Promise<void> {
  const { remote, url, branch, commit } = push;
  const { heeded } = await hooksOf(context);
  const name = "pre-push";
  if (!heeded.includes(name)) return;
  const theirs = (await push.theirs()) ?? "0".repeat(commit.length);
  if (theirs === commit) return;
  const input = `refs/heads/${branch} ${commit} refs/heads/${branch} ${theirs}\n`;
  await inSitting(context, { branch, parents: [commit], tree: commit }, ({ run }) =>
    run({ name, what: `the push of ${branch}`, args: [remote, url], input }),
  );
}

/** First on the files as they are. A hook that checks the whole project gets more looks, with stand-ins. */
async function inSitting<T>(
  context: BuildContext,
  draft: Draft,
  work: (sitting: Sitting) => Promise<T>,
): Promise<T> {
  const { repository } = context;
  const { branch, parents } = draft;
  const hooks = await hooksOf(context);
  const staged = await pathsChangedBetween(repository, parents[0], draft.tree);
  const sit = async (standIns: StandIns): Promise<T> => {
    const withEdits = async (start: string, edits: StandIns): Promise<string> => {
      if (edits.size === 0) return start;
      const tree = await treeWith(repository, await asCommit(start), edits);
      return asCommit(tree, [parents[0]]);
    };
    const asCommit = (tree: string, above: string[] = []): Promise<string> =>
      commitAsMycelium(repository, {
        tree: `${tree}^{tree}`,
        parents: above,
        message: "chore: stand in\n",
      });
    const unstaged = new Map([...standIns].filter(([path]) => !staged.includes(path)));
    const [head, tree] = [
      await withEdits(parents[0], unstaged),
      await withEdits(draft.tree, standIns),
    ];
    const staging = { branch, head, mergeHead: parents[1], tree, staged };
    const real = staged.filter((path) => !standIns.has(path));
    return withHookCheckout(context, staging, (top) =>
      work({ top, staging, real, run: (call) => runHook(context, hooks, top, call) }),
    );
  };
  const others = standInsFor(context, draft);
  const sitWith = (standIns: StandIns): Promise<T> =>
    sit(standIns).catch(async (error: unknown) => {
      const next = isOverFiles(error) ? await others.next() : undefined;
      if (!next || next.done) throw error;
      return sitWith(next.value);
    });
  return sitWith(new Map());
}

/** True where a hook has refused the files, and not the message, and did not hang. */
export function isOverFiles(error: unknown): error is HookRefusal {
  return error instanceof HookRefusal && !error.timedOut && !error.hook.endsWith("-msg");
}

/** Gives the tree with what the hook has rewritten. */
async function judgeFiles(
  context: BuildContext,
  { tree, purpose, mayRewrite }: Draft,
  sitting: Sitting,
  name: JudgingHook,
): Promise<string> {
  const { repository, warn } = context;
  const { top, staging, real, run } = sitting;
  const call = {
    name,
    what: purpose ? `the commit "${purpose.subject}"` : "what the branch brings",
  };
  const differing = (...flags: string[]): Promise<string[]> =>
    gitFields(top, [
      "diff",
      "--name-only",
      "--no-renames",
      "-z",
      "--diff-filter=d",
      ...flags,
      staging.tree,
      "--",
    ]);
  const rewritten = async (): Promise<string[]> =>
    mayRewrite ? (await differing()).filter((path) => real.includes(path)) : [];
  await run(call).catch(async (error: unknown) => {
    // Some hooks mend a file and then fail, for the author to stage it and commit again.
    const mended = isOverFiles(error) ? await rewritten() : [];
    if (mended.length === 0) throw error;
    await git(top, STAGE_PATHS, { input: mended.map((path) => `${path}\0`).join("") });
    await run(call);
  });

  const paths = await rewritten();
  const dropped = (await differing("--cached")).filter((path) => !staging.staged.includes(path));
  if (dropped.length > 0)
    warn(`Your ${name} hook also staged ${listed(dropped)}, which Mycelium does not commit.`);
  if (paths.length === 0) return tree;
  const edits: TreeEdits = new Map();
  const env = { GIT_DIR: repository.commonFolder, GIT_WORK_TREE: top };
  for (const [path, entry] of await entriesIn(repository, tree, paths)) {
    const id = await git(top, ["hash-object", "-w", "--", path], { env });
    if (entry) edits.set(path, { ...entry, id });
  }
  const draft = await commitAsMycelium(repository, { tree, parents: [], message: "Draft\n" });
  return treeWith(repository, draft, edits);
}

/** Gives the message as the hooks have left it. */
async function judgeMessage(
  context: BuildContext,
  purpose: Purpose,
  sitting: Sitting,
  names: readonly JudgingHook[],
): Promise<string> {
  const { top, staging, run } = sitting;
  const message = messageFor(context.project.settings, purpose);
  const file = ".git/COMMIT_EDITMSG";
  const what = `the message "${message.split("\n")[0]}"`;
  writeFileSync(join(top, file), message);
  try {
    for (const name of names) {
      const source = name === "commit-msg" ? [] : [staging.mergeHead ? "merge" : "message"];
      await run({ name, what, args: [file, ...source] });
    }
  } catch (error) {
    // Not every hook knows the type "chore".
    if (purpose.type === "feat" || !(error instanceof HookRefusal) || error.timedOut) throw error;
    return judgeMessage(context, { ...purpose, type: "feat" }, sitting, names);
  }
  return `${await git(top, ["stripspace"], { input: readFileSync(join(top, file), "utf8") })}\n`;
}
