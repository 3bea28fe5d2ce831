// The two places where a cell is judged: a commit, and the files as they are saved.
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import pLimit from "p-limit";
import { findRepository } from "../git/repository.js";
import { TURN_STEPS } from "../journal/cycle.js";
import { journalOf } from "../journal/journal.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { surroundingsOf } from "../project/surroundings.js";
import { isUnwritten } from "../scaffold/marks.js";
import { isCurrent } from "../scaffold/meaning.js";
import { contractFileOf } from "../scaffold/templates.js";
import { idWord } from "../system/shell-word.js";
import { isInStateFolder } from "../system/state-folder.js";
import { readText } from "../system/text-file.js";
import { stageAfter, type Stage, type Submission } from "./check.js";
import { SECONDS_FOLDER, withCleanCheckout, type Checkout } from "./checkout.js";
import { wellTypedAmong } from "./checks/types.js";
import { runChecks } from "./gate.js";
import { showHiddenImports } from "./hidden-imports.js";
import { KeptVerdicts, type Judgement } from "./kept/kept-verdicts.js";
import { withSharedHosts } from "./probe/shared-hosts.js";
import { withPackagesKnown } from "./runners/confinement.js";
import { checksPassed, type Verdict } from "./verdict.js";
import { awaitsCrossCheck, verificationOf, withAgreements } from "./verification.js";

type SealedVerdict = Verdict & Pick<Judgement, "seal">;

export type CellVerdict = SealedVerdict & { readonly id: string; readonly passed: boolean };

/** Judges a cell in a clean checkout of a commit or a tree, and remembers the verdict. */
export function verifyAt(
  context: BuildContext,
  commit: string,
  cell: ProjectCell,
  delivery: Pick<Submission, "isDelivered" | "attempt"> = {},
): Promise<Judgement> {
  return withCleanCheckout(context, commit, (checkout) =>
    judgeAndRecord(new KeptVerdicts(checkout, context.journal), cell, delivery),
  );
}

/** The same for many cells, side by side. Those whose verdicts hold share one checkout. */
export async function verifyAllAt(
  context: BuildContext,
  commit: string,
  cells: readonly ProjectCell[],
  hear?: (cell: ProjectCell, verdict: Verdict) => void,
): Promise<Map<ProjectCell, SealedVerdict>> {
  const verdicts = new Map<ProjectCell, SealedVerdict>();
  const keep = (cell: ProjectCell, verdict: SealedVerdict): void => {
    verdicts.set(cell, verdict);
    hear?.(cell, verdict);
  };
  const ledger = context.journal.read();
  const known = cells.filter(({ id }) => ledger.verdictsOf(id).some(({ kept }) => kept));
  if (known.length > 0) {
    await withCleanCheckout(context, commit, async (checkout) => {
      const gate = new KeptVerdicts(checkout, context.journal);
      for (const cell of known)
        if (gate.holdsFor(cell)) keep(cell, await judgeAndRecord(gate, cell));
      // No code has run in this checkout, so it can serve one more.
      const [last, another] = cells.filter((cell) => !verdicts.has(cell));
      if (last && !another) keep(last, await judgeAndRecord(gate, last));
    });
  }
  const others = cells.filter((cell) => !verdicts.has(cell));
  await pLimit(availableParallelism()).map(others, async (cell) =>
    keep(cell, await verifyAt(context, commit, cell)),
  );
  return verdicts;
}

async function judgeAndRecord(
  gate: KeptVerdicts,
  cell: ProjectCell,
  { isDelivered = false, attempt }: Pick<Submission, "isDelivered" | "attempt"> = {},
): Promise<Judgement> {
  const verdict = await gate.judge(cell, { isDelivered, attempt });
  // Code that a worker left as it was may fail this delivery and still be a passing cell.
  if (!verdict.refusedBy?.isAboutDelivery) {
    const awaitsCrossCheck = verdict.failure ? undefined : attempt?.awaitsCrossCheck;
    verdict.record({ delivered: isDelivered, awaitsCrossCheck });
  }
  return verdict;
}

interface SavedTrial extends Pick<Checkout, "env" | "signal"> {
  /** True where the user says that the code is right for its contract as that now is. */
  readonly isConfirmed?: boolean;
}

