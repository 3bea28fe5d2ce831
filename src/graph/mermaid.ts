import { CHANGE_COLOURS, changeRows, labelOf } from "./changes.js";
import { memberLinks } from "./links.js";
import { nestingOf, type Nesting } from "./nesting.js";
import type { NodeKind, Picture, PictureEdge, PictureNode } from "./picture.js";
import { printable } from "./text.js";

const BRACKETS: Record<NodeKind, [string, string]> = {
  cell: ["(", ")"],
  workflow: ["[[", "]]"],
  join: ["{{", "}}"],
  ending: ["([", "])"],
  trigger: ["[/", "/]"],
  unknown: [">", "]"],
};

const PLAIN_NAME = /^[a-z]\w*([-/]\w+)*$/i;
const KEYWORD =
  /^(end|graph|flowchart|subgraph|style|linkStyle|class|classDef|click|call|href|default|interpolate|direction|accTitle|accDescr|swimlane)\b/;

/** The picture as a Mermaid flowchart. A node's id is its name, wherever Mermaid can read that. */
export function toMermaid(picture: Picture): string {
  const nodes = new Map(picture.nodes.map((node) => [node.name, node]));
  const taken = new Set(nodes.keys());
  const ids = new Map([...nodes.keys()].map((name) => [name, isId(name) ? name : newId(name)]));
  const idOf = (name: string): string => ids.get(name) ?? name;

  function newId(name: string): string {
    let id = `${name.replace(/\W/g, "_").replace(/^(?![a-z])/i, "n")}_`;
    while (taken.has(id)) id += "_";
    taken.add(id);
    return id;
  }

  function nodeStatement({ name, kind, cell, workflow, when, each, change }: PictureNode): string {
    const [open, close] = BRACKETS[kind];
    const text = label(
      name,
      ...[cell ?? workflow ?? when ?? [], each ?? []].flat(),
      ...changeRows(change),
    );
    return `${idOf(name)}${open}${text}${close}`;
  }

  function edgeStatement(edge: PictureEdge): string {
    const arrow = edge.kind === "error" ? "-.->" : "-->";
    const words = labelOf(edge);
    const text = words === undefined ? "" : `|${label(words)}|`;
    return `${idOf(edge.from)} ${arrow}${text} ${idOf(edge.to)}`;
  }

  function statementsIn(holder: Nesting, ownNode?: string): string[] {
    const own = holder.nodes.flatMap((name) => (name === ownNode ? [] : (nodes.get(name) ?? [])));
    const inner = holder.nests.flatMap((nest) => {
      const { kind, name, strategy } = nest.group;
      const id = kind === "join" ? idOf(name) : newId(`${kind} ${name}`);
      const change = kind === "join" ? nodes.get(name)?.change : undefined;
      const title = [`${name} (${strategy ?? kind})`, ...changeRows(change)].join(" ");
      const head = `subgraph ${id} [${label(title)}]`;
      return [head, ...indented(statementsIn(nest, kind === "join" ? name : undefined)), "end"];
    });
    return [...own.map(nodeStatement), ...inner];
  }

  const nesting = nestingOf(picture);
  const statements = [
    ...statementsIn(nesting),
    ...picture.edges.map(edgeStatement),
    ...memberLinks(picture, nesting).map(({ from, to }) => `${idOf(from)} -.- ${idOf(to)}`),
    ...picture.nodes.flatMap(({ name, change }) =>
      change ? `style ${idOf(name)} stroke:${CHANGE_COLOURS[change]},stroke-width:2px` : [],
    ),
  ];
  return ["flowchart TD", ...indented(statements)].join("\n");
}

/** Mermaid keeps nodes in plain objects, where a name such as `constructor` is taken already. */
function isId(name: string): boolean {
  return PLAIN_NAME.test(name) && !KEYWORD.test(name) && !(name in {});
}

function indented(statements: readonly string[]): string[] {
  return statements.map((statement) => `  ${statement}`);
}

/** Mermaid reads a label as Markdown and as HTML, so all but plain signs become entities. */
function label(...lines: string[]): string {
  const escaped = lines.map((line) =>
    printable(line).replace(/[^\p{L}\p{N} ()/?,-]/gu, (sign) => `#${sign.codePointAt(0) ?? 0};`),
  );
  return `"${escaped.join("<br>") || " "}"`;
}
