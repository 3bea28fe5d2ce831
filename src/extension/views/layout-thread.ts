import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Layout } from "../../graph/layout.js";
import type { Sketch } from "../../graph/sketch.js";
import { shippedFile } from "../../system/installation.js";

/** The window's one ELK, on a thread of its own. It outlives the pages, so each finds it warm. */
export class LayoutThread {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Starts the thread, unless it runs. */
  start(): Worker {
    if (this.worker) return this.worker;
    const worker = new Worker(shippedFile("dist/extension/layout.cjs"), { execArgv: [] });
    worker.on("error", () => {
      if (this.worker === worker) this.worker = undefined;
    });
    return (this.worker = worker);
  }

  layOut(sketch: Sketch, signal: AbortSignal): Promise<Layout> {
    const layout = this.queue.then(() => this.compute(sketch, signal));
    this.queue = layout.catch(() => undefined);
    return layout;
  }

  /** ELK cannot be interrupted, so giving up a layout that is under way ends the thread. */
  private async compute(sketch: Sketch, signal: AbortSignal): Promise<Layout> {
    signal.throwIfAborted();
    const worker = this.start();
    worker.postMessage(sketch);
    try {
      const [layout] = (await once(worker, "message", { signal })) as [Layout];
      return layout;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  dispose(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
