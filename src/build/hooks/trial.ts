// Finds out, before any agent is paid, whether a cell could be committed at all.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { collectingBranch } from "../../git/branch-names.js";
import { GitFailure } from "../../git/git.js";
import { headOf, treeOf } from "../../git/repository.js";
import { commitAsMycelium, commitAsUser, treeWith } from "../../git/trees.js";
import { fromTop, type BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { JUDGING_HOOKS } from "../../project/settings.js";
import { listed } from "../../syntax/words.js";
import { Refusal } from "../../system/refusal.js";
import { allPaths, startingCommit } from "../cell-branch.js";
import { writingOf } from "../commit-message.js";
import { HookRefusal, hooksOf, isExecutable } from "./hook.js";
import { isOverFiles, judgeCommit } from "./judge.js";

/** A commit that no ref names shows whether the user's name and signing work. */
export async function refuseBrokenCommits({ repository }: BuildContext): Promise<void> {
  const tree = await treeOf(repository, "HEAD");
  await commitAsUser(repository, { tree, parents: [], message: "Try a commit\n" }).catch(
    (error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      const mend =
        'Mend "user.name" and "user.email" or, for signing, "user.signingKey" or "commit.gpgSign" in git\'s settings.';
      throw new Refusal(
        "cannot-commit",
        `Git cannot commit in your name. ${mend}\n${error.message}`,
      );
    },
  );
}

/** Refuses where the hooks would refuse this cell whatever its code. */
export async function refuseObjectingHooks(
  context: BuildContext,
  cell: ProjectCell,
): Promise<void> {
  const { repository, project } = context;
  const head = await headOf(repository.top);
  const branch = collectingBranch(project.settings, [cell.workflows[0] ?? cell.id]);
  const draft = { branch, purpose: writingOf(cell.id), mayRewrite: true, isTrial: true };
  const quiet = { ...context, warn: () => undefined };
  const withStub = async (): Promise<unknown> => {
    // A file that `impl` names has other code too, which the project cannot do without.
    const shared = cell.impl && fromTop(context, cell.files.source);
    const own = allPaths(context, cell).filter((path) => path !== shared);
    const removed = new Map(own.map((path) => [path, undefined]));
    const tree = await treeWith(repository, head, removed);
    const bare = await commitAsMycelium(repository, {
      tree,
      parents: [head],
      message: "chore: stand in\n",
    });
    const stub = await treeOf(repository, await startingCommit(context, cell, bare));
    return judgeCommit(quiet, { ...draft, parents: [bare], tree: stub });
  };
  try {
    // Some hooks refuse a commit of nothing, and others a stub. To pass with one is enough.
    await judgeCommit(quiet, { ...draft, parents: [head], tree: head }).catch((error: unknown) => {
      if (!isOverFiles(error)) throw error;
      return withStub();
    });
  } catch (error) {
    if (!(error instanceof HookRefusal)) throw error;
    const lead = "No worker was started, since a trial shows that no cell could be committed.";
    throw new Refusal("hook", `${lead} ${error.message}`);
  }
}

/** On each hook that is there, or is meant to be, and will not run. */
export async function warningsOnHooks(context: BuildContext): Promise<string[]> {
  const { folder, installed, heeded } = await hooksOf(context);
  const skipped = installed.filter((name) => !heeded.includes(name));
  const isSet = folder !== join(context.repository.commonFolder, "hooks");
  return [
    skipped.length > 0 &&
      `"skipHooks" keeps these hooks from judging the work: ${listed(skipped)}.`,
    isSet &&
      !existsSync(folder) &&
      `No hook runs, since "core.hooksPath" names ${folder}, which is missing.`,
    ...JUDGING_HOOKS.map((name) => join(folder, name))
      .filter((file) => existsSync(file) && !isExecutable(file))
      .map((file) => `The hook ${file} does not run, since it is not executable.`),
  ].filter((warning) => warning !== false);
}
