import { checkWorkflow } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import type { Effect } from "../analysis/flow/effects.js";
import { flowOf, outputOf } from "../analysis/flow/flow.js";
import { hasEach, inputOfStep, outputOfEach } from "../manifest/each.js";
import { exitTargetsOf } from "../manifest/exits.js";
import { routingOf } from "../manifest/outcomes.js";
import type { Step, Workflow } from "../manifest/workflow.js";
import { describeSchema } from "../schema/describe.js";
import type { MapSchema } from "../schema/schema.js";
import type { Span } from "../syntax/source.js";
import type { Traffic, Writing } from "./key-flow.js";
import { pictureOf, type Picture } from "./picture.js";

/** All that the view can tell of one workflow, as plain JSON. */
export interface Sheet {
  picture: Picture;
  /** Each is marked on the node that its `cell` names. */
  findings: Finding[];
  contracts?: Contract[];
  traffic?: Traffic;
}

export interface ViewModel extends Sheet {
  /** The workflows that are used as cells, at any depth, each once. */
  inner?: Sheet[];
  /** True where the picture is of a whole project. */
  isMap?: boolean;
}

export interface Contract {
  /** Absent for the workflow's own. */
  node?: string;
  reads: TypedKey[];
  requires: string[];
  prompt?: string;
  outcomes: { label?: string; adds: TypedKey[] }[];
}

export interface TypedKey {
  key: string;
  /** In the spelling of its manifest. */
  type: string;
  optional?: true;
}

export function viewModelOf(outermost: Workflow, findings = checkWorkflow(outermost)): ViewModel {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  const inner = [...workflows]
    .slice(1)
    .map((child) => withoutTriggers(sheetOf(child, checkWorkflow(child))));
  return { ...sheetOf(outermost, findings), inner };
}

/** They do not start a workflow where it is used as a cell. */
function withoutTriggers(sheet: Sheet): Sheet {
  const { picture } = sheet;
  const nodes = picture.nodes.filter(({ kind }) => kind !== "trigger");
  if (nodes.length === picture.nodes.length) return sheet;
  const names = new Set(nodes.map(({ name }) => name));
  const edges = picture.edges.filter(({ from }) => names.has(from));
  return { ...sheet, picture: { ...picture, nodes, edges } };
}

/** A view model is asked for at every change of state, and most of those leave the workflow alone. */
const drawn = new WeakMap<Workflow, Omit<Sheet, "findings">>();

function sheetOf(workflow: Workflow, findings: Finding[]): Sheet {
  const sheet = drawn.get(workflow) ?? {
    picture: pictureOf(workflow),
    contracts: [
      contractOfWorkflow(workflow),
      ...[...workflow.steps.values()].flatMap(contractOf),
      ...contractsOfExits(workflow),
    ],
    traffic: trafficOf(workflow),
  };
  drawn.set(workflow, sheet);
  return { ...sheet, findings };
}

function contractOf(step: Step): Contract[] {
  if (!hasEach(step)) return contractOfOne(step);
  const reads = typedKeys(inputOfStep(step), step.span);
  const outcomes = [{ adds: typedKeys(outputOfEach(step, outputOf), step.span) }];
  return contractOfOne(step).map((one) => ({ ...one, reads, outcomes }));
}

function contractOfOne(step: Step): Contract[] {
  if (step.kind === "workflow") return [{ node: step.name, ...contractOfWorkflow(step.workflow) }];
  if (step.kind !== "cell") return [];
  const { input, requires, span, prompt } = step.cell;
  const outcomes = routingOf(step).outcomes.map(({ label, schema }) => {
    return { label, adds: typedKeys(schema, span) };
  });
  const resources = requires.map(({ name }) => name);
  const reads = typedKeys(input, span);
  return [
    {
      node: step.name,
      reads,
      requires: resources,
      outcomes,
      ...(prompt && { prompt: prompt.text }),
    },
  ];
}

function contractOfWorkflow({ input, output, outcomes: exits, span }: Workflow): Contract {
  const outputs = exits ? [...exits] : output ? [[undefined, output] as const] : [];
  const outcomes = outputs.map(([label, keys]) => ({ label, adds: typedKeys(keys, span) }));
  return { reads: typedKeys(input, span), requires: [], outcomes };
}

function contractsOfExits(workflow: Workflow): Contract[] {
  return [...exitTargetsOf(workflow)].map(([node, keys]) => {
    return { node, reads: typedKeys(keys, workflow.span), requires: [], outcomes: [] };
  });
}

function typedKeys({ entries }: MapSchema, span: Span): TypedKey[] {
  return entries.map(({ key, schema, optional }) => {
    return { key, type: describeSchema(schema, span), ...(optional && { optional }) };
  });
}

/** Taken from the checker's own graph, so that a key flows in the view as it does in a proof. */
function trafficOf(workflow: Workflow): Traffic {
  const { entrance, order } = flowOf(workflow).graph;
  return {
    input: writingsIn(entrance).map(({ key }) => key),
    ways: order.flatMap(({ name: from, arcs }) =>
      arcs.map(({ to, effects }) => ({ from, to: to.name, writes: writingsIn(effects) })),
    ),
    readers: order.flatMap(({ name: at, readers }) =>
      readers.map(({ name, keys }) => ({ at, name, keys: keys.entries.map(({ key }) => key) })),
    ),
  };
}

function writingsIn(effects: readonly Effect[]): Writing[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== "write") return [];
    return effect.keys.entries.map(({ key, optional }) => {
      return { key, by: effect.by, ...(optional && { optional }) };
    });
  });
}
