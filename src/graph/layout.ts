import type { ElkExtendedEdge, ElkNode, LayoutOptions } from "elkjs/lib/elk-api.js";
import { grouped } from "../syntax/grouped.js";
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
  readonly isMap: boolean;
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

/** A sidebar of the usual width shows this much at 80%. */
const SIDEBAR_ROOM = 360;

export async function layOut(sketch: Sketch, engine: LayoutEngine): Promise<Layout> {
  const options = optionsFor(sketch);
  const straight = await layOutWith(sketch, engine, options);
  if (!sketch.isNarrow || sketch.isMap || straight.width <= SIDEBAR_ROOM) return straight;
  // Straight lines push the branches apart. Rows that are centred bend them, and need less width.
  const centring = { ...options, "elk.layered.nodePlacement.strategy": "SIMPLE" };
  const centred = await layOutWith(sketch, engine, centring);
  return centred.width < 0.9 * straight.width ? centred : straight;
}

async function layOutWith(
  sketch: Sketch,
  engine: LayoutEngine,
  options: LayoutOptions,
): Promise<Layout> {
  // ELK routes lines through a frame's top with no regard for its heading. Where that leaves the
  // heading no room, the frame's contents are moved aside: first just enough, then all the way.
  const indents: Indents = new Map();
  let layout = await attempt(sketch, engine, options, indents);
  for (const isLastTry of [false, true]) {
    const crossed = layout.frames.filter(
      ({ heading }) => crossings(heading, layout.lines).length > 0,
    );
    if (crossed.length === 0) break;
    for (const { heading, shapes } of crossed) {
      const clearFrom = isLastTry ? heading.x : Math.min(...crossings(heading, layout.lines));
      indents.set(shapes, Math.ceil(heading.x + heading.width + METRICS.gap - clearFrom));
    }
    layout = await attempt(sketch, engine, options, indents);
  }
  return layout;
}

/** How far to the right each frame's contents are moved. */
type Indents = Map<Frame["shapes"], number>;

async function attempt(
  sketch: Sketch,
  engine: LayoutEngine,
  options: LayoutOptions,
  indents: Indents,
): Promise<Layout> {
  const shapes = new Map<string, Shape>();
  const ids = new Map<string, string>();
  const ownLabels = labelsInFrames(sketch);
  const ownLabelsFrom = grouped(ownLabels, ([, { from }]) => from);

  function elkNodesOf(shape: Shape): ElkNode[] {
    const id = String(shapes.size);
    shapes.set(id, shape);
    ids.set(shape.node, id);
    const labels = (ownLabelsFrom.get(shape.node) ?? []).map(([index, { labelSize }]) => {
      return { id: `label ${index}`, ...labelSize };
    });
    if (shape.type === "box") return [{ id, width: shape.width, height: shape.height }, ...labels];
    const layoutOptions = { ...options, ...frameOptions(shape, indents.get(shape.shapes)) };
    return [{ id, layoutOptions, children: shape.shapes.flatMap(elkNodesOf) }, ...labels];
  }

  const children = sketch.shapes.flatMap(elkNodesOf);
  const graph = await engine.layout({
    id: "graph",
    children,
    edges: sketch.lines.flatMap((line, index) => {
      const [from = "", to = ""] = [ids.get(line.from), ids.get(line.to)];
      if (!ownLabels.has(index)) return elkEdgeOf(`line ${index}`, from, to, line);
      const bare = { ...line, labels: [] };
      return [
        elkEdgeOf(`lead ${index}`, from, `label ${index}`, bare),
        elkEdgeOf(`line ${index}`, `label ${index}`, to, bare),
      ];
    }),
    layoutOptions: {
      ...options,
      "elk.algorithm": "layered",
      "elk.direction": sketch.isMap ? "RIGHT" : "DOWN",
      // Where two orders are as good, the manifest's wins, so that an edit swaps no branches.
      "elk.layered.considerModelOrder.strategy": "PREFER_EDGES",
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.json.shapeCoords": "ROOT",
      "elk.json.edgeCoords": "ROOT",
      "elk.padding": padding(MARGIN, MARGIN, MARGIN, MARGIN),
    },
  });
  return layoutFrom(graph, shapes, sketch);
}

/**
 * The labelled lines that leave a frame, by their index. ELK would put such a label outside the
 * frame, far from its cell, so it is laid out as a node of that frame and the line runs through it.
 */
