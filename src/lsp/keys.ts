/** Where the keys of the data are made and read. */
import { outputOf } from "../analysis/flow/flow.js";
import type { Catalog } from "../manifest/catalog.js";
import { placeInPath } from "../manifest/copies.js";
import {
  hasEach,
  inputOfStep,
  itemInputOf,
  itemOutcomesOf,
  outputOfEach,
  type EachStep,
} from "../manifest/each.js";
import { withoutSpread } from "../manifest/plain-call.js";
import { everyPartOf, keysOfRule, type Predicate } from "../manifest/predicate.js";
import { gapsIn, sourceOfResult } from "../manifest/scenario-data.js";
import type { Cell, Mention, Step, Workflow } from "../manifest/workflow.js";
import { entryOf } from "../schema/parts.js";
import { mapsAt } from "../schema/rest.js";
import { EMPTY_MAP, type Entry, type MapSchema } from "../schema/schema.js";
import { entriesOf, fieldOf, nameOf, textOf, type Form } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { workflowsUsing } from "./edits/steps.js";
import { identityOf } from "./places.js";
import { graphsIn } from "./steps.js";
import { groupsTiedTo, type Tied } from "./ties.js";

export interface KeyUse {
  readonly key: string;
  readonly span: Span;
  readonly role: "makes" | "reads" | "tests" | "example" | "path" | "rule";
  readonly entry?: Entry;
  /** Absent for a cell in contracts/, seen on its own. */
  readonly workflow?: Workflow;
  /** Absent for the workflow's own input and output. */
  readonly step?: Step;
  readonly cell?: Cell;
  /** True for a name under `each`, and for a key of its results where a later schema declares them. */
  readonly isOfEach?: boolean;
}

export function keyAt(catalog: Catalog, file: string, offset: number): KeyUse | undefined {
  const isHere = ({ span }: KeyUse): boolean =>
    span.source.file === file && span.start <= offset && offset <= span.end;
  for (const workflow of [...workflowsUsing(catalog, file), ...catalog.workflows()]) {
    const found = usesIn(workflow).find(isHere);
    if (found) return found;
  }
  return [...catalog.contracts().flatMap(usesOfCell), ...usesInScenarios(catalog)].find(isHere);
}

/**
 * Every use that must keep the same name as this one: those in its workflow, and in the workflows
 * that share a cell with this key, or run it, or are run by it. Elsewhere the name is chance.
 */
export function usesLike(catalog: Catalog, use: KeyUse): KeyUse[] {
  return groupsTiedTo(tiesOf(use), groupsOfName(catalog, use)).flatMap(({ uses }) => uses);
}

/** The uses of this name as a top-level key: a group for each workflow, fragment and contract. */
export function groupsOfName(catalog: Catalog, use: KeyUse): Group[] {
  const graphs = new Set([use.workflow ?? [], graphsIn(catalog)].flat());
  const shown = usesInScenarios(catalog);
  return [
    ...[...graphs].map((it) => groupOf(it, use.key, shown)),
    ...catalog.contracts().map((cell) => {
      const uses = usesOfCell(cell).filter(({ key }) => key === use.key);
      return { uses, ties: uses.flatMap(tiesOf) };
    }),
  ];
}

export interface Group extends Tied {
  readonly uses: readonly KeyUse[];
}

function groupOf(workflow: Workflow, name: string, shown: readonly KeyUse[]): Group {
  const all = [...usesIn(workflow), ...shown.filter((use) => use.workflow === workflow)];
  const uses = all.filter(({ key }) => key === name);
  const children = childrenOf(workflow).filter((child) => hasKey(child, name));
  return { uses, ties: [workflow, ...children, ...uses.flatMap(tiesOf)] };
}

export function hasKey(workflow: Workflow, name: string): boolean {
  const within = new Set([workflow]);
  for (const outer of within) for (const child of childrenOf(outer)) within.add(child);
  return [...within].some((it) => usesIn(it).some(({ key }) => key === name));
}

