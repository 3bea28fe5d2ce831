import { join } from "node:path";
import * as z from "zod";
import { faultOfRefusal, type Fault } from "../build/verify/findings.js";
import { CELL_RESULTS, verifyProject, type Verification } from "../build/verify/verify-project.js";
import { sumOfScenarios } from "../gate/scenarios/words.js";
import { prepareTypeChecks } from "../gate/types/type-errors.js";
import { integrationReportSchema } from "../gate/verdict.js";
import { scenarioReportSchema } from "../journal/scenarios.js";
import { checkProjects, findingsFrom } from "../project/check-paths.js";
import { fileIn, openProject, rootsAround } from "../project/project.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { counted } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { shellWord } from "../system/shell-word.js";
import { defineCommand, type Context } from "./command.js";
import { formatField, reportField, reportIn } from "./shared/formats.js";

const MOST_STEPS = 5;

const RESULT_WORDS = {
  passed: "passed",
  failed: "failed",
  stale: "stale",
  unwritten: "not written",
  unaffected: "not affected",
};

const verificationSchema = z.object({
  cells: z.array(
    z.object({
      id: z.string(),
      project: z.string().describe("its project's folder"),
      result: z.enum(CELL_RESULTS),
    }),
  ),
  integrations: z.array(integrationReportSchema),
  scenarios: z.array(scenarioReportSchema),
  errors: z.int(),
  warnings: z.int(),
  report: reportField,
});

export const verify = defineCommand({
  name: "verify",
  title: "Verify the Project",
  summary: "Check the manifests, fail on anything stale, and run the gate; for CI and fresh clones",
  input: z.object({
    since: z
      .string()
      .optional()
      .describe("a branch, tag or commit: run the gate only on what the changes since can affect"),
    format: formatField,
  }),
  positionals: [],
  examples: ["mycelium verify", "mycelium verify --since origin/main --format github"],
  data: verificationSchema,
  needsTrust: true,
  duration: "varies",

  async run({ since, format }, context) {
    const { cwd } = context;
    const results = [];
    for (const root of rootsAround(cwd)) {
      results.push({
        project: fileIn(cwd, root) || ".",
        ...(await verifyRoot(root, context, since)),
      });
    }
    const findings = results.flatMap(({ project, faults }) => {
      const plain = faults.map(({ next: _, ...finding }) => finding);
      return findingsFrom(cwd, join(cwd, project), plain);
    });
    const count = (severity: string): number =>
      findings.filter((it) => it.severity === severity).length;
    const data = {
      cells: results.flatMap(({ project, cells }) => cells.map((cell) => ({ ...cell, project }))),
      integrations: results.flatMap(({ integrations }) => integrations),
      scenarios: results.flatMap(({ scenarios }) => scenarios),
      errors: count("error"),
      warnings: count("warning"),
    };
    if (format !== "text") context.report(summaryOf(data));
    const steps = results.flatMap(({ project, faults }) =>
      faults.flatMap(({ next = [] }) =>
        next.map(({ command, why }) => {
          const isBelow = project !== "." && !project.startsWith("..");
          return { command: isBelow ? `cd ${shellWord(project)} && ${command}` : command, why };
        }),
      ),
    );
    const next = [...new Map(steps.map((step) => [step.command, step])).values()];
    return {
      data: { ...data, ...reportIn(format, findings, cwd) },
      findings,
      next: next.slice(0, MOST_STEPS),
    };
  },

  describesFindings: ({ report }) => report !== undefined,
  describe: (data) => data.report ?? summaryOf(data),
});

/** Whatever is wrong with the project is a finding, so that it is annotated and gives exit status 1. */
async function verifyRoot(root: string, context: Context, since?: string): Promise<Verification> {
  const faults: Fault[] = [];
  try {
    const project = openProject(root);
    prepareTypeChecks(project, context.env);
    faults.push(...checkProjects([project], root).findings);
    if (faults.every(({ severity }) => severity !== "error")) {
      const verification = await verifyProject(project, context, since);
      return { ...verification, faults: [...faults, ...verification.faults] };
    }
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === "unknown-name") throw error;
    faults.push(faultOfRefusal(error, SETTINGS_FILE));
  }
  return { cells: [], integrations: [], scenarios: [], faults };
}

function summaryOf({
  cells,
  integrations,
  scenarios,
  errors,
}: z.output<typeof verificationSchema>): string {
  const counts = CELL_RESULTS.flatMap((result) => {
    const count = cells.filter((cell) => cell.result === result).length;
    return count > 0 ? `${count} ${RESULT_WORDS[result]}` : [];
  });
  return [
    errors > 0 ? `Not verified: ${counted(errors, "error")}.` : "Verified.",
    ...(counts.length > 0 ? [`Cells: ${counts.join(", ")}.`] : []),
    ...(integrations.length > 0
      ? [`Ran ${counted(integrations.length, "integration test")}.`]
      : []),
    ...sumOfScenarios(scenarios),
  ].join(" ");
}
