import { verificationAt } from "../../build/assess.js";
import type { VerificationState } from "../../gate/verification.js";
import { pictureOfChange } from "../../graph/changes.js";
import { pictureOf, type Picture } from "../../graph/picture.js";
import type { EventOf } from "../../journal/events.js";
import { JobHistory, type AttemptStory } from "../../journal/job-history.js";
import { Journal } from "../../journal/journal.js";
import { SECOND } from "../../journal/roles.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { BuildContext } from "../../project/build-context.js";
import { cellIdsOf, cellsOfProject, type ProjectCell } from "../../project/cells.js";
import { changesBetween, type ContractChange } from "../../project/contract-changes.js";
import { projectAtCommit } from "../../project/project-at-commit.js";
import type { Project } from "../../project/project.js";
import { Refusal } from "../../system/refusal.js";
import { withScratchFolder } from "../../system/scratch-folder.js";

/** What a branch brings, as of one commit. Files that are only saved play no part in it. */
export interface Account {
  readonly commit: string;
  readonly workflow: Workflow;
  /** With its changes marked, unless the whole workflow is new. */
  readonly picture: Picture;
  readonly changes: readonly ContractChange[];
  readonly cells: readonly CellAccount[];
  readonly integration?: EventOf<"integrated">;
}

export interface CellAccount {
  readonly cell: ProjectCell;
  readonly verification: VerificationState;
  /** Of the job that was last merged, where this machine ran it. */
  readonly attempts: readonly AttemptStory[];
}

/** `since` is where the branch left its base. */
export function accountOf(
  context: BuildContext,
  workflowId: string,
  { since, commit }: { since: string; commit: string },
): Promise<Account> {
  const { repository, journal } = context;
  const jobHistory = new JobHistory();
  new Journal(journal.file, jobHistory.apply).read();
  const at = <T>(revision: string, look: (project: Project) => Promise<T>): Promise<T> =>
    withScratchFolder(async (folder) => look(await projectAtCommit(repository, revision, folder)));

  return at(since, (before) =>
    at(commit, async (after) => {
      const [old, workflow] = [before, after].map(({ catalog }) =>
        catalog.workflows().find(({ id }) => id === workflowId),
      );
      if (!workflow) {
        throw new Refusal("unknown-name", `The branch has no workflow ${workflowId}: launch it.`);
      }
      const changes = changesBetween(before, after);
      const [picture, changed] = [pictureOf(workflow), new Set(changes.map(({ id }) => id))];
      const all = cellsOfProject(after);
      const cells = [];
      for (const cell of cellIdsOf(workflow).flatMap((id) => all.get(id) ?? [])) {
        const job = jobHistory.latest.get(cell.id);
        const isMerged = job?.end?.result === "merged" && job.start.contract === cell.digest;
        const verification = await verificationAt(context, commit, cell);
        cells.push({
          cell,
          verification,
          attempts: isMerged ? job.attempts.filter(({ role }) => role !== SECOND) : [],
        });
      }
      return {
        ...{ commit, workflow, changes, cells },
        picture: old ? pictureOfChange(pictureOf(old), picture, changed) : picture,
        integration: jobHistory.integrations.get(workflowId),
      };
    }),
  );
}

/** What the gate has against merging it. */
export function faultsIn({ cells, integration }: Account): string[] {
  return [
    ...cells.flatMap(({ cell, verification: { kind } }) =>
      kind === "passing" ? [] : `${cell.id} is ${kind}`,
    ),
    ...(integration?.failure ? ["the workflow fails as a whole"] : []),
  ];
}
