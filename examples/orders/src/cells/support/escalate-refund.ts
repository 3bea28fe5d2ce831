import { euros } from "../../lib/money.js";
import type { Handler } from "./escalate-refund.contract.js";

const escalateRefund: Handler = async ({ outbox }, { refund }, { error }) => {
  const task = `Refund ${euros(refund.amount)} on ${refund["payment-id"]} by hand.`;
  await outbox.ticket(refund.reference, error ? `${task} ${error.message}` : task);
  return { "refund-status": "owed" };
};

export default escalateRefund;
