import type { Severity } from "../../src/analysis/finding.js";
import { mark } from "../../src/graph/drawing.js";
import { type Glyph, GLYPH_SIZE, GLYPHS } from "../../src/graph/glyphs.js";
import { svgElement } from "../dom.js";

/** One of the drawing's glyphs, to stand beside words that say the same. */
export function icon(glyph: Glyph): SVGElement {
  const attributes = {
    class: "glyph",
    viewBox: `0 0 ${GLYPH_SIZE} ${GLYPH_SIZE}`,
    "aria-hidden": "true",
  };
  return svgElement(mark("svg", attributes, mark("path", { d: GLYPHS[glyph] })));
}

export function severityIcon(severity: Severity): SVGElement {
  return icon(severity === "error" ? "failing" : severity);
}
