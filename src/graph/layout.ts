import type { ElkExtendedEdge, ElkNode, LayoutOptions } from "elkjs/lib/elk-api.js";
import {
  overlap,
  type Point,
  type Rectangle,
  type Size,
  stretchesOf,
  widened,
} from "./geometry.js";
import {
  type Box,
  type Frame,
  heightOfNotes,
  type Line,
  METRICS,
  type Shape,
  type Sketch,
} from "./sketch.js";
import { straightened } from "./straighten.js";

/** A sketch with every part in its place. All coordinates are from the top left of the whole. */
export interface Layout extends Size {
  readonly boxes: readonly PlacedBox[];
  /** Outer ones first. */
  readonly frames: readonly PlacedFrame[];
  readonly lines: readonly PlacedLine[];
}

export type PlacedBox = Box & Point;
export type PlacedFrame = Frame & Rectangle & { readonly heading: Rectangle };
export type PlacedLine = Line & { readonly points: readonly Point[]; readonly label?: Rectangle };

/** The Eclipse Layout Kernel. The caller brings it, since it is large and may live in a worker. */
export interface LayoutEngine {
  layout(graph: ElkNode): Promise<ElkNode>;
}

const MARGIN = 8;
/** The time that the straightest lines take grows fast with the graph. */
const MOST_LINES_TO_POLISH = 120;

export async function layOut(sketch: Sketch, engine: LayoutEngine): Promise<Layout> {
  // ELK routes lines through a frame's top with no regard for its heading. Where that leaves the
  // heading no room, the frame's contents are moved aside: first just enough, then all the way.
  const indents: Indents = new Map();
  let layout = await attempt(sketch, engine, indents);
  for (const isLastTry of [false, true]) {
    const crossed = layout.frames.filter(
      ({ heading }) => crossings(heading, layout.lines).length > 0,
    );
    if (crossed.length === 0) break;
    for (const { heading, shapes } of crossed) {
      const clearFrom = isLastTry ? heading.x : Math.min(...crossings(heading, layout.lines));
      indents.set(shapes, Math.ceil(heading.x + heading.width + METRICS.gap - clearFrom));
    }
    layout = await attempt(sketch, engine, indents);
  }
  return layout;
}

/** How far to the right each frame's contents are moved. */
type Indents = Map<Frame["shapes"], number>;

async function attempt(sketch: Sketch, engine: LayoutEngine, indents: Indents): Promise<Layout> {
  const options = optionsFor(sketch);
  const shapes: Shape[] = [];
  const ids = new Map<string | undefined, string>();

  function elkNodeOf(shape: Shape): ElkNode {
    const id = String(shapes.push(shape) - 1);
    ids.set(shape.node, id);
    if (shape.type === "box") return { id, width: shape.width, height: shape.height };
    const layoutOptions = { ...options, ...frameOptions(shape, indents.get(shape.shapes)) };
    return { id, layoutOptions, children: shape.shapes.map(elkNodeOf) };
  }

  const children = sketch.shapes.map(elkNodeOf);
  const graph = await engine.layout({
    id: "graph",
    children,
    edges: sketch.lines.map((line, index) => elkEdgeOf(line, index, ids)),
    layoutOptions: {
      ...options,
      "elk.algorithm": "layered",
      "elk.direction": "DOWN",
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.json.shapeCoords": "ROOT",
      "elk.json.edgeCoords": "ROOT",
      "elk.padding": padding(MARGIN, MARGIN, MARGIN, MARGIN),
    },
  });
  return layoutFrom(graph, shapes, sketch.lines);
}

function optionsFor({ isNarrow, lines }: Sketch): LayoutOptions {
  const isSmall = lines.length <= MOST_LINES_TO_POLISH;
  const hasLabels = lines.some(({ labels }) => labels.length > 0);
  return {
    "elk.edgeRouting": "ORTHOGONAL",
    "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
    "elk.layered.nodePlacement.strategy": isSmall ? "NETWORK_SIMPLEX" : "BRANDES_KOEPF",
    "elk.layered.edgeLabels.centerLabelPlacementStrategy": "TAIL_LAYER",
    "elk.layered.thoroughness": isSmall ? "7" : "1",
    "elk.spacing.nodeNode": isNarrow ? "10" : "28",
    "elk.spacing.edgeNode": isNarrow ? "10" : "18",
    "elk.spacing.edgeEdge": isNarrow ? "8" : "14",
    "elk.spacing.edgeLabel": "2",
    "elk.spacing.nodeSelfLoop": "14",
    "elk.layered.spacing.nodeNodeBetweenLayers": hasLabels ? "16" : "24",
    "elk.layered.spacing.edgeNodeBetweenLayers": "13",
    "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
  };
}

