import { withCleanCheckout } from "../gate/checkout.js";
import { commands } from "../gate/checks/commands.js";
import { tests } from "../gate/checks/tests.js";
import { runChecks } from "../gate/gate.js";
import { KeptVerdicts } from "../gate/kept/kept-verdicts.js";
import { verifyAt } from "../gate/verify.js";
import { readCommitted } from "../git/committed-files.js";
import { commitAsMycelium, entriesIn, pathsChangedBetween, treeWith } from "../git/trees.js";
import type { Failure } from "../journal/events.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { formatted } from "../scaffold/formatter.js";
import { codeOnto, hasSameCode } from "./cell-branch.js";
import type { CollectingBranch } from "./collecting.js";
import { writingOf } from "./commit-message.js";
import { commitAccepted } from "./hooks/commit.js";
import { isOverFiles, judgeCommit, type Accepted, type Draft } from "./hooks/judge.js";
import type { Delivery } from "./target.js";

/**
 * Puts a verified cell's three files on the collecting branch, as one commit. The branch moves
 * only to a tree in which the cell has passed.
 */
export async function mergeCell(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: ProjectCell,
  { base, commit, story }: Delivery,
): Promise<Failure | undefined> {
  const { repository } = context;
  const contract = await entriesIn(repository, commit, [fromTop(context, cell.files.contract)]);
  return collecting.inTurn(async () => {
    const tip = await collecting.tip();
    const [moved, code, isUntouched] = await Promise.all([
      pathsChangedBetween(repository, base, tip),
      codeOnto(context, cell, { from: commit, onto: tip, fork: base }),
      hasSameCode(context, cell, base, tip),
    ]);
    if (!code || !isUntouched) {
      const summary = `Someone else changed the cell on ${collecting.name} meanwhile, and their code was kept.`;
      return { check: "merge", summary };
    }
    const tree = await treeWith(repository, tip, new Map([...contract, ...code]));
    const failure = await verifyMerged(context, tree, cell, moved);
    if (failure) return failure;
    if ((await pathsChangedBetween(repository, tip, tree)).length === 0) return undefined;
    const purpose = writingOf(cell.id, story);
    const draft = { branch: collecting.name, parents: [tip] as const, tree, purpose };
    const accepted = await passHooks(context, cell, { ...draft, mayRewrite: true });
    if ("summary" in accepted) return accepted;
    await collecting.move(tip, await commitAccepted(context, accepted));
    return undefined;
  });
}

/** What the user's pre-commit hook rewrites goes through the gate again, since that is what lands. */
async function passHooks(
  context: BuildContext,
  cell: ProjectCell,
  draft: Draft,
): Promise<Accepted | Failure> {
  try {
    const accepted = await judgeCommit(context, draft).catch(async (error: unknown) => {
      // A worker cannot run the formatter, and layout is not worth an attempt.
      const tree = isOverFiles(error)
        ? await withCellFormatted(context, cell, draft.tree)
        : draft.tree;
      if (tree === draft.tree) throw error;
      return judgeCommit(context, { ...draft, tree });
    });
    if (accepted.tree === draft.tree) return accepted;
    const { failure } = await verifyAt(context, accepted.tree, cell, { isDelivered: true });
    if (!failure) return accepted;
    const summary = `The project's pre-commit hook rewrote it, and then: ${failure.summary}`;
    return { ...failure, summary };
  } catch (error) {
    // A worker can mend its files, but not a message, nor a hook that hangs.
    if (!isOverFiles(error)) throw error;
    const summary = "The project's pre-commit hook refuses it.";
    return { check: error.hook, summary, detail: error.words };
  }
}

async function withCellFormatted(
  context: BuildContext,
  { files }: ProjectCell,
  tree: string,
): Promise<string> {
  const { repository, project } = context;
  const own = [files.source, files.test];
  const read = await readCommitted(repository, tree, own);
  const edits = new Map<string, string>();
  for (const file of own) {
    const text = read(file);
    const laidOut = text && (await formatted(project.root, file, text));
    if (laidOut && laidOut !== text) edits.set(fromTop(context, file), laidOut);
  }
  if (edits.size === 0) return tree;
  const commit = await commitAsMycelium(repository, {
    tree,
    parents: [],
    message: "chore: format\n",
  });
  return treeWith(repository, commit, edits);
}

/** `moved` is what the branch has gained since the gate. Other cells' files call for less than the rest. */
async function verifyMerged(
  context: BuildContext,
  tree: string,
  cell: ProjectCell,
  moved: readonly string[],
): Promise<Failure | undefined> {
  if (moved.length === 0) return undefined;
  if (!moved.every((path) => context.cellPaths.has(path))) {
    return (await verifyAt(context, tree, cell, { isDelivered: true })).failure;
  }
  return withCleanCheckout(context, tree, async (checkout) => {
    const submission = { ...checkout, cell, stage: "whole", isDelivered: true } as const;
    const holds = new KeptVerdicts(checkout, context.journal).holdsFor(cell);
    return (await runChecks(submission, holds ? [commands] : [tests, commands])).failure;
  });
}
