/**
 * What may stand where in a manifest. The readers take their keys from here, and so do the JSON
 * Schema, conversion and the language server. Keys are listed to users in the order given here.
 */
import type { Form } from "../syntax/form.js";
import type { ManifestKind } from "./files.js";
import { AMBIENTS } from "./workflow.js";

/** A kind of value. Where several parts are given, the form that is written decides which counts. */
export interface Shape {
  /** For the value of a key: what an editor says of that key. */
  readonly doc?: string;
  readonly kind?: Kind;
  readonly role?: Role;
  /** The only names that may stand here. */
  readonly choices?: readonly string[];
  /** A map with fixed keys. */
  readonly fields?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  /** A map with any keys, or the other keys beside `fields`. */
  readonly table?: Entry;
  /** In a table: the entries for which `isGroup` holds. */
  readonly group?: Entry;
  readonly item?: Shape;
  readonly tuple?: readonly Shape[];
  /** The name of a map that has a definition of its own in the JSON Schema. */
  readonly title?: "workflow" | "fragment" | "cell";
  /** The snippet that makes an entry or an item here. */
  readonly holds?: "cell" | "join" | "fragment" | "example" | "constraint" | "dispatch";
  /** True of a key that is read, and that completion does not offer. */
  readonly isHidden?: boolean;
}

export type Kind =
  | "name"
  | "text"
  | "number"
  | "boolean"
  | "schema"
  /** A schema, or one for each transition. */
  | "output"
  | "predicate"
  /** A predicate about a cell's input. */
  | "given"
  /** A predicate about a cell's input, output and transition. */
  | "ensures"
  /** A predicate for each label, as a map or as a list of pairs. */
  | "dispatches"
  /** Anything. */
  | "data";

/** What a value stands for, which tells the editor what to offer there and where it leads. */
export type Role =
  /** A step's name, where the step is made. */
  | "declaration"
  | "step"
  /** A step, an ending or an exit. */
  | "target"
  | "label"
  /** Of a cell, or of a workflow that is used as one. */
  | "id"
  | "workflow-id"
  | "fragment-file"
  /** A helper's id, or a file. */
  | "shared"
  | "exit"
  | "resource"
  /** A resource's method, such as db.setStock. */
  | "method"
  | "prompt"
  /** A schema of keys that earlier steps must supply. */
  | "input"
  /** Under `each`: a key of the data, one of the step's input, and one of its output. */
  | "list"
  | "item"
  | "result"
  | "example-input"
  | "example-output"
  /** Data in which `$copy` counts, and which no schema describes. */
  | "sample"
  | "scenario-input"
  | "scenario-resume"
  | "scenario-output"
  /** A workflow that a scenario runs, and an exit or a step of it. */
  | "scenario-workflow"
  | "scenario-exit"
  | "scenario-step";

interface Entry {
  readonly key: Shape;
  readonly value: Shape;
}

export interface MapShape<Fields extends Record<string, Shape>> extends Shape {
  readonly fields: Fields;
}

export interface Amount extends Shape {
  readonly least: number;
}

/** What stands under this key of a map. Undefined where the key means nothing. */
export function entryIn(shape: Shape, name: string, value: Form): Entry | undefined {
  const field = shape.fields && Object.hasOwn(shape.fields, name) && shape.fields[name];
  if (field) return { key: NAME, value: field };
  return shape.group && isGroup({ name, value }) ? shape.group : shape.table;
}

/** Whether an entry of the edges declares a join in place. */
export function isGroup({ name, value }: { name: string; value: Form }): boolean {
  return name.startsWith("parallel/") && value.kind === "map";
}

export function keysOf<Fields extends Record<string, Shape>>(fields: Fields): KeyOf<Fields>[] {
  return Object.keys(fields) as KeyOf<Fields>[];
}

/** Of a union, the keys of each member. */
type KeyOf<Fields> = Fields extends unknown ? keyof Fields & string : never;

