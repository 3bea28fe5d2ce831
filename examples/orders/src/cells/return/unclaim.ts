import type { Handler } from "./unclaim.contract.js";

const unclaim: Handler = async ({ store }, data) => {
  await store.dropReturn(data["return-id"]);
  return { reason: "not-approved" };
};

export default unclaim;
