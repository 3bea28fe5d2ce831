import { join } from "node:path";
import type { FileReader } from "../git/committed-files.js";
import type { EventOf, Failure } from "../journal/events.js";
import type { Evidence, OpenPoint } from "../journal/evidence.js";
import { owesCrossCheck } from "../journal/jobs.js";
import type { Journal } from "../journal/journal.js";
import type { Kept } from "../journal/kept.js";
import type { Ledger } from "../journal/ledger.js";
import { codeOfCell, essenceOfCell } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { storedContractOf, type StoredContract } from "../project/contract/change.js";
import { fileIn } from "../project/project.js";
import type { Settings } from "../project/settings.js";
import { bareSyntaxOf } from "../project/source/bare-syntax.js";
import { withImports } from "../project/source/dependencies.js";
import { codeMarkOf, digestIn, isUnwritten } from "../scaffold/marks.js";
import { digestOf } from "../system/digest.js";
import { readText } from "../system/text-file.js";

/** Digests of a cell's contract, code and imports, by which `status` finds the verdict on it. */
export type Fingerprint = Pick<
  EventOf<"verdict">,
  "cell" | "code" | "contract" | "shared" | "sharedFiles" | "typeFiles"
>;

/** What is known of one version of a cell's code, without running it. */
export type VerificationState =
  /** "unchecked" is a worker's code whose cross-check is not over. */
  | { readonly kind: "unwritten" | "unverified" | "unchecked" }
  | { readonly kind: "passing"; readonly warnings?: string[]; readonly evidence?: Evidence }
  | { readonly kind: "failing"; readonly failure: Failure }
  /** It was written for another contract. `earlier` is that one, where the journal has it. */
  | { readonly kind: "stale"; readonly earlier?: StoredContract };

/** The files, other than its own, that the manifest ties a cell to. */
export function sharedFilesOf(cell: ProjectCell, { paths }: Settings): string[] {
  return [
    ...namedFilesOf(cell),
    ...(cell.requires.length > 0 ? [paths.resources, paths.fakes] : []),
  ];
}

/** Those of them that a test loads. It has the fakes in place of the real resources. */
export function loadedFilesOf(cell: ProjectCell, { paths }: Settings): string[] {
  return [...namedFilesOf(cell), ...(cell.requires.length > 0 ? [paths.fakes] : [])];
}

function namedFilesOf({ uses, helpers }: ProjectCell): string[] {
  return [...uses, ...helpers.map(({ files }) => files.source)];
}

/** Every file that `verificationOf` reads. */
export function filesBehind(cell: ProjectCell, ledger: Ledger): string[] {
  const { contract, source, test } = cell.files;
  return [
    contract,
    source,
    test,
    ...ledger.verdictsOf(cell.id).flatMap(({ sharedFiles }) => sharedFiles),
  ];
}

export function codeDigestOf(cell: Pick<ProjectCell, "files" | "impl">, read: FileReader): string {
  return digestOf(essenceOfCell(cell, read(cell.files.source)), read(cell.files.test));
}

export function verificationOf(
  cell: ProjectCell,
  read: FileReader,
  ledger: Ledger,
): VerificationState {
  if (isUnwritten(cell, read(cell.files.source))) return { kind: "unwritten" };
  const [code, contract] = [codeDigestOf(cell, read), cell.digest];
  const verdicts = ledger.verdictsOf(cell.id).filter((verdict) => verdict.code === code);
  const owners = ownersOf(cell, read, ledger);
  const mark = codeMarkOf(cell, read);
  const writtenFor = [...owners, ...(mark ? [mark] : [])].map((owner) => owner.contract);
  if (writtenFor.length > 0 && !writtenFor.includes(contract)) {
    return { kind: "stale", earlier: owners.at(-1) };
  }

  const latest = verdicts.findLast(
    (one) => one.contract === contract && one.shared === sharedDigestOf(one, read),
  );
  if (latest?.failure) return { kind: "failing", failure: latest.failure };
  if (awaitsCrossCheck(cell, code, ledger)) return { kind: "unchecked" };
  if (latest) {
    // A merge verifies a delivery again, and must not lose what was said of how it came about.
    const said = latest.delivered ? owners.filter((one) => one.contract === contract) : [latest];
    return {
      kind: "passing",
      warnings: [...new Set(said.flatMap(({ warnings = [] }) => warnings))],
      evidence: withAgreements(latest.evidence, ledger.agreedChangesOf(cell.id, code)),
    };
  }
  const generatedFor = digestIn(read(cell.files.contract)) ?? contract;
  return { kind: writtenFor.length === 0 && generatedFor !== contract ? "stale" : "unverified" };
}

