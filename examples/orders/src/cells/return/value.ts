import { shareOf } from "../../lib/money.js";
import type { Handler } from "./value.contract.js";

const value: Handler = (_resources, { lines, purchase, "return-id": reference }) => {
  const priceOf = (sku: string) => purchase.items.find((item) => item.sku === sku)?.price ?? 0;
  const returned = lines.reduce((sum, line) => sum + priceOf(line.sku) * line.quantity, 0);
  const bought = purchase.items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  const amount = shareOf(purchase["paid-for-goods"], returned, bought);
  return { refund: { reference, "payment-id": purchase["payment-id"], amount } };
};

export default value;