function labelsInFrames({ shapes, lines }: Sketch): Map<number, Line> {
  const holders = new Map<string, readonly Frame[]>();
  const note = (shape: Shape, around: readonly Frame[]): void => {
    holders.set(shape.node, around);
    if (shape.type === "frame") for (const inner of shape.shapes) note(inner, [...around, shape]);
  };
  for (const shape of shapes) note(shape, []);
  return new Map(
    [...lines.entries()].filter(([, { from, to, labels }]) => {
      const frame = holders.get(from)?.at(-1);
      return labels.length > 0 && frame && !holders.get(to)?.includes(frame);
    }),
  );
}

function optionsFor({ isNarrow, isMap, lines }: Sketch): LayoutOptions {
  const isSmall = lines.length <= MOST_LINES_TO_POLISH;
  const mapGap = isNarrow ? 36 : 120;
  const hasLabels = lines.some(({ labels }) => labels.length > 0);
  return {
    "elk.edgeRouting": isMap ? "POLYLINE" : "ORTHOGONAL",
    "elk.layered.mergeEdges": String(isMap),
    "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
    // A node's row then rests only on what leads to it, so an edit moves no other branch.
    "elk.layered.layering.strategy": "LONGEST_PATH_SOURCE",
    "elk.layered.nodePlacement.strategy": isSmall ? "NETWORK_SIMPLEX" : "BRANDES_KOEPF",
    "elk.layered.edgeLabels.centerLabelPlacementStrategy": "TAIL_LAYER",
    "elk.layered.thoroughness": isSmall ? "7" : "1",
    "elk.spacing.nodeNode": isNarrow || isMap ? "12" : "28",
    "elk.spacing.edgeNode": isNarrow ? "10" : "18",
    "elk.spacing.edgeEdge": isNarrow ? "8" : "14",
    "elk.layered.edgeRouting.polyline.slopedEdgeZoneWidth": "0",
    "elk.spacing.edgeLabel": "2",
    "elk.spacing.nodeSelfLoop": "14",
    "elk.layered.spacing.nodeNodeBetweenLayers": String(isMap ? mapGap : hasLabels ? 16 : 24),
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

function elkEdgeOf(id: string, source: string, target: string, line: Line): ElkExtendedEdge {
  const { kind, labels, labelSize } = line;
  const layoutOptions = { "elk.edgeLabels.inline": String(source !== target) };
  return {
    id,
    sources: [source],
    targets: [target],
    // ELK leaves out a label that has no text.
    labels: labels.length > 0 ? [{ text: "label", ...labelSize, layoutOptions }] : [],
    layoutOptions: { "elk.layered.priority.straightness": kind === "error" ? "0" : "5" },
  };
}

function layoutFrom(graph: ElkNode, shapes: ReadonlyMap<string, Shape>, sketch: Sketch): Layout {
  const nodes = new Map(graph.children?.map((node) => [node.id, node]));
  for (const { children = [] } of nodes.values()) {
    for (const node of children) nodes.set(node.id, node);
  }
  const edges = new Map(graph.edges?.map((edge) => [edge.id, edge]));
  const routed = sketch.lines.flatMap((line, index): PlacedLine[] => {
    const edge = edges.get(`line ${index}`);
    const points = joined(pointsOf(edges.get(`lead ${index}`)), pointsOf(edge));
    if (points.length === 0 || line.kind === "stack") return [];
    const label = nodes.get(`label ${index}`) ?? edge?.labels?.[0];
    return [{ ...line, points, label: label && rectangleOf(label) }];
  });
  const placed = [...nodes.values()].flatMap((node) => {
    const shape = shapes.get(node.id);
    return shape ? [{ ...shape, ...rectangleOf(node) }] : [];
  });
  const isToPolish = routed.length <= MOST_LINES_TO_POLISH && !sketch.isMap;
  const lines = isToPolish ? straightened(routed, placed) : routed;
  const boxes = placed.filter((shape) => shape.type === "box");
  const frames = placed
    .filter((shape) => shape.type === "frame")
    .map((frame) => ({ ...frame, heading: headingIn(frame, lines) }));
  const { width = 0, height = 0 } = graph;
  return { width, height, boxes, frames, lines, isMap: sketch.isMap };
}

function pointsOf(edge: ElkExtendedEdge | undefined): Point[] {
  const route = edge?.sections?.[0];
  return route ? [route.startPoint, ...(route.bendPoints ?? []), route.endPoint] : [];
}

/** The way into a label and the way out of it, as one. Any step sideways lies under the label. */
function joined(lead: readonly Point[], rest: readonly Point[]): readonly Point[] {
  const [into, out] = [lead.at(-1), rest[0]];
  if (!into || !out) return rest;
  const y = (into.y + out.y) / 2;
  const step = Math.abs(into.x - out.x) < 0.01 ? [] : [into, out].map(({ x }) => ({ x, y }));
  return [...lead.slice(0, -1), ...step, ...rest.slice(1)];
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
