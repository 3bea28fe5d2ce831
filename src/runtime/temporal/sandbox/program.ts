import { ActivityFailure, ApplicationFailure, workflowInfo } from "@temporalio/workflow";
import { catalogOf } from "../../checked-workflow.js";
import type { Plan } from "../../steps/plan.js";
import { planIn } from "../program.js";
import { FAILURE_TYPES, LOAD_ACTIVITY, type LoadCall, type Program } from "../protocol.js";
import { runActivity } from "./engine.js";

const LOAD_MS = 10_000;

export interface Loaded {
  readonly program: Program;
  readonly plan: Plan;
}

export function planned(program: Program): Loaded {
  return { program, plan: planIn(catalogOf(program.manifests), workflowInfo().workflowType) };
}

/** The manifests that the workers have now. */
export async function loadProgram(signal: AbortSignal, known?: Loaded): Promise<Loaded> {
  const call: LoadCall = { workflow: workflowInfo().workflowType, known: known?.program.digest };
  const program = await askWorkers(call, signal);
  return known && !program ? known : planned(program as Program);
}

export function askWorkers(call: LoadCall, signal: AbortSignal): Promise<unknown> {
  return runActivity(LOAD_ACTIVITY, call, signal, { startToCloseTimeout: LOAD_MS });
}

/** The failure with which a worker says that it does not serve this workflow. */
export function unservedIn(error: unknown): ApplicationFailure | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  const isOurs =
    cause instanceof ApplicationFailure && cause.type === FAILURE_TYPES.unknownWorkflow;
  return isOurs ? cause : undefined;
}
