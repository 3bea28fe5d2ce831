// One contender, in a process of its own: two of the peers turn on hooks that slow every promise.
import { pathToFileURL } from "node:url";
import { cells } from "../../examples/orders/src/cells.js";
import type { Resources } from "../../examples/orders/src/resources.js";
import { byHand } from "./by-hand.js";
import { compilePlaceOrder } from "./library.js";
import { openShop, ORDERS, type PlaceOrder } from "./shop.js";

/** The answer to a message that gives the least length of a turn, in ms. */
export interface Turn {
  /** CPU time for each order, in µs. */
  readonly time: number;
  /** The status of each order, and all that the cells did. */
  readonly outcome: string;
}

async function contenderNamed(name: string, resources: Resources): Promise<PlaceOrder> {
  if (name === "by hand") return byHand(resources);
  if (name === "Mycelium") {
    const workflow = await compilePlaceOrder(resources);
    return async (order) => (await workflow.run(order)).data.status;
  }
  const peer = (await import(pathToFileURL(`bench/peers/${name.toLowerCase()}.js`).href)) as {
    default: (...given: [typeof cells, Resources]) => PlaceOrder;
  };
  return peer.default(cells, resources);
}

const shop = openShop();
const place = await contenderNamed(process.argv[2] ?? "", shop.resources);

async function placeAll(): Promise<unknown[]> {
  const statuses = [];
  for (const order of ORDERS) statuses.push(await place(order));
  return [statuses, shop.takeEffects()];
}

async function takeTurn(ms: number): Promise<Turn> {
  const before = process.cpuUsage();
  for (let passes = 1; ; passes++) {
    const outcome = await placeAll();
    const { user, system } = process.cpuUsage(before);
    if (user + system < ms * 1000) continue;
    return { time: (user + system) / (passes * ORDERS.length), outcome: JSON.stringify(outcome) };
  }
}

process.on("message", (ms: number) => void takeTurn(ms).then((turn) => process.send?.(turn)));
