import { euros } from "../../lib/money.js";
import type { Handler } from "./ask-approval.contract.js";

const askApproval: Handler = async ({ outbox }, { refund, "order-id": id }) => {
  await outbox.ticket(refund.reference, `Approve a refund of ${euros(refund.amount)} on ${id}?`);
  return {};
};

export default askApproval;