function map<Fields extends Record<string, Shape>>(
  fields: Fields,
  ...required: (keyof Fields & string)[]
): MapShape<Fields> {
  return { fields, required };
}

function choice<Choice extends string>(...choices: Choice[]): { kind: Kind; choices: Choice[] } {
  return { kind: "name", choices };
}

const key = <Value extends Shape>(value: Value, doc: string): Value => ({ ...value, doc });
const name = (role?: Role): Shape => ({ kind: "name", role });
const text = (role?: Role): Shape => ({ kind: "text", role });
const list = <Item extends Shape>(item: Item, holds?: Shape["holds"]): Shape & { item: Item } => {
  return { item, holds };
};
const either = (one: Shape, other: Shape): Shape => ({ ...one, ...other });
const table = (key: Shape, value: Shape, holds?: Shape["holds"]): Shape => {
  return { table: { key, value }, holds };
};
const dataMap = (role?: Role): Shape => either(DATA, table(name(role), DATA));
const atLeast = (least: number): Amount => ({ ...NUMBER, least });

export const DATA: Shape = { kind: "data" };
export const PREDICATE: Shape = { kind: "predicate" };
const NUMBER: Shape = { kind: "number" };
const BOOLEAN: Shape = { kind: "boolean" };
const SCHEMA: Shape = { kind: "schema" };
const NAME = name();
const TEXT = text();
const STEP = name("step");
const STEPS = list(STEP);
const DECLARATION = name("declaration");
const TARGET = name("target");
const LABEL = name("label");

const doc = key(TEXT, "Its purpose.");
const input = key<Shape>({ ...SCHEMA, role: "input" }, "The keys that it reads.");
const output = key(SCHEMA, "The keys that it adds.");

export const CELL_CONTRACT = map({ input, output: { ...output, kind: "output" } });

export const EXAMPLE = map({
  name: key(TEXT, "What a later example calls it, as in $copy: name.input."),
  input: key(dataMap("example-input"), "What the cell is given."),
  output: key(dataMap("example-output"), "Keys that its result must have."),
  transition: key(LABEL, "The outcome that it must take."),
  fixture: key(TEXT, "A state of the fake resources."),
  calls: key(
    list(table(name("method"), list(DATA))),
    "The calls that it must make, such as db.setStock: [mug, 8]. It makes no other write.",
  ),
  doc,
});

export const AGENT = map(
  {
    verify: key(TEXT, "A shell command that must pass after the agent's work."),
    "timeout-ms": key(NUMBER, "The time for all attempts together. Ten minutes by default."),
  },
  "verify",
);

export const PROMPT_KEYS = {
  prompt: key(
    text("prompt"),
    "In place of code: what a model is asked, with {{variables}} from the input.",
  ),
  model: key(TEXT, "The model that answers the prompt."),
  attempts: key(NUMBER, "How many replies the prompt may take. 3 by default."),
  "max-tokens": key(NUMBER, "The most tokens in one reply."),
  agent: key(AGENT, "Hands the prompt to a coding agent."),
};

export const EACH = map(
  {
    of: key(name("list"), "The key that holds the list."),
    as: key(name("item"), "The input key under which it is given one item."),
    into: key(NAME, "The key that gets the results, in the order of the items."),
    pick: key(
      name("result"),
      "An output key whose value is the result, in place of the whole output.",
    ),
    concurrency: key(NUMBER, "How many items may be under way at once. 1 by default."),
  },
  "of",
  "as",
  "into",
);

