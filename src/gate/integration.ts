import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import type { Failure } from "../journal/events.js";
import type { Workflow } from "../manifest/workflow.js";
import { integrationTestOf } from "../project/cell-files.js";
import { cellsOfProject } from "../project/cells.js";
import { maskedJson } from "../runtime/as-json.js";
import { blameOf, MOST_QUOTED_BYTES, type EndedRun } from "../runtime/blame.js";
import { Masker } from "../runtime/secrets/masker.js";
import { secretsOf } from "../runtime/secrets/workflow-secrets.js";
import { abridged } from "../schema/abridge.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText } from "../system/text-file.js";
import type { Checkout } from "./checkout.js";
import { keepReceivedInputs } from "./inputs/received.js";
import { isKeptApart } from "./runners/confinement.js";
import { runTestFile } from "./runners/test-run.js";
import { failureWithoutKeys, type IntegrationReport } from "./verdict.js";

export const INTEGRATION_CHECK = "integration";

export interface Integration {
  readonly failure?: Failure;
  /** The id of the cell that the trace blames. */
  readonly culprit?: string;
}

type IntegrationRun = Integration & { readonly runs: EndedRun[] };

/**
 * Tries each of these workflows as a whole, where it has a test. `test` and `verify` both do.
 * `beside` is other work that runs the project's code meanwhile.
 */
export async function testWorkflows(
  workflows: readonly Workflow[],
  checkout: Checkout,
  beside?: Promise<unknown>,
): Promise<IntegrationReport[]> {
  const { project } = checkout.around;
  // Tests that can reach a database or a port must have it to themselves.
  const areApart = isKeptApart(checkout, [...cellsOfProject(project).values()]);
  const results = areApart ? await runSideBySide(workflows, checkout) : [];
  await Promise.allSettled([beside]);
  // They may still have met in a file, so only a failure with nothing beside it counts.
  const hadCompany = beside !== undefined || results.filter(Boolean).length > 1;
  for (const [at, workflow] of workflows.entries()) {
    if (!areApart || (hadCompany && results[at]?.failure))
      results[at] = await runIntegration(workflow, checkout);
  }
  return workflows.flatMap((workflow, at) => {
    if (!results[at]) return [];
    // In this order, whichever ended first: a cell keeps the inputs of the last test that ran it.
    const { runs, ...result } = results[at];
    keepReceivedInputs(project, runs);
    const file = integrationTestOf(project, workflow);
    return { workflow: workflow.id, file, passed: !result.failure, ...result };
  });
}

async function runSideBySide(
  workflows: readonly Workflow[],
  checkout: Checkout,
): Promise<(IntegrationRun | undefined)[]> {
  const limit = pLimit(availableParallelism());
  const runs = workflows.map((workflow) => limit(() => runIntegration(workflow, checkout)));
  // Where one fails, the others still have their files to take away.
  await Promise.allSettled(runs);
  return Promise.all(runs);
}

/** Runs the workflow's integration test. Undefined where it has none. */
export async function testIntegration(
  workflow: Workflow,
  checkout: Checkout,
): Promise<Integration | undefined> {
  const result = await runIntegration(workflow, checkout);
  if (result) keepReceivedInputs(checkout.around.project, result.runs);
  return result && { failure: result.failure, culprit: result.culprit };
}

async function runIntegration(
  workflow: Workflow,
  checkout: Checkout,
): Promise<IntegrationRun | undefined> {
  const file = integrationTestOf(checkout.around.project, workflow);
  if (!existsSync(join(checkout.folder, file))) return undefined;
  return withScratchFolder(async (scratch) => {
    const traces = join(scratch, "traces");
    const env = { ...checkout.env, MYCELIUM_TRACE_FILE: traces };
    const cells = [...cellsOfProject(checkout.around.project).values()].filter(({ workflows }) =>
      workflows.includes(workflow.id),
    );
    const { fault, output } = await runTestFile({ ...checkout, env, cells }, file, {
      isLarge: true,
    });
    const lines = (readText(traces) ?? "").split("\n").slice(0, -1);
    // The project may have a library of its own, from before runs masked their secrets.
    const secrets = secretsOf(workflow);
    const runs = lines.map(
      (line) => maskedJson(JSON.parse(line) as object, new Masker(secrets)) as EndedRun,
    );
    if (fault === undefined) return { runs };
    const blame = runs.map(blameOf).findLast(Boolean);
    const shown = (value: unknown): string | undefined =>
      value === undefined ? undefined : JSON.stringify(abridged(value, MOST_QUOTED_BYTES), null, 2);
    const failure = {
      check: INTEGRATION_CHECK,
      summary: `The tests in ${file} ${fault}.${blame ? ` ${abridged(blame.message, MOST_QUOTED_BYTES)}` : ""}`,
      detail: output,
      input: shown(blame?.input),
      output: shown(blame?.output),
    };
    return { failure: failureWithoutKeys(failure, checkout.env), culprit: blame?.id, runs };
  });
}
