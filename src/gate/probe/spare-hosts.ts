import type { ProbeProcess } from "./probe-process.js";

/** Probes that a cell has left as it found them. Another cell of the same checkout may take one, warm. */
export type SpareHosts = ProbeProcess[];

export async function withSpareHosts<T>(work: (hosts: SpareHosts) => Promise<T>): Promise<T> {
  const hosts: SpareHosts = [];
  try {
    return await work(hosts);
  } finally {
    await Promise.all(hosts.splice(0).map((host) => host.close()));
  }
}
