import { existsSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { cellsOfProject } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { callAlone } from "../runtime/call-alone.js";
import { own, type Data } from "../runtime/data.js";
import { resourcesFor } from "../runtime/local/supplies.js";
import { stepAt } from "../runtime/steps/items.js";
import type { CellPlan, Plan } from "../runtime/steps/plan.js";
import { stepsWithin } from "../runtime/steps/planner.js";
import type { CellResult, Failure, Supplies } from "../runtime/types.js";
import { inQuotes } from "../syntax/spelling.js";
import { listed } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { load, loadCell, loadShared } from "./code.js";
import type { RecordedCall, ReplayRequest } from "./messages.js";

/** The step that made a call, or else another of the same cell: the manifest may have changed. */
export function stepOfCall(plan: Plan, { id, path }: RecordedCall): CellPlan {
  const steps = stepsWithin(plan).filter((step) => step.kind === "cell");
  const uses = steps.filter(({ place }) => place.id === id);
  const same = stepAt(plan, path);
  const step = same?.kind === "cell" && same.place.id === id ? same : uses[0];
  if (step) return step;
  throw new Refusal("cannot-run", `The workflow ${plan.workflow.id} no longer uses ${id}.`);
}

/** Calls the cell's present code. Resources of the run close as "failed", so that they roll back. */
export async function replayCall(
  project: Project,
  plan: Plan,
  { call, fakes }: ReplayRequest,
  signal: AbortSignal,
): Promise<CellResult> {
  const step = stepOfCall(plan, call);
  if (fakes && !project.settings.sandbox.network) refuseConnections();
  const known = cellsOfProject(project).get(call.id);
  if (fakes && known?.impl?.fakes.length) {
    const names = listed(known.impl.fakes);
    throw new Refusal(
      "cannot-run",
      `${call.id} takes ${names} from its own file, where a replay has no fake for it. Give --live to use the real one.`,
    );
  }
  const cell = known && (await loadCell(project, known));
  const resources = resourcesFor(step, await definitionsOf(project, plan, step, fakes));
  try {
    const lease = await resources.lease();
    const error = call.error as Failure | undefined;
    const given = Object.fromEntries(lease.values);
    const calling = callAlone(step, { cell, input: call.input, resources: given, error, signal });
    return await Promise.race([calling, rejectionOn(signal)]).finally(() =>
      lease.release("failed"),
    );
  } finally {
    await resources.close();
  }
}

/** For the rest of this process, as in the gate: a cell may reach past its resources, to a real service. */
function refuseConnections(): void {
  Socket.prototype.connect = () => {
    throw new Error("A replay on the fakes has no network. Give --live to repeat the real call.");
  };
}

async function definitionsOf(
  project: Project,
  plan: Plan,
  { step: { cell } }: CellPlan,
  fakes: ReplayRequest["fakes"],
): Promise<Supplies["resources"]> {
  if (cell.requires.length === 0) return {};
  if (!fakes) return (await loadShared(project, plan)).resources;
  const { paths } = project.settings;
  const hasFile = existsSync(join(project.root, paths.fakes));
  const makers = ((hasFile ? (await load(project.root, paths.fakes)).fakes : {}) ?? {}) as Data;
  const definitions = cell.requires.map(({ name }) => {
    const make = own(makers, name) as ((fixture?: string) => unknown) | undefined;
    if (typeof make === "function") return [name, { open: () => make(fakes.fixture) }] as const;
    throw new Refusal(
      "cannot-run",
      `Add a fake of ${inQuotes(name)} to the export "fakes" of ${paths.fakes}, or give --live to use the real one.`,
    );
  });
  return Object.fromEntries(definitions);
}

function rejectionOn(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason as Error));
  });
}