function frameOptions(
  { headingWidth, notes, notesWidth, shapes }: Frame,
  indent = 0,
): LayoutOptions {
  const { inset, titleRow } = METRICS;
  const widestBox = Math.max(0, ...shapes.map((shape) => (shape.type === "box" ? shape.width : 0)));
  const side = inset + Math.max(0, Math.max(headingWidth, notesWidth) - widestBox) / 2;
  return {
    "elk.padding": padding(titleRow + 2, side + indent, inset + heightOfNotes(notes), side),
  };
}

function padding(top: number, left: number, bottom: number, right: number): string {
  return `[top=${top},left=${left},bottom=${bottom},right=${right}]`;
}

function elkEdgeOf(
  { from, to, kind, labels, labelSize }: Line,
  index: number,
  ids: ReadonlyMap<string | undefined, string>,
): ElkExtendedEdge {
  const layoutOptions = { "elk.edgeLabels.inline": String(from !== to) };
  return {
    id: `line ${index}`,
    sources: [ids.get(from) ?? ""],
    targets: [ids.get(to) ?? ""],
    // ELK leaves out a label that has no text.
    labels: labels.length > 0 ? [{ text: "label", ...labelSize, layoutOptions }] : [],
    layoutOptions: { "elk.layered.priority.straightness": kind === "error" ? "0" : "5" },
  };
}

function layoutFrom(graph: ElkNode, shapes: readonly Shape[], sketched: readonly Line[]): Layout {
  const routed = sketched.flatMap((line, index): PlacedLine[] => {
    const edge = graph.edges?.[index];
    const route = edge?.sections?.[0];
    if (!route || line.kind === "stack") return [];
    const points = [route.startPoint, ...(route.bendPoints ?? []), route.endPoint];
    const label = edge.labels?.[0];
    return [{ ...line, points, label: label && rectangleOf(label) }];
  });
  const nodes = [...(graph.children ?? [])];
  for (const node of nodes) nodes.push(...(node.children ?? []));
  const placed = nodes.flatMap((node) => {
    const shape = shapes[Number(node.id)];
    return shape ? [{ ...shape, ...rectangleOf(node) }] : [];
  });
  const lines = routed.length <= MOST_LINES_TO_POLISH ? straightened(routed, placed) : routed;
  const boxes = placed.filter((shape) => shape.type === "box");
  const frames = placed
    .filter((shape) => shape.type === "frame")
    .map((frame) => ({ ...frame, heading: headingIn(frame, lines) }));
  return { width: graph.width ?? 0, height: graph.height ?? 0, boxes, frames, lines };
}

function rectangleOf({ x = 0, y = 0, width = 0, height = 0 }: Partial<Rectangle>): Rectangle {
  return { x, y, width, height };
}

/** The first stretch along the frame's top that no line crosses, else its left corner. */
function headingIn(frame: Frame & Rectangle, lines: readonly PlacedLine[]): Rectangle {
  const { inset, titleRow, gap } = METRICS;
  const band = { x: frame.x, y: frame.y + 4, width: frame.width, height: titleRow - 8 };
  const at = (x: number): Rectangle => ({ ...band, x, width: frame.headingWidth });
  const starts = crossings(band, lines).map((x) => x + gap);
  const free = [frame.x + inset, ...starts.sort((a, b) => a - b)]
    .map(at)
    .filter(({ x, width }) => x + width + gap <= frame.x + frame.width)
    .find((heading) => crossings(heading, lines).length === 0);
  return free ?? at(frame.x + inset);
}

/** Where lines pass through the area, or all but touch it. */
function crossings(area: Rectangle, lines: readonly PlacedLine[]): number[] {
  return lines
    .flatMap(({ points }) => stretchesOf(points))
    .filter((stretch) => overlap(stretch, widened(area, 3)))
    .map(({ x }) => x);
}
