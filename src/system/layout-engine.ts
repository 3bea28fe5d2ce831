import { createRequire } from "node:module";
import ELK from "elkjs/lib/elk-api.js";
import type { LayoutEngine } from "../graph/layout.js";
import { shippedFile } from "./installation.js";

/** ELK ships once, as a script that Node can require and a page can run as a worker. */
export const ENGINE_FILE = shippedFile("dist/elk.cjs");

/** It works on the thread that calls it. */
export function loadEngine(): LayoutEngine {
  // ELK's types ask for a browser's Worker, which Node's types do not have.
  const { Worker } = createRequire(ENGINE_FILE)(ENGINE_FILE) as { Worker: new () => never };
  return new ELK({ workerFactory: () => new Worker(), algorithms: ["layered"] });
}
