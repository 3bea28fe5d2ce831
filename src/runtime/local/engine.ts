import { callPlainly, callShapeOf } from "../../manifest/plain-call.js";
import { withDates } from "../../schema/dates.js";
import { put, type Data } from "../data.js";
import { answer } from "../prompts/answer.js";
import { Masker } from "../secrets/masker.js";
import type { Attempt, Engine, Scope } from "../steps/engine.js";
import { templateOf } from "../steps/items.js";
import type { CellPlan, StepPlan } from "../steps/plan.js";
import type { StepResult } from "../steps/result.js";
import type { CellContext, TraceEntry, Tracer } from "../types.js";
import type { Policy } from "./policies.js";
import { after } from "./timer.js";
import { inStepSpan } from "./tracing.js";
import type { Transactions } from "./transactions.js";

type Callable = (...args: unknown[]) => unknown;

/** The application's code for one compiled workflow. */
export interface Code {
  readonly cells: ReadonlyMap<string, Callable>;
  readonly functions: ReadonlyMap<string, Callable>;
  readonly policies: ReadonlyMap<StepPlan, Policy>;
}

/** Those who watch a workflow's runs. */
export interface Observers {
  readonly tracer?: Tracer;
  /** For one who watches a single run, and has more of it to mask. */
  readonly masker?: Masker;
  /** Is told of each call of a cell, before the cell can change its input. */
  readonly onCall?: (plan: CellPlan, input: Data, context: CellContext) => void;
  /** Is told when a resume has been accepted, before its first step. */
  readonly onResume?: (trace: readonly TraceEntry[], input: Data) => void;
}

/** Runs cells in this process, with the resources of one run. */
export class LocalEngine implements Engine {
  readonly after = after;
  readonly around: Engine["around"];

  constructor(
    private readonly code: Code,
    private readonly resources: ReadonlyMap<string, unknown>,
    private readonly observers: Observers = {},
    private readonly transactions?: Transactions,
  ) {
    const { tracer } = observers;
    this.around = tracer && ((plan, { masker }, step) => inStepSpan(tracer, masker, plan, step));
  }

  now(): number {
    return performance.now();
  }

  callCell(plan: CellPlan, input: Data, context: CellContext): unknown {
    this.observers.onCall?.(plan, input, context);
    this.transactions?.noteCall(plan);
    const { cell } = plan.step;
    const given: Data = {};
    for (const { name } of cell.requires) put(given, name, this.resources.get(name));
    if (cell.prompt) return answer(plan, cell.prompt, given, input, context);
    const [code, call] = [supplied(this.code.cells, cell.id), callShapeOf(cell)];
    const shown = withDates(cell.input, input);
    return call ? callPlainly(code, call, [given, shown, context]) : code(given, shown, context);
  }

  callFunction(name: string, ...args: unknown[]): unknown {
    return supplied(this.code.functions, name)(...args);
  }

  withPolicies(plan: StepPlan, scope: Scope, attempt: Attempt): Promise<StepResult> {
    return supplied(this.code.policies, templateOf(plan))(plan, scope, attempt);
  }
}

function supplied<Key, Value>(code: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = code.get(key);
  if (value === undefined) throw new Error("The workflow was compiled without some of its code.");
  return value;
}
