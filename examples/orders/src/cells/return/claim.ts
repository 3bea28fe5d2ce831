import type { Handler } from "./claim.contract.js";

const claim: Handler = async ({ store }, data) =>
  (await store.claimReturn(data["return-id"], data["order-id"], data.lines))
    ? { "mycelium/transition": "claimed" }
    : { "mycelium/transition": "too-many", reason: "not-returnable" };

export default claim;
