import type { Handler } from "./give-up-payment.contract.js";

const giveUpPayment: Handler = async ({ outbox }, data, { error }) => {
  const task = "See whether the card was charged.";
  await outbox.ticket(data["order-id"], error ? `${task} ${error.message}` : task);
  return { reason: "payment-failed" };
};

export default giveUpPayment;
