import type { Arrangement } from "../../src/graph/arrangement.js";
import type { Layout } from "../../src/graph/layout.js";
import { sketchOf } from "../../src/graph/sketch.js";
import { FONTS, type Measure } from "../../src/graph/text.js";
import { place } from "./engine.js";

/** Past this, a layout that is no longer wanted costs more to wait for than starting ELK anew does. */
const PATIENCE_MS = 1500;

/** Has pictures laid out, one at a time, and only where their shape has changed. */
export class Layouts {
  private latest?: { readonly shape: string; readonly layout: Promise<Layout | undefined> };
  private running: Promise<unknown> = Promise.resolve();

  /** The same object for the same shape. Undefined where a newer shape came before its turn. */
  of(arrangement: Arrangement, isNarrow: boolean): Promise<Layout | undefined> {
    const sketch = sketchOf(arrangement, measureInPageFont(), isNarrow);
    const shape = JSON.stringify(sketch);
    if (shape === this.latest?.shape) return this.latest.layout;
    const layout: Promise<Layout | undefined> = this.running.then(() => {
      if (this.latest?.layout !== layout) return undefined;
      const placed = place(sketch);
      this.running = Promise.race([placed.catch(() => undefined), after(PATIENCE_MS)]);
      return placed;
    });
    this.latest = { shape, layout };
    return layout;
  }
}

function after(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function measureInPageFont(): Measure {
  const { fontFamily } = getComputedStyle(document.body);
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) throw new Error("text cannot be measured");
  return (text, font) => {
    pen.font = `${FONTS[font].weight} ${FONTS[font].size}px ${fontFamily}`;
    return pen.measureText(text).width;
  };
}
