import type { Failure } from "../../project/journal/events.js";
import type { ProjectCell } from "../cells.js";
import type { Bench } from "./test-run.js";

export interface CheckResult {
  readonly failure?: Failure;
  /** True where the check had no way to judge this cell. */
  readonly skipped?: boolean;
  /** What is worth knowing, but no reason to refuse the cell. */
  readonly warnings?: readonly string[];
}

export type Check = (cell: ProjectCell, bench: Bench) => CheckResult | Promise<CheckResult>;