/**
 * Old code often passes a new contract's checks, since no check reads the doc. So code belongs
 * to the contract that it first passed under, and to those for which it was delivered.
 */
export function ownersOf(
  cell: ProjectCell,
  read: FileReader,
  ledger: Ledger,
): EventOf<"verdict">[] {
  const code = codeDigestOf(cell, read);
  return ledger
    .verdictsOf(cell.id)
    .filter((verdict) => verdict.code === code && !verdict.failure)
    .filter(({ delivered }, index) => delivered || index === 0);
}

/** No later verdict ends this wait. While a question is open, no edit does either. */
export function awaitsCrossCheck(
  { id, digest }: ProjectCell,
  code: string,
  ledger: Ledger,
): boolean {
  const job = ledger.jobOf(id);
  // The code from before a change is no party to that change's cross-check.
  if (job?.contract === digest && job.start.change === undefined) {
    const isHalfDoneInPlace =
      job.start.baseline !== undefined && job.crossCheck && owesCrossCheck(job);
    if (isHalfDoneInPlace || ledger.mail.disputeOn(id, digest)) return true;
  }
  const handedIn = ledger
    .verdictsOf(id)
    .findLast((one) => one.code === code && one.awaitsCrossCheck !== undefined);
  return handedIn?.awaitsCrossCheck ?? false;
}

/** Of the cell as it stands in a copy of the project's root, with all that it imports. */
export function fingerprintOf(cell: ProjectCell, settings: Settings, folder: string): Fingerprint {
  const read = (file: string): string | undefined => readText(join(folder, file));
  const { contract, source, test } = cell.files;
  const readCode = (path: string): string | undefined =>
    path === join(folder, source) ? codeOfCell(cell, readText(path)) : readText(path);
  // Helpers in its own file are no part of its code, so that file is shared too.
  const own = cell.impl?.helpers?.length ? [contract, test] : [contract, source, test];
  const reached = (files: readonly string[], withTypes: boolean): string[] =>
    withImports(
      files.map((file) => join(folder, file)),
      { read: readCode, withTypes },
    )
      .map((path) => fileIn(folder, path))
      .filter((file) => !own.includes(file));
  const sharedFiles = reached([source, test, ...sharedFilesOf(cell, settings)], true);
  const loaded = reached([source, test, ...loadedFilesOf(cell, settings)], false);
  const typeFiles = sharedFiles.filter((file) => !loaded.includes(file));
  const shared = sharedDigestOf({ sharedFiles, typeFiles }, read);
  return {
    cell: cell.id,
    code: codeDigestOf(cell, read),
    contract: cell.digest,
    shared,
    sharedFiles,
    typeFiles,
  };
}

/** A file that only lends its types is never run, so its comments and its layout do not count. */
export function sharedDigestOf(
  { sharedFiles, typeFiles }: Pick<Fingerprint, "sharedFiles" | "typeFiles">,
  read: FileReader,
): string {
  const lendsTypes = new Set(typeFiles);
  return digestOf(
    ...sharedFiles.map((file) => {
      const text = read(file);
      return text !== undefined && lendsTypes.has(file) ? bareSyntaxOf(file, text) : text;
    }),
  );
}

/** Remembers a verdict by content, so that `status` need run nothing. */
export function recordVerdict(
  journal: Journal,
  cell: ProjectCell,
  verdict: Fingerprint & {
    failure?: Failure;
    warnings?: string[];
    evidence?: Evidence;
    kept?: Kept;
    awaitsCrossCheck?: boolean;
    delivered: boolean;
  },
): void {
  journal.append({ type: "verdict", ...verdict, ...(!verdict.failure && storedContractOf(cell)) });
}

/** With the points on which a second worker agreed marked, and put last. */
export function withAgreements(
  evidence: Evidence | undefined,
  agreed: ReadonlySet<string>,
): Evidence | undefined {
  if (!evidence) return undefined;
  const isAgreed = ({ changes }: OpenPoint): boolean => changes.every((id) => agreed.has(id));
  const open = [
    ...evidence.open.filter((point) => !isAgreed(point)),
    ...evidence.open.filter(isAgreed).map((point) => ({ ...point, agreed: true })),
  ];
  return { ...evidence, open };
}
