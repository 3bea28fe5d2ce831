import { inQuotes } from "../syntax/spelling.js";
import { callAlone } from "./call-alone.js";
import { catalogOf } from "./checked-workflow.js";
import { CompileError } from "./errors.js";
import { prepare } from "./prepare.js";
import { stepsWithin } from "./steps/planner.js";
import type { CellFunction, CellResult, Data, Failure } from "./types.js";

export interface TestCellOptions {
  readonly manifests: Readonly<Record<string, string>>;
  /** Its code. A cell that has a prompt has none, and is given a model among its resources. */
  readonly cell?: CellFunction;
  readonly input: Data;
  /** The resources themselves, by name. Nothing is opened or closed. */
  readonly resources?: Data;
  /** The workflow whose contract counts. By default, the first that uses the cell. */
  readonly workflow?: string;
  /** For a cell that handles errors: what it finds in `context.error`. */
  readonly error?: Failure;
  readonly signal?: AbortSignal;
}

/** Calls one cell under its contract, with no policy, transform or interceptor around it. */
export async function testCell(id: string, options: TestCellOptions): Promise<CellResult> {
  const name = id.replace(/^:/, "");
  const wanted = options.workflow?.replace(/^:/, "");
  const catalog = catalogOf(options.manifests);
  const candidates = catalog.workflows().filter(({ id }) => wanted === undefined || id === wanted);
  const user = candidates.find(({ steps }) =>
    [...steps.values()].some((step) => step.kind === "cell" && step.cell.id === name),
  );
  // With no user, a manifest's errors may be what hides the cell, and preparing it tells them.
  const plan = (user ? [user] : candidates)
    .flatMap((workflow) => stepsWithin(prepare(workflow, catalog)))
    .find((step) => step.kind === "cell" && step.place.id === name);
  if (plan?.kind !== "cell") {
    const message = `No workflow${wanted === undefined ? "" : ` ${inQuotes(wanted)}`} uses the cell ${name}.`;
    throw new CompileError([{ kind: "cell", name, message }]);
  }
  if (!options.cell && !plan.step.cell.prompt) {
    throw new CompileError([{ kind: "cell", name, message: `The cell ${name} is not supplied.` }]);
  }
  return callAlone(plan, options);
}
