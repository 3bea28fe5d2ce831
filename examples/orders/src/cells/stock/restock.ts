import type { Handler } from "./restock.contract.js";

const restock: Handler = async ({ warehouse }, data) => {
  if (!data.damaged) await warehouse.restock(data["return-id"], data.lines);
  return {};
};

export default restock;
