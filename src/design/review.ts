// What a draft would do to the project, and what is wrong with it.
import { checkFile, tidy, type Facts } from "../analysis/check.js";
import { describeFinding, type Finding } from "../analysis/finding.js";
import { Comments } from "../manifest/convert/comments.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellIdsOf, cellsOfProject } from "../project/cells.js";
import { changesBetween, fieldLinesOf } from "../project/contract-changes.js";
import type { Project } from "../project/project.js";
import { refuseClashes } from "../project/selection.js";
import { coverageOf, uncoveredIn } from "../project/specifications.js";
import { Refusal } from "../system/refusal.js";
import { citationFaultsOf } from "./citations.js";
import { faultsOfQuestions } from "./decisions/check.js";
import type { Draft } from "./draft.js";
import type { Edit, Effects } from "./proposal.js";

export interface Review {
  readonly effects: Effects;
  /** The errors and warnings that the conductor can mend. */
  readonly faults: string[];
}

/** Only the person can mend this, since resources are declared in code. */
const NOT_THE_CONDUCTORS = "undeclared-resource";

export function reviewOf(draft: Draft, facts: Facts): Review {
  const [before, after, edits] = [draft.before(), draft.after(), draft.edits()];
  const edited = new Set(edits.map(({ file }) => file));
  const known = new Set(findingsIn(before, facts).map(identityOf));
  // A fault that was there already is left alone, unless it is an error in a file that is edited.
  const findings = findingsIn(after, facts).filter((finding) => {
    const isError = finding.severity === "error";
    return !known.has(identityOf(finding)) || (isError && edited.has(finding.file));
  });
  const cited = citationFaultsOf(before, after);
  const told = (isWanted: (finding: Finding) => boolean): string[] =>
    findings.filter(isWanted).map(describeFinding);

  const clash = clashIn(after).filter((message) => !clashIn(before).includes(message));
  const errors = [...told(({ severity }) => severity === "error"), ...clash, ...cited.errors];
  // Against manifests that have errors, a sound decision may seem wrong.
  if (errors.length === 0) errors.push(...faultsOfQuestions(after, draft.questions));
  const warnings = [
    ...told(({ severity, code }) => severity === "warning" && code !== NOT_THE_CONDUCTORS),
    ...cited.warnings,
    ...(errors.length > 0 ? [] : lostComments(before, edits)),
  ];
  return {
    faults: [...errors, ...warnings],
    effects: {
      ...reachOf(before, after, edited),
      fields: errors.length > 0 ? [] : fieldLinesOf(changesBetween(before, after)),
      uncovered: uncoveredIn(coverageOf(after)).map(({ citation }) => citation),
      errors,
      warnings: [...warnings, ...told(({ code }) => code === NOT_THE_CONDUCTORS)],
    },
  };
}

export function findingsIn({ catalog }: Project, facts: Facts): Finding[] {
  const all = catalog.manifests().flatMap((file) => checkFile(catalog, file, facts));
  return tidy(all).filter(({ severity }) => severity !== "info");
}

function identityOf({ file, code, cell, key }: Finding): string {
  return JSON.stringify([file, code, cell, key]);
}

function reachOf(
  before: Project,
  after: Project,
  edited: ReadonlySet<string>,
): Pick<Effects, "workflows" | "added" | "stale" | "removed"> {
  const [old, now] = [cellsOfProject(before), cellsOfProject(after)];
  const added = [...now.keys()].filter((id) => !old.has(id));
  const removed = [...old.keys()].filter((id) => !now.has(id));
  const stale = [...now.values()]
    .filter(({ id, digest }) => (old.get(id)?.digest ?? digest) !== digest)
    .map(({ id }) => id);
  const differing = new Set([...added, ...stale]);
  const all = [after, before].flatMap(({ catalog }) => catalog.workflows());
  const isEdited = (workflow: Workflow): boolean =>
    [workflow, ...workflow.steps.values()].some(({ span }) => edited.has(span.source.file));
  const reached = [
    ...all.filter(isEdited),
    ...all.filter((workflow) => cellIdsOf(workflow).some((id) => differing.has(id))),
  ];
  return { workflows: [...new Set(reached.map(({ id }) => id))], added, stale, removed };
}

function clashIn(project: Project): string[] {
  try {
    refuseClashes(project);
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [error.message];
    throw error;
  }
}

/** A comment that moves to another file is not lost, and one whose file goes is not missed. */
function lostComments({ catalog }: Project, edits: readonly Edit[]): string[] {
  return edits.flatMap(({ file, after }) => {
    const root = catalog.documentIn(file)?.root;
    if (!root || after === undefined) return [];
    const lost = new Comments(root).all
      .flatMap(({ lines }) => lines.map((line) => line.trim()))
      .filter((line) => !edits.some((edit) => edit.after?.includes(line)));
    if (lost.length === 0) return [];
    return [`${file} loses these comments:`, ...lost].join("\n  ");
  });
}
