import type { Handler } from "./book-payment.contract.js";

const bookPayment: Handler = async ({ store }, data) => {
  await store.book(data["payment-id"], data.total);
  return {};
};

export default bookPayment;
