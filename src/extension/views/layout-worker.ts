// The layout thread's program: it answers each sketch with its layout, and ends on an error.
import { parentPort } from "node:worker_threads";
import { layOut } from "../../graph/layout.js";
import type { Sketch } from "../../graph/sketch.js";
import { loadEngine } from "../../system/layout-engine.js";

const engine = loadEngine();

parentPort?.on("message", (sketch: Sketch) => {
  void layOut(sketch, engine).then((layout) => parentPort?.postMessage(layout));
});
