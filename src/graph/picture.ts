import { describeEach } from "../manifest/each.js";
import { exitTargetsOf } from "../manifest/exits.js";
import { hasFailureLabel, isTimeoutLabel } from "../manifest/outcomes.js";
import { kindOfPrompt } from "../manifest/read-prompt.js";
import { ENDINGS, START, type Step, type Trigger, type Workflow } from "../manifest/workflow.js";
import { locationOf, type Location } from "../syntax/source.js";

/** A workflow as every drawing of it sees it. It is plain JSON, and holds no coordinates. */
export interface Picture {
  /** The workflow's id. */
  id: string;
  doc: string;
  location: Location;
  /** The triggers and the steps in the manifest's order, then the endings and unknown names that edges lead to. */
  nodes: PictureNode[];
  edges: PictureEdge[];
  groups: PictureGroup[];
}

export type NodeKind = "cell" | "workflow" | "join" | "ending" | "unknown" | "trigger";

/** What a proposal does to a node or an edge. */
export type Change = "added" | "changed" | "removed";

export interface PictureNode {
  /** As in the manifest, without the colon; a trigger's has "on " in front. No two nodes share one. */
  name: string;
  kind: NodeKind;
  /** The id of the cell. */
  cell?: string;
  /** Present where a model or an agent answers the cell. */
  prompt?: "prompt" | "agent";
  /** Present where the step runs for each item of a list, such as "each line of lines". */
  each?: string;
  /** What sets a trigger off, in a few words. */
  when?: string;
  /** The id of the workflow that is used as a cell. */
  workflow?: string;
  doc?: string;
  /** Of the name. For an ending or an unknown name, of the first edge that leads to it. */
  location: Location;
  change?: Change;
}

export interface PictureEdge {
  from: string;
  to: string;
  label?: string;
  /** An "error" edge is taken on a failure or a time-out, or leads straight to `:error`. */
  kind: "flow" | "error";
  /** Of the target's name. */
  location: Location;
  change?: Change;
}

export interface PictureGroup {
  /** A join is a node too, of the same name: edges lead to it and from it. */
  kind: "join" | "fragment" | "region";
  name: string;
  /** Names of nodes. Groups may overlap. */
  members: string[];
  /** How a join runs its members. */
  strategy?: "parallel" | "sequential";
}

const ON_ERROR_LABEL = "on-error";

export function pictureOf(workflow: Workflow): Picture {
  const steps = [...workflow.steps.values()];
  const triggers = workflow.steps.has(START) ? triggersOf(workflow) : [];
  const edges = [
    ...steps.flatMap(edgesOf),
    ...triggers.map(({ name, location }): PictureEdge => ({
      from: name,
      to: START,
      kind: "flow",
      location,
    })),
  ];
  const nodes = [...triggers, ...steps.map(nodeOf), ...targetsOutside(workflow, edges)];
  const groups = groupsOf(workflow)
    .map((group) => {
      const members = [...new Set(group.members)].filter((name) => workflow.steps.has(name));
      return { ...group, members };
    })
    .filter(({ members }) => members.length > 0);
  const { id, doc, span } = workflow;
  return { id, doc, location: locationOf(span), nodes, edges, groups };
}

function nodeOf(step: Step): PictureNode {
  const each = step.each && { each: describeEach(step.each) };
  const node = { name: step.name, location: locationOf(step.span), ...each };
  switch (step.kind) {
    case "cell": {
      const { id, doc, prompt } = step.cell;
      return {
        ...node,
        kind: "cell",
        cell: id,
        doc,
        ...(prompt && { prompt: kindOfPrompt(prompt) }),
      };
    }
    case "workflow":
      return { ...node, kind: "workflow", workflow: step.workflow.id, doc: step.workflow.doc };
    case "join":
      return { ...node, kind: "join" };
    case "unresolved":
      return { ...node, kind: "unknown" };
  }
}

/** A trigger may be named as a step is, and so its node is not. */
function triggersOf({ triggers = [], steps }: Workflow): PictureNode[] {
  return triggers.map((trigger) => {
    let name = `on ${trigger.name}`;
    while (steps.has(name)) name += " ";
    const { doc, span } = trigger;
    return { name, kind: "trigger", when: whenOf(trigger), doc, location: locationOf(span) };
  });
}

function whenOf(trigger: Trigger): string {
  if (trigger.type === "schedule") return `${trigger.cron} (${trigger.timezone})`;
  return trigger.type === "manual" ? "by hand" : "webhook";
}

function edgesOf(step: Step): PictureEdge[] {
  const edges = step.edges.map(({ label, target }): PictureEdge => {
    const isError = target.name === "error" || isFailureLabel(step, label?.name);
    return {
      from: step.name,
      to: target.name,
      ...(label && { label: label.name }),
      kind: isError ? "error" : "flow",
      location: locationOf(target.span),
    };
  });
  if (step.onError) {
    const { name: to, span } = step.onError;
    const location = locationOf(span);
    edges.push({ from: step.name, to, label: ON_ERROR_LABEL, kind: "error", location });
  }
  return edges;
}

function isFailureLabel(step: Step, label: string | undefined): boolean {
  if (isTimeoutLabel(step, label)) return true;
  return label === "failure" && hasFailureLabel(step);
}

function targetsOutside(workflow: Workflow, edges: readonly PictureEdge[]): PictureNode[] {
  const { steps } = workflow;
  const [end, ...others] = ENDINGS;
  const endings = [end, ...exitTargetsOf(workflow).keys(), ...others];
  const nodes = new Map<string, PictureNode>();
  for (const { to: name, location } of edges) {
    if (steps.has(name) || nodes.has(name)) continue;
    nodes.set(name, { name, kind: endings.includes(name) ? "ending" : "unknown", location });
  }
  const unknown = [...nodes.values()].filter(({ kind }) => kind === "unknown");
  return [...unknown, ...endings.flatMap((name) => nodes.get(name) ?? [])];
}

function groupsOf({ steps, regions }: Workflow): PictureGroup[] {
  const joins: PictureGroup[] = [];
  const fragments = new Map<string, PictureGroup>();
  for (const step of steps.values()) {
    if (step.kind === "join") {
      const members = step.members.map(({ name }) => name);
      joins.push({ kind: "join", name: step.name, members, strategy: step.strategy });
    }
    if (step.fragment !== undefined) {
      const name = step.fragment;
      const fragment = fragments.get(name) ?? { kind: "fragment", name, members: [] };
      fragment.members.push(step.name);
      fragments.set(name, fragment);
    }
  }
  const regionGroups = [...regions].map(([name, cells]): PictureGroup => {
    return { kind: "region", name, members: cells.map((cell) => cell.name) };
  });
  return [...joins, ...fragments.values(), ...regionGroups];
}
