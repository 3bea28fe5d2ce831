import { messageOf } from "../data.js";
import type { Failure } from "../types.js";

export interface Reason extends Pick<Failure, "kind" | "message" | "policy" | "cause"> {
  /** How long a call that is cut short is worth waiting for, where something depends on its end. */
  readonly patienceMs?: number;
  /** True where the step itself waits that long, so that a cell which finishes is not run twice. */
  readonly isPatient?: boolean;
}

export const LEAST_PATIENCE_MS = 1000;

export function cancellation(cause: unknown): Reason {
  const isPlainAbort = cause instanceof Error && cause.name === "AbortError";
  const message = isPlainAbort ? "was cancelled" : `was cancelled: ${messageOf(cause)}`;
  return { kind: "cancelled", message, cause };
}

/**
 * Ends the work under a run or a time-out. An AbortSignal costs more than a whole step, so one is
 * made only for a cell that asks.
 */
export class Interruption {
  reason: Reason | undefined;
  private controller: AbortController | undefined;
  private listeners: Set<(reason: Reason) => void> | undefined;

  /** Where `isPossible` is false nothing will interrupt, and cells are awaited without a race. */
  constructor(readonly isPossible = true) {}

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    this.abort();
    return this.controller.signal;
  }

  interrupt(reason: Reason): void {
    // The wait for a late attempt can itself be interrupted.
    if (this.reason && !(this.reason.isPatient && this.reason.policy)) return;
    this.reason = reason;
    this.abort();
    for (const listener of this.listeners ?? []) listener(reason);
  }

  /** Gives a function that stops listening. */
  listen(listener: (reason: Reason) => void): () => void {
    (this.listeners ??= new Set()).add(listener);
    if (this.reason) listener(this.reason);
    return () => this.listeners?.delete(listener);
  }

  private abort(): void {
    if (!this.reason || !this.controller) return;
    const { kind, message, cause } = this.reason;
    const name = kind === "cancelled" ? "AbortError" : "TimeoutError";
    this.controller.abort(cause ?? Object.assign(new Error(message), { name }));
  }
}
