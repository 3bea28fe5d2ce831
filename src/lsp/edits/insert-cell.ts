/** Leads one edge through a new cell, and changes no other. */
import type { Catalog } from "../../manifest/catalog.js";
import { EXIT_PREFIX } from "../../manifest/read-fragments.js";
import type { Mention, Step, Workflow } from "../../manifest/workflow.js";
import { entriesOf, fieldOf, itemsOf, nameOf, type Form, type MapForm } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { changeAt, copyOf, sparingAliases, valueAt, type ValueChange } from "./aliases.js";
import {
  addEntry,
  addEntryUnder,
  addItem,
  CannotEdit,
  holds,
  pairOf,
  replaceName,
  setValue,
  type Edit,
} from "./forms.js";
import type { LiteralEntry } from "./literal.js";
import { addCell, checkStepName, graphAround, workflowsUsing, writtenName } from "./steps.js";

export interface Insertion {
  readonly from: string;
  /** Absent for a plain edge. "on-error" is the step's handler, unless an edge has that label. */
  readonly label?: string;
  readonly name: string;
}

const ON_ERROR = "on-error";

/** The edge as one workflow or fragment has it in its own text. */
interface WrittenEdge {
  readonly graph: MapForm;
  /** What the step and its target are called there. */
  readonly from: string;
  readonly to: string;
  /** True where `leadTo` writes the new cell's own edge too. */
  readonly leadsOn?: boolean;
  readonly leadTo: (name: string) => Edit[];
}

export function insertCell(catalog: Catalog, workflow: Workflow, insertion: Insertion): Edit[] {
  const { from, label, name } = insertion;
  const host = graphAround(catalog, workflow.span);
  const step = workflow.steps.get(from);
  const target = step && targetOf(step, label);
  const edge = step && target && writtenEdge(catalog, workflow, { step, target, label });
  if (!edge) {
    const which = label === undefined ? "plain edge" : `edge labelled "${label}"`;
    throw new CannotEdit(`${workflow.id} has no ${which} from "${from}".`);
  }
  const { graph } = edge;
  const users = workflowsUsing(catalog, graph.source.file);
  checkStepName(name, users);
  const next = edge.leadsOn ? undefined : edge.to;
  const edits = [
    ...edge.leadTo(name),
    ...addCell(catalog, graph, { name, target: next, after: edge.from }),
    ...(graph === host ? [workflow] : users).flatMap((user) =>
      joinRegions(catalog, user, { ...insertion, span: step.span }),
    ),
  ];
  const roots = new Set(edits.flatMap(({ source }) => catalog.documentIn(source.file)?.root ?? []));
  return [...edits, ...[...roots].flatMap((root) => sparingAliases(root, edits))];
}

function targetOf({ edges, onError }: Step, label: string | undefined): Mention | undefined {
  const labelled = edges.find((edge) => edge.label?.name === label);
  if (labelled || label === ON_ERROR) return labelled?.target ?? onError;
  // A parallel group's one edge is written without its label.
  return label === undefined && edges.length === 1 ? edges[0]?.target : undefined;
}

interface Way {
  readonly step: Step;
  readonly target: Mention;
  readonly label?: string;
}

function writtenEdge(catalog: Catalog, workflow: Workflow, way: Way): WrittenEdge | undefined {
  const { step, target } = way;
  const [host, home] = [graphAround(catalog, workflow.span), graphAround(catalog, step.span)];
  const pipeline = fieldOf(host, "pipeline");
  if (pipeline && "items" in pipeline) {
    if (target === step.onError)
      throw new CannotEdit(
        "A cell beside a pipeline can have no edge. Write it out as edges first.",
      );
    const previous = pipeline.items.find((item) => nameOf(item) === step.name);
    const leadTo = (name: string): Edit[] => addItem(pipeline, name, previous);
    return { graph: host, from: step.name, to: target.name, leadsOn: true, leadTo };
  }
  // A host's row takes the place of its fragment's.
  const find = ({ step, target, label }: Way): WrittenEdge | undefined =>
    target === step.onError
      ? handlerIn(home, writtenName(step), target, workflow)
      : (rowIn(host, step.name, label) ?? rowIn(home, writtenName(step), label));
  const edge = find(way);
  if (!edge?.to.startsWith(EXIT_PREFIX) || step.fragment === undefined) return edge;

  // Where no other edge takes the exit, the host can have the cell, and other hosts stay as they are.
  const takers = [...workflow.steps.values()]
    .filter(({ fragment }) => fragment === step.fragment)
    .flatMap(waysFrom)
    .filter((other) => find(other)?.to === edge.to);
  const path = ["fragments", step.fragment, "exits", edge.to.slice(EXIT_PREFIX.length)];
  if (takers.length === 1) return nameUnder(host, path, step.name);
  const { file } = home.source;
  const others = catalog
    .workflows()
    .filter(({ id }) => id !== workflow.id && file !== host.source.file)
    .filter((it) => workflowsUsing(catalog, file).includes(it));
  if (!others[0]) return edge;
  if (target !== step.onError && !(step.kind === "join" && step.isGroup))
    return rowOfHost(host, way);
  throw new CannotEdit(
    `This edge can only be written in ${file}, which ${others[0].id} uses too. Give it an exit of its own there first.`,
  );
}

