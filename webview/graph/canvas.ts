import type { Finding } from "../../src/analysis/finding.js";
import { drawingOf, drawText, type Mark, mark } from "../../src/graph/drawing.js";
import type { Rectangle } from "../../src/graph/geometry.js";
import { GLYPHS } from "../../src/graph/glyphs.js";
import type { Layout } from "../../src/graph/layout.js";
import { setAttributes, svgElement } from "../dom.js";
import { describe, type Standing } from "./standing.js";

export interface DrawnNode {
  readonly name: string;
  readonly place: Rectangle;
  readonly element: SVGElement;
}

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
    this.nodes = [...layout.frames, ...layout.boxes]
      .flatMap((place) => {
        const element = elementOf.get(place.node);
        return place.node !== undefined && element ? [{ name: place.node, place, element }] : [];
      })
      .sort((a, b) => a.place.y - b.place.y || a.place.x - b.place.x);
    for (const { element } of this.nodes) {
      setAttributes(element, { role: "button", tabindex: -1 });
      element.prepend(svgElement(mark("title", {})));
    }
    this.node(focused)?.element.focus({ preventScroll: true });
  }

  showStandings(standings: ReadonlyMap<string, Standing>): void {
    for (const { name, place, element } of this.nodes) {
      const standing = standings.get(name);
      if (!standing) continue;
      const state = standing.progress?.state;
      const faults = standing.findings.filter(({ severity }) => severity !== "info");
      const text = describe(standing);
      if (element.getAttribute("aria-label") === text) continue;
      const severity = faults[0]?.severity;
      setAttributes(element, {
        "aria-label": text,
        "data-state": state,
        "data-severity": severity,
      });
      element.querySelector("title")?.replaceChildren(text);
      if (standing.node.kind === "cell") {
        element.querySelector(".glyph path")?.setAttribute("d", GLYPHS[state ?? "cell"]);
      }
      element.querySelector(".badge")?.remove();
      if (faults.length > 0) element.append(svgElement(badgeOf(faults, place)));
    }
  }

  /** Picks out the node, its lines, and the path that shows its worst finding. */
  showSelection(selected: Standing | undefined): void {
    const name = selected?.node.name;
    const tabStop = this.node(name) ?? this.nodes[0];
    for (const node of this.nodes) {
      const current = node.name === name ? "true" : undefined;
      setAttributes(node.element, { tabindex: node === tabStop ? 0 : -1, "aria-current": current });
    }
    const path = selected?.findings.find(({ severity }) => severity !== "info")?.path ?? [];
    const steps = new Set(path.map((to, index) => JSON.stringify([path[index - 1], to])));
    for (const line of this.element.querySelectorAll<SVGElement>(".line")) {
      const { from, to } = line.dataset;
      line.classList.toggle("touched", from === name || to === name);
      line.classList.toggle("at-fault", steps.has(JSON.stringify([from, to])));
    }
  }

  node(name: string | undefined): DrawnNode | undefined {
    return this.nodes.find((node) => node.name === name);
  }

  nodeAt(target: EventTarget | null): DrawnNode | undefined {
    const group = target instanceof Element ? target.closest("[data-node]") : null;
    return this.nodes.find(({ element }) => element === group);
  }
}

/** A count on the node's corner: in a disc for errors, and in a triangle for warnings. */
function badgeOf(faults: readonly Finding[], { x, y, width }: Rectangle): Mark {
  const isError = faults[0]?.severity === "error";
  const shape = isError ? mark("circle", { r: 7.5 }) : mark("path", { d: "M0-9L9 7H-9z" });
  const count = faults.length === 1 || faults.length > 9 ? "!" : String(faults.length);
  const text = drawText("detail", { x: 0, y: isError ? 0 : 1.5 }, count, "middle");
  return mark(
    "g",
    { class: "badge", transform: `translate(${x + width - 3} ${y + 2})` },
    shape,
    text,
  );
}
