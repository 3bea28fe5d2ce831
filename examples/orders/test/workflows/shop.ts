import { readFileSync } from "node:fs";
import { compile, memoryStore, readManifests, type RunResult } from "mycelium";
import { cells } from "../../src/cells.js";
import { fakes } from "../resources.js";

const ROOT = new URL("../..", import.meta.url);
const manifests = readManifests(ROOT);

/** Both workflows over one fresh set of fakes, which a test can look into. */
export function openShop(fixtures: { payments?: string } = {}) {
  const world = {
    store: fakes.store(),
    warehouse: fakes.warehouse(),
    payments: fakes.payments(fixtures.payments),
    carrier: fakes.carrier(),
    outbox: fakes.outbox(),
    clock: fakes.clock(),
  };
  const resources = Object.fromEntries(
    Object.entries(world).map(([name, fake]) => [name, { open: () => fake }]),
  );
  const options = { manifests, cells, resources, store: memoryStore() };
  return {
    ...world,
    orders: compile("place-order", options),
    returns: compile("return-order", options),
  };
}

export function input(name: string): Record<string, unknown> {
  return JSON.parse(readFileSync(new URL(`inputs/${name}.json`, ROOT), "utf8"));
}

/** The names of the steps that a run took. */
export function routeOf({ trace }: RunResult): string {
  return trace.map(({ cell }) => cell).join(" ");
}
