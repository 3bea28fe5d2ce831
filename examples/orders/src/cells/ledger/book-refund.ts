import type { Handler } from "./book-refund.contract.js";

const bookRefund: Handler = async ({ store }, data) => {
  await store.book(data["refund-id"], -data.refund.amount);
  return { "refund-status": "made" };
};

export default bookRefund;
