// The cost of a step, beside a plain loop and three peers; a long loop; many runs at once; a long list.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, run } from "../scripts/steps.js";
import {
  add,
  compile,
  COUNTER,
  memoryStore,
  mycelium,
  pipeline,
  plainLoop,
  STEPS,
  type Contender,
} from "./runtime/contenders.js";
import { median, report } from "./support/figures.js";

const ROUNDS = 15;
const ROUND_MS = 100;
const LONG = 210;
const LOOP_STEPS = 1_000_000;
const AT_ONCE = 10_000;

/** In µs a run. The contenders take turns, so that a busy moment falls on all alike. */
async function timesOf<Name extends string>(
  contenders: Record<Name, Contender>,
  expected: number,
): Promise<Record<Name, number>> {
  const all = Object.entries<Contender>(contenders).map(([name, contender]) => {
    return { name, contender, times: [] as number[] };
  });
  for (let round = 0; round < ROUNDS + 3; round++) {
    for (const { name, contender, times } of all) {
      let runs = 0;
      const startedAt = performance.now();
      do {
        for (const end = runs + 10; runs < end; runs++) {
          if ((await contender()) !== expected) throw new Error(`${name} miscounted.`);
        }
      } while (performance.now() - startedAt < ROUND_MS);
      times.push(((performance.now() - startedAt) * 1000) / runs);
    }
  }
  const medians = all.map(({ name, times }) => [name, median(times.slice(-ROUNDS))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

async function peers(): Promise<Record<string, Contender>> {
  const folder = join(REPOSITORY, "bench/peers");
  if (!existsSync(join(folder, "node_modules"))) {
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--loglevel=error"], { cwd: folder });
  }
  const { peersOf } = (await import(new URL("peers/peers.js", import.meta.url).href)) as {
    peersOf: (steps: number) => Record<string, Contender>;
  };
  return peersOf(STEPS);
}

async function reportSteps(): Promise<void> {
  const { ours, loop, ...others } = await timesOf(
    { ours: mycelium(STEPS, 10), loop: plainLoop(), ...(await peers()) },
    STEPS,
  );
  const unit = "µs";
  report({ name: "a step of ten, trace on, 10 keys", value: ours / STEPS, unit, atMost: 2 });
  report({ name: "  a plain loop", value: loop / STEPS, unit });
  const peerTimes = Object.entries<number>(others);
  for (const [name, time] of peerTimes) report({ name: `  ${name}`, value: time / STEPS, unit });
  const best = Math.min(...peerTimes.map(([, time]) => time));
  report({ name: "the best peer's time over ours", value: best / ours, unit: "×", atLeast: 10 });
}

/** A run hands back a map of its own, so it copies its input's keys once. A step never does. */
async function reportKeys(): Promise<void> {
  const timesAt = (steps: number): Promise<Record<"few" | "many", number>> =>
    timesOf({ few: mycelium(steps, 10), many: mycelium(steps, 1000) }, steps);
  const [short, long] = [await timesAt(STEPS), await timesAt(LONG)];
  const few = (long.few - short.few) / (LONG - STEPS);
  const many = (long.many - short.many) / (LONG - STEPS);
  report({ name: "each further step, 10 keys", value: few, unit: "µs", atMost: 2 });
  report({ name: "each further step, 1,000 keys", value: many, unit: "µs", atMost: 2 });
  report({ name: "a whole run of ten steps, 10 keys", value: short.few, unit: "µs" });
  report({ name: "a whole run of ten steps, 1,000 keys", value: short.many, unit: "µs" });
}

async function reportLoop(): Promise<void> {
  const heaps: number[] = [];
  const manifest = `{:cells {:start ${COUNTER}} :edges {:start {:again :start :done :end}}
    :dispatches {:start [[:again #(< (:n %) ${LOOP_STEPS})] [:done (constantly true)]]}}`;
  const cell: typeof add = (resources, data) => {
    if ((data.n + 1) % (LOOP_STEPS / 10) === 0) {
      globalThis.gc?.();
      heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
    }
    return add(resources, data);
  };
  const loop = compile("loop", {
    manifests: { "workflows/loop.edn": manifest },
    cells: { "bench/add": cell },
    store: memoryStore(),
  });
  const { data } = await loop.run({ n: 0 }, { maxSteps: LOOP_STEPS });
  if (data.n !== LOOP_STEPS) throw new Error("The loop did not come to its end.");
  const value = Math.max(...heaps) - (heaps[0] ?? NaN);
  report({ name: "heap growth from step 100,000 to 1,000,000", value, unit: "MB", atMost: 1 });
}

async function reportCrowd(): Promise<void> {
  const workflow = pipeline(STEPS, async (resources: never, data: never) => {
    await new Promise(setImmediate);
    return add(resources, data);
  });
  const startedAt = performance.now();
  const results = await Promise.all(Array.from({ length: AT_ONCE }, (_, n) => workflow.run({ n })));
  const ms = performance.now() - startedAt;
  const value = results.filter(({ data }, n) => data.n === n + STEPS).length;
  report({ name: "runs at once that end rightly", value, unit: "runs", atLeast: AT_ONCE });
  report({ name: "  all of them, with cells that wait", value: ms, unit: "ms" });
}

async function reportList(): Promise<void> {
  const manifest = `{:cells {:start {:id :bench/add :each {:of :ns :as :n :into :sums :concurrency 4}
    :schema {:input {:n :int} :output {:n :int}}}} :pipeline [:start]}`;
  const list = compile("list", {
    manifests: { "workflows/list.edn": manifest },
    cells: { "bench/add": add },
    store: memoryStore(),
  });
  for (const length of [10_000, 90_000]) {
    const ns = Array.from({ length }, (_, n) => n);
    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      const startedAt = performance.now();
      const { status } = await list.run({ ns });
      if (status !== "completed") throw new Error("The list did not come to its end.");
      times.push(((performance.now() - startedAt) * 1000) / length);
    }
    const name = `an item of a list of ${length.toLocaleString("en")}`;
    report({ name, value: median(times), unit: "µs" });
  }
}

await reportSteps();
await reportKeys();
await reportLoop();
await reportCrowd();
await reportList();
