// The orders of examples/orders: beside the same cells called by hand, beside three peers, and from a cold start.
import { fork } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { REPOSITORY, run } from "../scripts/steps.js";
import type { Turn } from "./runtime/contender.js";
import { compilePlaceOrder, loadLibrary } from "./runtime/library.js";
import { openShop, ORDERS } from "./runtime/shop.js";
import { startTimes } from "./runtime/start.js";
import { median, report } from "./support/figures.js";

const PEERS = ["XState", "Mastra", "LangGraph"];
const WARM_UP_MS = 1500;
const ROUNDS = 9;
const TURN_MS = 300;
const LOOP_STEPS = 1_000_000;
const AT_ONCE = 10_000;

/** In µs an order. The contenders take turns, so that a busy moment falls on all alike. */
async function timesOf(names: readonly string[], folder: string): Promise<number[]> {
  // Compiled beforehand, since tsx adds work to each function that a cell makes.
  const outfile = join(folder, "contender.mjs");
  const entryPoints = ["bench/runtime/contender.ts"];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
  const all = names.map((name) => {
    return { name, child: fork(outfile, [name], { execArgv: [] }), times: [] as number[] };
  });
  let expected: string | undefined;
  try {
    for (const ms of [WARM_UP_MS, ...Array<number>(ROUNDS).fill(TURN_MS)]) {
      for (const { name, child, times } of all) {
        const { time, outcome } = await new Promise<Turn>((resolve, reject) => {
          child.removeAllListeners("exit").once("exit", () => reject(new Error(`${name} failed.`)));
          child.once("message", resolve).send(ms);
        });
        expected ??= outcome;
        if (outcome !== expected) throw new Error(`${name} did not do what the others did.`);
        times.push(time);
      }
    }
  } finally {
    for (const { child } of all) child.kill();
  }
  return all.map(({ times }) => median(times.slice(1)));
}

async function reportOrders(folder: string): Promise<void> {
  const cwd = join(REPOSITORY, "bench/peers");
  if (!existsSync(join(cwd, "node_modules"))) {
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--loglevel=error"], { cwd });
  }
  const names = ["by hand", "Mycelium", ...PEERS];
  const times = await timesOf(names, folder);
  for (const [at, name] of names.entries()) {
    report({ name: `an order: ${name}`, value: times[at] ?? NaN, unit: "µs" });
  }
  const [byHand = NaN, ours = NaN, ...peers] = times;
  const best = Math.min(...peers);
  report({ name: "Mycelium over by hand", value: ours / byHand, unit: "×", atMost: 4 });
  report({ name: "the best peer over Mycelium", value: best / ours, unit: "×", atLeast: 2 });
}

async function reportStart(folder: string): Promise<void> {
  const { cells, firstRun } = await startTimes(join(folder, "orders"));
  const unit = "ms";
  report({ name: "importing the cells alone", value: cells, unit });
  report({ name: "importing the library and the bundle, and a first run", value: firstRun, unit });
  report({ name: "the difference", value: firstRun - cells, unit, atMost: 50 });
}

async function reportLoop(): Promise<void> {
  const heaps: number[] = [];
  const manifest = `{:cells {:start {:id :bench/add :schema {:input {:n :int} :output {:n :int}}}}
    :edges {:start {:again :start :done :end}}
    :dispatches {:start [[:again #(< (:n %) ${LOOP_STEPS})] [:done (constantly true)]]}}`;
  const add = (_: unknown, { n }: { n: number }): { n: number } => {
    if ((n + 1) % (LOOP_STEPS / 10) === 0) {
      globalThis.gc?.();
      heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
    }
    return { n: n + 1 };
  };
  const { compile } = await loadLibrary();
  const manifests = { "workflows/loop.edn": manifest };
  const loop = compile("loop", { manifests, cells: { "bench/add": add } });
  const { data } = await loop.run({ n: 0 }, { maxSteps: LOOP_STEPS });
  if (data.n !== LOOP_STEPS) throw new Error("The loop did not come to its end.");
  const value = Math.max(...heaps) - (heaps[0] ?? NaN);
  report({ name: "heap growth from step 100,000 to 1,000,000", value, unit: "MB", atMost: 1 });
}

async function reportCrowd(): Promise<void> {
  const workflow = await compilePlaceOrder(openShop().resources);
  const alone = [];
  for (const order of ORDERS) alone.push(JSON.stringify((await workflow.run(order)).data));
  const crowd = Array.from({ length: AT_ONCE / ORDERS.length }, () => ORDERS).flat();
  const results = await Promise.all(crowd.map((order) => workflow.run(order)));
  let value = 0;
  for (const [at, { data }] of results.entries()) {
    if (JSON.stringify(data) === alone[at % ORDERS.length]) value++;
  }
  report({
    name: "orders at once that end as they do alone",
    value,
    unit: "runs",
    atLeast: AT_ONCE,
  });
}

const folder = mkdtempSync(join(tmpdir(), "mycelium-bench-"));
try {
  await reportOrders(folder);
  await reportStart(folder);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
await reportLoop();
await reportCrowd();
