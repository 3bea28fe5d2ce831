import { join } from "node:path";
import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Finding, Severity } from "../analysis/finding.js";
import type { OpenProject } from "./open-project.js";
import { marksAtProducers } from "./other-ends.js";
import { uriOf } from "./paths.js";
import { staleFindings } from "./stale.js";

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Keeps a client's diagnostics equal to the projects' findings, sending only what changed. */
export class Diagnostics {
  /** By path, as JSON. */
  private readonly sent = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    /** How the client spells an open file's address; not every client normalises addresses. */
    private readonly openUriOf: (path: string) => string | undefined,
  ) {}

  publish(projects: OpenProject[]): void {
    const byPath = new Map([...this.sent.keys()].map((path) => [path, [] as Diagnostic[]]));
    for (const project of projects) {
      const ofCode = [...staleFindings(project), ...project.leftoverFindings()];
      const { findings } = project.analyze();
      const marks = marksAtProducers(findings).map(({ mark }) => mark);
      for (const finding of [...findings, ...marks, ...ofCode]) {
        const path = join(project.root, finding.file);
        const diagnostics = byPath.get(path) ?? [];
        diagnostics.push(diagnosticOf(finding, project.root));
        byPath.set(path, diagnostics);
      }
    }
    for (const [path, diagnostics] of byPath) {
      const text = JSON.stringify(diagnostics);
      if (text === this.sent.get(path)) continue;
      if (diagnostics.length > 0) this.sent.set(path, text);
      else this.sent.delete(path);
      const uri = this.openUriOf(path) ?? uriOf(path);
      void this.connection.sendDiagnostics({ uri, diagnostics });
    }
  }
}

export function diagnosticOf(finding: Finding, root: string): Diagnostic {
  const { range, severity, code, message, related } = finding;
  return {
    range,
    severity: SEVERITIES[severity],
    code,
    source: "mycelium",
    message,
    relatedInformation: related?.map(({ file, range, message }) => {
      return { location: { uri: uriOf(join(root, file)), range }, message };
    }),
  };
}
