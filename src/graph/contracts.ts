// What the details pane says of a step, of an exit and of a whole workflow.
import { outputOf } from "../analysis/flow/flow.js";
import { hasEach, inputOfStep, outputOfEach } from "../manifest/each.js";
import { exitTargetsOf } from "../manifest/exits.js";
import { routingOf } from "../manifest/outcomes.js";
import { printImpl } from "../manifest/read-impl.js";
import { lineOf } from "../manifest/rules.js";
import type { Cell, CellStep, Example, Step, Workflow } from "../manifest/workflow.js";
import { describeSchema, describeValue } from "../schema/describe.js";
import { originsIn, referenceOf } from "../schema/from.js";
import type { MapSchema } from "../schema/schema.js";
import { secrecyOf } from "../schema/secrets.js";
import { locationOf, type Location, type Span } from "../syntax/source.js";

/** A list that would be empty is left out, since a large workflow has thousands of these. */
export interface Contract {
  /** Absent for the workflow's own. */
  node?: string;
  reads: TypedKey[];
  outcomes: { label?: string; adds: TypedKey[] }[];
  requires: string[];
  prompt?: string;
  /** The list that it goes through, and the key under which it is given each item. */
  each?: { of: string; as: string; reads: TypedKey[] };
  /** What it halts for. */
  resume?: TypedKey[];
  /** The predicate of each label that has one. */
  conditions?: { label: string; text: string }[];
  given?: string[];
  ensures?: string[];
  examples?: Written[];
  /** Its helpers, by their ids. */
  helpers?: Written[];
  /** The files, and the parts of files, that its worker is shown. */
  context?: string[];
  /** Where its function is, if not in the file that its id gives. */
  impl?: string;
  /** The project's own types that its schemas are taken from. */
  origins?: string[];
  /** By their names. */
  scenarios?: Written[];
}

/** A few words on something that has a place in a manifest. */
export interface Written {
  text: string;
  location: Location;
}

export interface TypedKey {
  key: string;
  /** In the spelling of its manifest. */
  type: string;
  optional?: true;
  secret?: true;
}

export function contractsOf(workflow: Workflow): Contract[] {
  const scenarios = workflow.scenarios?.map(({ name, span }) => written(name, span));
  const ends = [...exitTargetsOf(workflow)];
  if (workflow.output && !workflow.outcomes) ends.push(["end", workflow.output]);
  return [
    { ...contractOfWorkflow(workflow), scenarios },
    ...[...workflow.steps.values()].flatMap(contractOfStep),
    ...ends.map(([node, keys]): Contract => {
      return { node, reads: typedKeys(keys, workflow.span), requires: [], outcomes: [] };
    }),
  ];
}

function contractOfStep(step: Step): Contract[] {
  if (step.kind === "unresolved" || (step.kind === "join" && step.dispatches.length === 0))
    return [];
  const conditions = step.dispatches.map(({ label, predicate }) => {
    return { label: label.name, text: lineOf(predicate) };
  });
  const own = { node: step.name, conditions: unlessEmpty(conditions) };
  if (step.kind === "join") return [{ ...own, reads: [], requires: [], outcomes: [] }];
  const one = step.kind === "cell" ? contractOfCell(step) : contractOfWorkflow(step.workflow);
  if (!hasEach(step)) return [{ ...one, ...own }];
  const { of, as } = step.each;
  const each = { of: of.name, as: as.name, reads: one.reads.filter(({ key }) => key === as.name) };
  const reads = typedKeys(inputOfStep(step), step.span);
  const outcomes = [{ adds: typedKeys(outputOfEach(step, outputOf), step.span) }];
  return [{ ...one, ...own, each, reads, outcomes }];
}

function contractOfCell(step: CellStep): Contract {
  const { cell } = step;
  const { input, span, resume, impl } = cell;
  const { outcomes } = routingOf(step);
  const origins = [input, ...outcomes.map(({ schema }) => schema)].flatMap(originsIn);
  return {
    reads: typedKeys(input, span),
    outcomes: outcomes.map(({ label, schema }) => ({ label, adds: typedKeys(schema, span) })),
    requires: cell.requires.map(({ name }) => name),
    prompt: cell.prompt?.text,
    resume: resume && typedKeys(resume, span),
    given: unlessEmpty(cell.given.map(lineOf)),
    ensures: unlessEmpty(cell.ensures.map(lineOf)),
    examples: unlessEmpty(cell.examples.map((example) => describeExample(example, cell))),
    helpers: cell.helpers?.map(({ id, span }) => written(id, span)),
    context: unlessEmpty([...cell.context, ...cell.uses].map(({ name }) => name)),
    impl: impl && printImpl(impl),
    origins: unlessEmpty([...new Set(origins.map(referenceOf))]),
  };
}

function contractOfWorkflow({ input, output, outcomes: exits, span }: Workflow): Contract {
  const outputs = exits ? [...exits] : output ? [[undefined, output] as const] : [];
  const outcomes = outputs.map(([label, keys]) => ({ label, adds: typedKeys(keys, span) }));
  return { reads: typedKeys(input, span), requires: [], outcomes };
}

function describeExample({ input, transition, output, span }: Example, cell: Cell): Written {
  const result = [transition, output && describeValue(output, cell.span)].filter(Boolean).join(" ");
  return written([describeValue(input, cell.span), result].filter(Boolean).join(" → "), span);
}

function written(text: string, span: Span): Written {
  return { text, location: locationOf(span) };
}

function typedKeys({ entries }: MapSchema, span: Span): TypedKey[] {
  return entries.map((entry) => {
    const { key, schema, optional } = entry;
    const secret = secrecyOf(key, [entry]) !== undefined;
    const type = describeSchema(schema, span);
    return { key, type, ...(optional && { optional }), ...(secret && { secret }) };
  });
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
