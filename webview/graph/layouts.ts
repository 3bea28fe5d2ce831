import type { Arrangement } from "../../src/graph/arrangement.js";
import { type Layout, layOut } from "../../src/graph/layout.js";
import { type Sketch, sketchOf } from "../../src/graph/sketch.js";
import { FONTS, type Measure } from "../../src/graph/text.js";
import { firstEngine, startEngine } from "./engine.js";

/** Past this, a layout that is no longer wanted costs more to wait for than a new worker does. */
const PATIENCE_MS = 1500;
/** A name that is being typed is a new shape at every letter. The drawing waits for a pause. */
const SETTLE_MS = 250;

/** Lays pictures out in a worker, and only where their shape has changed. */
export class Layouts {
  private worker = firstEngine;
  private latest?: { readonly shape: string; readonly layout: Promise<Layout | undefined> };
  private running: Promise<unknown> = Promise.resolve();
  private busySince?: number;

  /** The same object for the same shape. Undefined where a newer shape came before its turn. */
  of(arrangement: Arrangement, isNarrow: boolean, isEdit: boolean): Promise<Layout | undefined> {
    const sketch = sketchOf(arrangement, fontMeasure(), isNarrow);
    const shape = JSON.stringify(sketch);
    if (shape === this.latest?.shape) return this.latest.layout;
    if (this.busySince !== undefined && Date.now() - this.busySince > PATIENCE_MS) {
      this.worker.stop();
      this.worker = startEngine();
    }
    const pause = isEdit && new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const layout: Promise<Layout | undefined> = Promise.all([this.running, pause]).then(() => {
      if (this.latest?.layout !== layout) return undefined;
      const computed = this.compute(sketch);
      this.running = computed.catch(() => undefined);
      return computed;
    });
    this.latest = { shape, layout };
    return layout;
  }

  private async compute(sketch: Sketch): Promise<Layout> {
    this.busySince = Date.now();
    try {
      return await layOut(sketch, this.worker);
    } finally {
      this.busySince = undefined;
    }
  }
}

const pen = new OffscreenCanvas(1, 1).getContext("2d");

function fontMeasure(): Measure {
  const { fontFamily } = getComputedStyle(document.body);
  if (!pen) throw new Error("text cannot be measured");
  let inUse: string | undefined;
  return (text, font) => {
    if (font !== inUse) pen.font = `${FONTS[font].weight} ${FONTS[font].size}px ${fontFamily}`;
    inUse = font;
    return pen.measureText(text).width;
  };
}
