import { isEnding } from "../manifest/workflow.js";
import type { Point, Rectangle } from "./geometry.js";
import { type Glyph, GLYPH_SIZE, GLYPHS } from "./glyphs.js";
import type { Layout, PlacedBox, PlacedFrame, PlacedLine } from "./layout.js";
import { heightOfNotes, METRICS } from "./sketch.js";
import { type Font, FONTS } from "./text.js";

/** An SVG element as data. The webview makes DOM of it, and `svg.ts` makes text. */
export interface Mark {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | number | undefined>>;
  readonly children: readonly (Mark | string)[];
}

export function mark(
  tag: string,
  attributes: Mark["attributes"],
  ...children: Mark["children"]
): Mark {
  return { tag, attributes, children };
}

const CORNER = 6;
const ARROW = { length: 6, halfWidth: 3.5 };

/** Back to front. A node's group carries `data-node`, and a line's `data-from` and `data-to`. */
export function drawingOf({ frames, lines, boxes, isMap }: Layout): Mark[] {
  const routes = lines.map((line) => drawLine(line, isMap));
  return [...frames.map(drawFrame), ...routes, ...boxes.map(drawBox)];
}

function drawBox(box: PlacedBox): Mark {
  const { inset, icon, titleRow, row } = METRICS;
  const { node, kind, isFolded, title, subtitle, width, height } = box;
  const ending = kind === "ending" && (isEnding(title) ? title : "end");
  const left = box.x + inset;
  const middle = box.y + titleRow / 2;
  const beneath = { x: box.x + 3, y: box.y + 3, width, height };
  return mark(
    "g",
    { class: `box ${kind}`, "data-node": node, "data-change": box.change },
    ...(isFolded || kind === "workflow" ? [drawRectangle("under", beneath, CORNER)] : []),
    drawRectangle("outline", box, ending || kind === "trigger" ? height / 2 : CORNER),
    drawGlyph(kind === "ending" ? ending || "end" : (box.glyph ?? kind), {
      x: left - 1,
      y: middle,
    }),
    drawText("title", { x: left + icon, y: middle }, title),
    ...(subtitle === undefined
      ? []
      : [drawText("detail", { x: left, y: middle + row + 2 }, subtitle)]),
    ...drawNotes(box),
    ...(isFolded ? [drawChevron("unfold", { x: box.x + width - icon - 2, y: middle })] : []),
  );
}

function drawFrame(frame: PlacedFrame): Mark {
  const { node, kind, title, subtitle, heading } = frame;
  const y = heading.y + heading.height / 2 + 1;
  const right = { x: heading.x + heading.width - METRICS.icon, y };
  return mark(
    "g",
    { class: `frame ${kind}`, "data-node": node, "data-change": frame.change },
    drawRectangle("outline", frame, CORNER + 3),
    drawGlyph(kind === "ending" ? "end" : kind, { x: heading.x - 1, y }),
    drawText("title", { x: heading.x + METRICS.icon, y }, title),
    ...(subtitle === undefined ? [] : [drawText("detail", right, subtitle, "end")]),
    ...drawNotes(frame),
    drawChevron("fold", { x: right.x + 4, y }),
  );
}

function drawChevron(glyph: "fold" | "unfold", { x, y }: Point): Mark {
  const target = { x: x - 3, y: y - 10, width: 20, height: 20 };
  return mark(
    "g",
    { class: "chevron" },
    drawRectangle("target", target, 4),
    drawGlyph(glyph, { x, y }),
  );
}

function drawNotes({ x, y, width, height, notes }: PlacedBox | PlacedFrame): Mark[] {
  if (notes.length === 0) return [];
  const { inset, row, notesGap } = METRICS;
  const top = y + height - heightOfNotes(notes);
  const rows = notes.map((note, index) => {
    return drawText("detail", { x: x + inset, y: top + notesGap / 2 + (index + 0.5) * row }, note);
  });
  const rule = mark("path", { class: "rule", d: `M${pair({ x, y: top })}h${round(width)}` });
  return [mark("g", { class: "notes" }, rule, ...rows)];
}

function drawLine(line: PlacedLine, isMap: boolean): Mark {
  const { from, to, kind, points, labels, label, change } = line;
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return mark("g", {});
  const base = towards(tip, isMap ? { x: before.x, y: tip.y } : before, ARROW.length);
  const d = (isMap ? curvedPath : roundedPath)([...points.slice(0, -1), base]);
  return mark(
    "g",
    { class: `line ${kind}`, "data-from": from, "data-to": to, "data-change": change },
    mark("path", { class: "target", d }),
    mark("path", { class: "route", d }),
    mark("path", { class: "arrow", d: arrowPath(base, tip) }),
    ...(label ? drawLabel(label, labels) : []),
  );
}

function drawLabel(place: Rectangle, labels: readonly string[]): Mark[] {
  const x = place.x + place.width / 2;
  const rows = labels.map((label, index) => {
    return drawText("detail", { x, y: place.y + (index + 0.5) * METRICS.row }, label, "middle");
  });
  return [drawRectangle("label", place, 4), ...rows];
}

function drawRectangle(name: string, { x, y, width, height }: Rectangle, rx: number): Mark {
  const size = { width: round(width), height: round(height) };
  return mark("rect", { class: name, x: round(x), y: round(y), ...size, rx });
}

/** The point is the middle of the glyph's left side. */
function drawGlyph(glyph: Glyph, { x, y }: Point): Mark {
  const transform = `translate(${pair({ x, y: y - GLYPH_SIZE / 2 })})`;
  return mark("g", { class: "glyph", transform }, mark("path", { d: GLYPHS[glyph] }));
}

/** The point is level with the middle of the line. */
export function drawText(font: Font, { x, y }: Point, text: string, anchor?: string): Mark {
  const { size, weight } = FONTS[font];
  const style = { "font-size": size, "font-weight": weight, "text-anchor": anchor };
  return mark("text", { class: font, x: round(x), y: round(y + size * 0.34), ...style }, text);
}

function roundedPath(points: readonly Point[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${pair(point)}`;
    if (!after) return `L${pair(point)}`;
    const radius = Math.min(CORNER, distance(before, point) / 2, distance(point, after) / 2);
    const [into, out] = [towards(point, before, radius), towards(point, after, radius)];
    return `L${pair(into)}Q${pair(point)} ${pair(out)}`;
  });
  return steps.join("");
}

/** Level at every point. Where many lines cross, the eye follows curves better than corners. */
function curvedPath(points: readonly Point[]): string {
  const steps = points.map((point, index) => {
    const before = points[index - 1];
    if (!before) return `M${pair(point)}`;
    const x = (before.x + point.x) / 2;
    return `C${pair({ x, y: before.y })} ${pair({ x, y: point.y })} ${pair(point)}`;
  });
  return steps.join("");
}

function arrowPath(base: Point, tip: Point): string {
  const scale = ARROW.halfWidth / (distance(base, tip) || 1);
  const [dx, dy] = [(tip.y - base.y) * scale, (base.x - tip.x) * scale];
  const wings = [1, -1].map((side) => pair({ x: base.x + side * dx, y: base.y + side * dy }));
  return `M${pair(tip)}L${wings.join("L")}z`;
}

function towards(from: Point, to: Point, length: number): Point {
  const share = Math.min(1, length / (distance(from, to) || 1));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

function pair({ x, y }: Point): string {
  return `${round(x)} ${round(y)}`;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
