/** Edits to the graph: cells, edges and dispatches. */
import type { Catalog } from "../../manifest/catalog.js";
import { isEnd } from "../../manifest/exits.js";
import { isEnding, type Mention, type Workflow } from "../../manifest/workflow.js";
import { entriesOf, fieldOf, nameOf, type Form, type MapForm } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { isEdn } from "../../syntax/spelling.js";
import {
  addEntry,
  addEntryUnder,
  addItem,
  CannotEdit,
  holds,
  pairOf,
  setValue,
  type Edit,
} from "./forms.js";
import { isPlainName, type Literal } from "./literal.js";

/** The workflow or the fragment in whose own tables this span lies. */
export function graphAround(catalog: Catalog, span: Span): MapForm {
  const { root, kind, complete } = catalog.documentIn(span.source.file) ?? {};
  if (!complete) throw new CannotEdit(`${span.source.file} cannot be read. Correct it first.`);
  const inline = entriesOf(fieldOf(root, "fragments"))
    .map(({ value }) => fieldOf(value, "fragment"))
    .find((fragment) => fragment && holds(fragment, span));
  const graph = inline ?? root;
  if (kind !== "contracts" && graph?.kind === "map") return graph;
  throw new CannotEdit(`This is written in ${span.source.file}, which holds no workflow.`);
}

/** A name as its own file has it. A fragment's entry and exits go by others in the host. */
export function writtenName({ span, name }: Mention): string {
  return nameOf("kind" in span ? (span as Form) : undefined) ?? name;
}

export function checkName(name: string): void {
  if (isPlainName(name)) return;
  const rule = "letters, digits, dashes and at most one slash, starting with a letter";
  throw new CannotEdit(`${JSON.stringify(name)} cannot be a name. Use ${rule}.`);
}

export function checkStepName(name: string, workflows: readonly Workflow[]): void {
  checkName(name);
  if (isEnding(name) || workflows.some((workflow) => isEnd(name, workflow)))
    throw new CannotEdit(`"${name}" is an ending. Choose another name.`);
  const taken = workflows.find(({ steps }) => steps.has(name));
  if (taken) throw new CannotEdit(`${taken.id} already has a step named "${name}".`);
}

/** The workflows and fragments that have steps in this file. */
export function workflowsUsing(catalog: Catalog, file: string): Workflow[] {
  const hosts = catalog.workflows().filter(({ span, steps }) => {
    return [{ span }, ...steps.values()].some((it) => it.span.source.file === file);
  });
  const own = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
  return own && !hosts.includes(own) ? [...hosts, own] : hosts;
}

interface NewCell {
  readonly name: string;
  /** Where its edge leads. A cell in a pipeline has no edge of its own. */
  readonly target?: string;
  /** The step after which it is written. */
  readonly after?: string;
}

/** A cell that reads nothing and adds nothing, under an id that no other has. */
export function addCell(
  catalog: Catalog,
  graph: MapForm,
  { name, target, after }: NewCell,
): Edit[] {
  const owner = nameOf(fieldOf(graph, "id")) ?? catalog.documentIn(graph.source.file)?.id.name;
  const stem = [owner ?? "cell", name].map((it) => it.replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, "-"));
  let id = stem.join("/");
  for (let n = 2; catalog.definitionsOf(id).length > 0; n++) id = `${stem.join("/")}-${n}`;
  const nothing = { entries: [] };
  const schema: Literal = { entries: Object.entries({ input: nothing, output: nothing }) };
  const cell = { entries: Object.entries({ id, doc: { text: "" }, schema }), isTall: true };
  return [
    ...addEntryUnder(graph, ["cells"], [name, cell], after),
    ...(target === undefined ? [] : addEntryUnder(graph, ["edges"], [name, target], after)),
  ];
}

/** Without a label, the step's only edge. */
export function addEdge(graph: MapForm, from: string, target: Literal, label?: string): Edit[] {
  if (fieldOf(graph, "pipeline")) throw new CannotEdit("A pipeline has no edges of its own.");
  if (label === undefined) return addEntryUnder(graph, ["edges"], [from, target]);
  return addEntryUnder(graph, ["edges", from], [label, target]);
}

/** A dispatch that is tried last. By default it does not hold until its predicate is written. */
export function addDispatch(graph: MapForm, from: string, label: string, holds = false): Edit[] {
  const predicate = { code: isEdn(graph) ? `(fn [data] ${holds})` : `(data) => ${holds}` };
  const table = fieldOf(graph, "dispatches");
  const pair = table?.kind === "map" ? pairOf(table, from) : undefined;
  if (table?.kind !== "map" || !pair) throw new CannotEdit(`"${from}" has no dispatches here.`);
  const { value } = pair;
  const item = { items: [label, predicate] };
  if (value.kind === "map") return addEntry(value, [label, predicate]);
  return "items" in value ? addItem(value, item) : [setValue(table, pair, { items: [item] })];
}
