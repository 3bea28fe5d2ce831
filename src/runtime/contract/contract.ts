import { testOf, UNKNOWN, type Test } from "../../manifest/evaluate.js";
import {
  DEFAULT_LABEL,
  outputKeysOf,
  outputSchemasOf,
  routingOf,
  type Outcome,
  type Routing,
} from "../../manifest/outcomes.js";
import { firstBrokenEnsures, firstBrokenGiven } from "../../manifest/rules.js";
import type { Cell, CellStep } from "../../manifest/workflow.js";
import { withoutDates } from "../../schema/dates.js";
import { declaredPart } from "../../schema/declared.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import { entryOf } from "../../schema/parts.js";
import { restsIn } from "../../schema/rest.js";
import { ANY, type MapSchema, type Schema } from "../../schema/schema.js";
import { namingFor } from "../../syntax/spelling.js";
import {
  Layer,
  messageOf,
  own,
  preview,
  put,
  SIGNAL_PREFIX,
  TRANSITION_SIGNAL,
  type Data,
  type View,
} from "../data.js";
import { readRests } from "./rest.js";
import { allOptional, anyOf, describeFaults, keysAtFault, Shape, type Fault } from "./shape.js";

export type Verdict = Acceptance | Breach;

export interface Acceptance {
  readonly ok: true;
  readonly outcome: Outcome;
  /** The declared keys of the result, copied. */
  readonly changes: Data;
  /** True where the view knew too little, and another outcome could win and accept as well. */
  readonly isGuess: boolean;
}

export interface Breach {
  readonly ok: false;
  readonly kind: "cell-output" | "no-edge";
  /** Goes on from the cell's name: "returned …". */
  readonly message: string;
  readonly keys: string[];
  /** Present where the result fits the schema, and breaks an `ensures` or drops a rest. */
  readonly ofSchema?: Acceptance;
}

interface Candidate {
  readonly outcome: Outcome;
  readonly shape: Shape;
  readonly test?: Test;
}

/** Holds a cell's results to its contract, and says which outcome each one is. */
export class OutputContract {
  /** Every key that some outcome may add. */
  readonly keys: ReadonlySet<string>;
  private readonly by: Routing["by"];
  private readonly candidates: readonly Candidate[];
  /** Keys that only the cell's other contracts declare. */
  private readonly foreign: ReadonlySet<string>;
  private readonly input: Shape;
  /** What any outcome declares. */
  private output: MapSchema | undefined;

  constructor(
    private readonly step: CellStep,
    keysInOtherContracts: readonly string[],
    private readonly named = namingFor(step.span),
  ) {
    const { by, outcomes } = routingOf(step);
    this.by = by;
    this.candidates = outcomes.map((outcome) => ({
      outcome,
      shape: new Shape(outcome.owesOutput ? outcome.schema : allOptional(outcome.schema), named),
      test: outcome.predicate && testOf(outcome.predicate),
    }));
    this.input = new Shape(step.cell.input, named);
    this.keys = new Set(outputKeysOf(step.cell));
    this.foreign = new Set(keysInOtherContracts.filter((key) => !this.keys.has(key)));
  }

  /** `resumed` lays what a resume supplies over the merged map, for the predicates to see. */
  judge(returned: unknown, before: View, resumed?: (merged: View) => View): Verdict {
    const whole = returned ?? {};
    if (!isPlainObject(whole)) {
      return breach("cell-output", `returned ${preview(whole)}, where a plain object is due`);
    }
    const result = this.foreign.size === 0 ? whole : without(whole, this.foreign);
    const isAsItWas = handedBack(this.input, result, before);
    if (this.by !== "dispatch") return this.byTransition(result, isAsItWas);
    const merged = new Layer(this.trimmed(result, before), before);
    return this.byDispatch(result, isAsItWas, resumed ? resumed(merged) : merged);
  }

  /**
   * A result whose outcome is not known: for predicates, a halt or Temporal's history. What no outcome
   * declares is left out, but for a signal, and for a top-level key by which it breaks the contract.
   */
  trimmed(result: Data, before: View): Data {
    const isAsItWas = handedBack(this.input, result, before);
    const output = (this.output ??= anyOf(outputSchemasOf(this.step.cell)));
    const kept: Data = {};
    for (const key of Object.keys(result)) {
      const schema = entryOf(output, key)?.schema;
      if (schema) put(kept, key, trimmedIfAble(schema, result[key]));
      else if (!this.foreign.has(key) && !isAsItWas(key)) put(kept, key, result[key]);
    }
    return kept;
  }

  private byTransition(result: Data, isAsItWas: KeyTest): Verdict {
    const { candidates } = this;
    const transition = own(result, TRANSITION_SIGNAL) ?? undefined;
    const lone = this.by === "only-outcome" ? candidates[0] : undefined;
    if (lone && (transition === undefined || lone.outcome.label === undefined)) {
      return accept(lone, result, isAsItWas);
    }
    const chosen =
      candidates.find(({ outcome }) => outcome.label === transition) ??
      candidates.find(({ outcome }) => outcome.label === DEFAULT_LABEL);
    if (chosen) return accept(chosen, result, isAsItWas);
    const what =
      transition === undefined ? "no transition" : `the transition ${preview(transition)}`;
    const labels = candidates.map(({ outcome }) => JSON.stringify(outcome.label)).join(", ");
    return breach("no-edge", `returned ${what}: "${TRANSITION_SIGNAL}" must be one of ${labels}`);
  }

