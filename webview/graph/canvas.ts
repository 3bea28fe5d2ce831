import type { Finding } from "../../src/analysis/finding.js";
import type { Ends } from "../../src/graph/arrangement.js";
import { drawingOf, drawText, mark, type Mark } from "../../src/graph/drawing.js";
import type { Point, Rectangle } from "../../src/graph/geometry.js";
import { GLYPHS } from "../../src/graph/glyphs.js";
import type { Layout, PlacedBox, PlacedFrame } from "../../src/graph/layout.js";
import { estimateWidth } from "../../src/graph/text.js";
import { setAttributes, svgElement } from "../dom.js";
import { describe, isFault, worstKindOf, type PartState } from "./cell-states.js";
import { lineId, type Emphasis, type Tag } from "./emphasis.js";
import { lookOf } from "./situations.js";

export interface DrawnNode {
  readonly name: string;
  readonly place: PlacedBox | PlacedFrame;
  readonly element: SVGElement;
}

const GLIDE = { duration: 180, easing: "ease-out" };
const WANTS_STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** The drawing itself. States, findings and the selection are laid over it without redrawing it. */
export class Canvas {
  readonly element = svgElement(mark("svg", { class: "canvas", role: "group" }));
  /** From top to bottom, then from left to right. */
  nodes: readonly DrawnNode[] = [];

  draw(layout: Layout): void {
    const hadFocus = this.element.contains(document.activeElement) && document.hasFocus();
    const focused = hadFocus ? this.nodeAt(document.activeElement)?.name : undefined;
    const marks = drawingOf(layout);
    const elements = marks.map(svgElement);
    const elementOf = new Map(
      marks.map(({ attributes }, at) => [attributes["data-node"], elements[at]]),
    );
    this.element.replaceChildren(...elements);
    this.element.classList.toggle("map", layout.isMap);
    this.nodes = [...layout.frames, ...layout.boxes]
      .flatMap((place) => {
        const element = elementOf.get(place.node);
        return element ? [{ name: place.node, place, element }] : [];
      })
      .sort((a, b) => a.place.y - b.place.y || a.place.x - b.place.x);
    for (const { element } of this.nodes) {
      setAttributes(element, { role: "button", tabindex: -1 });
      element.prepend(svgElement(mark("title", {})));
    }
    this.node(focused)?.element.focus({ preventScroll: true });
  }

  /** Slides each box from where it stood, given how far the whole drawing has moved on the screen. */
  glideFrom(before: readonly DrawnNode[], shift: Point): void {
    if (WANTS_STILLNESS.matches || document.body.classList.contains("vscode-reduce-motion")) return;
    const places = new Map(before.map(({ name, place }) => [name, place]));
    for (const { name, place, element } of this.nodes) {
      const old = places.get(name);
      const translate = old && `${old.x - place.x - shift.x}px ${old.y - place.y - shift.y}px`;
      element.animate(translate ? { translate: [translate, "0 0"] } : { opacity: [0, 1] }, GLIDE);
    }
  }

  showStates(states: ReadonlyMap<string, PartState>, emphasis: Emphasis | undefined): void {
    this.element.classList.toggle("has-emphasis", emphasis !== undefined);
    for (const line of this.lines()) {
      line.classList.toggle("emphasised", emphasis?.lines.has(lineId(line.dataset)) ?? false);
    }
    for (const { name, place, element } of this.nodes) {
      element.classList.toggle("emphasised", emphasis?.nodes.has(name) ?? false);
      const partState = states.get(name);
      if (!partState) continue;
      const tag = emphasis?.nodes.get(name);
      const text = describe(partState, tag?.spoken);
      // In SVG, the title is both the tooltip and the accessible name.
      const title = element.querySelector("title");
      if (title?.textContent === text) continue;
      const progress = place.type === "box" ? partState.progress : undefined;
      const state = progress && lookOf(progress).glyph;
      const faults = partState.findings.filter(isFault);
      setAttributes(element, {
        "aria-expanded": partState.isOpen?.toString(),
        "data-state": state,
        "data-run": tag?.tone,
        "data-severity": faults[0]?.severity,
      });
      title?.replaceChildren(text);
      if (place.kind !== "ending") {
        element
          .querySelector(".glyph path")
          ?.setAttribute(
            "d",
            GLYPHS[state ?? ("glyph" in place ? place.glyph : undefined) ?? place.kind],
          );
      }
      for (const old of element.querySelectorAll(".badge, .tag")) old.remove();
      if (faults.length > 0) element.append(svgElement(badgeOf(faults, place)));
      else if (state && partState.progress?.openPoints)
        element.append(svgElement(questionBadgeOf(place)));
      if (tag) element.append(svgElement(tagOf(tag, place)));
    }
  }