const CELL_KEYS = {
  id: key(name("id"), "The name of its code, such as cart/total."),
  doc,
  impl: key(TEXT, "Where its code lives, such as src/articles/queries.ts#findArticle."),
  args: key(
    list(either(NAME, table(NAME, NAME))),
    "For a plain function: the input key or the resource that each parameter takes.",
  ),
  returns: key(NAME, "For a plain function: the output key that takes its result."),
  fakes: key(
    list(NAME),
    "Names in its file, such as an imported db, that the gate replaces with fakes.",
  ),
  schema: key(
    either(CELL_CONTRACT, choice("inherit")),
    "Its contract, or inherit for the one in contracts/.",
  ),
  requires: key(list(name("resource")), "The resources that it is given."),
  transitions: key(list(LABEL), "Its outcomes."),
  "on-error": key(TARGET, "Where a run goes when it throws or breaks its contract."),
  params: key(dataMap(), "Values for this use of the cell."),
  each: key(EACH, "Runs this step once for each item of a list."),
  "async?": key(BOOLEAN, "Without effect: any cell may be async."),
  given: key(list({ kind: "given" }), "Rules that its input keeps, beyond the schema."),
  ensures: key(list({ kind: "ensures" }), "Rules that every result keeps, beyond the schema."),
  ambient: key(list(choice(...AMBIENTS)), "What its code may reach without a resource."),
  examples: key(list(EXAMPLE, "example"), "Behaviour that the gate holds its code to."),
  uses: key(list(text("shared")), "The helpers that it calls, and files that it may import."),
  context: key(list(TEXT), "Files, or sections of them, that its brief quotes."),
  resume: key(SCHEMA, "The data that a run waits for after this cell."),
  ...PROMPT_KEYS,
};

export const CELL = { ...map(CELL_KEYS, "id"), title: "cell" } as const;
const CELL_OR_ID = either(CELL, name("id"));

export const JOIN = map(
  {
    cells: key(STEPS, "Its members, which are all given the same data."),
    strategy: key(choice("parallel", "sequential"), "How the members run."),
    "timeout-ms": key(NUMBER, "After this long, its timeout edge is taken."),
    "merge-fn": key(NAME, "The application's function that merges the results."),
    optional: key(STEPS, "The members that may fail."),
    "on-error": key(TARGET, "Where a run goes when a member fails."),
    "on-failure": key({ ...DATA, isHidden: true }, "Without effect: use a failure edge."),
    doc,
  },
  "cells",
);

export const GROUP = map(
  { ...JOIN.fields, join: key(TARGET, "Where the run goes on.") },
  "cells",
  "join",
);

export const RESILIENCE = map({
  timeout: key(map({ "timeout-ms": atLeast(1) }), "Gives up on a slow call."),
  retry: key(
    map({ "max-attempts": atLeast(1), "wait-ms": atLeast(0) }),
    "Calls again after a failure.",
  ),
  "circuit-breaker": key(
    map({
      "failure-rate": atLeast(0),
      "minimum-calls": atLeast(1),
      "sliding-window-size": atLeast(1),
      "wait-in-open-ms": atLeast(0),
    }),
    "Stops calling while too many calls fail.",
  ),
  bulkhead: key(
    map({ "max-concurrent": atLeast(1), "max-wait-ms": atLeast(0) }),
    "Limits the calls at one time.",
  ),
  "rate-limiter": key(
    map({
      "limit-for-period": atLeast(1),
      "limit-refresh-period-ms": atLeast(1),
      "timeout-ms": atLeast(0),
    }),
    "Limits the calls in a period.",
  ),
});

export const TRANSFORM = map(
  {
    fn: key(NAME, "The application's function."),
    schema: key(map({ input, output }), "Its contract."),
    doc,
  },
  "fn",
);

export const EDGE_TRANSFORMS = map({ output: key(TRANSFORM, "Runs once the edge is chosen.") });

export const STEP_TRANSFORMS = {
  ...map({ input: key(TRANSFORM, "Runs before the step."), ...EDGE_TRANSFORMS.fields }),
  table: { key: LABEL, value: EDGE_TRANSFORMS },
};

export const ERROR_GROUP = map(
  { cells: key(STEPS, "Its members."), "on-error": key(TARGET, "Their handler."), doc },
  "cells",
  "on-error",
);