function childrenOf({ steps }: Workflow): Workflow[] {
  return [...steps.values()].flatMap((step) => (step.kind === "workflow" ? step.workflow : []));
}

export function tiesOf({ span, cell }: KeyUse): Group["ties"] {
  return cell ? [identityOf(span), `cell ${cell.id}`] : [identityOf(span)];
}

const known = new WeakMap<Workflow, KeyUse[]>();

export function usesIn(workflow: Workflow): KeyUse[] {
  const found = known.get(workflow) ?? findUses(workflow).map((use) => ({ ...use, workflow }));
  known.set(workflow, found);
  return found;
}

function findUses({ steps, input, output, outcomes, span, triggers = [] }: Workflow): KeyUse[] {
  const uses = [...steps.values()].flatMap((step) => {
    return usesOfStep(step).map((use) => ({ ...use, step }));
  });
  // An input that is not declared is the start step's.
  const taken = new Set(uses.map((use) => use.span));
  const given = declared("makes", input).filter((use) => {
    return use.span.source === span.source && !taken.has(use.span);
  });
  const triggered = triggers.flatMap((trigger) => [
    ...mentioned("example", trigger.input),
    ...declared("makes", trigger.type === "webhook" ? trigger.body : undefined),
  ]);
  const outputs = [...(outcomes?.values() ?? [output])].flatMap((it) => declared("reads", it));
  const all = [...given, ...triggered, ...uses, ...outputs];
  return [...all, ...[...steps.values()].filter(hasEach).flatMap((it) => usesOfResults(it, all))];
}

function usesOfEach(step: EachStep): KeyUse[] {
  const { as, pick } = step.each;
  const list = inputOfStep(step).entries.slice(0, 1);
  const item = entryOf(itemInputOf(step), as.name);
  const uses: KeyUse[] = [
    ...declared("reads", { ...EMPTY_MAP, entries: list }),
    { key: as.name, span: as.span, role: "makes", entry: item && { ...item, span: as.span } },
    ...declared("makes", outputOfEach(step, outputOf)),
    ...mentioned("example", pick ? [pick] : []),
  ];
  return uses.map((use) => ({ ...use, isOfEach: true }));
}

/** The output keys of an item, where those who read the results declare them. */
function usesOfResults(step: EachStep, uses: readonly KeyUse[]): KeyUse[] {
  if (step.each.pick) return [];
  const given = itemOutcomesOf(step, outputOf)?.flatMap(({ entries }) => entries) ?? [];
  return uses.flatMap(({ key, role, entry, ...reader }) => {
    if (key !== step.each.into.name || role !== "reads" || !entry) return [];
    return mapsAt(entry.schema, [])
      .flatMap((map) => declared("reads", map))
      .filter((use) => given.some((it) => it.key === use.key))
      .map((use) => ({ ...use, step: reader.step, isOfEach: true }));
  });
}

function usesOfStep(step: Step): KeyUse[] {
  const { input, output, byLabel } = step.transforms ?? {};
  return [
    ...(step.kind === "cell" ? usesOfCell(step.cell) : []),
    ...(hasEach(step) ? usesOfEach(step) : []),
    ...[input, output, ...(byLabel?.values() ?? [])].flatMap((transform) => [
      ...declared("reads", transform?.input),
      ...declared("makes", transform?.output),
    ]),
    ...step.dispatches.flatMap(({ predicate }) => testedBy(predicate)),
  ];
}

function usesOfCell(cell: Cell): KeyUse[] {
  const { input, output, resume, examples, prompt, args = [], returns } = cell;
  const passed = args
    .flatMap((arg) => ("members" in arg ? arg.members : arg))
    .map(({ name, span }) => ({ name: withoutSpread(name), span }));
  const outputs = output.kind === "single" ? [output.schema] : [...output.schemas.values()];
  const shown = examples.flatMap(({ span, expanded }) => {
    const parts = ["input", "output"] as const;
    return parts.flatMap((part) => keysShownIn(expanded?.[part] ?? fieldOf(span as Form, part)));
  });
  return [
    ...declared("reads", input),
    ...[...outputs, resume].flatMap((schema) => declared("makes", schema)),
    ...shown,
    ...mentioned(
      "path",
      passed.filter(({ name }) => entryOf(input, name)),
    ),
    ...mentioned("example", returns ? [returns] : []),

    ...[...cell.given, ...cell.ensures]
      .flatMap(keysOfRule)
      .map(({ key, span }): KeyUse => ({ key, span, role: "rule" })),
    ...(prompt?.variables ?? []).flatMap((path) => mentioned("path", path.slice(0, 1))),
  ].map((use) => ({ ...use, cell }));
}

