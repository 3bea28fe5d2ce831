import customerLoad from "./cells/customer/load.js";
import ledgerBookPayment from "./cells/ledger/book-payment.js";
import ledgerBookRefund from "./cells/ledger/book-refund.js";
import lineLookUp from "./cells/line/look-up.js";
import mailSend from "./cells/mail/send.js";
import orderApplyCoupon from "./cells/order/apply-coupon.js";
import orderConfirm from "./cells/order/confirm.js";
import orderGiveUpPayment from "./cells/order/give-up-payment.js";
import orderGiveUpShipping from "./cells/order/give-up-shipping.js";
import orderPrice from "./cells/order/price.js";
import orderRecord from "./cells/order/record.js";
import orderRefuse from "./cells/order/refuse.js";
import orderTotal from "./cells/order/total.js";
import paymentCharge from "./cells/payment/charge.js";
import paymentRefund from "./cells/payment/refund.js";
import quoteRisk from "./cells/quote/risk.js";
import quoteShipping from "./cells/quote/shipping.js";
import quoteTax from "./cells/quote/tax.js";
import returnAccept from "./cells/return/accept.js";
import returnAskApproval from "./cells/return/ask-approval.js";
import returnCheckDate from "./cells/return/check-date.js";
import returnClaim from "./cells/return/claim.js";
import returnDecline from "./cells/return/decline.js";
import returnFindOrder from "./cells/return/find-order.js";
import returnUnclaim from "./cells/return/unclaim.js";
import returnValue from "./cells/return/value.js";
import shippingBook from "./cells/shipping/book.js";
import stockRelease from "./cells/stock/release.js";
import stockReserve from "./cells/stock/reserve.js";
import stockRestock from "./cells/stock/restock.js";
import supportEscalateRefund from "./cells/support/escalate-refund.js";
import supportFlagOrder from "./cells/support/flag-order.js";

/** Every cell by its id, as `compile` and `temporalWorker` take them. */
export const cells = {
  "customer/load": customerLoad,
  "ledger/book-payment": ledgerBookPayment,
  "ledger/book-refund": ledgerBookRefund,
  "line/look-up": lineLookUp,
  "mail/send": mailSend,
  "order/apply-coupon": orderApplyCoupon,
  "order/confirm": orderConfirm,
  "order/give-up-payment": orderGiveUpPayment,
  "order/give-up-shipping": orderGiveUpShipping,
  "order/price": orderPrice,
  "order/record": orderRecord,
  "order/refuse": orderRefuse,
  "order/total": orderTotal,
  "payment/charge": paymentCharge,
  "payment/refund": paymentRefund,
  "quote/risk": quoteRisk,
  "quote/shipping": quoteShipping,
  "quote/tax": quoteTax,
  "return/accept": returnAccept,
  "return/ask-approval": returnAskApproval,
  "return/check-date": returnCheckDate,
  "return/claim": returnClaim,
  "return/decline": returnDecline,
  "return/find-order": returnFindOrder,
  "return/unclaim": returnUnclaim,
  "return/value": returnValue,
  "shipping/book": shippingBook,
  "stock/release": stockRelease,
  "stock/reserve": stockReserve,
  "stock/restock": stockRestock,
  "support/escalate-refund": supportEscalateRefund,
  "support/flag-order": supportFlagOrder,
};
