import { refundNote } from "../../lib/refund-note.js";
import type { Handler } from "./accept.contract.js";

const accept: Handler = (_resources, data) => {
  const subject = `Your return from order ${data["order-id"]} is accepted`;
  const note = refundNote(data.refund.amount, data["refund-status"]);
  const text = `Dear ${data.customer.name}, thank you. ${note}`;
  return { status: "accepted", message: { subject, text } };
};

export default accept;
