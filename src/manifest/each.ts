/** A step with `each`, seen from the workflow: it reads one list, and adds another. */
import { entryOf, unionOf } from "../schema/parts.js";
import { withRestsMoved } from "../schema/rest.js";
import { ANY, EMPTY_MAP, type Entry, type MapSchema, type Schema } from "../schema/schema.js";
import { isSecretName } from "../schema/secrets.js";
import { isEdn } from "../syntax/spelling.js";
import { routingOf } from "./outcomes.js";
import type { CellStep, Each, Mention, Step, Workflow, WorkflowStep } from "./workflow.js";

export type EachStep = (CellStep | WorkflowStep) & { readonly each: Each };

/** Where an item can end in several ways, its result has this key beside its output. */
export const OUTCOME_KEY = "outcome";

/** What a workflow gives. Undefined where its own faults hide that. */
type OutputOf = (workflow: Workflow) => MapSchema | undefined;

export function hasEach(step: Step): step is EachStep {
  return step.each !== undefined;
}

export function describeEach({ of, as, concurrency }: Each): string {
  return `each ${as.name} of ${of.name}${concurrency > 1 ? `, ${concurrency} at once` : ""}`;
}

/** What the cell or the workflow reads for one item. */
export function itemInputOf(step: CellStep | WorkflowStep): MapSchema {
  return step.kind === "cell" ? step.cell.input : step.workflow.input;
}

/** What the step reads of the workflow's map. */
export function inputOfStep(step: CellStep | WorkflowStep, own = itemInputOf(step)): MapSchema {
  if (!step.each) return own;
  const { of, as } = step.each;
  const list = listUnder(of, entryOf(own, as.name));
  const whole = entryOf(own, of.name)?.schema;
  const others = own.entries.filter(({ key }) => key !== as.name && key !== of.name);
  const schema: Schema = whole ? { kind: "and", members: [list.schema, whole] } : list.schema;
  return { ...EMPTY_MAP, entries: [{ ...list, schema }, ...others] };
}

/** One way in which an item can end well, with all that it then gives. */
export interface ItemOutcome {
  readonly label?: string;
  readonly entries: readonly Entry[];
}

export function itemOutcomesOf(step: EachStep, outputOf: OutputOf): ItemOutcome[] | undefined {
  if (step.kind === "cell") {
    const resumed = step.cell.resume ?? EMPTY_MAP;
    return routingOf(step).outcomes.map(({ label, schema }) => {
      return { label, entries: withoutSignals(overlaid(schema, resumed)) };
    });
  }
  const { outcomes } = step.workflow;
  if (outcomes) return [...outcomes].map(([label, { entries }]) => ({ label, entries }));
  const output = outputOf(step.workflow);
  return output && [{ entries: withoutSignals(output.entries) }];
}

/** What the step adds to the workflow's map. */
export function outputOfEach(step: EachStep, outputOf: OutputOf): MapSchema {
  const { of, as, into } = step.each;
  const list = listUnder(into, resultOf(step.each, itemOutcomesOf(step, outputOf)));
  // The rest of an item is the rest of something in the list.
  const schema = withRestsMoved(list.schema, as.name, of.name);
  return { ...EMPTY_MAP, entries: [{ ...list, schema }] };
}

const UNKNOWN_RESULT: Entry = {
  key: "",
  optional: false,
  schema: { kind: "opaque", text: "?", faulty: true },
};

function resultOf({ into, pick }: Each, outcomes: ItemOutcome[] | undefined): Entry {
  if (!outcomes) return UNKNOWN_RESULT;
  if (pick) return outcomes[0]?.entries.find(({ key }) => key === pick.name) ?? UNKNOWN_RESULT;
  const kind = isEdn(into.span) ? "keyword" : "string";
  const maps = outcomes.map(({ label = "", entries }): MapSchema => {
    if (outcomes.length === 1) return { ...EMPTY_MAP, entries };
    const schema: Schema = { kind: "enum", values: [{ kind, value: label }] };
    const others = entries.filter(({ key }) => key !== OUTCOME_KEY);
    return { ...EMPTY_MAP, entries: [{ key: OUTCOME_KEY, optional: false, schema }, ...others] };
  });
  return { key: "", optional: false, schema: unionOf(maps) };
}

/** A list of secrets is a secret. */
function listUnder({ name, span }: Mention, item: Entry | undefined): Entry {
  const secret = item && (item.secret ?? isSecretName(item.key));
  const schema: Schema = { kind: "vector", item: item?.schema ?? ANY };
  return { key: name, optional: false, schema, span, ...(secret && { secret }) };
}

function overlaid(below: MapSchema, above: MapSchema): Entry[] {
  const added = above.entries.map((entry) => {
    const earlier = entry.optional ? entryOf(below, entry.key) : undefined;
    return earlier ? { ...earlier, schema: unionOf([earlier.schema, entry.schema]) } : entry;
  });
  return [...below.entries.filter(({ key }) => !entryOf(above, key)), ...added];
}

function withoutSignals(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ key }) => !key.startsWith("mycelium/"));
}
