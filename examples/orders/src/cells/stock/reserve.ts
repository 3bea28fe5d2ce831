import type { Handler } from "./reserve.contract.js";

const reserve: Handler = async ({ warehouse }, data) =>
  (await warehouse.reserve(data["order-id"], data.items))
    ? { "mycelium/transition": "reserved" }
    : { "mycelium/transition": "short", reason: "out-of-stock" };

export default reserve;
