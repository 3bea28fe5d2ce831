// Every commit that can reach the user's branch is made here, once their hooks have accepted it.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../git/git.js";
import { recordsFolderOf } from "../../git/repository.js";
import { commitAsUser } from "../../git/trees.js";
import type { BuildContext } from "../../project/build-context.js";
import { readText } from "../../system/text-file.js";
import type { Purpose } from "../commit-message.js";
import { hooksOf } from "./hook.js";
import { judgeCommit, type Accepted, type Draft } from "./judge.js";

/** It throws a `HookRefusal` where a hook refuses. No branch is moved. */
export async function commitForUser(
  context: BuildContext,
  draft: Draft & { readonly purpose: Purpose },
): Promise<string> {
  return commitAccepted(context, await judgeCommit(context, draft));
}

export async function commitAccepted(context: BuildContext, accepted: Accepted): Promise<string> {
  const commit = await commitAsUser(context.repository, accepted);
  if (accepted.isJudged) appendFileSync(judgedFileOf(context), `${commit}\n`);
  return commit;
}

/**
 * For a branch on its way to `base`. Where it has commits that the pre-commit hook never saw, as when
 * the hook is newer than they are, the hook judges all that the branch brings.
 */
export async function judgeUnseen(
  context: BuildContext,
  { branch, base, tip }: { branch: string; base: string; tip: string },
): Promise<void> {
  if (!(await hooksOf(context)).heeded.includes("pre-commit")) return;
  const judged = new Set(readText(judgedFileOf(context))?.split("\n"));
  const commits = await git(context.repository.top, ["rev-list", "--no-merges", `${base}..${tip}`]);
  const unseen = commits.split("\n").filter((commit) => commit !== "" && !judged.has(commit));
  if (unseen.length === 0) return;
  await judgeCommit(context, { branch, parents: [base], tree: tip });
  appendFileSync(judgedFileOf(context), `${unseen.join("\n")}\n`);
}

/** It has the id of each commit whose files a hook has judged, one a line. */
function judgedFileOf({ repository }: BuildContext): string {
  return join(recordsFolderOf(repository), "judged-commits");
}
