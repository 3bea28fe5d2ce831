// A cell that has passed is not judged again while all that the verdict rests on stays as it is.
import type { EventOf } from "../../journal/events.js";
import { evidenceSchema, type Evidence } from "../../journal/evidence.js";
import type { Journal } from "../../journal/journal.js";
import type { Kept } from "../../journal/kept.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Submission } from "../check.js";
import type { Checkout } from "../checkout.js";
import { assertions } from "../checks/assertions.js";
import { commands } from "../checks/commands.js";
import { contract } from "../checks/contract.js";
import { keys } from "../checks/keys.js";
import { outcomes } from "../checks/outcomes.js";
import { state } from "../checks/state.js";
import { CHECKS, runChecks, runChecksWatchingPackages, type CheckedVerdict } from "../gate.js";
import { withPackagesKnown } from "../runners/confinement.js";
import { fingerprintOf, recordVerdict, type Fingerprint } from "../verification.js";
import { Grounds } from "./grounds.js";
import { sealer } from "./seal.js";

export interface Judgement extends CheckedVerdict {
  readonly fingerprint: Fingerprint;
  /** Of a pass that is kept. It stays the same for as long as all that the pass rests on does. */
  readonly seal?: string;
  /** Puts it in the journal. */
  record(more: { delivered: boolean; awaitsCrossCheck?: boolean }): void;
}

/** A test that makes up its ids gives new ones for ever. */
const MOST_SEEDS = 100;

type KeptVerdict = EventOf<"verdict"> & { kept: Kept };

/** The gate for one checkout, as it is when this is made. */
export class KeptVerdicts {
  private readonly checkout: Checkout;
  private readonly grounds: Grounds;
  private readonly sealOf = sealer();

  constructor(
    checkout: Checkout,
    private readonly journal: Journal,
  ) {
    this.checkout = withPackagesKnown(checkout);
    this.grounds = new Grounds(checkout);
  }

  /** True where the cell can be judged without running it. */
  holdsFor(cell: ProjectCell): boolean {
    const kept = this.find(cell)?.kept;
    return kept !== undefined && this.newSeedsOf(cell, kept).length === 0;
  }

  /** True where all its checks are to be made. */
  isNew(cell: ProjectCell): boolean {
    return this.find(cell) === undefined;
  }

  /** What a worker has just handed in gets every check. */
  async judge(
    cell: ProjectCell,
    delivery: Pick<Submission, "isDelivered" | "attempt" | "wellTyped"> = {},
  ): Promise<Judgement> {
    const submission = { ...this.checkout, ...delivery, cell, stage: "whole" } as const;
    const earlier = delivery.attempt ? undefined : this.find(cell);
    return earlier ? this.judgeAgain(submission, earlier) : this.judgeAfresh(submission);
  }

  private async judgeAfresh(submission: Submission): Promise<Judgement> {
    const { cell, around, folder } = submission;
    const { grounds } = this;
    const fingerprint = fingerprintOf(cell, around.project.settings, folder);
    const [reach, seeds] = [grounds.reachOf(cell), grounds.seedsOf(cell)];
    const digest = reach && grounds.digestOf(cell, reach);
    // The types of all were checked at the start, and a cell may have been saved while it waited.
    const isAsChecked =
      submission.wellTyped &&
      grounds.areFilesUntouched([cell.files.source, ...fingerprint.sharedFiles]);
    const wellTyped = isAsChecked ? submission.wellTyped : undefined;
    const verdict = await runChecksWatchingPackages({ ...submission, wellTyped });
    const { failure, evidence, warningsOnCode: warnings } = verdict;
    // Nobody but the gate writes in a clean checkout.
    const isSure =
      !failure && reach && (folder !== around.project.root || grounds.areUntouched(reach));
    if (!isSure || !digest || warnings.some(isOfTime))
      return this.judged(cell, verdict, fingerprint);
    const checks = verdict.checks.filter(
      ({ name }) => !CHECKS.find((check) => check.name === name)?.isAboutDelivery,
    );
    const kept = this.sealed(digest, { reach, seeds, checks, warnings }, evidence);
    return this.judged(cell, verdict, fingerprint, kept);
  }

