import type { Handler } from "./give-up-shipping.contract.js";

const giveUpShipping: Handler = (_resources, data) => ({
  reason: "cannot-ship",
  refund: { reference: data["order-id"], "payment-id": data["payment-id"], amount: data.total },
});

export default giveUpShipping;
