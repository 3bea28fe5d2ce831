// The drawing as it stands on the screen, as an SVG file that needs neither our styles nor a theme.
import { drawText, mark } from "../../src/graph/drawing.js";
import type { Size } from "../../src/graph/geometry.js";
import { estimateWidth, printable } from "../../src/graph/text.js";
import { setAttributes, svgElement } from "../dom.js";

const MARGIN = 12;
const CAPTION_ROW = 18;
const LONGEST_CAPTION = 140;

/** With the value that needs no attribute. */
const LOOKS = Object.entries({
  "stroke-dasharray": "none",
  "stroke-linecap": "butt",
  "stroke-linejoin": "miter",
  "stroke-width": "1px",
  opacity: "1",
});

/** The first caption is its title. */
export function snapshotOf(drawing: SVGElement, size: Size, captions: readonly string[]): string {
  const page = getComputedStyle(document.body);
  const lines = captions.map((text) =>
    text.length > LONGEST_CAPTION ? `${text.slice(0, LONGEST_CAPTION)}…` : text,
  );
  const top = MARGIN + lines.length * CAPTION_ROW;
  const widest = Math.max(size.width, ...lines.map((text) => estimateWidth(text, "title")));
  const [width, height] = [Math.ceil(widest + 2 * MARGIN), Math.ceil(size.height + top + MARGIN)];
  const heading = lines.map((text, at) => {
    const place = { x: MARGIN, y: MARGIN + (at + 0.4) * CAPTION_ROW };
    return drawText(at === 0 ? "title" : "detail", place, text);
  });
  const whole = { viewBox: `0 0 ${width} ${height}`, width, height, role: "img" };
  const svg = svgElement(
    mark(
      "svg",
      { ...whole, "font-family": page.fontFamily },
      mark("title", {}, captions[0] ?? ""),
      mark("rect", { width, height, fill: plain(page.backgroundColor) }),
      mark("g", { fill: plain(page.color) }, ...heading),
    ),
  );
  const left = Math.round((width - size.width) / 2);
  const body = svgElement(mark("g", { transform: `translate(${left} ${top})` }));
  body.append(...[...drawing.children].map((child) => copyOf(child)));
  svg.append(body);
  return new XMLSerializer().serializeToString(withPrintableText(svg));
}

function copyOf(original: Element): Element {
  const copy = original.cloneNode() as Element;
  const style = getComputedStyle(original);
  setAttributes(copy, { tabindex: undefined, role: undefined });
  for (const [name, usual] of LOOKS) {
    const value = style.getPropertyValue(name);
    if (value !== usual) copy.setAttribute(name, value);
  }
  if (original.matches("rect, path, circle, text")) {
    setAttributes(copy, { fill: plain(style.fill), stroke: plain(style.stroke) });
  }
  if (original.matches("text")) {
    setAttributes(copy, { "font-size": style.fontSize, "font-weight": style.fontWeight });
  }
  for (const child of original.childNodes) {
    if (!(child instanceof Element)) copy.append(child.cloneNode());
    // These only catch the pointer.
    else if (!child.matches(".target")) copy.append(copyOf(child));
  }
  return copy;
}

/** A mixed colour computes to `color(srgb …)`, which many viewers cannot read. */
function plain(colour: string): string {
  const [, channels] = /^color\(srgb (.*)\)$/.exec(colour) ?? [];
  if (channels === undefined) return colour;
  const [red = 0, green = 0, blue = 0, alpha = 1] = channels.split(/[ /]+/).map(Number);
  return `rgba(${[red, green, blue].map((it) => Math.round(it * 255)).join(", ")}, ${alpha})`;
}

/** XML cannot hold a control character, even as an escape. */
function withPrintableText(root: Element): Element {
  for (const element of root.querySelectorAll("*")) {
    for (const attribute of element.attributes) attribute.value = printable(attribute.value);
    for (const child of element.childNodes) {
      if (child instanceof Text) child.data = child.data.split("\n").map(printable).join("\n");
    }
  }
  return root;
}
