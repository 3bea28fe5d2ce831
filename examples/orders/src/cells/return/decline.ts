import type { Handler } from "./decline.contract.js";

const WHY = {
  "too-late": "the order is more than 30 days old",
  "not-returnable": "these goods were not in the order, or have come back already",
  "not-approved": "our staff did not approve the refund",
};

const decline: Handler = (_resources, { customer, reason, "order-id": id }) => ({
  status: "declined",
  message: {
    subject: `We cannot accept your return from order ${id}`,
    text: `Dear ${customer.name}, ${WHY[reason]}.`,
  },
});

export default decline;
