/** Fixes that add what the graph lacks: an edge, a dispatch or a cell. */
import { flowOf } from "../../analysis/flow/flow.js";
import { exitsOfPlainEnd, isEnd, targetOfExit, targetsOf } from "../../manifest/exits.js";
import {
  DEFAULT_LABEL,
  routingOf,
  SUCCESS_LABELS,
  TIMEOUT_LABEL,
} from "../../manifest/outcomes.js";
import { START, type Step } from "../../manifest/workflow.js";
import { fieldOf, nameOf, type MapForm } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { printKey } from "../../syntax/words.js";
import { addItem, formsAround, pairOf, replaceName, setValue, type Edit } from "../edits/forms.js";
import {
  addCell,
  addDispatch,
  addEdge,
  checkStepName,
  graphAround,
  writtenName,
} from "../edits/steps.js";
import { renameStep } from "../rename.js";
import { nameSlotsIn } from "../slots.js";
import type { Fix, FixContext } from "./fix.js";
import { eitherName } from "./near-name.js";

const MOST_TARGETS = 3;

export function addMissingCell(context: FixContext): Fix[] {
  const { project, finding, span, workflow } = context;
  const name = nameAt(context);
  if (name === undefined || !workflow) return [];
  const edits = (): Edit[] => {
    checkStepName(name, [workflow]);
    const graph = graphAround(project.catalog, span);
    const [, list, outer] = formsAround(project.catalog, span);
    const isMember = list === fieldOf(outer, "cells") && !fieldOf(outer, "on-error");
    const isRouted = fieldOf(graph, "pipeline") ?? fieldOf(fieldOf(graph, "edges"), name);
    const target = isRouted || isMember ? undefined : endingOf(context, graph);
    return addCell(project.catalog, graph, { name, target });
  };
  const isTarget = finding.code === "unknown-target" && finding.suggestion === undefined;
  return [
    ...(isTarget ? lostSteps(context) : []).map((lost) => ({
      title: `Change to ${printKey(lost)}`,
      edits: () => [replaceName(span, lost)],
    })),
    { title: `Add the cell ${printKey(name)}`, edits },
  ];
}

export function addMissingEdges(context: FixContext): Fix[] {
  const { step, fault } = context;
  if (!step || fault?.code !== "missing-edge") return [];
  const label = fault.label ?? strandedOutcomes(step)[0] ?? DEFAULT_LABEL;
  if (fault.meant === undefined) return edgeFixes(context, label, ["end", "error"], true);
  return [
    ...eitherName(context, { used: fault.meant, declared: label }),
    ...edgeFixes(context, label, ["end", "error"]),
  ];
}

export function addFirstEdge(context: FixContext): Fix[] {
  const { step } = context;
  if (!step || step.edges.length > 0) return [];
  const editsTo = (lost?: string): Edit[] => {
    const graph = graphOf(context, step);
    const end = endingOf(context, graph);
    const entries = strandedOutcomes(step).map(
      (label, at) => [label, (at === 0 && lost) || end] as const,
    );
    return addEdge(graph, writtenName(step), entries.length > 0 ? { entries } : (lost ?? end));
  };
  const lost = lostSteps(context);
  const from = `Add an edge from ${printKey(step.name)} to`;
  // Which of several outcomes leads where is not ours to guess.
  const isPlain = strandedOutcomes(step).length <= 1;
  return [
    ...lost.map((name) => ({
      title: `${from} ${printKey(name)}`,
      edits: () => editsTo(name),
      isPreferred: isPlain && lost.length === 1,
    })),
    { title: `${from} the end`, edits: () => editsTo(), isPreferred: lost.length === 0 },
  ];
}

