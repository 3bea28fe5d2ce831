import { join } from "node:path";
import { CodeActionKind, type CodeAction, type Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { faultBehind } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import type { Source } from "../syntax/source.js";
import { wordedFor } from "../syntax/spelling.js";
import type { OpenFile } from "./cursor.js";
import { diagnosticOf } from "./diagnostics.js";
import { CannotEdit } from "./edits/forms.js";
import { chooseExit, declareExit } from "./fixes/exits.js";
import { changeOf, editsIn, type Change, type FixContext, type Fixer } from "./fixes/fix.js";
import { agreeOnType } from "./fixes/mismatch.js";
import { letCallerGive, supplyKey } from "./fixes/missing-key.js";
import { useNearHelper, useNearName } from "./fixes/near-name.js";
import {
  addFirstEdge,
  addMissingCell,
  addMissingDispatch,
  addMissingEdges,
  addTimeoutEdge,
  nameStart,
  reachCell,
  routeOutcome,
  takeTheRest,
  useNearLabel,
} from "./fixes/routes.js";
import { makesWorse } from "./fixes/trial.js";
import type { Analysis } from "./open-project.js";
import { marksAtProducers } from "./other-ends.js";
import { uriOf } from "./paths.js";
import { touches, workspaceEditOf } from "./places.js";
import { withCode } from "./rename/renaming.js";

const FIXERS: Partial<Record<string, Fixer>> = {
  "missing-key": supplyKey,
  "never-given": letCallerGive,
  "type-mismatch": agreeOnType,
  "type-unproven": agreeOnType,
  "int-as-double": agreeOnType,
  "unknown-target": addMissingCell,
  "unknown-cell": addMissingCell,
  "unknown-exit": declareExit,
  "unnamed-exit": chooseExit,
  "missing-edge": addMissingEdges,
  "dead-edge": useNearLabel,
  "unknown-helper": useNearHelper,
  "no-exit": addFirstEdge,
  "no-timeout-edge": addTimeoutEdge,
  "missing-predicate": addMissingDispatch,
  "unrouted-value": takeTheRest,
  "lost-outcome": routeOutcome,
  "unreachable-cell": reachCell,
  "no-start": nameStart,
};

/** For an editor without the extension. */
export const TYPES_COMMAND = "mycelium.readTypes";

/** An editor asks on every move of the cursor, and for a whole file when all is selected. */
const MOST_FINDINGS = 20;

/** Which fix an action is. It has this in place of its edit where the code follows, which takes time. */
export interface Deferred {
  readonly uri: string;
  readonly range: Range;
}

interface Offer {
  readonly title: string;
  readonly isPreferred: boolean;
  readonly change: Change;
}

export function quickFixesIn(file: OpenFile, range: Range, hasCommands = false): CodeAction[] {
  const { root } = file.project;
  const deferred: Deferred = { uri: uriOf(join(root, file.file)), range };
  const actions = findingsAt(file, range).flatMap(({ finding, shown }): CodeAction[] => {
    if (finding.code === "stale-type" || finding.code === "unread-type") {
      return [readTypesFix(finding, root, hasCommands)];
    }
    return offersFor(file, finding).map(({ title, isPreferred, change }) => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(shown, root)],
      isPreferred,
      ...(Array.isArray(change) ? { edit: workspaceEditOf(root, change) } : { data: deferred }),
    }));
  });
  // Several readers may have their findings at one key of a named schema.
  const identities = actions.map(({ title, edit }) => JSON.stringify([title, edit]));
  return actions.filter((_, at) => identities.indexOf(identities[at] ?? "") === at);
}

/** The action with its edit, through the code too. */
export function resolveFix(file: OpenFile, action: CodeAction): CodeAction {
  const deferred = action.data as Deferred | undefined;
  if (!deferred) return action;
  const { change } =
    findingsAt(file, deferred.range)
      .flatMap(({ finding }) => offersFor(file, finding))
      .find(({ title }) => title === action.title) ?? {};
  if (!change || Array.isArray(change))
    throw new CannotEdit("The text has changed. Ask for the fixes again.");
  return { ...action, edit: withCode(file, change) };
}

/** A finding has its fixes at the mark on its producer too. */
function findingsAt(
  { open, file }: OpenFile,
  range: Range,
): { finding: Finding; shown: Finding }[] {
  const isHere = (it: Finding | undefined): boolean =>
    it?.file === file && touches(it.range, range);
  const { findings } = open.analyze();
  const marked = marksAtProducers(findings).filter(({ mark }) => isHere(mark));
  return [
    ...findings.filter(isHere).map((finding) => ({ finding, shown: finding })),
    ...marked.flatMap(({ finding, mark }) => (isHere(finding) ? [] : { finding, shown: mark })),
  ].slice(0, MOST_FINDINGS);
}

const offered = new WeakMap<Analysis, Map<Finding, Offer[]>>();

function offersFor(file: OpenFile, finding: Finding): Offer[] {
  const analysis = file.open.analyze();
  const known = offered.get(analysis) ?? new Map<Finding, Offer[]>();
  const offers = known.get(finding) ?? findOffers(file, finding);
  offered.set(analysis, known.set(finding, offers));
  return offers;
}

function findOffers(file: OpenFile, finding: Finding): Offer[] {
  const source = file.project.catalog.documentIn(finding.file)?.source;
  if (!source) return [];
  const context = contextOf({ ...file, file: finding.file }, source, finding);
  const fixes = [...useNearName(context), ...(FIXERS[finding.code]?.(context) ?? [])];
  const offers = fixes.flatMap((fix) => {
    const change = changeOf(fix);
    const edits = editsIn(change);
    if (edits.length === 0) return [];
    const isPreferred = fix.isPreferred === true && !makesWorse(context, edits);
    return { title: wordedFor(context.span, fix.title), isPreferred, change };
  });
  return offers.sort((a, b) => Number(b.isPreferred) - Number(a.isPreferred));
}

/** It runs the project's code, so it is a command and no edit. The extension's asks for trust. */
function readTypesFix(finding: Finding, root: string, hasCommands: boolean): CodeAction {
  const title = "Read the types from the project's code";
  const command = hasCommands ? "mycelium.types" : TYPES_COMMAND;
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(finding, root)],
    isPreferred: true,
    command: { title, command, arguments: [{ root }] },
  };
}

function contextOf(
  { open, project, file }: OpenFile,
  source: Source,
  finding: Finding,
): FixContext {
  const text = TextDocument.create(file, "", 0, source.text);
  const { start, end } = finding.range;
  const span = { source, start: text.offsetAt(start), end: text.offsetAt(end) };
  const shown = open.analyze().workflows.find(({ findings }) => findings.includes(finding));
  // The places of a workflow as it last was no longer fit the text.
  const workflow = shown?.isLastGood
    ? undefined
    : (shown?.workflow ?? project.catalog.workflowIn(file) ?? project.catalog.fragmentIn(file));
  const step = workflow?.steps.get(finding.cell ?? "");
  return { open, project, file, finding, fault: faultBehind(finding), span, workflow, step };
}
