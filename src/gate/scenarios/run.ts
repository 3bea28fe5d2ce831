// Runs scenarios as an integration test is run: as a test file, which here the gate writes.
import { rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Journal } from "../../journal/journal.js";
import {
  scenarioResultSchema,
  type ScenarioReport,
  type ScenarioResult,
} from "../../journal/scenarios.js";
import { Catalog } from "../../manifest/catalog.js";
import { partOf } from "../../manifest/copies.js";
import { dataOf } from "../../manifest/scenario-data.js";
import type { Workflow } from "../../manifest/workflow.js";
import { importClauseOf } from "../../project/cell-code.js";
import { cellsOfProject, helpersBehind, type ProjectCell } from "../../project/cells.js";
import { workflowsWithin } from "../../project/conductors.js";
import type { Project } from "../../project/project.js";
import { cellIdsOfScenario, type ProjectScenario } from "../../project/scenarios.js";
import { errorsIn } from "../../project/selection.js";
import { provides } from "../../project/source/resource-declarations.js";
import { importPath } from "../../project/surroundings.js";
import { needsOf } from "../../runtime/local/supplies.js";
import { prepare } from "../../runtime/prepare.js";
import { Masker } from "../../runtime/secrets/masker.js";
import { manifestsOf } from "../../scaffold/bundle.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { DIALECTS } from "../../scaffold/test-dialects.js";
import { objectOf } from "../../schema/literal.js";
import { locationOf } from "../../syntax/source.js";
import { withoutKeys } from "../../system/keys.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import { readText } from "../../system/text-file.js";
import { codeIn, type Checkout } from "../checkout.js";
import { keepScenarioInputs } from "../inputs/received.js";
import { withRoomForFakes } from "../probe/instrument.js";
import { shippedProgram } from "../probe/start.js";
import { temporaryNameFor, withFiles } from "../runners/temporary-files.js";
import { runTestFile } from "../runners/test-run.js";
import { REQUEST_FILE, RESULTS_FILE, type Played, type Request } from "./protocol.js";
import { remember } from "./record.js";
import { passesFileOf } from "./runs-file.js";

export interface ScenarioTrial {
  /** Cells that are written, and that a scenario must wait for all the same. */
  readonly notPassing: ReadonlySet<string>;
  /** Where the results are remembered for `status`. */
  readonly journal?: Journal;
}

const NOTHING = { runs: [], received: [], reached: [] };

export async function runScenarios(
  scenarios: readonly ProjectScenario[],
  checkout: Checkout,
  { notPassing, journal }: ScenarioTrial,
): Promise<ScenarioReport[]> {
  const { project } = checkout.around;
  const played: Played[] = [];
  // One that ends the process, or never ends, must not take the others with it.
  while (played.length < scenarios.length) {
    played.push(...(await play(scenarios.slice(played.length), checkout, notPassing)));
    checkout.signal.throwIfAborted();
  }
  // A failure ends an earlier pass, whatever its cause.
  if (played.some(({ state }) => state === "failing"))
    rmSync(passesFileOf(project.root), { force: true });
  const received = played.flatMap((it) => it.received);
  keepScenarioInputs(project, received);
  return scenarios.map((scenario, at) => {
    const one = withHelpers(played[at] as Played, cellsOfProject(project));
    const report = reportOf(scenario, one);
    if (journal) remember(journal, checkout, scenario, report, one);
    return report;
  });
}

/** A cell's helpers have a part in whatever it does. */
function withHelpers(played: Played, cells: ReadonlyMap<string, ProjectCell>): Played {
  const behind = (id: string): string[] => {
    const cell = cells.get(id);
    return cell
      ? helpersBehind(cell)
          .map((helper) => helper.id)
          .reverse()
      : [];
  };
  const suspects = played.suspects?.flatMap((suspect) => [
    suspect,
    ...behind(suspect.id).map((id) => ({ ...suspect, id, calls: [] })),
  ]);
  return {
    ...played,
    reached: [...new Set(played.reached.flatMap((id) => [id, ...behind(id)]))],
    suspects: suspects?.filter(({ id }, at) => suspects.findIndex((it) => it.id === id) === at),
  };
}

export function reportOf(
  { owner, scenario }: ProjectScenario,
  played: ScenarioResult,
): ScenarioReport {
  const result = scenarioResultSchema.parse(played);
  const run = result.state === "failing" ? scenario.runs[result.run ?? -1] : undefined;
  const value = run?.output && result.wrong && partOf(run.output, result.wrong.key);
  const place = value?.source === scenario.span.source ? value : (run?.span ?? scenario.span);
  const { file, range } = locationOf(place);
  const isChain = scenario.runs.length > 1 && run;
  const step = isChain && `${run.resumes === undefined ? "run" : "resume"} of ${run.workflow.name}`;
  const message = step
    ? `In step ${(result.run ?? 0) + 1}, the ${step}: ${result.message}`
    : result.message;
  return {
    workflow: owner.id,
    name: scenario.name,
    file,
    line: range.start.line + 1,
    ...result,
    message,
  };
}