/** The steps that nothing leads to, by the names that the file of the finding's step has for them. */
function lostSteps({ workflow, step }: FixContext): string[] {
  if (!workflow || !step) return [];
  const { order, joinsOf } = flowOf(workflow).graph;
  const reached = new Set(order.map(({ name }) => name));
  const lost = [...workflow.steps.values()].filter(({ name }) => {
    return name !== step.name && !reached.has(name) && !joinsOf.has(name);
  });
  const followers = new Set(lost.flatMap(targetsOf).map(({ name }) => name));
  const heads = lost.filter(({ name }) => !followers.has(name));
  // Where they form a loop, each has another before it.
  return (heads.length > 0 ? heads : lost)
    .flatMap((it) => {
      if (step.span.source === workflow.span.source) return it.name;
      return it.span.source === step.span.source ? writtenName(it) : [];
    })
    .slice(0, MOST_TARGETS);
}

export function addTimeoutEdge(context: FixContext): Fix[] {
  return edgeFixes(context, TIMEOUT_LABEL, ["error"]);
}

/** A join's member has no edges, so a dispatch takes the rest. */
export function takeTheRest(context: FixContext): Fix[] {
  const { step } = context;
  if (!step || step.edges.length > 0) return edgeFixes(context, DEFAULT_LABEL, ["end", "error"]);
  const edits = (): Edit[] => addDispatch(graphOf(context, step), writtenName(step), "other", true);
  return [{ title: "Add the dispatch :other, which takes the rest", edits }];
}

export function routeOutcome(context: FixContext): Fix[] {
  const { fault } = context;
  const label = fault?.code === "lost-outcome" ? fault.label : undefined;
  return label === undefined ? [] : edgeFixes(context, label, ["error", "end"]);
}

/**
 * Adds a labelled edge to each step that nothing leads to, and to each of these endings. A plain edge
 * stays, as the default.
 */
function edgeFixes(
  context: FixContext,
  label: string,
  endings: readonly string[],
  prefersLost = false,
): Fix[] {
  const { step } = context;
  if (!step) return [];
  const editsTo = (ending: string): Edit[] => {
    const graph = graphOf(context, step);
    const [from, target] = [
      writtenName(step),
      ending === "end" ? endingOf(context, graph) : ending,
    ];
    const table = fieldOf(graph, "edges");
    const pair = table?.kind === "map" ? pairOf(table, from) : undefined;
    const plain = nameOf(pair?.value);
    if (table?.kind !== "map" || !pair || plain === undefined) {
      return addEdge(graph, from, target, label);
    }
    const entries = new Map([[DEFAULT_LABEL, plain]]).set(label, target);
    if (label === DEFAULT_LABEL)
      for (const it of step.dispatches) entries.set(it.label.name, plain);
    return [setValue(table, pair, { entries: [...entries] })];
  };
  const lost = lostSteps(context);
  return [...lost, ...endings].map((ending, at) => ({
    isPreferred:
      prefersLost && at === 0 && lost.length === 1 && strandedOutcomes(step).length === 1,
    title: `Add the edge ${printKey(label)}, to ${printKey(ending)}`,
    edits: () => editsTo(ending),
  }));
}

/** An edge that no outcome takes, beside an outcome that falls to the default. */
export function useNearLabel(context: FixContext): Fix[] {
  const used = nameAt(context) ?? "";
  const declared = nearMiss(used, context.step ? withoutOwnEdge(context.step) : []);
  return declared === undefined ? [] : eitherName(context, { used, declared });
}

export function addMissingDispatch(context: FixContext): Fix[] {
  const { step, span } = context;
  const label = nameAt(context);
  if (!step || label === undefined) return [];
  const hasDefault = step.edges.some((edge) => edge.label?.name === DEFAULT_LABEL);
  return [
    ...useNearLabel(context),
    {
      title: `Add a dispatch for ${printKey(label)}`,
      edits: () => addDispatch(graphOf(context, step), writtenName(step), label),
    },
    {
      title: `Change to ${printKey(DEFAULT_LABEL)}, which takes the rest`,
      edits: () => (hasDefault ? [] : [replaceName(span, DEFAULT_LABEL)]),
    },
  ];
}

