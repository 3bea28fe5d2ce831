import type { Client } from "@temporalio/client";
import type { Data, Exit, ResumeOptions, RunResult, Supplies } from "../types.js";
import type { Limits, StartOptions } from "./protocol.js";

export interface TemporalWorkerOptions extends Supplies, Partial<Limits> {
  /** Their texts, by their paths, as `compile` takes them. */
  readonly manifests: Readonly<Record<string, string>>;
  /** The ids of the workflows to serve. By default, all. */
  readonly workflows?: readonly string[];
  /** Accepts that a resource with the lifetime "run" opens and closes around each cell instead. */
  readonly runResources?: "per-cell";
}

export interface TemporalWorker {
  /** For `Worker.create`. */
  readonly workflowsPath: string;
  /** For `Worker.create`. Each cell's activity is named by the cell's id. */
  readonly activities: Readonly<Record<string, (call: never) => Promise<unknown>>>;
  /** Closes the resources that live for the process, once the worker has stopped. */
  close(): Promise<void>;
}

export interface TemporalWorkflowOptions extends Partial<Pick<Limits, "maxPayloadBytes">> {
  readonly client: Client;
  readonly taskQueue: string;
  /** The workers' own. With them, a run is started without first asking a worker what it declares. */
  readonly manifests?: Readonly<Record<string, string>>;
  /** Accepts that secrets are stored as they are, where the client has no payload codec. */
  readonly allowPlainSecrets?: boolean;
}

export interface TemporalStartOptions extends StartOptions {
  /** The run's id, which is its Workflow Id. One that was used before is refused. */
  readonly id?: string;
}

export interface TemporalWaitOptions {
  /** Cancels the run. That of a resume stops only the resume, before its next step. */
  readonly signal?: AbortSignal;
}

export type TemporalResumeOptions = TemporalWaitOptions & Pick<ResumeOptions, "at">;

/** A workflow whose runs take place on Temporal. */
export interface TemporalWorkflow<Input = Data, Output = Data, Exits extends Exit = Exit<Output>> {
  readonly id: string;
  /** Resolves when the run completes, halts or fails. */
  run(
    input: Input,
    options?: TemporalStartOptions & TemporalWaitOptions,
  ): Promise<RunResult<Output, Exits>>;
  /** Gives the run's id as soon as the server has it. */
  start(input: Input, options?: TemporalStartOptions): Promise<string>;
  /** Waits, from any process, until the run has completed, halted or failed. */
  result(id: string, options?: TemporalWaitOptions): Promise<RunResult<Output, Exits>>;
  /** Rejects with a ResumeError, and leaves the run halted, where it cannot go on. */
  resume(
    id: string,
    input?: Data,
    options?: TemporalResumeOptions,
  ): Promise<RunResult<Output, Exits>>;
}
