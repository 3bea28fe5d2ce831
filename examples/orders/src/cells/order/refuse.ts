import { refundNote } from "../../lib/refund-note.js";
import type { Handler } from "./refuse.contract.js";

const WHY = {
  "unknown-product": "we do not sell one of the products",
  "bad-coupon": "your coupon is not valid",
  "not-accepted": "we cannot accept this order",
  "out-of-stock": "one of the products is out of stock",
  "card-declined": "your card was declined",
  "payment-failed": "your payment did not go through",
  "cannot-ship": "we cannot ship to your country at the moment",
};

const refuse: Handler = (_resources, data) => {
  const sentences = [`Dear ${data.customer.name}, ${WHY[data.reason]}.`];
  if (data.refund) sentences.push(refundNote(data.refund.amount, data["refund-status"] ?? "owed"));
  const subject = `We could not place your order ${data["order-id"]}`;
  return { status: "refused", message: { subject, text: sentences.join(" ") } };
};

export default refuse;
