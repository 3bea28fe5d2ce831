import type { Handler } from "./charge.contract.js";

const charge: Handler = async ({ payments }, data) => {
  const paymentId = await payments.charge(data["order-id"], data.card, data.total);
  return paymentId === undefined
    ? { "mycelium/transition": "declined", reason: "card-declined" }
    : { "mycelium/transition": "paid", "payment-id": paymentId };
};

export default charge;