  /** Only the checks that rest on more are made: the agents' keys, the whole checkout, and new seeds. */
  private async judgeAgain(submission: Submission, earlier: KeptVerdict): Promise<Judgement> {
    const { cell } = submission;
    const { code, shared, sharedFiles, typeFiles, evidence, kept } = earlier;
    const fingerprint = {
      cell: cell.id,
      contract: cell.digest,
      code,
      shared,
      sharedFiles,
      typeFiles,
    };
    const untried = this.newSeedsOf(cell, kept);
    // An outcome may have been reached only from a seed that is gone, and a new one may give the
    // first value that the tests should assert.
    const isAsserted = kept.checks.some(
      (it) => it.name === assertions.name && it.result === "passed",
    );
    const ofSeeds = [contract, state, outcomes, ...(isAsserted ? [] : [assertions])];
    const due = [keys, ...(untried.length > 0 ? ofSeeds : []), commands];
    const again = await runChecks(submission, due);
    if (again.failure) return this.judged(cell, again, fingerprint);
    const warnings = [...new Set([...kept.warnings, ...again.warnings])];
    const more = again.checks.filter(({ name }) => name === commands.name);
    const verdict = { ...again, warnings, evidence, checks: [...kept.checks, ...more] };
    if (untried.length === 0 || warnings.some(isOfTime))
      return this.judged(cell, verdict, fingerprint, kept);
    const digest = this.grounds.digestOf(cell, kept.reach);
    const seeds = [...kept.seeds, ...untried].slice(-MOST_SEEDS);
    const renewed = this.sealed(digest, { ...kept, seeds, warnings }, evidence);
    return this.judged(cell, verdict, fingerprint, renewed);
  }

  private newSeedsOf(cell: ProjectCell, { seeds }: Kept): string[] {
    return this.grounds.seedsOf(cell).filter((seed) => !seeds.includes(seed));
  }

  private judged(
    cell: ProjectCell,
    verdict: CheckedVerdict,
    fingerprint: Fingerprint,
    kept?: Kept,
  ): Judgement {
    const { journal } = this;
    const { failure, warnings, evidence } = verdict;
    const record: Judgement["record"] = (more) => {
      const last = journal.read().verdictsOf(cell.id).at(-1);
      if (kept && last?.kept?.seal === kept.seal && !last.delivered && !more.delivered) return;
      recordVerdict(journal, cell, { ...fingerprint, failure, warnings, evidence, kept, ...more });
    };
    return { ...verdict, fingerprint, seal: kept?.seal, record };
  }

  /** A later failure of the same code, for whatever cause, ends a verdict. */
  private find(cell: ProjectCell): KeptVerdict | undefined {
    const failed = new Set<string>();
    const digests = new Map<string, string>();
    for (const verdict of this.journal.read().verdictsOf(cell.id).toReversed()) {
      const { kept, code, failure, evidence } = verdict;
      if (failure) failed.add(code);
      if (!kept || failed.has(code) || verdict.contract !== cell.digest) continue;
      const reach = JSON.stringify(kept.reach);
      const digest = digests.get(reach) ?? this.grounds.digestOf(cell, kept.reach);
      digests.set(reach, digest);
      if (this.sealed(digest, kept, evidence).seal === kept.seal) return { ...verdict, kept };
    }
    return undefined;
  }

  private sealed(digest: string, unsealed: Omit<Kept, "seal">, evidence?: Evidence): Kept {
    const { reach, seeds, checks, warnings } = unsealed;
    // Parsed, so that its keys are in the order in which the journal gives them back.
    const signed = [
      digest,
      reach,
      seeds,
      checks,
      warnings,
      evidenceSchema.safeParse(evidence).data,
    ];
    return { reach, seeds, checks, warnings, seal: this.sealOf(signed) };
  }
}

/** A cell for which time ran short had fewer inputs or mutants than it may get next time. */
function isOfTime(warning: string): boolean {
  return warning.includes('"testSeconds"');
}
