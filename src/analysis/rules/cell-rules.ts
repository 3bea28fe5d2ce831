/** A cell's `given` and `ensures`, and what its examples say of them and of its resources. */
import { routingOf, type Outcome } from "../../manifest/outcomes.js";
import {
  everyPartOf,
  OUTPUT,
  outputKeysOf,
  partsOf,
  reads,
  TRANSITION,
  variablesOf,
  type Predicate,
  type RuleKind,
} from "../../manifest/predicate.js";
import { appliesTo, declares, firstBrokenEnsures, firstBrokenGiven } from "../../manifest/rules.js";
import type { Cell, CellStep, Example, Workflow } from "../../manifest/workflow.js";
import { isJsonObject } from "../../schema/example.js";
import { EMPTY_MAP } from "../../schema/schema.js";
import { isIdentifier } from "../../schema/short/print.js";
import { toJson, type JsonObject } from "../../schema/value.js";
import { textOf } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { namesOfRules, outputSchemasOf, typesIn } from "../expression-types.js";
import type { Fault } from "../fault.js";
import { badExamplesOf } from "./examples.js";
import { faultsOfPart } from "./expressions.js";

export function* ruleFaults({ steps }: Workflow): Iterable<Fault> {
  for (const step of steps.values()) {
    if (step.kind === "cell") yield* ruleFaultsOf(step.cell, step);
  }
}

export function ruleFaultsOf(cell: Cell, step?: CellStep): Fault[] {
  const faults = cell.examples.flatMap((example) => badCallsOf(example, cell));
  const sound = (kind: RuleKind): Predicate[] =>
    cell[kind].filter((rule) => {
      const found = faultsOfRule(rule, kind, cell, step);
      faults.push(...found);
      return found.length === 0;
    });
  const judged = { ...cell, given: sound("given"), ensures: sound("ensures") };
  // An example that misses the schema has its own finding.
  if (judged.given.length + judged.ensures.length > 0 && [...badExamplesOf(cell)].length === 0) {
    faults.push(...cell.examples.flatMap((example) => rulesBrokenBy(example, judged, step)));
  }
  return faults.map((fault) => ({ ...fault, cell: step?.name }));
}

/** Names that people reach for, and what a rule calls them. */
const SYNONYMS = new Map([
  ["data", "input"],
  ["result", "output"],
  ["outcome", "transition"],
]);

function faultsOfRule(rule: Predicate, kind: RuleKind, cell: Cell, step?: CellStep): Fault[] {
  const parts = everyPartOf(rule.body);
  const opaque = parts.find((part) => part.kind === "opaque");
  if (opaque) {
    const { name: form, span = rule.span } = opaque;
    // In EDN, a form is known by the function that it calls.
    const isName = isIdentifier(form) && textOf(span) === form;
    const names = isName ? variablesOf(kind).map(({ name }) => name) : [];
    const meant = names.find((it) => it === SYNONYMS.get(form)) ?? nearMiss(form, names);
    return [
      {
        code: "bad-rule",
        span,
        flaw: { kind: "opaque", form, names, meant },
      },
    ];
  }
  const typeOf = typesIn(rule.body, namesOfRules(cell, step));
  const faults = parts.flatMap((part) => faultsOfPart(part, rule, typeOf));
  const schemas = outputSchemasOf(cell);
  if (
    faults.length > 0 ||
    schemas.length === 0 ||
    schemas.some((schema) => appliesTo(rule, { schema }))
  )
    return faults;
  return [
    { code: "bad-rule", span: rule.span, flaw: { kind: "no-outcome", keys: outputKeysOf(rule) } },
  ];
}

function rulesBrokenBy(example: Example, cell: Cell, step?: CellStep): Fault[] {
  const { span } = example;
  const [input, output] = [example.input, example.output].map((value): JsonObject => {
    const json = value && toJson(value);
    return isJsonObject(json) ? json : {};
  });
  if (!input || !output) return [];
  const given = firstBrokenGiven(cell, input);
  if (given) return [{ code: "broken-rule", span, part: "input", broken: given }];
  const outcome = outcomeOf(example, cell, step);
  const ensures = cell.ensures.filter((rule) => isSettledBy(output, outcome, rule));
  const broken = firstBrokenEnsures({ ...cell, ensures }, input, output, outcome);
  return broken ? [{ code: "broken-rule", span, part: "output", broken }] : [];
}

function outcomeOf(
  { transition: label }: Example,
  { output }: Cell,
  step?: CellStep,
): Outcome | undefined {
  const outcomes = step ? routingOf(step).outcomes : [];
  if (label === undefined) return outcomes.length === 1 ? outcomes[0] : undefined;
  const schema =
    output.kind === "single" ? output.schema : (output.schemas.get(label) ?? EMPTY_MAP);
  return outcomes.find((it) => it.label === label) ?? { label, schema, owesOutput: true };
}

/** An example may leave out of its output the keys that it does not care about. */
function isSettledBy(output: JsonObject, outcome: Outcome | undefined, rule: Predicate): boolean {
  const readsWhole = everyPartOf(rule.body).some(
    (it) => it.kind !== "get" && partsOf(it).includes(OUTPUT),
  );
  if (readsWhole || (!outcome && reads(rule.body, TRANSITION))) return false;
  return outputKeysOf(rule).every(
    (key) => Object.hasOwn(output, key) || (outcome && !declares(outcome, key)),
  );
}

function badCallsOf({ calls = [] }: Example, { requires, fakes = [] }: Cell): Fault[] {
  const required = [...requires, ...fakes].map(({ name }) => name);
  return calls.flatMap(({ method, span }): Fault[] => {
    if (required.some((name) => method === name || method.startsWith(`${name}.`))) return [];
    const [resource = ""] = method.split(".");
    const near = nearMiss(resource, required);
    return [
      {
        code: "bad-call",
        span,
        resource,
        required,
        meant: near && near + method.slice(resource.length),
      },
    ];
  });
}
