import { routingOf } from "../../manifest/outcomes.js";
import type { Cell, Example, Workflow } from "../../manifest/workflow.js";
import { EMPTY_MAP } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { isEdn } from "../../syntax/spelling.js";
import type { Fault } from "../fault.js";
import { allOptional } from "../flow/effects.js";
import { flawIn, flawInForm, lostFrom, type PlacedFlaw } from "./data-flaws.js";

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
      input: flawInInput(example, cell),
      transition: isUnknown
        ? ({
            flaw: { kind: "undeclared", name: transition, meant: nearMiss(transition, known) },
            span,
          } as const)
        : undefined,
      output: isUnknown ? undefined : flawInOutput(example, cell),
    };
    for (const part of ["input", "transition", "output"] as const) {
      const found = flaws[part];
      if (!found) continue;
      const { flaw } = found;
      const flawed = "name" in flaw ? flaw.name : undefined;
      const identity = JSON.stringify([part, flaw.kind, flawed]);
      if (reported.has(identity)) continue;
      reported.add(identity);
      const key = part === "transition" ? undefined : flawed;
      yield { code: "bad-example", span: found.span, cell: name, key, part, flaw };
    }
  }
}

function flawInInput({ input, expanded, span }: Example, cell: Cell): PlacedFlaw | undefined {
  if (expanded?.input) return flawInForm(expanded.input, cell.input, false);
  const flaw = flawIn(input, cell.input, isEdn(span));
  return flaw && { flaw, span };
}

/** An example may leave out of its output the keys that it does not care about. */
function flawInOutput(
  { output: value, transition, expanded, span }: Example,
  { output }: Cell,
): PlacedFlaw | undefined {
  if (!value) return undefined;
  let schemas = [EMPTY_MAP];
  if (output.kind === "single") schemas = [output.schema];
  else if (transition !== undefined) schemas = [output.schemas.get(transition) ?? EMPTY_MAP];
  else if (output.schemas.size > 0) schemas = [...output.schemas.values()];
  const flaws = schemas.map((schema) => {
    if (expanded?.output) return flawInForm(expanded.output, allOptional(schema), true);
    const flaw = flawIn(value, allOptional(schema), isEdn(span)) ?? lostFrom(value, schema);
    return flaw && { flaw, span };
  });
  if (flaws.includes(undefined)) return undefined;
  return flaws.find((it) => it?.flaw.kind === "refused") ?? flaws[0];
}
