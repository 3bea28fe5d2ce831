import ELK from "elkjs/lib/elk-api.js";
import workerSource from "elkjs/lib/elk-worker.min.js" with { type: "text" };
import type { LayoutEngine } from "../../src/graph/layout.js";

// A webview may start a worker from a blob, but not from one of the extension's files.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** Started before the rest of the page, since ELK takes longer to load than all else. */
export const firstEngine = startEngine();

export function startEngine(): LayoutEngine & { stop(): void } {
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
