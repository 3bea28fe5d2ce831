// Which version of a cell's code its evidence is about, and what that evidence comes to.
import { join } from "node:path";
import { codeDigestOf, filesBehind, verificationOf } from "../gate/verification.js";
import { cellBranch, type BranchNaming } from "../git/branch-names.js";
import { readCommitted, type FileReader } from "../git/committed-files.js";
import type { Repository } from "../git/repository.js";
import type { Evidence } from "../journal/evidence.js";
import { lineageOfJob } from "../journal/jobs.js";
import type { Ledger } from "../journal/ledger.js";
import { cellsOfProject, type ProjectCell } from "../project/cells.js";
import { collects } from "../project/conductors.js";
import type { Project } from "../project/project.js";
import { remembering } from "../syntax/remembering.js";
import { readText } from "../system/text-file.js";
import type { CellStatus } from "./status-shape.js";
import { unlandedWork, type Unlanded } from "./unlanded.js";
import type { Vouching } from "./vouching-words.js";

/** Every place where a project's cells may stand, and what the journal says of them. */
export interface View {
  readonly project: Project;
  readonly ledger: Ledger;
  /** The user's own files, each as it was when first asked for. */
  readonly saved: FileReader;
  /** Of the branches that exist, or else of those that work would make. */
  readonly naming: BranchNaming;
  readonly unlanded: readonly Unlanded[];
  /** By the cell's id: the branch of each that waits for approval. */
  readonly held: ReadonlyMap<string, FileReader>;
}

export interface PassingCode {
  readonly place: "held" | "unlanded" | "saved";
  readonly read: FileReader;
  readonly evidence?: Evidence;
  readonly warnings?: string[];
}

export async function viewOf(
  project: Project,
  repository: Repository | undefined,
  ledger: Ledger,
): Promise<View> {
  const held = new Map<string, FileReader>();
  const saved = remembering((file: string) => readText(join(project.root, file)));
  if (!repository) return { project, ledger, saved, naming: project.settings, unlanded: [], held };
  for (const job of ledger.allJobs().filter(({ isHeld }) => isHeld)) {
    const cell = cellsOfProject(project).get(job.start.cell);
    if (cell?.digest !== job.contract) continue;
    const branch = `refs/heads/${cellBranch(repository, lineageOfJob(job), cell.id)}`;
    held.set(cell.id, await readCommitted(repository, branch, filesBehind(cell, ledger)));
  }
  const unlanded = await unlandedWork(project, repository);
  const { branchPrefix } = unlanded.length > 0 ? repository : project.settings;
  return { project, ledger, saved, naming: { branchPrefix }, unlanded, held };
}

/** The newest code of the cell that is known to pass: on its way to the user's branch, else as it is saved. */
export function passingCodeOf(cell: ProjectCell, view: View): PassingCode | undefined {
  const { saved } = view;
  const held = view.held.get(cell.id);
  const unlanded = view.unlanded
    .filter((work) => collects(work, cell))
    .toSorted((one, other) => Number(other.isUnfolded) - Number(one.isUnfolded))
    .map(
      (work): FileReader =>
        (file) =>
          work.readerFor(cell)(file) ?? saved(file),
    )
    .filter((read) => codeDigestOf(cell, read) !== codeDigestOf(cell, saved));
  const versions: PassingCode[] = [
    ...(held ? [{ place: "held", read: held } as const] : []),
    ...unlanded.map((read) => ({ place: "unlanded", read }) as const),
    { place: "saved", read: saved },
  ];
  for (const version of versions) {
    const verification = verificationOf(cell, version.read, view.ledger);
    if (verification.kind === "passing") return { ...version, ...verification };
  }
  return undefined;
}

/** Of a cell that passes: the counts, or why there are none. */
export function vouchingOf(
  { language }: Pick<ProjectCell, "language">,
  evidence: Evidence | undefined,
): Vouching {
  if (!evidence) return { unmeasured: language ? "other-language" : "older-verdict" };
  const { mutants, caught, by, open } = evidence;
  const agreed = open.flatMap((point) => (point.agreed ? point.changes : [])).length;
  return { evidence: { mutants, caught, by, agreed, open: open.length } };
}

/** Adds to what is reported of a cell how much of it is vouched for, where it has passed the gate. */
export function withVouching<Report extends Pick<CellStatus, "state" | "awaitsApproval">>(
  report: Report,
  cell: ProjectCell | undefined,
  view: View,
): Report & Vouching {
  if (!cell || (report.state !== "passing" && !report.awaitsApproval)) return report;
  const code = passingCodeOf(cell, view);
  return code ? { ...report, ...vouchingOf(cell, code.evidence) } : report;
}
