import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Finding } from "../analysis/finding.js";
import { toSarif } from "../analysis/sarif.js";
import { checkPaths, findingsFrom } from "../project/check-paths.js";
import { foldersUpFrom } from "../project/toolchain.js";
import { counted } from "../syntax/words.js";
import { defineCommand } from "./command.js";

const ANNOTATIONS = { error: "error", warning: "warning", info: "notice" } as const;

export const check = defineCommand({
  name: "check",
  title: "Check Manifests",
  summary: "Prove that the contracts in these manifests fit together",
  input: z.object({
    path: z
      .array(z.string())
      .default([])
      .describe("manifests or folders; by default, this project"),
    format: z
      .enum(["text", "github", "sarif"])
      .default("text")
      .describe("how findings are printed: for a person, as GitHub's annotations, or as SARIF"),
  }),
  positionals: ["path"],
  examples: [
    "mycelium check",
    "mycelium check workflows/order.edn --json",
    "mycelium check --format sarif > mycelium.sarif",
  ],
  data: z.object({
    files: z.array(z.string()).describe("the manifests that were checked"),
    errors: z.int(),
    warnings: z.int(),
    report: z.string().optional().describe("the findings in the format that was asked for"),
  }),
  needsTrust: false,
  readsOnly: true,
  run({ path, format }, { cwd }) {
    const { files, findings } = checkPaths(path, cwd);
    const count = (severity: string): number =>
      findings.filter((it) => it.severity === severity).length;
    const report = format === "text" ? undefined : reportFor(format, findings, cwd);
    const data = { files, errors: count("error"), warnings: count("warning") };
    return { data: { ...data, ...(report !== undefined && { report }) }, findings };
  },
  describesFindings: ({ report }) => report !== undefined,
  describe({ files, errors, warnings, report }) {
    if (report !== undefined) return report;
    const verdict =
      errors + warnings > 0
        ? `${counted(errors, "error")}, ${counted(warnings, "warning")}`
        : "no errors or warnings";
    return `Checked ${counted(files.length, "manifest")}: ${verdict}.`;
  },
});

/** Findings for a CI service, which knows a file by its path from the repository's top. */
function reportFor(format: "github" | "sarif", findings: readonly Finding[], cwd: string): string {
  const top = foldersUpFrom(cwd).find((folder) => existsSync(join(folder, ".git"))) ?? cwd;
  const moved = findingsFrom(top, cwd, findings);
  return format === "github"
    ? moved.map(toAnnotation).join("\n")
    : JSON.stringify(toSarif(moved), null, 2);
}

/** A workflow command of GitHub Actions, which shows the finding on its line of a pull request. */
function toAnnotation({ severity, code, message, file, range }: Finding): string {
  const { start, end } = range;
  // GitHub takes columns only within one line, and counts the last one in.
  const columns = start.line === end.line && {
    col: start.character + 1,
    endColumn: Math.max(start.character + 1, end.character),
  };
  const properties = { file, line: start.line + 1, endLine: end.line + 1, ...columns, title: code };
  const listed = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, escaped)}`,
  );
  const text = message.replace(/[%\r\n]/g, escaped);
  return `::${ANNOTATIONS[severity]} ${listed.join(",")}::${text}`;
}

function escaped(character: string): string {
  return encodeURIComponent(character);
}
