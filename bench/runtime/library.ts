import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cells } from "../../examples/orders/src/cells.js";
import type { Resources } from "../../examples/orders/src/resources.js";
import type * as Library from "../../src/runtime/index.js";

/** The built library, as an application gets it. Benchmarks run in the repository's root. */
export async function loadLibrary(): Promise<typeof Library> {
  return (await import(pathToFileURL("dist/library/index.js").href)) as typeof Library;
}

/** With default settings. */
export async function compilePlaceOrder(given: Resources): Promise<Library.CompiledWorkflow> {
  const { compile, readManifests } = await loadLibrary();
  const resources = Object.fromEntries(
    Object.entries(given).map(([name, value]: [string, unknown]) => [name, { open: () => value }]),
  );
  const manifests = readManifests(join("examples", "orders"));
  return compile("place-order", { manifests, cells, resources });
}
