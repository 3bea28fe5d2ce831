// Asks nothing itself: it finds the open points in the journal, and carries out the answers.
import { join } from "node:path";
import { codeDigestOf, sharedDigestOf } from "../../gate/verification.js";
import { findRepository } from "../../git/repository.js";
import type { EventOf } from "../../journal/events.js";
import type { Evidence, OpenPoint } from "../../journal/evidence.js";
import { journalOf, type Journal } from "../../journal/journal.js";
import { claimCell, inTurn } from "../../journal/turns.js";
import { isThere } from "../../project/cell-code.js";
import { cellsOfProject, settleCells, type ProjectCell } from "../../project/cells.js";
import { storedContractOf } from "../../project/contract/change.js";
import { saveExample } from "../../project/examples/save.js";
import { openProject, type Project } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { surroundingsOf } from "../../project/surroundings.js";
import { hasBundle, writeBundle } from "../../scaffold/bundle.js";
import { formatFiles } from "../../scaffold/formatter.js";
import { digestIn, isUnwritten } from "../../scaffold/marks.js";
import { contractFileOf } from "../../scaffold/templates.js";
import { passingCodeOf, viewOf, type PassingCode } from "../../status/vouching.js";
import { digestOf } from "../../system/digest.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import { readText, replaceText } from "../../system/text-file.js";
import { contractAsked, exampleOfNo, exampleOfYes } from "./example.js";
import { statedOutputOf, type Correction, type Question } from "./question.js";

/** Without `right`, it is Yes. */
export interface Answer {
  readonly cell: string;
  readonly id: string;
  readonly right?: Correction;
}

const ID_LENGTH = 6;

/** Those that two workers agreed on come last. */
export function questionsOf(cell: string, evidence: Evidence | undefined): Question[] {
  return (evidence?.open ?? [])
    .map((point) => ({ id: idOf(cell, point), ...point }))
    .sort((one, other) => Number(one.agreed ?? false) - Number(other.agreed ?? false));
}

function idOf(cell: string, point: OpenPoint): string {
  const { input, fixture, transition, calls } = point;
  const asked = JSON.stringify([input, fixture, transition, statedOutputOf(point), calls]);
  return `e${digestOf(cell, asked).slice(0, ID_LENGTH)}`;
}

export function notOpen(id: string): Refusal {
  return new Refusal(
    "not-waiting",
    `${id} is no open point: it has its answer, or the cell's code or contract has changed since it was asked.`,
    [{ command: "mycelium evidence", why: "lists those that are open now" }],
  );
}

/**
 * Saves the answer as an example, and gives the files that changed. All is read afresh, since a
 * person may have taken any time over the question.
 */
export async function saveAnswer(
  root: string,
  answer: Answer,
  signal: AbortSignal,
): Promise<string[]> {
  const repository = await findRepository(root);
  const journal = journalOf(root, repository);
  // Two cells may share a manifest.
  return inTurn(journal, { queue: "answers", signal }, async () => {
    const place = claimCell(journal, answer.cell);
    if (!place) {
      throw new Refusal("at-work", `${answer.cell} has a worker now. Answer once that has ended.`, [
        { command: `mycelium status`, why: `shows where ${idWord(answer.cell)} stands` },
      ]);
    }
    try {
      const project = settled(root);
      const cell = cellNamed(project, answer.cell);
      const code = passingCodeOf(cell, await viewOf(project, repository, journal.read()));
      const point = questionsOf(cell.id, code?.evidence).find(({ id }) => id === answer.id);
      if (!code || !point) throw notOpen(answer.id);
      return answer.right
        ? correct(project, cell, point, answer.right)
        : confirm(project, journal, { cell, code, point });
    } finally {
      place.leave();
    }
  });
}

/** The contract now asks for what the code does not do, so the cell is stale, as after any edit. */
function correct(
  project: Project,
  cell: ProjectCell,
  point: Question,
  right: Correction,
): string[] {
  const definition = contractAsked(cell, point).step.cell;
  const { file } = saveExample(project, definition, exampleOfNo(cell, point, right));
  return [file, ...refreshBundle(settled(project.root))];
}

interface Asked {
  readonly cell: ProjectCell;
  readonly code: PassingCode;
  readonly point: Question;
}

/** The gate saw the code do just what the example says, so its verdict holds for the new contract too. */
function confirm(project: Project, journal: Journal, asked: Asked): string[] {
  const { cell, code, point } = asked;
  const verdict = verdictOn(asked, journal);
  const definition = contractAsked(cell, point).step.cell;
  const { file } = saveExample(project, definition, exampleOfYes(cell, point));
  const after = settled(project.root);
  const now = cellNamed(after, cell.id);
  journal.append({
    ...verdict,
    contract: now.digest,
    follows: cell.digest,
    delivered: true,
    warnings: code.warnings,
    ...storedContractOf(now),
    evidence: code.evidence && evidenceAfter(code.evidence, asked, now),
  });
  return [file, ...refreshContractFile(after, asked, now), ...refreshBundle(after)];
}

function verdictOn({ cell, code: { read }, point }: Asked, journal: Journal): EventOf<"verdict"> {
  const verdict = journal
    .read()
    .verdictsOf(cell.id)
    .findLast(
      (one) =>
        one.code === codeDigestOf(cell, read) &&
        one.contract === cell.digest &&
        one.shared === sharedDigestOf(one, read),
    );
  if (!verdict || verdict.failure) throw notOpen(point.id);
  return verdict;
}

/** The new example catches the changes that its point stood for. */
function evidenceAfter(evidence: Evidence, { cell, point }: Asked, now: ProjectCell): Evidence {
  const isAnswered = (one: OpenPoint): boolean =>
    one.contract === point.contract && idOf(cell.id, one) === point.id;
  const settles = evidence.open.filter(isAnswered).flatMap(({ changes }) => changes).length;
  // A use keeps its manifest and its step's name, whatever its digest has become.
  const successorOf = (digest: string): string => {
    const { step } = cell.contracts.find((one) => one.digest === digest) ?? {};
    const successor = now.contracts.find(
      (one) => one.step.name === step?.name && one.step.span.source.file === step.span.source.file,
    );
    return successor?.digest ?? digest;
  };
  return {
    ...evidence,
    caught: evidence.caught + settles,
    by: { ...evidence.by, examples: evidence.by.examples + settles },
    open: evidence.open
      .filter((one) => !isAnswered(one))
      .map((one) => ({ ...one, contract: successorOf(one.contract) })),
  };
}

/** Its digest tells a fresh clone which contract the code beside it is for. So other code's is left alone. */
function refreshContractFile(project: Project, { cell, code }: Asked, now: ProjectCell): string[] {
  const saved = (file: string): string | undefined => readText(join(project.root, file));
  const { contract, source } = cell.files;
  const isAsked = codeDigestOf(cell, saved) === codeDigestOf(cell, code.read);
  if (digestIn(saved(contract)) === undefined) return [];
  if (!isAsked && !isUnwritten(cell, saved(source))) return [];
  replaceText(join(project.root, contract), contractFileOf(now, surroundingsOf(project)));
  formatFiles(project.root, [contract]);
  return [contract];
}

/** A bundle holds the manifests' text. None can be written while a cell has no file. */
function refreshBundle(project: Project): string[] {
  const isWhole = [...cellsOfProject(project).values()].every((cell) =>
    isThere(cell, readText(join(project.root, cell.files.source))),
  );
  return isWhole && hasBundle(project) ? [writeBundle(project)] : [];
}

function settled(root: string): Project {
  const project = openProject(root);
  settleCells(project);
  return project;
}
