import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Workflow } from "../../manifest/workflow.js";
import type { Failure } from "../../project/journal/events.js";
import type { Project } from "../../project/project.js";
import { type Bench, runTestFile } from "./test-run.js";
import { failureWithoutKeys } from "./verify.js";

export const INTEGRATION_CHECK = "integration";

export interface Integration {
  readonly failure?: Failure;
  /** The id of the cell that the trace blames. */
  readonly culprit?: string;
}

/** workflows/shop/order.edn is tested by test/workflows/shop/order.test.ts. */
export function integrationTestOf({ folders, settings }: Project, { span }: Workflow): string {
  const manifest = posix.relative(`/${folders.workflows}`, `/${span.source.file}`);
  return posix.join(settings.paths.workflowTests, manifest.replace(/\.\w+$/, ".test.ts"));
}

/** Runs the workflow's integration test. Undefined where it has none. */
export async function testIntegration(
  workflow: Workflow,
  bench: Bench,
): Promise<Integration | undefined> {
  const file = integrationTestOf(bench.around.project, workflow);
  if (!existsSync(join(bench.folder, file))) return undefined;
  const { fault, output } = await runTestFile(bench, file);
  if (fault === undefined) return {};
  const failure = {
    check: INTEGRATION_CHECK,
    summary: `The tests in ${file} ${fault}.`,
    detail: output,
  };
  return { failure: failureWithoutKeys(failure, bench.env) };
}
