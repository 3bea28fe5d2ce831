import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { ApplicationFailure } from "@temporalio/activity";
import { inQuotes } from "../../syntax/spelling.js";
import { preview } from "../data.js";
import { CompileError } from "../errors.js";
import { Masker } from "../secrets/masker.js";
import { serveCell, serveFunction, withHeartbeat } from "./activities.js";
import { deploy, type Deployment, type ServedCell } from "./deployment.js";
import { bytesOf } from "./payload.js";
import {
  DEFAULT_PAYLOAD_BYTES,
  FAILURE_TYPES,
  FUNCTION_ACTIVITY,
  LOAD_ACTIVITY,
  type CellCall,
  type FunctionCall,
  type Limits,
  type LoadCall,
  type Program,
} from "./protocol.js";
import type { TemporalWorker, TemporalWorkerOptions } from "./types.js";

/** What `Worker.create` needs to serve these workflows. Throws a CompileError, as `compile` does. */
export function temporalWorker(options: TemporalWorkerOptions): TemporalWorker {
  const deployment = deploy(options);
  const { servedCells } = deployment;
  const program = programOf(options);
  const { limits } = program;
  const cells = servedCells.map((first) => {
    const { id } = first.plan.step.cell;
    const activity = (call: CellCall): Promise<unknown> =>
      withHeartbeat(limits, () =>
        serveCell(servedCellFor(call, id, servedCells) ?? first, call, limits),
      );
    return [id, activity] as const;
  });
  return {
    workflowsPath: fileURLToPath(new URL("workflow.js", import.meta.url)),
    activities: {
      ...Object.fromEntries(cells),
      [LOAD_ACTIVITY]: (call: LoadCall) => Promise.resolve(load(call, deployment, program)),
      [FUNCTION_ACTIVITY]: (call: FunctionCall) => callFunction(call, deployment, limits),
    },
    async close() {
      const closings = await Promise.allSettled(
        servedCells.map(({ resources }) => resources.close()),
      );
      for (const closing of closings) if (closing.status === "rejected") throw closing.reason;
    },
  };
}

function programOf(options: TemporalWorkerOptions): Program {
  const { manifests, heartbeatMs = 30_000, attemptMs = 86_400_000 } = options;
  const { maxAttempts = 10, maxPayloadBytes = DEFAULT_PAYLOAD_BYTES } = options;
  const limits = { heartbeatMs, attemptMs, maxAttempts, maxPayloadBytes };
  for (const [name, value] of Object.entries(limits)) {
    if (Number.isSafeInteger(value) && value > 0) continue;
    throw new RangeError(`${name} is ${preview(value)}, where a whole number above 0 is due.`);
  }
  const bytes = bytesOf(manifests);
  // They travel beside a run's data when it moves to a new history.
  if (bytes > maxPayloadBytes / 2) {
    const message =
      `The manifests take ${bytes} bytes, over half of the ${maxPayloadBytes} that a payload ` +
      "holds. Give this worker only those that its workflows use.";
    throw new CompileError([{ kind: "workflow", name: "", message }]);
  }
  const digest = createHash("sha256").update(JSON.stringify({ manifests, limits })).digest("hex");
  return { digest, manifests, limits };
}

/** Undefined for a run that began under a manifest in which the cell stood elsewhere. */
function servedCellFor(
  call: CellCall,
  id: string,
  all: readonly ServedCell[],
): ServedCell | undefined {
  const path = JSON.stringify(call.path);
  return all.find(
    ({ workflow, plan: { place } }) =>
      place.id === id && workflow === call.workflow && JSON.stringify(place.path) === path,
  );
}

function load(call: LoadCall, { workflows }: Deployment, program: Program): Program | undefined {
  if (workflows.has(call.workflow)) return call.known === program.digest ? undefined : program;
  const served = [...workflows.keys()].map(inQuotes).join(", ");
  throw ApplicationFailure.create({
    type: FAILURE_TYPES.unknownWorkflow,
    message: `The worker does not serve the workflow ${inQuotes(call.workflow)}. It serves ${served}.`,
    nonRetryable: true,
  });
}

function callFunction(
  { name, argument, place }: FunctionCall,
  { workflows, servedCells }: Deployment,
  limits: Limits,
): Promise<unknown> {
  const found = [...workflows.values()].find(({ functions }) => functions.has(name));
  const call = found?.functions.get(name);
  if (!found || !call) throw new Error(`The worker has no function ${name}.`);
  // A merge is given a list of maps.
  const masker = new Masker(found.secrets).learn(...[argument].flat());
  const isInterceptor = servedCells.some(
    ({ plan }) => plan.place.id === place.id && plan.pre.includes(name),
  );
  const work = async (): Promise<unknown> => {
    const returned = await call(argument, place);
    // An interceptor may change its argument in place, and this one is a copy.
    return isInterceptor ? (returned ?? argument) : returned;
  };
  return withHeartbeat(limits, () => serveFunction(work, masker, limits));
}