export function isWorkersSession({ root }: Project, env: NodeJS.ProcessEnv): boolean {
  return isInStateFolder(root) || env.MYCELIUM_CELL !== undefined;
}

/** Judges these cells as they are saved, side by side, and remembers the verdicts. */
export function verifySaved(
  project: Project,
  cells: readonly ProjectCell[],
  trial: SavedTrial,
): Promise<(CellVerdict & { checks: string[] })[]> {
  return withSharedHosts((hosts) => judgeSaved(project, cells, { ...trial, hosts }));
}

async function judgeSaved(
  project: Project,
  cells: readonly ProjectCell[],
  { isConfirmed = false, ...session }: SavedTrial & Pick<Checkout, "hosts">,
): ReturnType<typeof verifySaved> {
  const { root } = project;
  const checkout = withPackagesKnown({ ...session, around: surroundingsOf(project), folder: root });
  // Of a worker's code, in its worktree or in place, only the gate's verdict counts.
  const isWorker = isWorkersSession(project, session.env);
  if (isInStateFolder(root)) await showHiddenImports(project, cells);
  const journal = isWorker ? undefined : journalOf(root, await findRepository(root));
  const read = (file: string): string | undefined => readText(join(root, file));
  const gate = journal && cells.length > 0 ? new KeptVerdicts(checkout, journal) : undefined;
  const wellTyped =
    gate &&
    wellTypedAmong(
      cells.filter((cell) => gate.isNew(cell)),
      checkout,
    );
  // Each cell that comes as far as its types hears of a failure.
  wellTyped?.catch(() => undefined);
  // Most of these only wait: for their turn at the hosts, or for the type checker.
  return pLimit(4 * availableParallelism()).map(cells, async (cell) => {
    const isStale = journal && verificationOf(cell, read, journal.read()).kind === "stale";
    const stage = journal ? "whole" : stageOfWorker(root, await stepOf(root, cell, session.env));
    const judgement = await gate?.judge(cell, { wellTyped });
    const verdict = judgement ?? (await runChecks({ ...checkout, cell, stage }));
    const { failure, evidence, checks } = verdict;
    const warnings = [...verdict.warnings];
    const code = judgement?.fingerprint.code ?? "";
    if (!isUnwritten(cell, read(cell.files.source))) {
      if (isStale && (!isConfirmed || failure)) {
        warnings.push(
          `Its contract has changed since this code was written, so it stays pending until a worker has changed it, or you have changed it and run "mycelium scaffold". If it is still right, run "mycelium confirm ${idWord(cell.id)}".`,
        );
      } else judgement?.record({ delivered: isConfirmed });
      if (!failure && journal && awaitsCrossCheck(cell, code, journal.read())) {
        warnings.push('Its cross-check is not over, so it stays pending: see "mycelium status".');
      }
      if (!isCurrent(read(cell.files.contract), contractFileOf(cell, checkout.around))) {
        warnings.push(`${cell.files.contract} is not up to date: run "mycelium scaffold".`);
      }
    }
    const agreed = journal?.read().agreedChangesOf(cell.id, code) ?? new Set();
    return {
      id: cell.id,
      passed: !failure,
      checks: checksPassed(cell, checks),
      failure,
      warnings,
      evidence: withAgreements(evidence, agreed),
    };
  });
}

/** What a worker's own test run holds it to. One that mends a finished cell answers for all of it. */
export function stageOfWorker(folder: string, step: string | undefined): Stage {
  if (folder.split(sep).includes(SECONDS_FOLDER)) return "second";
  const known = TURN_STEPS.find((name) => name === step);
  return known && !known.startsWith("mend") ? stageAfter(known) : "whole";
}

/** The step of the test-first cycle that a worker is at. An agent is told, and a person's is looked up. */
async function stepOf(
  root: string,
  { id }: ProjectCell,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (env.MYCELIUM_STEP ?? env.MYCELIUM_CELL) return env.MYCELIUM_STEP;
  const ledger = journalOf(root, await findRepository(root)).read();
  const job = ledger.jobOf(id);
  return job?.phase === "waiting" && ledger.isLive(job) ? job.cycle?.next : undefined;
}
