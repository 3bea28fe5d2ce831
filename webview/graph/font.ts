import { measureWith, type Ruler, rulerOf } from "../../src/graph/ruler.js";
import { FONTS, type Measure } from "../../src/graph/text.js";

interface PageFont {
  readonly family: string;
  readonly ruler: Ruler;
  readonly measure: Measure;
}

let known: PageFont | undefined;

/** The font that the page draws in just now. */
export function pageFont(): PageFont {
  const family = getComputedStyle(document.body).fontFamily;
  if (known?.family === family) return known;
  const exactly = measureIn(family);
  const ruler = rulerOf(exactly);
  return (known = { family, ruler, measure: measureWith(ruler, exactly) });
}

function measureIn(family: string): Measure {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) throw new Error("text cannot be measured");
  let inUse: string | undefined;
  return (text, font) => {
    if (font !== inUse) pen.font = `${FONTS[font].weight} ${FONTS[font].size}px ${family}`;
    inUse = font;
    return pen.measureText(text).width;
  };
}
