import * as z from "zod";
import { defineCommand } from "./command.js";

export const check = defineCommand({
  name: "check",
  title: "Check Manifests",
  summary: "Prove that the contracts in these manifests fit together",
  input: z.object({
    path: z
      .array(z.string())
      .default([])
      .describe("manifests or folders; by default, this project"),
  }),
  positionals: ["path"],
  examples: ["mycelium check", "mycelium check workflows/order.edn --json"],
  data: z.object({
    files: z.array(z.string()).describe("the manifests that were checked"),
    errors: z.int(),
    warnings: z.int(),
  }),
  needsTrust: false,
  async run({ path }, { cwd }) {
    const { checkPaths } = await import("../project/check-paths.js");
    const { files, findings } = await checkPaths(path, cwd);
    const count = (severity: string): number =>
      findings.filter((it) => it.severity === severity).length;
    return { data: { files, errors: count("error"), warnings: count("warning") }, findings };
  },
  describe({ files, errors, warnings }) {
    const verdict =
      errors + warnings > 0
        ? `${counted(errors, "error")}, ${counted(warnings, "warning")}`
        : "no errors or warnings";
    return `Checked ${counted(files.length, "manifest")}: ${verdict}.`;
  },
});

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
