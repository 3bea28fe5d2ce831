// The layout thread's program: it answers each sketch with its layout, and ends on an error.
import { parentPort } from "node:worker_threads";
import { layOut } from "../../graph/layout.js";
import type { Box, Line, Sketch } from "../../graph/sketch.js";
import { loadEngine } from "../../system/layout-engine.js";

/** ELK's first layout takes five times as long as a later one, while V8 compiles it. */
const REHEARSALS = 8;

const engine = loadEngine();
let hasWork = false;

parentPort?.on("message", (sketch: Sketch) => {
  hasWork = true;
  void layOut(sketch, engine).then((layout) => parentPort?.postMessage(layout));
});
void rehearse();

async function rehearse(): Promise<void> {
  for (let round = 0; round < REHEARSALS; round++) {
    await new Promise(setImmediate);
    if (hasWork) return;
    await layOut(rowOfBranches(2 * round + 1), engine);
  }
}

function rowOfBranches(count: number): Sketch {
  const size = { width: 80, height: 40 };
  const shapes = Array.from({ length: 3 * count + 1 }, (_, at): Box => {
    const node = String(at);
    return { type: "box", node, kind: "cell", title: node, isFolded: false, notes: [], ...size };
  });
  const line = (from: number, to: number, ...labels: string[]): Line => {
    return { from: String(from), to: String(to), kind: "flow", labels, labelSize: size };
  };
  const lines = Array.from({ length: count }, (_, at) => 3 * at).flatMap((top) => [
    line(top, top + 1, "yes"),
    line(top, top + 2, "no"),
    line(top + 1, top + 3),
    line(top + 2, top + 3),
  ]);
  return { shapes, lines, isNarrow: false, isMap: false };
}
