import { START } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";
import { counted } from "../syntax/words.js";
import type { Arrangement } from "./arrangement.js";
import { changeOfAll, changeRows } from "./changes.js";
import type { Size } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { linksOf, type Link } from "./links.js";
import type { Part, PartKind } from "./part.js";
import type { Change } from "./picture.js";
import { shortened, type Font, type Measure } from "./text.js";

/**
 * What is to be drawn, with its text cut and measured, but not yet placed. It holds nothing that
 * leaves the layout alone (places in the file, docs, states), so equal sketches lay out alike.
 */
export interface Sketch {
  readonly shapes: readonly Shape[];
  readonly lines: readonly Line[];
  readonly isNarrow: boolean;
  /** A map runs from left to right, since it has many nodes abreast and few in a row. */
  readonly isMap: boolean;
}

export type Shape = Box | Frame;

export interface Box extends Size {
  readonly type: "box";
  readonly node: string;
  readonly kind: PartKind;
  /** In place of its kind's. */
  readonly glyph?: Glyph;
  readonly isFolded: boolean;
  readonly title: string;
  readonly subtitle?: string;
  /** Its error links that have no line, such as "expired → error". */
  readonly notes: readonly string[];
  readonly change?: Change;
}

export interface Frame {
  readonly type: "frame";
  readonly node: string;
  readonly kind: PartKind;
  readonly title: string;
  readonly subtitle?: string;
  /** Of the icon, the title, the subtitle and the chevron together. */
  readonly headingWidth: number;
  readonly notes: readonly string[];
  readonly notesWidth: number;
  readonly change?: Change;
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
/** Two boxes of a map stand side by side. */
const NARROW_MAP = { ...NARROW, title: 116 };
const WIDE = { title: 220, text: 220, label: 160, sideBySide: 900 };

/** Of the labels on one line of a folded group, and of its notes. */
const MOST_ROWS = 3;

export function sketchOf(arrangement: Arrangement, measure: Measure, isNarrow = false): Sketch {
  const { parts, shown, edges, memberLinks } = arrangement;
  const isMap = parts.viewModel.isMap ?? false;
  const limits = isNarrow ? (isMap ? NARROW_MAP : NARROW) : WIDE;
  const endings = new Set(shown.filter(({ kind }) => kind === "ending").map(({ id }) => id));
  const { drawn, written } = linksOf(edges, endings, isNarrow);
  const notesFrom = grouped(written, ({ from }) => from);
  const reached = new Set(drawn.map(({ to }) => to));
  const stacks: Line[] = [];

  const cut = (text: string, font: Font, width = limits.text): string =>
    shortened(text, font, width, measure);
  const widest = (texts: readonly string[]): number =>
    Math.ceil(texts.reduce((width, text) => Math.max(width, measure(text, "detail")), 0));

  /** A folded group speaks for all of its cells, so its rows have no bound of their own. */
  function rowsOf(id: string, rows: readonly string[]): readonly string[] {
    if (parts.find(id)?.node || rows.length <= MOST_ROWS) return rows;
    return [...rows.slice(0, MOST_ROWS - 1), `${rows.length - MOST_ROWS + 1} more`];
  }

  function notesOf(id: string): string[] {
    const notes = (notesFrom.get(id) ?? []).flatMap(({ labels, to }) => {
      const way = `→ ${parts.find(to)?.title ?? to}`;
      if (labels.length === 0) return way;
      return labels.map((label) => `${cut(label, "detail", limits.label)} ${way}`);
    });
    return rowsOf(id, notes).map((note) => cut(note, "detail"));
  }

  /** An id that is too long loses its namespace first. */
  function cutId(id: string, font: Font, width: number): string {
    const fits = measure(id, font) <= width;
    return cut(fits ? id : id.replace(/^.*\//, "…/"), font, width);
  }

  function subtitleOf(part: Part): string | undefined {
    const { kind, title, node } = part;
    if (kind === "unknown") return "not defined";
    if (node?.when !== undefined) return node.when;
    const id = node?.cell ?? node?.workflow;
    if (id !== undefined && (id !== title || (kind === "cell" && !isMap))) return id;
    const count = parts.within(parts.inside(part)).filter((one) => one.kind === "cell").length;
    if (count === 0) return undefined;
    return `${kind === "stretch" || isMap ? "" : `${kind} of `}${counted(count, "cell")}`;
  }

  function eachRows({ node }: Part): string[] {
    if (node?.each === undefined) return [];
    const fits = measure(node.each, "detail") <= limits.text;
    return (fits ? [node.each] : node.each.split(", ")).map((row) => cut(row, "detail"));
  }

  function boxOf(part: Part): Box {
    const { inset, icon, titleRow, row } = METRICS;
    const { id: node, kind } = part;
    const isFolded = arrangement.isFolded(part);
    const title = (isMap ? cutId : cut)(part.title, "title", limits.title);
    const titleWidth = icon + measure(title, "title") + (isFolded ? icon : 0);
    const whole = subtitleOf(part);
    // Triggers stand abreast, so in a narrow view each gets less room.
    const room = Math.max(titleWidth, isNarrow && isTrigger(part) ? 0 : limits.text);
    const subtitle = whole && (isTrigger(part) ? cut : cutId)(whole, "detail", room);
    const change =
      part.node?.change ?? changeOfAll(parts.within([part]).flatMap((one) => one.node ?? []));
    const notes = [...eachRows(part), ...changeRows(change), ...notesOf(node)];
    const textWidth = Math.max(titleWidth, widest([subtitle ?? "", ...notes]));
    // An even width puts the middle, where lines meet it, on a whole pixel.
    const width = 2 * Math.ceil(textWidth / 2 + inset + (kind === "ending" ? 1 : 0));
    const height = titleRow + (subtitle === undefined ? 0 : row + 1) + heightOfNotes(notes);
    const glyph = part.node?.prompt;
    return {
      type: "box",
      node,
      kind,
      glyph,
      isFolded,
      title,
      subtitle,
      notes,
      change,
      width,
      height,
    };
  }

  function frameOf(part: Part): Frame {
    const { id: node, kind, strategy } = part;
    const shapes = shapesOf(parts.inside(part));
    const title = cut(part.title, "title", limits.title);
    const change = part.node?.change;
    const notes = [...eachRows(part), ...changeRows(change), ...notesOf(node)];
    const subtitleWidth = strategy ? METRICS.gap + measure(strategy, "detail") : 0;
    const headingWidth = Math.ceil(2 * METRICS.icon + measure(title, "title") + subtitleWidth);
    if (kind === "join") stacks.push(...stackOf(part, shapes, limits.sideBySide));
    const texts = { title, subtitle: strategy, headingWidth, notes, notesWidth: widest(notes) };
    return { type: "frame", node, kind, ...texts, change, shapes };
  }

  function shapesOf(row: readonly Part[]): Shape[] {
    const steps = row.filter((part) => !isTrigger(part));
    return [
      ...row.filter(isTrigger),
      ...steps.filter(holdsStart),
      ...steps.filter((part) => !holdsStart(part)),
    ]
      .filter(({ id, kind }) => kind !== "ending" || reached.has(id))
      .map((part) => (arrangement.isOpen(part) ? frameOf(part) : boxOf(part)));
  }

  function lineOf(link: Link): Line {
    // Without the cell that it belongs to, a label on the way out of a stretch says nothing.
    const part = parts.find(link.from);
    const rows = part?.kind === "stretch" ? [] : rowsOf(link.from, link.labels);
    const labels = rows.map((text) => cut(text, "detail", limits.label));
    const labelSize = { width: widest(labels) + METRICS.gap, height: labels.length * METRICS.row };
    return { ...link, labels, labelSize };
  }

  const shapes = shapesOf(parts.top);
  return { shapes, lines: [...[...drawn, ...memberLinks].map(lineOf), ...stacks], isNarrow, isMap };
}

export function heightOfNotes(notes: readonly string[]): number {
  return notes.length > 0 ? notes.length * METRICS.row + METRICS.notesGap : 0;
}

function isTrigger({ kind }: Part): boolean {
  return kind === "trigger";
}

function holdsStart({ node, members = [] }: Part): boolean {
  return node?.name === START || members.some(holdsStart);
}

/** Members stand side by side, unless they run in turn or there is no room. */
function stackOf({ members = [], strategy }: Part, shapes: readonly Shape[], room: number): Line[] {
  const width = shapes.reduce((sum, shape) => sum + (shape.type === "box" ? shape.width : room), 0);
  const isSequential = strategy === "sequential";
  if (!isSequential && width + (shapes.length + 2) * METRICS.inset <= room) return [];
  return members.slice(1).map(({ id: to }, index) => ({
    from: members[index]?.id ?? to,
    to,
    labels: [],
    kind: isSequential ? "member" : "stack",
    labelSize: { width: 0, height: 0 },
  }));
}
