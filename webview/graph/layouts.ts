import ELK from "elkjs/lib/elk-api.js";
import workerSource from "elkjs/lib/elk-worker.min.js" with { type: "text" };
import { type Layout, layOut, type LayoutEngine } from "../../src/graph/layout.js";
import type { Picture } from "../../src/graph/picture.js";
import { type Sketch, sketchOf } from "../../src/graph/sketch.js";
import { FONTS, type Measure } from "../../src/graph/text.js";

/** Past this, a layout that is no longer wanted costs more to wait for than a new worker does. */
const PATIENCE_MS = 1500;

/** Lays pictures out in a worker, and only where their shape has changed. */
export class Layouts {
  private worker = startWorker();
  private latest?: { readonly shape: string; readonly layout: Promise<Layout | undefined> };
  private queue: Promise<unknown> = Promise.resolve();
  private busySince?: number;

  /** The same object for the same shape. Undefined where a newer shape came before its turn. */
  of(picture: Picture, isNarrow: boolean): Promise<Layout | undefined> {
    const sketch = sketchOf(picture, fontMeasure(), isNarrow);
    const shape = JSON.stringify(sketch);
    if (shape === this.latest?.shape) return this.latest.layout;
    if (this.busySince !== undefined && Date.now() - this.busySince > PATIENCE_MS) {
      this.worker.stop();
      this.worker = startWorker();
    }
    const layout: Promise<Layout | undefined> = this.queue.then(() => {
      return this.latest?.layout === layout ? this.compute(sketch) : undefined;
    });
    this.latest = { shape, layout };
    this.queue = layout.catch(() => undefined);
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

// A webview may start a worker from a blob, but not from one of the extension's files.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

function startWorker(): LayoutEngine & { stop(): void } {
  const worker = new Worker(workerUrl);
  const elk = new ELK({ workerFactory: () => worker, algorithms: ["layered"] });
  const ended = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("the layout's worker stopped")));
  });
  ended.catch(() => undefined);
  return {
    layout: (graph) => Promise.race([elk.layout(graph), ended]),
    stop() {
      worker.terminate();
      worker.dispatchEvent(new Event("error"));
    },
  };
}

const pen = new OffscreenCanvas(1, 1).getContext("2d");

function fontMeasure(): Measure {
  const { fontFamily } = getComputedStyle(document.body);
  if (!pen) throw new Error("text cannot be measured");
  return (text, font) => {
    pen.font = `${FONTS[font].weight} ${FONTS[font].size}px ${fontFamily}`;
    return pen.measureText(text).width;
  };
}