  /** Picks out a node with its lines, or one line. */
  showSelection(selected: string | Ends | undefined): void {
    const [name, id] = typeof selected === "object" ? [undefined, lineId(selected)] : [selected];
    const tabStop = this.node(name) ?? this.nodes.find(({ place }) => place.type === "box");
    for (const node of this.nodes) {
      const current = node.name === name ? "true" : undefined;
      setAttributes(node.element, { tabindex: node === tabStop ? 0 : -1, "aria-current": current });
    }
    for (const line of this.lines()) {
      const { from, to } = line.dataset;
      line.classList.toggle("touched", from === name || to === name || lineId({ from, to }) === id);
    }
  }

  showFault(path: readonly Ends[]): void {
    const lines = new Set(path.map(lineId));
    for (const line of this.lines())
      line.classList.toggle("at-fault", lines.has(lineId(line.dataset)));
    const names = new Set(path.flatMap(({ from, to }) => [from, to]));
    for (const { name, element } of this.nodes)
      element.classList.toggle("on-path", names.has(name));
  }

  node(name: string | undefined): DrawnNode | undefined {
    return this.nodes.find((node) => node.name === name);
  }

  nodeAt(target: EventTarget | null): DrawnNode | undefined {
    const group = target instanceof Element ? target.closest("[data-node]") : null;
    return this.nodes.find(({ element }) => element === group);
  }

  lineAt(target: EventTarget | null): Ends | undefined {
    const line = target instanceof Element ? target.closest<SVGElement>(".line") : null;
    const { from, to } = line?.dataset ?? {};
    return from === undefined || to === undefined ? undefined : { from, to };
  }

  private lines(): Iterable<SVGElement> {
    return this.element.querySelectorAll<SVGElement>(".line");
  }
}

/** A count on the node's corner: of its errors in a disc, else of its warnings in a triangle. */
function badgeOf(faults: readonly Finding[], { x, y, width }: Rectangle): Mark {
  const { length } = worstKindOf(faults);
  const isError = faults[0]?.severity === "error";
  const shape = isError ? mark("circle", { r: 7.5 }) : mark("path", { d: "M0-10.5L10 7H-10z" });
  const count = length === 1 || length > 9 ? "!" : String(length);
  const text = drawText("detail", { x: 0, y: isError ? 0 : 1.8 }, count, "middle");
  const transform = `translate(${x + width - 3} ${y + 1})`;
  return mark("g", { class: "badge", transform }, shape, text);
}

function questionBadgeOf({ x, y, width }: Rectangle): Mark {
  const transform = `translate(${x + width - 3} ${y + 1})`;
  const text = drawText("detail", { x: 0, y: 0 }, "?", "middle");
  return mark("g", { class: "badge asks", transform }, mark("circle", { r: 7.5 }), text);
}

function tagOf({ text, tone }: Tag, node: Rectangle): Mark {
  const width = Math.max(14, 0.95 * estimateWidth(text, "detail") + 7);
  const [x, y] = [node.x + node.width - width + 5, node.y + node.height - 6];
  return mark(
    "g",
    { class: `tag ${tone ?? ""}`, transform: `translate(${x} ${y})` },
    mark("rect", { width, height: 14, rx: 7 }),
    drawText("detail", { x: width / 2, y: 6.7 }, text, "middle"),
  );
}
