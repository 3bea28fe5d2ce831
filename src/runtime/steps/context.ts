import { copyOf, type Data } from "../data.js";
import type { CellContext, Failure } from "../types.js";
import type { Meter } from "../usage.js";
import type { Scope } from "./engine.js";
import type { Interruption, Reason } from "./interruption.js";

/** A cell's third argument. Its signal is made only if it is read. */
export class Context implements CellContext {
  /** On each object, so that `{ ...context }` has it; shared, since a getter apiece is slow. */
  static readonly #signal: PropertyDescriptor = {
    enumerable: true,
    get(this: Context): AbortSignal {
      this.#hasSignal = true;
      return this.#interruption.signal;
    },
  };

  declare readonly signal: AbortSignal;
  readonly params: Data;
  readonly error: Failure | undefined;
  readonly #interruption: Interruption;
  readonly #meter: Meter | undefined;
  #hasSignal = false;

  /**
   * Why the result of this call does not count, if it does not. A cell that never read its signal
   * has done all of its work, however late. One that did may have stopped halfway.
   */
  static objectionTo(context: Context): Reason | undefined {
    const { reason } = context.#interruption;
    return reason?.isPatient && !context.#hasSignal ? undefined : reason;
  }

  static meterOf(context: CellContext): Meter | undefined {
    return #meter in context ? context.#meter : undefined;
  }

  constructor(params: Data, { interruption, error, meter }: Scope) {
    this.params = copyOf(params) as Data;
    this.error = error;
    this.#interruption = interruption;
    this.#meter = meter;
    Object.defineProperty(this, "signal", Context.#signal);
  }
}
