import { START } from "../manifest/workflow.js";
import type { Size } from "./geometry.js";
import { grouped, type Link, linksOf } from "./links.js";
import { allNests, type Nest, type Nesting, nestingOf } from "./nesting.js";
import type { NodeKind, Picture, PictureGroup, PictureNode } from "./picture.js";
import { type Font, type Measure, shortened } from "./text.js";

/**
 * What is to be drawn, with its text cut and measured, but not yet placed. It holds nothing that
 * leaves the layout alone (places in the file, docs, states), so equal sketches lay out alike.
 */
export interface Sketch {
  readonly shapes: readonly Shape[];
  readonly lines: readonly Line[];
  readonly isNarrow: boolean;
}

export type Shape = Box | Frame;

export interface Box extends Size {
  readonly type: "box";
  readonly node: string;
  readonly kind: NodeKind;
  readonly title: string;
  readonly subtitle?: string;
  /** Its error links that have no line, such as "expired → error". */
  readonly notes: readonly string[];
}

export interface Frame {
  readonly type: "frame";
  /** Present where the frame is a join, and so a node too. */
  readonly node?: string;
  readonly kind: PictureGroup["kind"];
  readonly title: string;
  readonly subtitle?: string;
  /** Of the icon, the title and the subtitle together. */
  readonly headingWidth: number;
  readonly notes: readonly string[];
  readonly notesWidth: number;
  readonly shapes: readonly Shape[];
}

export interface Line extends Omit<Link, "kind"> {
  /** A "stack" line is never drawn: it only puts one member of a join below another. */
  readonly kind: Link["kind"] | "stack";
  readonly labelSize: Size;
}

/** In pixels. */
export const METRICS = { inset: 8, icon: 18, titleRow: 26, row: 14, notesGap: 7, gap: 6 } as const;

const NARROW = { title: 160, text: 132, label: 96, sideBySide: 290 };
const WIDE = { title: 220, text: 220, label: 160, sideBySide: 900 };

export function sketchOf(picture: Picture, measure: Measure, isNarrow = false): Sketch {
  const limits = isNarrow ? NARROW : WIDE;
  const nodes = new Map(picture.nodes.map((node) => [node.name, node]));
  const nesting = nestingOf(picture);
  const { drawn, written } = linksOf(picture, isNarrow);
  const notesFrom = grouped(written, ({ from }) => from);
  const reached = new Set(drawn.map(({ to }) => to));
  const stacks: Line[] = [];

  const cut = (text: string, font: Font, width = limits.text): string =>
    shortened(text, font, width, measure);
  const widest = (texts: readonly string[]): number =>
    Math.ceil(texts.reduce((width, text) => Math.max(width, measure(text, "detail")), 0));

  function notesOf(name: string): string[] {
    return (notesFrom.get(name) ?? []).flatMap(({ labels, to }) => {
      const notes = labels.map((label) => `${cut(label, "detail", limits.label)} → ${to}`);
      return (notes.length > 0 ? notes : [`→ ${to}`]).map((note) => cut(note, "detail"));
    });
  }

  /** An id that is too long loses its namespace first. */
  function cutId(id: string, width: number): string {
    const fits = measure(id, "detail") <= width;
    return cut(fits ? id : id.replace(/^.*\//, "…/"), "detail", width);
  }

  function boxOf({ name, kind, cell, workflow }: PictureNode): Box {
    const { inset, icon, titleRow, row } = METRICS;
    const title = cut(name, "title", limits.title);
    const id = cell ?? workflow ?? (kind === "unknown" ? "not defined" : undefined);
    const titleWidth = icon + measure(title, "title");
    const subtitle = id === undefined ? undefined : cutId(id, Math.max(titleWidth, limits.text));
    const notes = notesOf(name);
    const textWidth = Math.max(titleWidth, widest([subtitle ?? "", ...notes]));
    // An even width puts the middle, where lines meet it, on a whole pixel.
    const width = 2 * Math.ceil(textWidth / 2 + inset + (kind === "ending" ? 1 : 0));
    const height = titleRow + (subtitle === undefined ? 0 : row + 1) + heightOfNotes(notes);
    return { type: "box", node: name, kind, title, subtitle, notes, width, height };
  }

  function frameOf(nest: Nest): Frame {
    const { kind, name, strategy } = nest.group;
    const node = kind === "join" ? name : undefined;
    const shapes = shapesIn(nest, node);
    const title = cut(name, "title", limits.title);
    const notes = node === undefined ? [] : notesOf(node);
    const subtitleWidth = strategy ? METRICS.gap + measure(strategy, "detail") : 0;
    const headingWidth = Math.ceil(METRICS.icon + measure(title, "title") + subtitleWidth);
    if (kind === "join") stacks.push(...stackOf(nest.group, shapes, limits.sideBySide));
    const texts = { title, subtitle: strategy, headingWidth, notes, notesWidth: widest(notes) };
    return { type: "frame", node, kind, ...texts, shapes };
  }

  function shapesIn(holder: Nesting, ownNode?: string): Shape[] {
    const boxes = holder.nodes
      .flatMap((name) => (name === ownNode ? [] : (nodes.get(name) ?? [])))
      .filter(({ name, kind }) => kind !== "ending" || reached.has(name))
      .map(boxOf);
    const shapes = [...boxes, ...holder.nests.map(frameOf)];
    return [...shapes.filter(holdsStart), ...shapes.filter((shape) => !holdsStart(shape))];
  }

  function lineOf(link: Link): Line {
    const labels = link.labels.map((label) => cut(label, "detail", limits.label));
    const labelSize = { width: widest(labels) + METRICS.gap, height: labels.length * METRICS.row };
    return { ...link, labels, labelSize };
  }

  const shapes = shapesIn(nesting);
  const lines = [...drawn, ...memberLinks(picture, nesting)].map(lineOf);
  return { shapes, lines: [...lines, ...stacks], isNarrow };
}

export function heightOfNotes(notes: readonly string[]): number {
  return notes.length > 0 ? notes.length * METRICS.row + METRICS.notesGap : 0;
}

function holdsStart(shape: Shape): boolean {
  return shape.node === START || (shape.type === "frame" && shape.shapes.some(holdsStart));
}

/** Members stand side by side, unless they run in turn or there is no room. */
function stackOf(
  { members, strategy }: PictureGroup,
  shapes: readonly Shape[],
  room: number,
): Line[] {
  const width = shapes.reduce((sum, shape) => sum + (shape.type === "box" ? shape.width : 0), 0);
  const isSequential = strategy === "sequential";
  if (!isSequential && width + (shapes.length + 2) * METRICS.inset <= room) return [];
  return members.slice(1).map((to, index) => ({
    from: members[index] ?? to,
    to,
    labels: [],
    kind: isSequential ? "member" : "stack",
    labelSize: { width: 0, height: 0 },
  }));
}

export function memberLinks({ groups }: Picture, nesting: Nesting): Link[] {
  const framed = new Set(allNests(nesting).map(({ group }) => group));
  return groups
    .filter((group) => group.kind === "join" && !framed.has(group))
    .flatMap(({ name, members }) =>
      members.map((to): Link => ({ from: name, to, labels: [], kind: "member" })),
    );
}
