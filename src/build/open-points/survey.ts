// Each cell's evidence, from the journal where that has it, and else from the gate.
import { join } from "node:path";
import * as z from "zod";
import { verifySaved, type CellVerdict } from "../../gate/verify.js";
import { findRepository } from "../../git/repository.js";
import { evidenceSchema, openPointSchema } from "../../journal/evidence.js";
import { journalOf } from "../../journal/journal.js";
import type { Session } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { CELL_STATES, type CellStatus } from "../../status/status-shape.js";
import { workflowsIn } from "../../status/status.js";
import { UNMEASURED } from "../../status/vouching-words.js";
import { passingCodeOf, viewOf, type PassingCode } from "../../status/vouching.js";
import { counted } from "../../syntax/words.js";
import { readText } from "../../system/text-file.js";
import { questionsOf } from "./answers.js";

export const cellEvidenceSchema = evidenceSchema.partial().extend({
  id: z.string(),
  doc: z.string(),
  /** Only the open points of a cell that is "passing" can be answered. */
  state: z.enum(CELL_STATES),
  /** Why it has no counts, or why its points cannot be answered. */
  note: z.string().optional(),
  open: z.array(openPointSchema.extend({ id: z.string() })),
});
export type CellEvidence = z.output<typeof cellEvidenceSchema>;

/** With a session, the gate judges the saved code of each cell whose evidence is not known. */
export async function survey(
  project: Project,
  cells: readonly ProjectCell[],
  session?: Session,
): Promise<CellEvidence[]> {
  const repository = await findRepository(project.root);
  const journal = journalOf(project.root, repository);
  const view = await viewOf(project, repository, journal.read());
  const isWritten = (cell: ProjectCell): boolean =>
    !isUnwritten(cell, readText(join(project.root, cell.files.source)));
  const isAtWork = ({ id }: ProjectCell): boolean => {
    const job = view.ledger.jobOf(id);
    return job !== undefined && view.ledger.isLive(job);
  };
  const unknown = cells.filter(
    (cell) =>
      !cell.language && !isAtWork(cell) && isWritten(cell) && isDue(passingCodeOf(cell, view)),
  );
  if (unknown.length > 0) session?.report(`Verifying ${counted(unknown.length, "cell")}.`);
  const verdicts = session
    ? await verifySaved(project, unknown, { env: session.env, signal: session.signal })
    : [];
  for (const { id, warnings } of verdicts)
    warnings.forEach((text) => session?.warn(`${id}: ${text}`));
  // The view takes in the new verdicts.
  journal.read();
  const statuses = workflowsIn(view).flatMap((workflow) => workflow.cells);
  const statusOf = (id: string): CellStatus | undefined => statuses.find((one) => one.id === id);

  return cells.map((cell) => {
    const { id } = cell;
    const bare = { id, doc: cell.contracts[0].step.cell.doc, open: [] };
    if (isAtWork(cell)) return { ...bare, state: "working", note: "a worker has it now" };
    const code = passingCodeOf(cell, view);
    const verdict = verdicts.find((one) => one.id === id);
    const evidence = code ? code.evidence : verdict?.evidence;
    const words = code ? wordsOfPassing(cell, code) : wordsOfOther(cell, statusOf(id), verdict);
    return { ...bare, ...words, ...evidence, open: questionsOf(id, evidence) };
  });
}

/** The gate asks only so many questions at a time, and has more once those are answered. */
function isDue(code: PassingCode | undefined): boolean {
  if (!code) return true;
  const { place, evidence } = code;
  if (place !== "saved") return false;
  return !evidence || (evidence.open.length === 0 && evidence.caught < evidence.mutants);
}

type Words = Pick<CellEvidence, "state" | "note">;

function wordsOfPassing({ language }: ProjectCell, { evidence }: PassingCode): Words {
  if (evidence) return { state: "passing" };
  const note = language
    ? UNMEASURED["other-language"]
    : "its evidence is measured when it is landed";
  return { state: "passing", note };
}

function wordsOfOther(
  { language }: ProjectCell,
  status?: CellStatus,
  verdict?: CellVerdict,
): Words {
  if (verdict?.failure) return { state: "failing", note: verdict.failure.summary };
  const notes = [status?.reason, language && UNMEASURED["other-language"]];
  return {
    state: status?.state === "failing" ? "failing" : "pending",
    note: notes.filter(Boolean).join("; "),
  };
}
