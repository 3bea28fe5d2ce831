import { CodeActionKind, type CodeAction, type Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Finding } from "../analysis/finding.js";
import type { Position, Source } from "../syntax/source.js";
import { wordedFor } from "../syntax/spelling.js";
import type { OpenFile } from "./cursor.js";
import { diagnosticOf } from "./diagnostics.js";
import { CannotEdit, type Edit } from "./edits/forms.js";
import { chooseExit, declareExit } from "./fixes/exits.js";
import type { Fix, FixContext, Fixer } from "./fixes/fix.js";
import { supplyKey } from "./fixes/missing-key.js";
import { useNearName } from "./fixes/near-name.js";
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
} from "./fixes/routes.js";
import { workspaceEditOf } from "./places.js";

const FIXERS: Partial<Record<string, Fixer>> = {
  "missing-key": supplyKey,
  "unknown-target": addMissingCell,
  "unknown-cell": addMissingCell,
  "unknown-exit": declareExit,
  "unnamed-exit": chooseExit,
  "missing-edge": addMissingEdges,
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

export function quickFixesIn(
  file: OpenFile,
  { start, end }: Range,
  hasCommands = false,
): CodeAction[] {
  const { open, project } = file;
  const source = project.catalog.documentIn(file.file)?.source;
  if (!source) return [];
  const findings = open.analyze().findings.filter(({ file: its, range }) => {
    return its === file.file && !isBefore(range.end, start) && !isBefore(end, range.start);
  });
  return findings.slice(0, MOST_FINDINGS).flatMap((finding): CodeAction[] => {
    if (finding.code === "stale-type" || finding.code === "unread-type") {
      return [readTypesFix(finding, project.root, hasCommands)];
    }
    const context = contextOf(file, source, finding);
    const fixes = [...useNearName(context), ...(FIXERS[finding.code]?.(context) ?? [])];
    return fixes.flatMap((fix) => {
      const edits = editsOf(fix);
      if (edits.length === 0) return [];
      return {
        title: wordedFor(context.span, fix.title),
        kind: CodeActionKind.QuickFix,
        diagnostics: [diagnosticOf(finding, project.root)],
        isPreferred: fix.isPreferred,
        edit: workspaceEditOf(project.root, edits),
      };
    });
  });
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
  return { project, finding, span, workflow, step: workflow?.steps.get(finding.cell ?? "") };
}

function editsOf(fix: Fix): Edit[] {
  try {
    return fix.edits();
  } catch (error) {
    if (error instanceof CannotEdit) return [];
    throw error;
  }
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
