import { ActivityFailure, ApplicationFailure, workflowInfo } from "@temporalio/workflow";
import { Catalog } from "../../../manifest/catalog.js";
import { manifestsInMemory } from "../../../manifest/files.js";
import { prepare } from "../../prepare.js";
import type { Plan } from "../../steps/plan.js";
import { FAILURE_TYPES, LOAD_ACTIVITY, type LoadCall, type Program } from "../protocol.js";
import { runActivity } from "./engine.js";

const LOAD_MS = 10_000;

export interface Loaded {
  readonly program: Program;
  readonly plan: Plan;
}

export function planned(program: Program): Loaded {
  const catalog = new Catalog(manifestsInMemory(program.manifests));
  const file = catalog.workflowsWithId(workflowInfo().workflowType)[0]?.source.file;
  const workflow = catalog.workflowIn(file ?? "");
  if (!workflow) throw new Error("The worker's manifests lack the workflow that it serves.");
  return { program, plan: prepare(workflow, catalog) };
}

/** The manifests that the workers have now. */
export async function loadProgram(signal: AbortSignal, known?: Loaded): Promise<Loaded> {
  const call: LoadCall = { workflow: workflowInfo().workflowType, known: known?.program.digest };
  const program = await runActivity(LOAD_ACTIVITY, call, signal, { startToCloseTimeout: LOAD_MS });
  return known && !program ? known : planned(program as Program);
}

/** The failure with which a worker says that it does not serve this workflow. */
export function unservedIn(error: unknown): ApplicationFailure | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  const isOurs =
    cause instanceof ApplicationFailure && cause.type === FAILURE_TYPES.unknownWorkflow;
  return isOurs ? cause : undefined;
}
