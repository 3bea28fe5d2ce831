import ELK from "elkjs/lib/elk-api.js";
import workerSource from "elkjs/lib/elk-worker.min.js" with { type: "text" };
import { type LayoutEngine, layOut } from "../../src/graph/layout.js";
import type { Box, Line } from "../../src/graph/sketch.js";

// A webview may start a worker from a blob, but not from one of the extension's files.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** Started before the rest of the page, since ELK takes longer to load than all else. */
export const firstEngine = startEngine();
warmUp(firstEngine);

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

/** A first layout is slow whatever its size. This one is made while the page waits for its picture. */
function warmUp(engine: LayoutEngine): void {
  const size = { width: 10, height: 10 };
  const shapes = ["a", "b"].map((node): Box => {
    return { type: "box", node, kind: "cell", title: node, isFolded: false, notes: [], ...size };
  });
  const lines: Line[] = [{ from: "a", to: "b", kind: "flow", labels: ["c"], labelSize: size }];
  // If the engine is broken, the real layout will say so.
  layOut({ shapes, lines, isNarrow: false, isMap: false }, engine).catch(() => undefined);
}
