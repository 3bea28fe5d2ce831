import type { Handler } from "./flag-order.contract.js";

const flagOrder: Handler = async ({ outbox }, data) => {
  await outbox.ticket(data["order-id"], `Turned down, with a risk of ${data.risk}.`);
  return { reason: "not-accepted" };
};

export default flagOrder;