const EDGES: Shape = {
  ...table(STEP, either(table(LABEL, TARGET), TARGET)),
  group: { key: DECLARATION, value: GROUP },
};

const DISPATCHES: Shape = {
  kind: "dispatches",
  ...table(LABEL, PREDICATE, "dispatch"),
  item: { tuple: [LABEL, PREDICATE] },
};

/** What a workflow and a fragment have in common. */
export const GRAPH = map({
  id: key(NAME, "Its name; by default, the file's."),
  doc,
  cells: key(
    table(DECLARATION, CELL_OR_ID, "cell"),
    "For each name a cell, or the id of a cell or a workflow.",
  ),
  edges: key(
    EDGES,
    "For each step a target, or one for each label. The endings are end, end/name for an exit, error and halt.",
  ),
  dispatches: key(table(STEP, DISPATCHES), "For each step, predicates that pick its edge."),
  schemas: key(
    table(NAME, SCHEMA),
    "Schemas by name. Those in contracts/ are for the whole project.",
  ),
  joins: key(
    table(DECLARATION, JOIN, "join"),
    "Cells that run side by side, with edges done and failure.",
  ),
  timeouts: key(
    table(STEP, NUMBER),
    "For each step, the milliseconds until its timeout edge is taken.",
  ),
  "error-groups": key(table(NAME, ERROR_GROUP), "Cells that share an error handler."),
  resilience: key(table(STEP, RESILIENCE), "For each step, its policies."),
  transforms: key(
    table(STEP, STEP_TRANSFORMS),
    "For each step, functions that reshape the data around it.",
  ),
});

const FRAGMENT_KEYS = {
  ...GRAPH.fields,
  entry: key(STEP, "The cell where it begins."),
  exits: key(list(NAME), "Its ways out. An edge takes one as _exit/name."),
};

export const FRAGMENT = { ...map(FRAGMENT_KEYS, "entry"), title: "fragment" } as const;

export const FRAGMENT_USE = map({
  ref: key(text("fragment-file"), "Its file, from the folder that holds workflows/."),
  fragment: key(FRAGMENT, "The fragment itself, in place of a ref."),
  as: key(DECLARATION, "The name of its entry in this workflow."),
  exits: key(table(name("exit"), TARGET), "For each of its exits, a target."),
  doc,
});

export const INTERCEPTOR_SCOPE = map({
  "id-match": key(TEXT, "A pattern of cell ids, such as ui/*."),
  cells: key(STEPS, "The steps."),
});

export const INTERCEPTOR = map({
  id: key(NAME, "Its name."),
  doc,
  scope: key(either(INTERCEPTOR_SCOPE, choice("all")), "The cells that it runs around."),
  pre: key(NAME, "The application's function to run before each."),
  post: key(NAME, "The application's function to run after each."),
});

export const CONSTRAINT = map(
  {
    type: key(
      choice("must-follow", "must-precede", "never-together", "always-reachable"),
      "The rule.",
    ),
    doc,
    if: key(STEP, "For must-follow: the earlier step."),
    then: key(STEP, "For must-follow: the step that must come after it."),
    cell: key(STEP, "For must-precede and always-reachable: the step that must run."),
    before: key(STEP, "For must-precede: the later step."),
    cells: key(STEPS, "For never-together: steps of which no run has two."),
  },
  "type",
);

/** The keys that only one type of trigger has. */
export const TRIGGER_KEYS = {
  schedule: {
    cron: key(TEXT, "For a schedule: minute, hour, day, month and weekday."),
    timezone: key(TEXT, "For a schedule: an IANA name. UTC by default."),
    "catch-up": key(BOOLEAN, "For a schedule: whether one run makes up for missed ones."),
  },
  webhook: {
    "secret-env": key(TEXT, "For a webhook: the environment variable that holds its secret."),
    "max-bytes": key(NUMBER, "For a webhook: the largest body. 1 MiB by default."),
    schema: key(SCHEMA, "For a webhook: the keys of its body. By default, the workflow's input."),
  },
};

