import { CHANGE_COLOURS, changeRows, labelOf } from "./changes.js";
import { nestingOf, type Nesting } from "./nesting.js";
import type { Change, NodeKind, Picture, PictureEdge, PictureNode } from "./picture.js";
import { printable } from "./text.js";

const NODE_STYLES: Record<NodeKind, string[]> = {
  cell: [],
  workflow: ["peripheries=2"],
  join: ["shape=hexagon", "style=solid"],
  ending: ["shape=oval"],
  trigger: ["shape=invhouse", "style=solid"],
  unknown: ['style="rounded,dashed"'],
};

/** The picture in Graphviz's language. A node's id is its name. */
export function toDot(picture: Picture): string {
  const nodes = new Map(picture.nodes.map((node) => [node.name, node]));
  let clusters = 0;

  function statementsIn(holder: Nesting): string[] {
    const own = holder.nodes.flatMap((name) => nodes.get(name) ?? []).map(nodeStatement);
    const inner = holder.nests.flatMap((nest) => {
      const { kind, name, strategy } = nest.group;
      const style = kind === "join" ? "rounded" : "rounded,dashed";
      const heading = `graph [label=${label(strategy ?? `${kind} ${name}`)}, style="${style}"]`;
      return block(`subgraph cluster_${++clusters}`, [heading, ...statementsIn(nest)]);
    });
    return [...own, ...inner];
  }

  const memberships = picture.groups
    .filter(({ kind }) => kind === "join")
    .flatMap(({ name, members }) =>
      members.map((member) => `${id(name)} -> ${id(member)} [style=dotted, arrowhead=none]`),
    );
  return block(`digraph ${id(picture.id)}`, [
    'graph [fontname="Helvetica", fontsize=11, labeljust=l, color=gray60]',
    'node [fontname="Helvetica", fontsize=12, shape=box, style=rounded]',
    'edge [fontname="Helvetica", fontsize=11]',
    ...statementsIn(nestingOf(picture)),
    ...picture.edges.map(edgeStatement),
    ...memberships,
  ]).join("\n");
}

function nodeStatement({ name, kind, cell, workflow, when, each, change }: PictureNode): string {
  const text = label(
    name,
    ...[cell ?? workflow ?? when ?? [], each ?? []].flat(),
    ...changeRows(change),
  );
  return `${id(name)} [${[`label=${text}`, ...NODE_STYLES[kind], ...strokeOf(change)].join(", ")}]`;
}

function edgeStatement(edge: PictureEdge): string {
  const text = labelOf(edge);
  const attributes = [
    ...(text === undefined ? [] : [`label=${label(text)}`]),
    ...(edge.kind === "error" ? ["style=dashed", "color=gray55", "fontcolor=gray40"] : []),
    ...strokeOf(edge.change),
  ];
  const list = attributes.length > 0 ? ` [${attributes.join(", ")}]` : "";
  return `${id(edge.from)} -> ${id(edge.to)}${list}`;
}

function strokeOf(change: Change | undefined): string[] {
  return change ? [`color="${CHANGE_COLOURS[change]}"`, "penwidth=2"] : [];
}

function block(head: string, statements: readonly string[]): string[] {
  return [`${head} {`, ...statements.map((statement) => `  ${statement}`), "}"];
}

function id(name: string): string {
  return JSON.stringify(name);
}

/** In a label Graphviz reads both backslash sequences and HTML entities. */
function label(...lines: string[]): string {
  return JSON.stringify(lines.map(printable).join("\n").replaceAll("&", "&amp;"));
}