/** Those that a copy brings along are where its sample has them. */
function keysShownIn(data: Form | undefined): KeyUse[] {
  return entriesOf(data).map(({ key }) => ({ key: nameOf(key) ?? "", span: key, role: "example" }));
}

/** Each has the workflow that is run, which need not be the one that the scenario stands in. */
function usesInScenarios(catalog: Catalog): KeyUse[] {
  const scenarios = catalog.workflows().flatMap(({ scenarios = [] }) => scenarios);
  return scenarios.flatMap(({ runs }) => {
    const workflows = runs.map(({ workflow }) => catalog.workflowNamed(workflow.name));
    const has = (run: number, key: string): boolean => {
      const workflow = workflows[run];
      return workflow !== undefined && hasKey(workflow, key);
    };
    return runs.flatMap(({ input, output }, at) => {
      const shown = [input, output].flatMap(keysShownIn);
      const gaps = [input, output].flatMap((data) => (data ? gapsIn(data) : []));
      const borrowed = gaps.map(({ path, span }): KeyUse => {
        const { run, keys } = sourceOfResult(path, runs.slice(0, at), has);
        const place = placeInPath(span, path.length - keys.length);
        return { key: keys[0] ?? "", span: place, role: "path", workflow: workflows[run] };
      });
      const all = [...shown.map((use) => ({ ...use, workflow: workflows[at] })), ...borrowed];
      return all.filter(({ workflow }) => workflow);
    });
  });
}

function mentioned(role: KeyUse["role"], mentions: readonly Mention[]): KeyUse[] {
  return mentions.map(({ name, span }) => ({ key: name, span, role }));
}

function declared(role: KeyUse["role"], schema: MapSchema | undefined): KeyUse[] {
  return (schema?.entries ?? []).flatMap((entry) => {
    return entry.span ? { key: entry.key, span: entry.span, role, entry } : [];
  });
}

// A test for a key's presence keeps no span, and an opaque form no parts. Their text has the keys.
const PRESENCE_IN_EDN = /(?<=\(contains\?\s+[^\s()]+\s+):([^\s,()[\]{}]+)/g;
const LOOK_UP_IN_EDN = /(?<=\():([^\s,()[\]{}]+)(?=\s+[^\s()]+\))/g;
const PRESENCE_IN_JAVASCRIPT = /["']([^"'\\]+)(?=\\?["']+\s+in\s+[\w$]+(?![\w$.[?]))/g;

function testedBy({ body, span }: Predicate): KeyUse[] {
  const uses = new Map<number, KeyUse>();
  const parts = everyPartOf(body);
  for (const part of parts) {
    if (part.kind !== "get") continue;
    const { key, from } = part;
    if (from.kind !== "data" || (key.kind !== "keyword" && key.kind !== "string")) continue;
    uses.set(part.span.start, { key: key.value, span: part.span, role: "tests" });
  }
  const isOpaque = parts.some(({ kind }) => kind === "opaque");
  const inEdn = isOpaque ? [PRESENCE_IN_EDN, LOOK_UP_IN_EDN] : [PRESENCE_IN_EDN];
  for (const pattern of isEdn(span) ? inEdn : [PRESENCE_IN_JAVASCRIPT]) {
    for (const { 0: written, 1: key = "", index } of textOf(span).matchAll(pattern)) {
      const start = span.start + index;
      const place = { source: span.source, start, end: start + written.length };
      uses.set(start, { key, span: place, role: "tests" });
    }
  }
  return [...uses.values()];
}