export const TRIGGER = map(
  {
    type: key(choice("schedule", "webhook", "manual"), "What sets it off."),
    doc,
    input: key(dataMap(), "Keys that it gives to every run."),
    ...TRIGGER_KEYS.schedule,
    ...TRIGGER_KEYS.webhook,
  },
  "type",
);

const RUN_KEYS = {
  workflow: key(name("scenario-workflow"), "The workflow to run. By default, this one."),
  input: key(dataMap("scenario-input"), "What the run is given."),
  output: key(dataMap("scenario-output"), "Keys that its data must have in the end."),
  exit: key(name("scenario-exit"), "The exit that it must take."),
  status: key(choice("completed", "halted", "failed"), "How it must end. By default it completes."),
  at: key(name("scenario-step"), "The step at which it must halt or fail."),
  error: key(TEXT, "Words that the message of its failure must hold."),
};

export const SCENARIO_RUN = map({
  name: key(TEXT, "What a later run calls it, as in $result: name.order-id."),
  ...RUN_KEYS,
  resume: key(
    dataMap("scenario-resume"),
    "In place of input: the data for the run that halted last.",
  ),
  doc,
});

export const SCENARIO = map(
  {
    name: key(TEXT, "What it shows, in a few words."),
    doc,
    fixture: EXAMPLE.fields.fixture,
    ...RUN_KEYS,
    then: key(list(SCENARIO_RUN), "More runs and resumes, on the same fakes."),
  },
  "name",
);

const samples = key(
  table(NAME, dataMap("sample")),
  "Values by name, which examples and scenarios take with $copy. Those in contracts/ serve every file.",
);

const workflowInput = key(SCHEMA, "The keys that it reads.");

const WORKFLOW_KEYS = {
  ...GRAPH.fields,
  id: key(name("workflow-id"), "Its name; by default, the file's."),
  pipeline: key(STEPS, "Steps to run in a row, in place of edges."),
  schema: key(
    map({
      input: workflowInput,
      output: key(
        CELL_CONTRACT.fields.output,
        "The keys that it gives. Under per-transition, those of each exit.",
      ),
    }),
    "The workflow's own contract.",
  ),
  "input-schema": workflowInput,
  fragments: key(table(NAME, FRAGMENT_USE, "fragment"), "Shared parts of a graph, by name."),
  interceptors: key(list(INTERCEPTOR), "Functions that run around cells."),
  constraints: key(
    list(CONSTRAINT, "constraint"),
    "Rules for the order of steps, which the checker proves.",
  ),
  regions: key(table(NAME, STEPS), "Steps by region, for the graph and for briefs."),
  triggers: key(table(NAME, TRIGGER), "What starts a run: a schedule, a webhook, or a person."),
  concurrency: key(NUMBER, "With triggers: how many runs may be under way at once. 1 by default."),
  samples,
  scenarios: key(list(SCENARIO), "Runs on the fakes, each with the result that it must have."),
};

export const WORKFLOW = { ...map(WORKFLOW_KEYS), title: "workflow" } as const;

const { schemas: namedSchemas } = GRAPH.fields;
const CONTRACTS = either(list(CELL, "cell"), table(NAME, CELL, "cell"));

/** A contract file that names schemas beside its cells, and one that is a single cell. */
export const CONTRACT_TABLE = map({
  schemas: namedSchemas,
  samples,
  cells: key(CONTRACTS, "Its cells."),
  doc,
});
export const LONE_CELL = { ...CELL, fields: { ...CELL.fields, schemas: namedSchemas, samples } };

/** The whole of each kind of file. */
export const ROOTS: Record<ManifestKind, Shape> = {
  workflows: WORKFLOW,
  fragments: FRAGMENT,
  contracts: either(
    { ...CELL, fields: { ...CELL.fields, ...CONTRACT_TABLE.fields } },
    list(either(LONE_CELL, name("id")), "cell"),
  ),
};