/** Puts a lost cell after an outcome that has no edge, or where a run now ends. */
export function reachCell(context: FixContext): Fix[] {
  const { step, workflow } = context;
  if (!step || !workflow) return [];
  const lastEdges = [...workflow.steps.values()]
    .filter((from) => from !== step && from.span.source === step.span.source)
    .flatMap((from) => from.edges.map((edge) => ({ from, ...edge })))
    .filter(
      ({ target }) => isEnd(target.name, workflow) && target.span.source === step.span.source,
    );
  const loose = [...workflow.steps.values()]
    .filter((from) => from !== step && from.span.source === step.span.source)
    .flatMap((from) => withoutOwnEdge(from).map((label) => ({ from, label })));
  const stranded = loose.map(({ from, label }) => ({
    title: `Run ${printKey(step.name)} after ${printKey(from.name)}, on ${printKey(label)}`,
    edits: () => addEdge(graphOf(context, from), writtenName(from), writtenName(step), label),
    isPreferred: loose.length === 1 && lostSteps({ ...context, step: from }).length === 1,
  }));
  const atEnds = lastEdges.slice(-MOST_TARGETS).map(({ from, label, target }) => ({
    title: `Run ${printKey(step.name)} after ${printKey(from.name)}${label ? `, on ${printKey(label.name)}` : ""}`,
    edits: () => {
      const pipeline = fieldOf(graphOf(context, step), "pipeline");
      if (pipeline && "items" in pipeline) return addItem(pipeline, step.name);
      return [replaceName(target.span, step.name)];
    },
  }));
  return [...stranded.slice(0, MOST_TARGETS), ...atEnds];
}

export function nameStart({ project, span }: FixContext): Fix[] {
  const slots = nameSlotsIn(project.catalog.documentIn(span.source.file));
  const slot = slots.find(({ role, form }) => role === "declaration" && form.start === span.start);
  if (!slot) return [];
  const edits = (): Edit[] => renameStep(project, slot, START);
  return [{ title: `Rename ${printKey(slot.name)} to ${printKey(START)}`, edits }];
}

/** Of a step with labelled edges: the outcomes that have none, or only the default. */
function withoutOwnEdge(step: Step): string[] {
  const labels = step.edges.flatMap(({ label }) => label?.name ?? []);
  if (labels.length === 0 || step.each) return [];
  const outcomes =
    step.kind === "cell" ? routingOf(step).outcomes.flatMap(({ label }) => label ?? []) : [];
  const all = new Set([...outcomes, ...step.dispatches.map(({ label }) => label.name)]);
  return [...all].filter((label) => !labels.includes(label));
}

/** The labels of the outcomes that have no edge. */
function strandedOutcomes(step: Step): string[] {
  if (step.each) return [SUCCESS_LABELS.each];
  if (step.kind === "cell") {
    return routingOf(step).outcomes.flatMap(({ edge, label }) => (edge ? [] : (label ?? [])));
  }
  const outcomes = step.kind === "workflow" ? step.workflow.outcomes?.keys() : undefined;
  const success = step.kind === "join" ? "done" : "success";
  const dispatched = step.dispatches.map(({ label }) => label.name);
  const labels = dispatched.length > 0 ? dispatched : [...(outcomes ?? [success])];
  return labels.filter((name) => !step.edges.some(({ label }) => label?.name === name));
}

/** In a fragment, the end is its first exit. So it is where the edges name all of a workflow's. */
function endingOf({ workflow }: FixContext, graph: MapForm): string {
  const exits = fieldOf(graph, "exits");
  const exit = exits && "items" in exits ? nameOf(exits.items[0]) : undefined;
  if (exit !== undefined) return `_exit/${exit}`;
  const [first] = workflow?.outcomes?.keys() ?? [];
  return workflow && first && exitsOfPlainEnd(workflow).length === 0 ? targetOfExit(first) : "end";
}

function graphOf({ project }: FixContext, step: Step): MapForm {
  return graphAround(project.catalog, step.span);
}

function nameAt({ project, span }: FixContext): string | undefined {
  return nameOf(formsAround(project.catalog, span)[0]);
}
