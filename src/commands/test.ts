import { existsSync, realpathSync } from "node:fs";
import * as z from "zod";
import { agentNamed } from "../agents/registry.js";
import type { Checkout } from "../gate/checkout.js";
import { warningsOnTypes } from "../gate/checks/types.js";
import { firstTrialOf } from "../gate/first-trial.js";
import { testWorkflows } from "../gate/integration.js";
import { runScenarios } from "../gate/scenarios/run.js";
import { adviceOnScenarios, describeScenario, sumOfScenarios } from "../gate/scenarios/words.js";
import { prepareTypeChecks } from "../gate/types/type-errors.js";
import {
  describeChecks,
  describeIntegration,
  describeVerdict,
  integrationReportSchema,
  type IntegrationReport,
} from "../gate/verdict.js";
import { isWorkersSession, verifySaved, type CellVerdict } from "../gate/verify.js";
import { findRepository } from "../git/repository.js";
import { failureSchema } from "../journal/events.js";
import { journalOf } from "../journal/journal.js";
import { scenarioReportSchema, type ScenarioReport } from "../journal/scenarios.js";
import { workflowsWithin } from "../project/conductors.js";
import type { Project } from "../project/project.js";
import { scenariosAbout, scenariosNamed, type ProjectScenario } from "../project/scenarios.js";
import { cellNamed, distinctCells } from "../project/selection.js";
import { surroundingsOf } from "../project/surroundings.js";
import { adviceOnDone, adviceOnOpenPoints } from "../status/advice.js";
import { vouchingFields } from "../status/status-shape.js";
import { describeVouching } from "../status/vouching-words.js";
import { vouchingOf } from "../status/vouching.js";
import { indent } from "../syntax/words.js";
import type { NextStep } from "../system/refusal.js";
import { shellWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { projectFor, resolveTargets } from "./shared/targets.js";

export const test = defineCommand({
  name: "test",
  title: "Test",
  summary: "Hold cells to their contracts, and run their tests and the scenarios",
  input: z.object({
    target: z.string().optional().describe("a workflow or a cell; by default, every workflow"),
    scenario: z
      .string()
      .optional()
      .describe("run only the scenario of this name, and test no cell"),
  }),
  positionals: ["target"],
  examples: [
    "mycelium test",
    "mycelium test auth/parse-request",
    'mycelium test checkout --scenario "a member ships free"',
  ],
  data: z.object({
    cells: z.array(
      z.object({
        id: z.string(),
        passed: z.boolean(),
        checks: z.array(z.string()).describe("the checks that it passed"),
        failure: failureSchema.optional(),
        warnings: z.array(z.string()),
        ...vouchingFields,
      }),
    ),
    /** For each workflow that is named, has an integration test, and whose cells all pass. */
    integrations: z.array(integrationReportSchema),
    /** Those that stand in a workflow that is named, or run it. */
    scenarios: z.array(scenarioReportSchema),
  }),
  needsTrust: true,
  duration: "varies",

  async run({ target, scenario }, { cwd, env, signal, warn }) {
    const project = projectFor(target, cwd);
    if (scenario === undefined) prepareTypeChecks(project, env);
    const targets = target === undefined ? [] : [target];
    const { choices, named, errors } = resolveTargets(targets, cwd, undefined, project);
    const nothing = { cells: [], integrations: [], scenarios: [] };
    if (errors.length > 0) return { data: nothing, findings: errors };
    const checkout = { around: surroundingsOf(project), folder: project.root, env, signal };
    const due = scenariosAbout(project, named.flatMap(workflowsWithin));
    if (scenario !== undefined) {
      const scenarios = await playSaved(scenariosNamed(due, scenario), checkout, new Set());
      const ok = scenarios.every(({ state }) => state === "passing");
      return { data: { ...nothing, scenarios }, ok, next: adviceOnScenarios(scenarios) };
    }
    const tryWhole = async (
      failing: ReadonlySet<string>,
    ): Promise<[IntegrationReport[], ScenarioReport[]]> => {
      const whole = named.filter(
        (workflow) => !choices.some((it) => it.workflow === workflow && failing.has(it.cell.id)),
      );
      const plays = playSaved(due, checkout, failing);
      const runs = [testWorkflows(whole, checkout, due[0] && plays), plays] as const;
      // Where one fails, the other still has its files to take away.
      await Promise.allSettled(runs);
      return Promise.all(runs);
    };
    const isWorker = isWorkersSession(project, env);
    const first = await firstTrialOf(
      project,
      isWorker ? [] : named,
      (work) => work(checkout),
      () => tryWhole(new Set()),
    );
    const verdicts = await verifySaved(project, distinctCells(choices), { env, signal });
    // A worker's tests vouch for nothing, so it has no use for these figures.
    if (!isWorker) warningsOnTypes(project, distinctCells(choices)).forEach(warn);
    const cells = verdicts.map(({ evidence, ...verdict }) => {
      const isShown = verdict.passed && !isWorker;
      return { ...verdict, ...(isShown && vouchingOf(cellNamed(project, verdict.id), evidence)) };
    });

    const failing = new Set(cells.filter(({ passed }) => !passed).map(({ id }) => id));
    const [integrations, scenarios] = first && failing.size === 0 ? first : await tryWhole(failing);
    const isRight = scenarios.every(({ state }) => state !== "failing");
    return {
      data: { cells, integrations, scenarios },
      ok: isRight && [...cells, ...integrations].every(({ passed }) => passed),
      next: [
        ...(await adviceToPerson(project, verdicts)),
        ...adviceOnScenarios(scenarios),
        ...adviceOnOpenPoints(cells),
      ],
    };
  },

  describe({ cells, integrations, scenarios }) {
    const lines = cells.map((cell) => {
      const vouching = describeVouching(cell);
      const heading = `${cell.passed ? "✓" : "✗"} ${cell.id}${vouching && `: ${vouching}`}`;
      const isPlain = cell.passed && cell.warnings.length === 0;
      return isPlain
        ? heading
        : `${heading}\n${indent(describeVerdict({ failure: cell.failure, warnings: cell.warnings }))}`;
    });
    const passing = cells.filter(({ passed }) => passed).map(({ checks }) => checks);
    return (
      [
        ...lines,
        ...integrations.map(describeIntegration),
        ...scenarios.map(describeScenario),
        ...(passing.length > 0 ? [describeChecks(passing)] : []),
        ...(cells.length > 0 ? [`${passing.length}/${cells.length} cells pass.`] : []),
        ...sumOfScenarios(scenarios),
      ].join("\n") || "No cell was tested."
    );
  },
});

async function playSaved(
  scenarios: readonly ProjectScenario[],
  checkout: Checkout,
  notPassing: ReadonlySet<string>,
): Promise<ScenarioReport[]> {
  const { project } = checkout.around;
  if (scenarios.length === 0) return [];
  const isWorker = isWorkersSession(project, checkout.env);
  const journal = isWorker
    ? undefined
    : journalOf(project.root, await findRepository(project.root));
  return runScenarios(scenarios, checkout, { notPassing, journal });
}

/** For someone who writes one of these cells: they are done, or are in the wrong folder. */
async function adviceToPerson(project: Project, cells: CellVerdict[]): Promise<NextStep[]> {
  const ledger = journalOf(project.root, await findRepository(project.root)).read();
  const steps = cells.flatMap(({ id, passed }) => {
    const job = ledger.jobOf(id);
    const isByHand = agentNamed(job?.start.agent)?.isPerson;
    if (job?.phase !== "waiting" || !isByHand || !ledger.isLive(job)) return [];
    const { folder } = job.turn?.place ?? job.start;
    if (!existsSync(folder)) return [];
    if (realpathSync(folder) === realpathSync(project.root)) return passed ? adviceOnDone(id) : [];
    return { command: `cd ${shellWord(folder)}`, why: `your work on ${id} is there, not here` };
  });
  return steps.slice(0, 1);
}
