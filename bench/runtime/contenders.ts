// Ten steps in a row. Each is given a count, adds one, and has its input and output validated.
import * as z from "zod";
import type * as Library from "../../src/runtime/index.js";

export const STEPS = 10;

/** Runs the steps once, and gives the count that they end with. */
export type Contender = () => number | Promise<number>;

/** As an application gets it. */
const built = new URL("../../dist/library/index.js", import.meta.url).href;
export const { compile, memoryStore } = (await import(built)) as typeof Library;

export const COUNTER = `{:id :bench/add :doc "Adds one" :schema {:input {:n :int} :output {:n :int}}}`;
export const add = (_: unknown, { n }: { n: number }): { n: number } => ({ n: n + 1 });

export function pipeline(
  steps: number,
  cell: Library.CellFunction = add,
): Library.CompiledWorkflow {
  const names = Array.from({ length: steps }, (_, at) => (at === 0 ? ":start" : `:step-${at}`));
  const cells = names.map((name, at) => `${name} ${at === 0 ? COUNTER : ":bench/add"}`).join(" ");
  return compile("bench", {
    manifests: { "workflows/bench.edn": `{:cells {${cells}} :pipeline [${names.join(" ")}]}` },
    cells: { "bench/add": cell },
    store: memoryStore(),
  });
}

export function mycelium(steps: number, keys: number, cell?: Library.CellFunction): Contender {
  const workflow = pipeline(steps, cell);
  const others = Array.from({ length: keys - 1 }, (_, at) => [`key-${at}`, at] as const);
  const input = { n: 0, ...Object.fromEntries(others) };
  return async () => {
    const { data, trace } = await workflow.run(input);
    return trace.length === steps ? Number(data.n) : NaN;
  };
}

export function plainLoop(): Contender {
  const counter = z.object({ n: z.int() });
  return () => {
    let data = { n: 0 };
    for (let step = 0; step < STEPS; step++) data = counter.parse(add({}, counter.parse(data)));
    return data.n;
  };
}
