import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Layout } from "../../graph/layout.js";
import type { Sketch } from "../../graph/sketch.js";
import { shippedFile } from "../../system/installation.js";
import { Recent } from "../recent.js";

const MOST_REMEMBERED = 16;
/** Past this, a layout that is no longer wanted costs more to wait for than starting ELK anew does. */
const PATIENCE_MS = 1500;

/** The window's one ELK, on a thread of its own. It outlives the pages, so each finds it warm. */
export class LayoutThread {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** By the sketch's text. */
  private readonly remembered = new Recent<Layout>(MOST_REMEMBERED);

  /** Starts the thread, unless it runs. It rehearses until it is given work. */
  start(): Worker {
    if (this.worker) return this.worker;
    const worker = new Worker(shippedFile("dist/extension/layout.cjs"), { execArgv: [] });
    worker.on("error", () => {
      if (this.worker === worker) this.worker = undefined;
    });
    return (this.worker = worker);
  }

  async layOut(sketch: Sketch, signal: AbortSignal): Promise<Layout> {
    const text = JSON.stringify(sketch);
    const known = this.remembered.get(text);
    if (known) return known;
    const layout = this.queue.then(async () => {
      const made = this.remembered.get(text) ?? (await this.compute(sketch, signal));
      return this.remembered.keep(text, made);
    });
    this.queue = layout.catch(() => undefined);
    return layout;
  }

  /** ELK cannot be interrupted, so an aborted layout that will not finish ends the thread. */
  private async compute(sketch: Sketch, wanted: AbortSignal): Promise<Layout> {
    wanted.throwIfAborted();
    const worker = this.start();
    worker.postMessage(sketch);
    const over = new AbortController();
    const { signal } = over;
    void once(wanted, "abort", { signal })
      .then(() => setTimeout(PATIENCE_MS, undefined, { signal }))
      .then(
        () => over.abort(),
        () => undefined,
      );
    try {
      const [layout] = (await once(worker, "message", { signal })) as [Layout];
      return layout;
    } catch (error) {
      this.dispose();
      throw error;
    } finally {
      over.abort();
    }
  }

  dispose(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
