/** The fixes for a slip in mycelium.json or mycelium.local.json, which need no project that can be read. */
import { join } from "node:path";
import { CodeActionKind, type CodeAction, type Range } from "vscode-languageserver";
import type { Finding } from "../analysis/finding.js";
import { diagnosticOf } from "./diagnostics.js";
import type { OpenProject } from "./open-project.js";
import { uriOf } from "./paths.js";
import { touches } from "./places.js";

export function settingsFixesIn(open: OpenProject, file: string, range: Range): CodeAction[] {
  const isHere = (it: Finding): boolean => it.file === file && touches(it.range, range);
  return open
    .analyze()
    .findings.filter(isHere)
    .flatMap((finding) => {
      const { range, suggestion: newText } = finding;
      if (newText === undefined) return [];
      return {
        title: `Change to ${newText}`,
        kind: CodeActionKind.QuickFix,
        diagnostics: [diagnosticOf(finding, open.root)],
        isPreferred: true,
        edit: { changes: { [uriOf(join(open.root, file))]: [{ range, newText }] } },
      };
    });
}
