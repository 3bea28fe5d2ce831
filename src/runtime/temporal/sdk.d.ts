// The part of Temporal's SDK that this folder uses. The SDK is an optional peer of some hundred
// megabytes, so a checkout does not install it; `npm run test:temporal` type-checks against the real one.

declare module "@temporalio/common" {
  export class CancelledFailure extends Error {}
  export class ActivityFailure extends Error {}
  export class ApplicationFailure extends Error {
    static create(options: {
      type: string;
      message: string;
      details?: unknown[];
      nonRetryable: boolean;
    }): ApplicationFailure;
    readonly type?: string | null;
    readonly details?: unknown[] | null;
    readonly nonRetryable?: boolean | null;
  }
}

declare module "@temporalio/activity" {
  export { ApplicationFailure } from "@temporalio/common";
  export class Context {
    static current(): Context;
    readonly cancellationSignal: AbortSignal;
    readonly info: { readonly attempt: number; readonly heartbeatDetails: unknown };
    heartbeat(details?: unknown): void;
  }
}

declare module "@temporalio/client" {
  export { ApplicationFailure, CancelledFailure } from "@temporalio/common";
  export class WorkflowFailedError extends Error {}
  export class WorkflowNotFoundError extends Error {}
  export interface WorkflowHandle {
    readonly workflowId: string;
    describe(): Promise<{ type: string; status: { name: string } }>;
    signal(name: string, ...args: unknown[]): Promise<void>;
    query<Result>(name: string): Promise<Result>;
    executeUpdate<Result, Args>(name: string, options: { args: NoInfer<Args> }): Promise<Result>;
    cancel(): Promise<unknown>;
    terminate(): Promise<unknown>;
    result(): Promise<unknown>;
  }
  export interface Client {
    readonly options: { readonly loadedDataConverter: { readonly payloadCodecs: unknown[] } };
    readonly workflow: {
      start(
        type: string,
        options: {
          taskQueue: string;
          workflowId: string;
          workflowIdReusePolicy: "REJECT_DUPLICATE";
          args: unknown[];
        },
      ): Promise<WorkflowHandle>;
      getHandle(id: string): WorkflowHandle;
    };
  }
}

declare module "@temporalio/workflow" {
  export { ActivityFailure, ApplicationFailure, CancelledFailure } from "@temporalio/common";
  export class CancellationScope {
    static current(): CancellationScope;
    static nonCancellable<T>(work: () => Promise<T>): Promise<T>;
    readonly cancelRequested: Promise<never>;
    run<T>(work: () => Promise<T>): Promise<T>;
    cancel(): void;
  }
  export interface ActivityOptions {
    summary?: string;
    heartbeatTimeout?: number;
    startToCloseTimeout: number;
    retry?: { maximumAttempts: number };
    cancellationType?: "TRY_CANCEL" | "WAIT_CANCELLATION_COMPLETED";
  }
  export interface Definition<Result, Args extends unknown[]> {
    readonly handler?: (...args: Args) => Result;
  }
  export const log: { warn(message: string): void };
  export function allHandlersFinished(): boolean;
  export function condition(holds: () => boolean): Promise<void>;
  export function continueAsNew(...args: unknown[]): Promise<never>;
  export function defineQuery<Result>(name: string): Definition<Result, []>;
  export function defineSignal<Args extends unknown[]>(name: string): Definition<unknown, Args>;
  export function defineUpdate<Result, Args extends unknown[]>(
    name: string,
  ): Definition<Promise<Result>, Args>;
  export function setHandler<Result, Args extends unknown[]>(
    definition: Definition<Result, Args>,
    handler: (...args: Args) => NoInfer<Result>,
  ): void;
  export function scheduleActivity(
    name: string,
    args: unknown[],
    options: ActivityOptions,
  ): Promise<unknown>;
  export function workflowInfo(): {
    readonly workflowId: string;
    readonly workflowType: string;
    readonly continuedFromExecutionRunId?: string;
    readonly continueAsNewSuggested: boolean;
    readonly historyLength: number;
    readonly historySize: number;
  };
}
