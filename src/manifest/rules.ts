/** Holds values to a cell's `given` and `ensures`: for the checker, the gate and a run alike. */
import { entryOf } from "../schema/parts.js";
import { preview } from "../schema/preview.js";
import { isSecretName, marksIn, MASK } from "../schema/secrets.js";
import { isEdn } from "../syntax/spelling.js";
import { printClojure } from "./clojure/print.js";
import { evaluatorOf, truthOf, UNKNOWN, type Evaluate, type Frame } from "./evaluate.js";
import { describeJavaScript } from "./javascript/print.js";
import type { Outcome } from "./outcomes.js";
import {
  INPUT,
  keysOfRule,
  OUTPUT,
  outputKeysOf,
  reads,
  TRANSITION,
  type Expression,
  type Predicate,
} from "./predicate.js";
import type { Cell } from "./workflow.js";

type Data = Readonly<Record<string, unknown>>;
type Schemas = Pick<Cell, "input" | "output">;

export interface BrokenRule {
  readonly rule: Predicate;
  /** Goes on from "breaks": the rule, and the values that it read. */
  readonly account: string;
  /** The top-level keys that it reads: of the input for a `given`, else of the output. */
  readonly keys: string[];
}

/** The first `given` that an input breaks. */
export function firstBrokenGiven(
  cell: Schemas & Pick<Cell, "given">,
  input: Data,
): BrokenRule | undefined {
  for (const rule of cell.given) {
    const broken = breachOf(cell, rule, INPUT, [input]);
    if (broken) return broken;
  }
  return undefined;
}

/** The first `ensures` that an output breaks. `outcome` is absent where it is not known. */
export function firstBrokenEnsures(
  cell: Schemas & Pick<Cell, "ensures">,
  input: Data,
  output: Data,
  outcome: Outcome | undefined,
): BrokenRule | undefined {
  const lacks = (key: string): boolean =>
    output[key] === undefined && !(outcome?.owesOutput && declares(outcome, key));
  const transition = outcome ? outcome.label : UNKNOWN;
  for (const rule of cell.ensures) {
    const { outputKeys, asksForOutcome } = compiled(rule);
    const lacking = outputKeys.filter(lacks);
    if (lacking.length > 0 && !asksForOutcome) continue;
    const broken = breachOf(cell, rule, OUTPUT, [input, output, transition], lacking);
    if (broken) return broken;
  }
  return undefined;
}

/** A rule is about the outcomes that have the keys that it reads, unless it asks for the outcome. */
export function appliesTo(rule: Predicate, outcome: Pick<Outcome, "schema">): boolean {
  const { outputKeys, asksForOutcome } = compiled(rule);
  return asksForOutcome || outputKeys.every((key) => declares(outcome, key));
}

export function declares({ schema }: Pick<Outcome, "schema">, key: string): boolean {
  return entryOf(schema, key) !== undefined;
}

/** A rule's text on one line. */
export function lineOf({ text }: Predicate): string {
  return text.replace(/\s*[\r\n]\s*/g, " ");
}

/** A part of a rule, in the rule's spelling. */
export function describePart(part: Expression, { span }: Predicate): string {
  return isEdn(span) ? printClojure(part) : describeJavaScript(part);
}

interface Compiled {
  readonly evaluate: Evaluate;
  readonly outputKeys: readonly string[];
  readonly asksForOutcome: boolean;
}

const compilations = new WeakMap<Predicate, Compiled>();

function compiled(rule: Predicate): Compiled {
  const known = compilations.get(rule);
  if (known) return known;
  const { body } = rule;
  const fresh = {
    evaluate: evaluatorOf(body),
    outputKeys: outputKeysOf(rule),
    asksForOutcome: reads(body, TRANSITION),
  };
  compilations.set(rule, fresh);
  return fresh;
}

const MOST_VALUES_SHOWN = 8;

function breachOf(
  cell: Schemas,
  rule: Predicate,
  subject: Expression,
  variables: unknown[],
  lacking?: string[],
): BrokenRule | undefined {
  const cause = causeOfBreach(rule, { variables, lacking, steps: 0 });
  if (cause === undefined) return undefined;
  // Notes cost time, so only a rule that is broken takes them.
  const notes = new Map<Expression, unknown>();
  if (!(cause instanceof RangeError)) causeOfBreach(rule, { variables, lacking, notes, steps: 0 });
  const isSecret = secrecyIn(cell);
  const readsSecret = rule.text.match(/[\p{L}\p{N}_-]+/gu)?.some(isSecret) === true;
  const values = new Set(
    [...notes].map(
      ([part, value]) =>
        `${describePart(part, rule)} is ${shown(value, readsSecret && part !== TRANSITION, isSecret)}`,
    ),
  );
  const where =
    values.size > 0 ? `, where ${[...values].slice(0, MOST_VALUES_SHOWN).join(", ")}` : "";
  const keys = keysOfRule(rule).flatMap(({ of, key }) => (of === subject ? key : []));
  const account = `the rule \`${lineOf(rule)}\`${where}${cause ? `: ${cause.message}` : ""}`;
  return { rule, account, keys: [...new Set(keys)] };
}

/** False where the rule is, the error where it cannot be worked out, and otherwise undefined. */
function causeOfBreach(rule: Predicate, frame: Frame): false | Error | undefined {
  try {
    return truthOf(compiled(rule).evaluate(frame)) === false ? false : undefined;
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return error;
    throw error;
  }
}

const LONGEST_VALUE = 120;

/** Whether a key holds a secret, by the cell's own contract. */
function secrecyIn({ input, output }: Schemas): (key: string) => boolean {
  const outputs = output.kind === "single" ? [output.schema] : output.schemas.values();
  const marks = marksIn([input, ...outputs]);
  return (key) => marks.get(key) ?? isSecretName(key);
}

/** Where a rule reads a secret, any text that it worked out may be a piece of that. */
function shown(value: unknown, hidesText: boolean, isSecret: (key: string) => boolean): string {
  if (value === null || value === UNKNOWN) return "null or absent";
  if (typeof value !== "object")
    return hidesText && typeof value === "string" ? MASK : preview(value);
  const text = JSON.stringify(value, (key, it: unknown) => {
    if (isSecret(key) || (hidesText && typeof it === "string")) return MASK;
    return typeof it === "bigint" ? preview(it) : it;
  });
  if (text.length <= LONGEST_VALUE) return text;
  // A run masks the copies of its secrets, and would not know one that is cut in two.
  const whole = /^(?:"(?:[^"\\]|\\.)*"|[^"])*/.exec(text.slice(0, LONGEST_VALUE));
  return `${whole?.[0] ?? ""}…`;
}
