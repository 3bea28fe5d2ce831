// Instrumented code calls this at each site. It notes the way taken, and applies one mutant.
import { types } from "node:util";
import { featureOf, type Answer, type Comparison, type Mutant, type Way } from "./protocol.js";

/** Only for their types: at run time the operands are whatever the cell has. */
const OPERATORS: Record<string, (a: number, b: number) => unknown> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  /* eslint-disable eqeqeq -- these are the cell's own operators */
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  /* eslint-enable eqeqeq */
};

export class Tracer {
  /** The left side of the latest `&&`, `||` or `??`, for the code that comes right after it. */
  left: unknown;
  /** Past so many turns of loops and calls of functions, each further one throws. */
  mostSteps = Infinity;
  private steps = 0;
  private readonly features = new Set<number>();
  private readonly comparisons = new Map<number, Comparison>();

  constructor(private readonly mutant?: Mutant) {}

  get isExhausted(): boolean {
    return this.steps > this.mostSteps;
  }

  /** What was seen since the last call of this. */
  take(): Pick<Answer, "features" | "comparisons"> {
    this.steps = 0;
    if (this.mutant) return { features: [], comparisons: [] };
    const seen = { features: [...this.features], comparisons: [...this.comparisons.values()] };
    this.features.clear();
    this.comparisons.clear();
    return seen;
  }

  /** At each turn of a loop, and each call of a function. */
  step(): void {
    if (++this.steps > this.mostSteps) throw new RangeError("The cell takes too many steps.");
  }

  /** A literal, a method's name, or whether a statement runs. */
  value<T>(site: number, written: T): T | Mutant["to"] {
    this.note(site, "reached");
    return this.mutant?.site === site ? this.mutant.to : written;
  }

  test(site: number, condition: unknown): boolean {
    const isTrue = Boolean(this.value(site, condition));
    this.note(site, isTrue ? "true" : "false");
    return isTrue;
  }

  /** Whether the right side of a logical operator is to be evaluated. */
  goesOn(site: number, written: string, left: unknown): boolean {
    const operator = this.value(site, written);
    this.left = left;
    if (typeof operator === "boolean") return operator;
    const isOpen = operator === "??" ? left === undefined || left === null : !left;
    const goesOn = operator === "&&" ? !isOpen : isOpen;
    this.note(site, goesOn ? "true" : "false");
    return goesOn;
  }

  same<T>(value: T): T {
    return value;
  }

  not(site: number, value: unknown): boolean {
    return this.value(site, true) ? !value : Boolean(value);
  }

  /** The operand of `-x`, `+=` or `-=`. */
  signed(site: number, value: unknown): unknown {
    return this.value(site, true) || typeof value !== "number" ? value : -value;
  }

  calculate(site: number, written: string, left: number, right: number): unknown {
    const operator = this.value(site, written);
    const isNumeric = typeof left === "number" && typeof right === "number";
    return OPERATORS[isNumeric ? String(operator) : written]?.(left, right);
  }

  compare(site: number, written: string, left: number, right: number): unknown {
    const holds = OPERATORS[String(this.value(site, written))]?.(left, right);
    this.note(site, holds ? "true" : "false");
    if (!this.mutant) this.measure(site, left, right);
    return holds;
  }

  private measure(site: number, left: unknown, right: unknown): void {
    if (typeof left === "string" && typeof right === "string") {
      if (left !== right) this.comparisons.set(site, [site, left, right]);
      return;
    }
    const [a, b] = [left, right].map((side) => (types.isDate(side) ? side.getTime() : side));
    if (typeof a !== "number" || typeof b !== "number" || !Number.isFinite(a - b)) return;
    if (Math.abs(a - b) <= 1)
      this.note(site, a === b ? "equal" : a < b ? "just-below" : "just-above");
    const [, knownLeft = Infinity, knownRight = 0] = this.comparisons.get(site) ?? [];
    if (!(Math.abs(Number(knownLeft) - Number(knownRight)) <= Math.abs(a - b))) {
      this.comparisons.set(site, [site, a, b]);
    }
  }

  private note(site: number, way: Way): void {
    if (!this.mutant) this.features.add(featureOf(site, way));
  }
}
