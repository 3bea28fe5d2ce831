import { existsSync } from "node:fs";
import { join } from "node:path";
import { withCleanCheckout } from "../gate/checkout.js";
import { testIntegration } from "../gate/integration.js";
import { runScenarios } from "../gate/scenarios/run.js";
import { describeScenario, failureForWorker, failureOfScenario } from "../gate/scenarios/words.js";
import type { IntegrationReport } from "../gate/verdict.js";
import { fingerprintOf, recordVerdict } from "../gate/verification.js";
import type { Failure } from "../journal/events.js";
import type { ScenarioReport } from "../journal/scenarios.js";
import { inTurn } from "../journal/turns.js";
import type { Workflow } from "../manifest/workflow.js";
import type { BuildContext } from "../project/build-context.js";
import { integrationTestOf } from "../project/cell-files.js";
import { cellIdsOf, type ProjectCell } from "../project/cells.js";
import { scenariosAbout } from "../project/scenarios.js";
import { cellsIn, unfinishedAt, verifyUnverifiedAt } from "./assess.js";
import type { BuildTarget } from "./target.js";

export interface Reassignment {
  /** How often a blamed cell may go back to a worker. */
  readonly rounds: number;
  /** True where new code for the cell has reached this branch. */
  readonly rebuild: (cell: ProjectCell) => Promise<boolean>;
  readonly handOver?: HandOver;
}

/** The user's word that a scenario is right, so that the cells behind its wrong value go to workers. */
export interface HandOver {
  readonly scenario: string;
  /** Those that may still go. Each goes once. */
  readonly cells: Set<string>;
}

/** How a workflow did as a whole. */
export interface WholeTrial {
  /** Of its integration test, where that was due. */
  readonly test?: IntegrationReport;
  readonly scenarios: readonly ScenarioReport[];
  /** The first of either. */
  readonly failure?: Failure;
  /** The cell that is failing from now on, and why. */
  readonly blamed?: { readonly cell: ProjectCell; readonly why: string; readonly isHanded?: true };
}

/**
 * Runs the workflow's scenarios and, once every cell passes, its integration test. A cell that they
 * blame is built again. Undefined where there is nothing to run.
 */
export async function integrate(
  context: BuildContext,
  workflow: Workflow,
  target: BuildTarget,
  { rounds, rebuild, handOver }: Reassignment,
): Promise<WholeTrial | undefined> {
  const { journal, signal, report } = context;
  if (signal.aborted) return undefined;
  return inTurn(journal, { queue: `integration ${target.name}`, signal }, async () => {
    for (let round = 0; ;) {
      const trial = await integrateAt(context, workflow, await target.tip(), handOver);
      if (!trial) return undefined;
      const { test, failure, blamed } = trial;
      const top = target.lineage[0] === workflow.id ? undefined : target.lineage[0];
      if (test ?? failure ?? trial.scenarios.every(({ state }) => state === "passing")) {
        journal.append({
          type: "integrated",
          workflow: workflow.id,
          top,
          failure,
          culprit: blamed?.cell.id,
        });
      }
      if (!blamed || (!blamed.isHanded && round++ >= rounds)) return trial;
      report(`${blamed.cell.id}: reassigned, since ${blamed.why}`);
      const unfinished = async (): Promise<ProjectCell[]> =>
        unfinishedAt(context, await target.tip(), workflow);
      const known = await unfinished();
      if (!(await rebuild(blamed.cell))) return trial;
      // A helper's new code voids the verdicts on its users. Only one that now fails gets a worker.
      for (const user of await unfinished())
        if (!known.includes(user) && !(await rebuild(user))) return trial;
    }
  });
}

/** Tries these workflows as a whole in a commit, in this order, until one fails. */
export async function firstIntegrationFailure(
  context: BuildContext,
  workflows: readonly Workflow[],
  commit: string,
): Promise<(Failure & { scenario?: ScenarioReport }) | undefined> {
  for (const workflow of workflows) {
    const { test, failure, scenarios = [] } = (await integrateAt(context, workflow, commit)) ?? {};
    const scenario = test?.failure ? undefined : scenarios.find(({ state }) => state === "failing");
    if (failure) return { ...failure, scenario };
    for (const report of scenarios) context.report(describeScenario(report));
  }
  return undefined;
}

async function integrateAt(
  context: BuildContext,
  workflow: Workflow,
  commit: string,
  handOver?: HandOver,
): Promise<WholeTrial | undefined> {
  const { project, journal, cells } = context;
  const file = integrationTestOf(project, workflow);
  const due = scenariosAbout(project, [workflow]);
  const hasTest = existsSync(join(project.root, file));
  if (!hasTest && due.length === 0) return undefined;
  // A scenario that is handed over must run, also through code that has only never been verified.
  const handed = due.filter(({ scenario }) => scenario.name === handOver?.scenario);
  const onTheirWay = handed.flatMap(({ workflows }) => workflows);
  await verifyUnverifiedAt(context, commit, cellsIn(context, onTheirWay));
  const played = due.flatMap(({ workflows }) => workflows);
  const unfinished = await unfinishedAt(context, commit, workflow, ...played);
  const isWhole = !unfinished.some(({ workflows }) => workflows.includes(workflow.id));
  if (!isWhole && due.length === 0) return undefined;
  const notPassing = new Set(unfinished.map(({ id }) => id));
  return withCleanCheckout(context, commit, async (checkout) => {
    const result = isWhole ? await testIntegration(workflow, checkout) : undefined;
    const test = result && { workflow: workflow.id, file, passed: !result.failure, ...result };
    const scenarios = await runScenarios(due, checkout, { notPassing, journal });
    const failed = scenarios.find(({ state }) => state === "failing");
    const failure = test?.failure ?? (failed && failureOfScenario(failed));
    const blame = blameOf(test, scenarios, new Set(cellIdsOf(workflow)), handOver);
    const cell = blame && cells.get(blame.id);
    if (!cell) return { test, scenarios, failure };
    const fingerprint = fingerprintOf(cell, project.settings, checkout.folder);
    recordVerdict(journal, cell, { ...fingerprint, failure: blame.failure, delivered: false });
    return { test, scenarios, failure, blamed: { ...blame, cell } };
  });
}

/** A throw or a broken contract blames its cell. A wrong value blames none until the user hands it over. */
function blameOf(
  test: IntegrationReport | undefined,
  scenarios: readonly ScenarioReport[],
  ownCells: ReadonlySet<string>,
  handOver: HandOver | undefined,
): { id: string; failure?: Failure; why: string; isHanded?: true } | undefined {
  if (test?.culprit !== undefined) {
    const why = `${test.file} fails and its trace blames this cell`;
    return { id: test.culprit, failure: test.failure, why };
  }
  const blame = (
    report: ScenarioReport,
    id: string,
  ): { id: string; failure: Failure; why: string } => {
    const why = `it has a part in the scenario ${JSON.stringify(report.name)}, which fails`;
    return { id, failure: failureForWorker(report, id), why };
  };
  for (const report of scenarios) {
    if (report.culprit !== undefined && ownCells.has(report.culprit))
      return blame(report, report.culprit);
    if (report.name !== handOver?.scenario) continue;
    const suspect = report.suspects?.find(({ id }) => ownCells.has(id) && handOver.cells.has(id));
    if (!suspect) continue;
    handOver.cells.delete(suspect.id);
    return { ...blame(report, suspect.id), isHanded: true };
  }
  return undefined;
}
