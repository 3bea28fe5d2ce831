import { posix } from "node:path";
import type { WorkerRole } from "../journal/roles.js";
import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import type { Implementation, Workflow } from "../manifest/workflow.js";
import { stemOf } from "../system/slug.js";
import type { Project } from "./project.js";
import type { Settings } from "./settings.js";

/** Paths from the project's root. */
export interface CellFiles {
  /** Generated from the manifest. */
  readonly contract: string;
  /** The worker's. */
  readonly source: string;
  /** The worker's. */
  readonly test: string;
}

/** Of the files that `impl` may name. */
export const CODE_ENDING = /\.m?[jt]s$/;

/** The contract lies beside the code. The test stays where the project's runner is known to look. */
export function filesOfCell(
  { paths, testSuffix }: Settings,
  id: string,
  impl?: Implementation,
): CellFiles {
  const stem = stemOf(id);
  const source = impl?.file ?? posix.join(paths.cells, `${stem}.ts`);
  const named = impl && impl.name !== DEFAULT_EXPORT ? `.${impl.name}` : "";
  return {
    contract: `${source.replace(CODE_ENDING, "")}${named}.contract.ts`,
    source,
    test: posix.join(paths.tests, `${stem}${testSuffix}.ts`),
  };
}

/** It lies beside the cell's tests for the length of one turn, and is never committed. */
export function planFileOf({ files }: { files: CellFiles }): string {
  return files.test.replace(/(\.test|\.spec)?\.ts$/, ".plan.json");
}

/** workflows/shop/order.edn is tested by test/workflows/shop/order.test.ts. */
export function integrationTestOf({ folders, settings }: Project, { span }: Workflow): string {
  const manifest = posix.relative(`/${folders.workflows}`, `/${span.source.file}`);
  return posix.join(
    settings.paths.workflowTests,
    manifest.replace(/\.\w+$/, `${settings.testSuffix}.ts`),
  );
}

/** The files that a worker may write, from the project's root. */
export function filesOfWorker(cell: { files: CellFiles }, role?: WorkerRole): string[] {
  const { source, test } = cell.files;
  if (role === undefined) return [source, test];
  if (role === "architect") return [planFileOf(cell)];
  return [role === "tester" ? test : source];
}
