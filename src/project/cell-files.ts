import { posix } from "node:path";
import type { WorkerRole } from "../journal/roles.js";
import type { Workflow } from "../manifest/workflow.js";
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

export function filesOfCell({ paths }: Settings, id: string): CellFiles {
  const stem = stemOf(id);
  return {
    contract: posix.join(paths.cells, `${stem}.contract.ts`),
    source: posix.join(paths.cells, `${stem}.ts`),
    test: posix.join(paths.tests, `${stem}.test.ts`),
  };
}

/** It lies beside the cell's tests for the length of one turn, and is never committed. */
export function planFileOf({ files }: { files: CellFiles }): string {
  return files.test.replace(/(\.test)?\.ts$/, ".plan.json");
}

/** workflows/shop/order.edn is tested by test/workflows/shop/order.test.ts. */
export function integrationTestOf({ folders, settings }: Project, { span }: Workflow): string {
  const manifest = posix.relative(`/${folders.workflows}`, `/${span.source.file}`);
  return posix.join(settings.paths.workflowTests, manifest.replace(/\.\w+$/, ".test.ts"));
}

/** The files that a worker may write, from the project's root. */
export function filesOfWorker(cell: { files: CellFiles }, role?: WorkerRole): string[] {
  const { source, test } = cell.files;
  if (role === undefined) return [source, test];
  if (role === "architect") return [planFileOf(cell)];
  return [role === "tester" ? test : source];
}
