// How a function that was not written as a cell is called as one.
import type { Cell } from "./workflow.js";

/** Among the arguments: the signal that ends with the run. */
export const SIGNAL = "context.signal";
/** Before an argument: it is a list, whose items are passed one by one. */
export const SPREAD = "...";

/** A cell's `args` and `returns`, as data. */
export interface CallShape {
  /** Each is a name, or an object with a name for each property. */
  readonly args: readonly (string | Readonly<Record<string, string>>)[];
  /** The key that takes the result. Without it, the result is the output. */
  readonly returns?: string;
}

/** Undefined where the code takes `(resources, data, context)`. */
export function callShapeOf({ args, returns }: Cell): CallShape | undefined {
  if (!args && !returns) return undefined;
  return {
    args: (args ?? []).map((arg) =>
      "members" in arg
        ? Object.fromEntries(arg.members.map(({ property, name }) => [property, name]))
        : arg.name,
    ),
    returns: returns?.name,
  };
}

export function withoutSpread(name: string): string {
  return name.startsWith(SPREAD) ? name.slice(SPREAD.length) : name;
}

type Values = Readonly<Record<string, unknown>>;
type AnyFunction = (...args: never[]) => unknown;

/** Calls the function with a cell's arguments, and gives its result as a cell's. */
export function callPlainly(
  code: AnyFunction,
  call: CallShape,
  [resources, data, context]: readonly [Values, Values, { readonly signal: unknown }],
): unknown {
  const valueOf = (name: string): unknown =>
    name === SIGNAL
      ? context.signal
      : [resources, data].find((values) => Object.hasOwn(values, name))?.[name];
  const args = call.args.flatMap((arg): unknown[] => {
    if (typeof arg === "string") {
      const value = valueOf(withoutSpread(arg));
      return arg.startsWith(SPREAD) ? ((value ?? []) as unknown[]) : [value];
    }
    const entries = Object.entries(arg).map(([property, name]) => [property, valueOf(name)]);
    return [Object.fromEntries(entries.filter(([, value]) => value !== undefined))];
  });
  const result = code(...(args as never[]));
  // A query builder is no promise, but is awaited as one.
  return typeof (result as Partial<PromiseLike<unknown>> | undefined)?.then === "function"
    ? Promise.resolve(result).then((value) => outputOfResult(call, value))
    : outputOfResult(call, result);
}

export function outputOfResult({ returns }: CallShape, result: unknown): unknown {
  if (result === undefined) return {};
  return returns === undefined ? result : { [returns]: result };
}

/** The keys that these arguments stand for. Resources are among them. */
export function namedArguments({ args }: CallShape, values: readonly unknown[]): Values {
  const entries = args.flatMap((arg, at): [string, unknown][] => {
    if (typeof arg === "string")
      return [[withoutSpread(arg), arg.startsWith(SPREAD) ? values.slice(at) : values[at]]];
    const object = values[at] as Values | undefined;
    return Object.entries(arg).map(([property, name]) => [name, object?.[property]]);
  });
  return Object.fromEntries(entries);
}
