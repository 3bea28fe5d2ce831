import type { Handler } from "./release.contract.js";

const release: Handler = async ({ warehouse }, data) => {
  await warehouse.release(data["order-id"]);
  return {};
};

export default release;
