// place-order as one would write it without a library: nothing is validated, copied or traced.
import { cells } from "../../examples/orders/src/cells.js";
import type { Input as Refusal } from "../../examples/orders/src/cells/order/refuse.contract.js";
import type { Resources } from "../../examples/orders/src/resources.js";
import type { PlaceOrder } from "./shop.js";

const TRANSITION = "mycelium/transition";

/** A contract lets any cell be async. A caller who has its code does not await one that is not. */
const now = <Result>(result: Result): Awaited<Result> => result as Awaited<Result>;

export function byHand(all: Resources): PlaceOrder {
  const none = {};
  const context = { signal: new AbortController().signal, params: {} };

  return async (order) => {
    const { "order-id": id, "ship-to": country } = order;
    const loaded = await cells["customer/load"](all, order, context);
    if (loaded[TRANSITION] === "unknown") throw new Error(loaded.reason);
    const { customer } = loaded;
    const refuse = async (why: Omit<Refusal, "order-id" | "customer">): Promise<string> => {
      const input = { "order-id": id, customer, ...why };
      const { status, message } = now(cells["order/refuse"](none, input, context));
      await cells["mail/send"](all, { customer, message }, context);
      return status;
    };

    const lookUps = order.lines.map((line) => cells["line/look-up"](all, { line }, context));
    const found = (await Promise.all(lookUps as Promise<Awaited<(typeof lookUps)[0]>>[])).map(
      ({ item }) => item,
    );
    const priced = now(cells["order/price"](none, { found }, context));
    if (priced[TRANSITION] === "unknown") return refuse({ reason: priced.reason });
    const { items, subtotal } = priced;
    const { coupon } = order;
    const applied = await cells["order/apply-coupon"](all, { subtotal, coupon }, context);
    if (applied[TRANSITION] === "refused") return refuse({ reason: applied.reason });
    const { discount } = applied;
    const goods = { items, subtotal, discount, customer, "ship-to": country };
    const { tax } = now(cells["quote/tax"](none, goods, context));
    const { shipping } = now(cells["quote/shipping"](none, goods, context));
    const { risk } = now(cells["quote/risk"](none, goods, context));
    const { total } = now(
      cells["order/total"](none, { subtotal, discount, tax, shipping }, context),
    );
    if (risk >= 80)
      return refuse(await cells["support/flag-order"](all, { "order-id": id, risk }, context));

    const stock = await cells["stock/reserve"](all, { "order-id": id, items }, context);
    if (stock[TRANSITION] === "short") return refuse({ reason: stock.reason });
    const bill = { "order-id": id, card: order.card, total };
    const charged = await cells["payment/charge"](all, bill, context);
    if (charged[TRANSITION] === "declined") {
      await cells["stock/release"](all, order, context);
      return refuse({ reason: charged.reason });
    }
    const payment = { "order-id": id, "payment-id": charged["payment-id"], total };
    await cells["ledger/book-payment"](all, payment, context);

    let tracking: string;
    try {
      ({ tracking } = await cells["shipping/book"](all, order, context));
    } catch {
      const { reason, refund } = now(cells["order/give-up-shipping"](none, payment, context));
      const { "refund-id": refundId } = await cells["payment/refund"](all, { refund }, context);
      const booked = await cells["ledger/book-refund"](
        all,
        { refund, "refund-id": refundId },
        context,
      );
      await cells["stock/release"](all, order, context);
      return refuse({ reason, refund, "refund-status": booked["refund-status"] });
    }
    const record = {
      "order-id": id,
      "customer-id": order["customer-id"],
      "payment-id": payment["payment-id"],
      items,
      shipping,
      total,
    };
    await cells["order/record"](all, record, context);
    const letter = { "order-id": id, customer, total, tracking };
    const { status, message } = now(cells["order/confirm"](none, letter, context));
    await cells["mail/send"](all, { customer, message }, context);
    return status;
  };
}
