import { routingOf } from "../../manifest/outcomes.js";
import type { Cell, Example, Workflow } from "../../manifest/workflow.js";
import { accepts, keyName, valueUnder } from "../../schema/accepts.js";
import { asDeclared } from "../../schema/as-declared.js";
import { declaredPart } from "../../schema/declared.js";
import { entryOf } from "../../schema/parts.js";
import { EMPTY_MAP, type MapSchema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { isEdn } from "../../syntax/spelling.js";
import type { ExampleFlaw, Fault } from "../fault.js";
import { allOptional, isSignal } from "../flow/effects.js";

export function* badExamples({ steps }: Workflow): Iterable<Fault> {
  for (const step of steps.values()) {
    if (step.kind !== "cell" || step.cell.examples.length === 0) continue;
    const labels = routingOf(step).outcomes.flatMap(({ label }) => label ?? []);
    // A cell that is defined elsewhere may have other labels there.
    const isOwn = step.cell.span.source === step.span.source;
    yield* badExamplesOf(step.cell, step.name, isOwn && labels.length > 0 ? labels : undefined);
  }
}

/** `labels` are the cell's outcomes, where the manifest around it settles them. */
export function* badExamplesOf(
  cell: Cell,
  name?: string,
  labels?: readonly string[],
): Iterable<Fault> {
  const { output, transitions } = cell;
  const declared = [
    ...transitions.map((it) => it.name),
    ...(output.kind === "single" ? [] : output.schemas.keys()),
  ];
  const known = [...declared, ...(labels ?? [])];
  // A flaw that several examples share most likely lies in the schema, and is said once.
  const reported = new Set<string>();
  for (const example of cell.examples) {
    const { span, transition } = example;
    const isUnknown = transition !== undefined && known.length > 0 && !known.includes(transition);
    const flaws = {
      input: flawIn(example.input, cell.input, span),
      transition: isUnknown ? ({ kind: "undeclared", name: transition } as const) : undefined,
      output: isUnknown ? undefined : flawInOutput(example, cell),
    };
    for (const part of ["input", "transition", "output"] as const) {
      const flaw = flaws[part];
      if (!flaw) continue;
      const flawed = "name" in flaw ? flaw.name : undefined;
      const identity = JSON.stringify([part, flaw.kind, flawed]);
      if (reported.has(identity)) continue;
      reported.add(identity);
      const key = part === "transition" ? undefined : flawed;
      yield { code: "bad-example", span, cell: name, key, part, flaw };
    }
  }
}

/** An example may leave out of its output the keys that it does not care about. */
function flawInOutput(
  { output: value, transition, span }: Example,
  { output }: Cell,
): ExampleFlaw | undefined {
  if (!value) return undefined;
  let schemas = [EMPTY_MAP];
  if (output.kind === "single") schemas = [output.schema];
  else if (transition !== undefined) schemas = [output.schemas.get(transition) ?? EMPTY_MAP];
  else if (output.schemas.size > 0) schemas = [...output.schemas.values()];
  const flaws = schemas.map(
    (schema) => flawIn(value, allOptional(schema), span) ?? lostFrom(value, schema),
  );
  if (flaws.includes(undefined)) return undefined;
  return flaws.find((flaw) => flaw?.kind === "refused") ?? flaws[0];
}

/** A run leaves out a nested key that is not declared, so no cell could give this output. */
function lostFrom(output: Value, schema: MapSchema): ExampleFlaw | undefined {
  const firstLost = (whole: unknown, kept: unknown): string[] | undefined => {
    if (whole === kept) return undefined;
    if (kept === undefined) return [];
    for (const [key, part] of Object.entries(whole as object)) {
      const path = firstLost(part, Object.getOwnPropertyDescriptor(kept, key)?.value);
      if (path) return Array.isArray(whole) ? path : [key, ...path];
    }
    return undefined;
  };
  const json = toJson(output);
  const path = firstLost(json, declaredPart({ ...schema, open: "implied" }, json));
  return path && { kind: "undeclared", name: path.join(".") };
}

function flawIn(written: Value, schema: MapSchema, span: Span): ExampleFlaw | undefined {
  const value = isEdn(span) ? written : asDeclared(written, schema);
  if (value.kind !== "map") return { kind: "no-map" };
  const extra = value.entries
    .map(([key]) => keyName(key))
    .find((key) => !isSignal(key) && !entryOf(schema, key));
  if (extra !== undefined) {
    const unused = schema.entries.map(({ key }) => key).filter((key) => !valueUnder(value, key));
    return { kind: "undeclared", name: extra, meant: nearMiss(extra, unused) };
  }
  for (const { key: name, optional, schema: wanted } of schema.entries) {
    const item = valueUnder(value, name);
    if (!item && !optional) return { kind: "lacks", name };
    if (item && accepts(wanted, item, { intAsDouble: true }) === false)
      return { kind: "refused", name, wanted };
  }
  return undefined;
}
