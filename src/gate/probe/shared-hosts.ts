import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { ProbeProcess } from "./probe-process.js";

/** For the cells of one checkout. */
export interface SharedHosts {
  /** Probes that a cell has left as it found them. The next may take one, warm. */
  readonly spares: ProbeProcess[];
  /** Keeps few cells at work at once, and so few probes alive. */
  readonly inTurn: <T>(work: () => Promise<T>) => Promise<T>;
}

export async function withSharedHosts<T>(work: (hosts: SharedHosts) => Promise<T>): Promise<T> {
  const spares: ProbeProcess[] = [];
  try {
    // At any time, one cell may be waiting for this process.
    return await work({ spares, inTurn: pLimit(availableParallelism() + 1) });
  } finally {
    await Promise.all(spares.splice(0).map((host) => host.close()));
  }
}
