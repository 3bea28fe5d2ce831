import { euros } from "../../lib/money.js";
import type { Handler } from "./confirm.contract.js";

const confirm: Handler = (_resources, { customer, total, tracking, "order-id": id }) => ({
  status: "placed",
  message: {
    subject: `Your order ${id} is on its way`,
    text: `Dear ${customer.name}, you have paid ${euros(total)}. Your tracking number is ${tracking}.`,
  },
});

export default confirm;
