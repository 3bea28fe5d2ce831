import type { Handler } from "./refund.contract.js";

const payBack: Handler = async ({ payments }, { refund }) => ({
  "refund-id": await payments.refund(refund.reference, refund["payment-id"], refund.amount),
});

export default payBack;