  private byDispatch(result: Data, isAsItWas: KeyTest, merged: View): Verdict {
    const verdicts: Verdict[] = [];
    for (const candidate of this.candidates) {
      let holds: ReturnType<Test>;
      try {
        holds = candidate.test?.(merged) ?? true;
      } catch (error) {
        const place = `the dispatch ${this.named(candidate.outcome.label ?? "")}`;
        verdicts.push(
          breach("no-edge", `left data that ${place} cannot judge: ${messageOf(error)}`),
        );
        break;
      }
      if (holds !== false) verdicts.push(accept(candidate, result, isAsItWas));
      if (holds !== false && holds !== UNKNOWN) break;
    }
    const [accepted, another] = verdicts.filter((verdict) => verdict.ok);
    if (accepted) return another ? { ...accepted, isGuess: true } : accepted;
    return verdicts[0] ?? this.noDispatchHolds();
  }

  private noDispatchHolds(): Breach {
    const tried = this.candidates.map(({ outcome: { label = "", predicate } }) => {
      return `${this.named(label)} ${predicate?.text.replace(/\s+/g, " ") ?? ""}`;
    });
    return breach("no-edge", `left data for which no dispatch holds: ${tried.join(", ")}`);
  }
}

/** The verdict on a result once it is held against the input: by its rests, and the cell's `ensures`. */
export function heldToRules(cell: Cell, ofSchema: Verdict, inputOf: () => Data): Verdict {
  const verdict = ofSchema.ok ? heldToRests(ofSchema, inputOf) : ofSchema;
  if (!verdict.ok || cell.ensures.length === 0) return verdict;
  const outcome = verdict.isGuess ? undefined : verdict.outcome;
  const broken = firstBrokenEnsures(cell, inputOf(), verdict.changes, outcome);
  if (!broken) return verdict;
  return { ...breach("cell-output", `broke ${broken.account}`, broken.keys), ofSchema: verdict };
}

function heldToRests(ofSchema: Acceptance, inputOf: () => Data): Verdict {
  const { schema } = ofSchema.outcome;
  if (ofSchema.isGuess || restsIn(schema).length === 0) return ofSchema;
  const { data, fault } = readRests(schema, ofSchema.changes, inputOf());
  if (!fault) return { ...ofSchema, changes: data };
  return {
    ...breach("cell-output", `broke its contract: ${fault.message}`, [fault.key]),
    ofSchema,
  };
}

/** Why a cell cannot take an input that was read with these faults, if it cannot. */
export function refusalOfInput(
  cell: Cell,
  input: Data,
  faults: readonly Fault[],
): { what: string; keys: string[] } | undefined {
  if (faults.length > 0)
    return { what: `cannot take its input: ${describeFaults(faults)}`, keys: keysAtFault(faults) };
  const broken = firstBrokenGiven(cell, input);
  return (
    broken && { what: `cannot take its input: it breaks ${broken.account}`, keys: broken.keys }
  );
}

function accept({ outcome, shape }: Candidate, result: Data, isAsItWas: KeyTest): Verdict {
  const { data, faults } = readResult(shape, result, isAsItWas);
  if (faults.length === 0) return { ok: true, outcome, changes: data, isGuess: false };
  const contract =
    outcome.label === undefined ? "its contract" : `its contract for ${shape.named(outcome.label)}`;
  return breach("cell-output", `broke ${contract}: ${describeFaults(faults)}`, keysAtFault(faults));
}

type KeyTest = (key: string) => boolean;

/** Whether a key of the result is as the map has it, or as it was shown through this input. */
export function handedBack(input: Shape, result: Data, before: View): KeyTest {
  let shown: Data | undefined;
  return (key) =>
    jsonEquals(result[key], before.get(key)) ||
    (input.keys.has(key) &&
      jsonEquals(
        withoutDates(entryOf(input.schema, key)?.schema ?? ANY, result[key]),
        own((shown ??= input.read(before).data), key),
      ));
}

/** A value that cannot be read is left for its outcome's shape to refuse. */
function trimmedIfAble(schema: Schema, value: unknown): unknown {
  try {
    return declaredPart(schema, withoutDates(schema, value));
  } catch {
    return value;
  }
}

/** A result may hand an undeclared key back as it was, but may not add or change one. */
export function readResult(
  shape: Shape,
  result: Data,
  isAsItWas: KeyTest,
): { data: Data; faults: Fault[] } {
  const reading = shape.read(new Layer(result));
  for (const key of Object.keys(result)) {
    if (shape.keys.has(key) || key.startsWith(SIGNAL_PREFIX) || result[key] === undefined) continue;
    if (!isAsItWas(key)) {
      reading.faults.push({ key, message: `${shape.named(key)} is not declared as an output` });
    }
  }
  return reading;
}

function breach(kind: Breach["kind"], message: string, keys: string[] = []): Breach {
  return { ok: false, kind, message, keys };
}

function without(data: Data, keys: ReadonlySet<string>): Data {
  return Object.fromEntries(Object.entries(data).filter(([key]) => !keys.has(key)));
}

/** The view of a cell that is still to be resumed: what the resume will supply is unknown. */
export function hiding(keys: ReadonlySet<string>): (merged: View) => View {
  return (merged) => ({
    get: (key) => (keys.has(key) ? UNKNOWN : merged.get(key)),
    whole: () => UNKNOWN,
  });
}
