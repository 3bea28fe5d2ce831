// The quick fixes for findings about the code: commands, where those for a manifest's faults are edits.
import { CodeActionKind, type CodeAction, type Command, type Range } from "vscode-languageserver";
import type { Finding } from "../analysis/finding.js";
import type { OpenFile } from "./cursor.js";
import { diagnosticOf } from "./diagnostics.js";
import { staleFindings } from "./stale.js";

/** The server's own command. Its argument is a `Dismissal`. */
export const DISMISS_COMMAND = "mycelium.dismissLeftover";

export interface Dismissal {
  readonly root: string;
  readonly file: string;
  readonly line: number;
}

/** `hasCommands` is true for the extension. In another editor, the message names the command to run. */
export function codeFixesIn(
  { open, file }: OpenFile,
  { start, end }: Range,
  hasCommands = false,
): CodeAction[] {
  const { root } = open;
  const isHere = ({ file: its, range }: Finding): boolean =>
    its === file && range.start.line <= end.line && start.line <= range.end.line;
  const actionOf = (finding: Finding, command: Command): CodeAction => {
    const diagnostics = [diagnosticOf(finding, root)];
    return { title: command.title, kind: CodeActionKind.QuickFix, diagnostics, command };
  };
  const stale = hasCommands ? staleFindings(open).filter(isHere) : [];
  return [
    ...stale.flatMap((finding) => finding.fixes.map((fix) => actionOf(finding, fix))),
    ...open
      .leftoverFindings()
      .filter(isHere)
      .map((finding) => {
        const dismissal: Dismissal = { root, file, line: finding.range.start.line };
        const title = "This is right as it is";
        return actionOf(finding, { title, command: DISMISS_COMMAND, arguments: [dismissal] });
      }),
  ];
}
