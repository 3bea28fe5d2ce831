import type { Failure } from "../journal/events.js";
import type { ProjectCell } from "../project/cells.js";
import type { Checkout } from "./test-run.js";

export interface CheckResult {
  readonly failure?: Failure;
  /** True where the check had no way to judge this cell. */
  readonly skipped?: boolean;
  /** What is worth knowing, but no reason to refuse the cell. */
  readonly warnings?: readonly string[];
}

export type Check = (cell: ProjectCell, checkout: Checkout) => CheckResult | Promise<CheckResult>;
