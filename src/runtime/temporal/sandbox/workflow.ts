// Runs in Temporal's sandbox, and is replayed from its history: nothing here may do I/O.
import {
  allHandlersFinished,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  condition,
  workflowInfo,
} from "@temporalio/workflow";
import { START } from "../../../manifest/workflow.js";
import { Interruption } from "../../steps/interruption.js";
import { interrupted } from "../../steps/result.js";
import type { RunResult } from "../../types.js";
import {
  FAILURE_TYPES,
  LOAD_WORKFLOW,
  type LoadCall,
  type Report,
  type StartOptions,
} from "../protocol.js";
import { Execution, type CarriedOver } from "./execution.js";
import { Mailbox } from "./mailbox.js";
import { askWorkers, loadProgram, planned, unservedIn } from "./program.js";

/** As the default export it serves every Workflow Type, which is the id of the workflow to run. */
export default function run(
  input: unknown = {},
  options: StartOptions = {},
  carriedOver?: unknown,
): Promise<unknown> {
  const interruption = new Interruption();
  if (workflowInfo().workflowType === LOAD_WORKFLOW) {
    return askWorkers(input as LoadCall, interruption.signal).catch((error: unknown) => {
      throw unservedIn(error) ?? error;
    });
  }
  CancellationScope.current().cancelRequested.catch(() => {
    interruption.interrupt({ kind: "cancelled", message: "was cancelled" });
  });
  // The step logic ends its own work when it is interrupted, and so leaves a trace.
  return CancellationScope.nonCancellable(async () => {
    const carried = workflowInfo().continuedFromExecutionRunId
      ? (carriedOver as CarriedOver)
      : undefined;
    const mailbox = new Mailbox(carried?.answers ?? [], carried?.taken);
    const running = carried
      ? new Execution(planned(carried.program), options, mailbox, interruption).arrive(carried)
      : begin(input, options, mailbox, interruption);
    mailbox.open();
    return end(await running, mailbox);
  });
}

async function begin(
  input: unknown,
  options: StartOptions,
  mailbox: Mailbox,
  interruption: Interruption,
): Promise<RunResult> {
  try {
    const loaded = await loadProgram(interruption.signal);
    return await new Execution(loaded, options, mailbox, interruption).begin(input);
  } catch (error) {
    const unserved = unservedIn(error);
    if (unserved) {
      await mailbox.prepareToMove();
      throw unserved;
    }
    if (!interruption.reason) throw error;
    const start = { place: { cell: START, path: [START] }, name: "The run" };
    const { failure } = interrupted(start, interruption.reason);
    return { id: workflowInfo().workflowId, status: "failed", data: {}, trace: [], error: failure };
  }
}

/** A run that failed or was cancelled is that to Temporal as well. */
async function end(result: RunResult, mailbox: Mailbox): Promise<Report> {
  mailbox.show(result);
  await condition(allHandlersFinished);
  const report = mailbox.report();
  if (result.status !== "failed") return report;
  const { kind, message } = result.error;
  if (kind === "cancelled") throw new CancelledFailure(message);
  throw ApplicationFailure.create({
    type: FAILURE_TYPES.runFailed,
    message,
    details: [report],
    nonRetryable: true,
  });
}
