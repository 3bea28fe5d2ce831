// Findings as a CI service reads them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Finding } from "../../analysis/finding.js";
import { toSarif } from "../../analysis/sarif.js";
import { findingsFrom } from "../../project/check-paths.js";
import { foldersUpFrom } from "../../project/toolchain.js";

const ANNOTATIONS = { error: "error", warning: "warning", info: "notice" } as const;

export const formatField = z
  .enum(["text", "github", "sarif"])
  .default("text")
  .describe("how findings are printed: for a person, as GitHub's annotations, or as SARIF");

export const reportField = z
  .string()
  .optional()
  .describe("the findings in the format that was asked for");

/** Nothing for "text". A CI service knows a file by its path from the repository's top. */
export function reportIn(
  format: z.output<typeof formatField>,
  findings: readonly Finding[],
  cwd: string,
): { report?: string } {
  if (format === "text") return {};
  const top = foldersUpFrom(cwd).find((folder) => existsSync(join(folder, ".git"))) ?? cwd;
  const moved = findingsFrom(top, cwd, findings);
  if (format === "github") return { report: moved.map(toAnnotation).join("\n") };
  return { report: JSON.stringify(toSarif(moved), null, 2) };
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