/** Gives at least one result. */
async function play(
  scenarios: readonly ProjectScenario[],
  checkout: Checkout,
  notPassing: ReadonlySet<string>,
): Promise<Played[]> {
  const { around, folder, env } = checkout;
  const { project } = around;
  const known = cellsOfProject(project);
  const all = [...new Set(scenarios.flatMap(cellIdsOfScenario))].flatMap(
    (id) => known.get(id) ?? [],
  );
  if (all.some(({ language }) => language)) {
    const message = "Only the cells of a TypeScript project can be run.";
    return scenarios.map(() => ({ ...NOTHING, state: "waiting", message }));
  }
  const lackOf = (cell: ProjectCell): string | undefined => {
    if (isUnwritten(cell, readText(join(folder, cell.files.source)))) return "is not written yet";
    return notPassing.has(cell.id) ? "does not pass yet" : undefined;
  };
  const unready = new Map<string, string>();
  for (const cell of all) {
    const helper = helpersBehind(cell).find(lackOf);
    const lack = lackOf(cell) ?? (helper && `uses ${helper.id}, and that ${lackOf(helper)}`);
    if (lack !== undefined) unready.set(cell.id, lack);
  }
  const cells = all.filter(({ id, isStep }) => isStep && !unready.has(id));
  const request: Request = {
    manifests: Object.fromEntries(manifestsOf(project)),
    scenarios: scenarios.map(({ owner, scenario }) => ({
      workflow: owner.id,
      name: scenario.name,
    })),
    unready: Object.fromEntries(unready),
    fakesInFile: Object.fromEntries(
      cells.flatMap(({ id, impl }) => (impl?.fakes.length ? [[id, impl.fakes]] : [])),
    ),
    fakesFile: project.settings.paths.fakes,
  };
  return withScratchFolder(async (scratch) => {
    writeFileSync(join(scratch, REQUEST_FILE), JSON.stringify(request));
    const { file, files } = testFilesFor(scenarios, cells, checkout, scratch);
    const run = await withFiles(folder, files, () =>
      runTestFile({ ...checkout, cells }, file, { ours: [file], isLarge: true }),
    );
    const text = withoutKeys(readText(join(scratch, RESULTS_FILE)) ?? "", env);
    const played = text
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line) as Played);
    const hasBegun = readText(join(scratch, RESULTS_FILE)) !== undefined;
    // It may only have run out of the time that the earlier ones took.
    if (played.length === scenarios.length || (played.length > 0 && run.timedOut)) return played;
    const message = run.timedOut
      ? `It did not end within ${project.settings.testSeconds} s.`
      : hasBegun
        ? "It ended the process, or never settled."
        : "Its cells or the fakes do not load.";
    const reached = cells.map(({ id }) => id);
    const detail = withoutSecrets(withoutKeys(run.output, env), scenarios, project.catalog);
    const cut = { ...NOTHING, reached, state: "failing", message, detail } as const;
    return hasBegun ? [...played, cut] : scenarios.map(() => cut);
  });
}

/** The process that knew the runs' secrets is gone, and left only those that the scenarios give. */
function withoutSecrets(
  text: string,
  scenarios: readonly ProjectScenario[],
  catalog: Catalog,
): string {
  return scenarios.reduce((rest, { scenario, workflows }) => {
    const inputs = scenario.runs.map(({ input }) => input && dataOf(input).json);
    return workflows.filter(isSound).reduce((left, workflow) => {
      return new Masker(prepare(workflow, catalog).secrets).learn(...inputs).message(left);
    }, rest);
  }, text);
}

/** One that has errors says so when its scenario is played. */
function isSound(workflow: Workflow): boolean {
  return errorsIn(workflowsWithin(workflow)).length === 0;
}

const knownNeeds = new WeakMap<Workflow, ReturnType<typeof needsOf> | undefined>();

/** What runs of these workflows need, besides their cells. */
export function suppliesOf(
  { catalog }: Project,
  workflows: readonly Workflow[],
): { resources: string[]; hasFunctions: boolean } {
  const needs = workflows.flatMap((workflow) => {
    if (!knownNeeds.has(workflow))
      knownNeeds.set(workflow, isSound(workflow) ? needsOf(prepare(workflow, catalog)) : undefined);
    return knownNeeds.get(workflow) ?? [];
  });
  return {
    resources: needs.flatMap((it) => [...it.resources.keys()]),
    hasFunctions: needs.some(({ functions }) => functions.size > 0),
  };
}

function testFilesFor(
  scenarios: readonly ProjectScenario[],
  cells: readonly ProjectCell[],
  checkout: Checkout,
  scratch: string,
): { file: string; files: Record<string, string> } {
  const { around } = checkout;
  const { settings } = around.project;
  // Beside a cell's test, where the project's runner is known to look.
  const file = temporaryNameFor(
    cells[0]?.files.test ?? posix.join(settings.paths.tests, "scenarios.test.ts"),
  );
  const from = (other: string): string => importPath(around, file, other);
  const files: Record<string, string> = {};
  const imports = cells.map((cell, at) => {
    const {
      impl,
      files: { source },
    } = cell;
    if (!impl?.fakes.length)
      return `import ${importClauseOf(cell, `cell${at}`)} from ${from(source)};`;
    // The cell's own file would open the real thing.
    const copy = temporaryNameFor(source);
    files[copy] = withRoomForFakes(codeIn({ ...checkout, cell }), impl) ?? "";
    return `import { instantiate as cell${at} } from ${from(copy)};`;
  });
  const { resources, hasFunctions } = suppliesOf(
    around.project,
    scenarios.flatMap((it) => it.workflows),
  );
  const hasFakes = [...resources, ...cells.flatMap(({ requires }) => requires)].some((name) =>
    provides(around.fakes, name),
  );
  const dialect = DIALECTS[around.runner];
  const code = `{ cells: ${objectOf(cells.map(({ id }, at) => [id, `cell${at}`]))}, fakes, functions }`;
  files[file] = `// @ts-nocheck
import { createRequire } from "node:module";
${[...dialect.imports, ...imports].join("\n")}
${hasFakes ? `import { fakes } from ${from(settings.paths.fakes)};` : "const fakes = {};"}
${hasFunctions ? `import { functions } from ${from(settings.paths.resources)};` : "const functions = {};"}
${dialect.patientTest(`() => ${shippedProgram("scenarios")}.playAll(${JSON.stringify(scratch)}, ${code})`)}
`;
  return { file, files };
}
