import * as z from "zod";
import { checkPaths } from "../project/check-paths.js";
import { counted } from "../syntax/words.js";
import { defineCommand } from "./command.js";
import { formatField, reportField, reportIn } from "./shared/formats.js";

export const check = defineCommand({
  name: "check",
  title: "Check Manifests",
  summary: "Prove that the contracts in these manifests fit together",
  input: z.object({
    path: z
      .array(z.string())
      .default([])
      .describe("manifests or folders; by default, this project"),
    format: formatField,
  }),
  positionals: ["path"],
  examples: [
    "mycelium check",
    "mycelium check workflows/order.yaml --json",
    "mycelium check --format sarif > mycelium.sarif",
  ],
  data: z.object({
    files: z.array(z.string()).describe("the manifests that were checked"),
    errors: z.int(),
    warnings: z.int(),
    report: reportField,
  }),
  needsTrust: false,
  readsOnly: true,
  run({ path, format }, { cwd }) {
    const { files, findings } = checkPaths(path, cwd);
    const count = (severity: string): number =>
      findings.filter((it) => it.severity === severity).length;

    const data = { files, errors: count("error"), warnings: count("warning") };
    return { data: { ...data, ...reportIn(format, findings, cwd) }, findings };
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