/** The host writes the fragment's row anew, under its own names. */
function rowOfHost(graph: MapForm, { step, target, label }: Way): WrittenEdge {
  const leadTo = (name: string): Edit[] => {
    const entries = step.edges.flatMap((it): LiteralEntry[] => {
      return it.label ? [[it.label.name, it.label.name === label ? name : it.target.name]] : [];
    });
    const rows: LiteralEntry[] = [
      [step.name, entries.length > 0 ? { entries } : name],
      [name, target.name],
    ];
    const table = { entries: rows, isTall: true };
    const pair = pairOf(graph, "edges");
    if (!pair) return addEntry(graph, ["edges", table]);
    if (entriesOf(pair.value).length === 0) return [setValue(graph, pair, table)];
    return rows.flatMap((row) => addEntryUnder(graph, ["edges"], row));
  };
  return { graph, from: step.name, to: target.name, leadsOn: true, leadTo };
}

function waysFrom(step: Step): Way[] {
  const ways = step.edges.map(({ target, label }) => ({ step, target, label: label?.name }));
  return step.onError ? [...ways, { step, target: step.onError }] : ways;
}

function rowIn(graph: MapForm, from: string, label: string | undefined): WrittenEdge | undefined {
  const row = ["edges", from];
  const paths = [row, [...row, label ?? ""], [...row, "join"]];
  return paths.map((path) => nameUnder(graph, path, from)).find(Boolean);
}

/** A handler that an error group or a shared contract gives serves others too, so the step gets its own. */
function handlerIn(
  graph: MapForm,
  from: string,
  target: Mention,
  { steps }: Workflow,
): WrittenEdge | undefined {
  const path = ["cells", "joins", "edges"]
    .map((table) => [table, from])
    .find((it) => valueAt(graph, it));
  if (!path) return undefined;
  const written = nameUnder(graph, [...path, ON_ERROR], from);
  if (written) return written;
  const leadTo = (name: string): Edit[] => changeAt(graph, path, addingEntry([ON_ERROR, name]));
  return { graph, from, to: nameOfHandler(graph, from, target, steps), leadTo };
}

/** In a fragment, the entry and the exits go by other names than in the workflow. */
function nameOfHandler(
  graph: MapForm,
  from: string,
  target: Mention,
  steps: Workflow["steps"],
): string {
  const groups = fieldOf(graph, "error-groups");
  const group = (groups?.kind === "map" ? groups.entries : []).find(({ value }) => {
    return itemsOf(fieldOf(value, "cells"))?.some((item) => nameOf(item) === from);
  });
  const step = steps.get(target.name);
  const own = step && holds(graph, step.span) && !fieldOf(graph, "fragments");
  return nameOf(fieldOf(group?.value, ON_ERROR)) ?? (own ? writtenName(step) : target.name);
}

function nameUnder(graph: MapForm, path: readonly string[], from: string): WrittenEdge | undefined {
  const to = nameOf(valueAt(graph, path));
  const leadTo = (name: string): Edit[] =>
    changeAt(graph, path, { inPlace: (value) => [replaceName(value, name)], anew: () => name });
  return to === undefined ? undefined : { graph, from, to, leadTo };
}

/** A cell that is only an id becomes a map. */
function addingEntry(entry: LiteralEntry): ValueChange {
  return {
    inPlace: (value) => (value.kind === "map" ? addEntry(value, entry) : undefined),
    anew(value) {
      const copy = copyOf(value);
      const isMap = typeof copy === "object" && "entries" in copy;
      return { entries: [...(isMap ? copy.entries : [["id", copy] as const]), entry] };
    },
  };
}

/** The cell joins each region that holds both ends of the edge. The step is known by its place. */
function joinRegions(
  catalog: Catalog,
  workflow: Workflow,
  { span, label, name }: Insertion & { span: Span },
): Edit[] {
  const { steps, regions } = workflow;
  const step = [...steps.values()].find((it) => isSameText(it.span, span));
  const target = step && targetOf(step, label);
  if (!target) return [];
  return [...regions].flatMap(([region, cells]) => {
    const isListed = (cell: Mention): boolean => cells.some((it) => it.name === cell.name);
    const isInside = (cell: Mention): boolean => {
      const join = steps.get(cell.name);
      return isListed(cell) || (join?.kind === "join" && join.members.every(isListed));
    };
    if (!isInside(step) || !isInside(target)) return [];
    const graph = graphAround(catalog, workflow.span);
    return changeAt(graph, ["regions", region], addingItem(name, step.name));
  });
}

function addingItem(name: string, after: string): ValueChange {
  const itemsIn = (list: Form): readonly Form[] => itemsOf(list) ?? [];
  return {
    inPlace(list) {
      if (!("items" in list) || !list.items.every((item) => holds(list, item))) return undefined;
      const previous = list.items.find((item) => nameOf(item) === after);
      return addItem(list, name, previous);
    },
    anew: (list) => ({ items: [...itemsIn(list).map(copyOf), name] }),
  };
}

function isSameText(one: Span, other: Span): boolean {
  return one.source.file === other.source.file && one.start === other.start;
}
