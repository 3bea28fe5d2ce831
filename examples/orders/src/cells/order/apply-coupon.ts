import { shareOf } from "../../lib/money.js";
import type { Handler } from "./apply-coupon.contract.js";

const applyCoupon: Handler = async ({ store, clock }, { subtotal, coupon: code }) => {
  if (code === undefined) return { "mycelium/transition": "applied", discount: 0 };
  const coupon = await store.findCoupon(code.toUpperCase());
  if (!coupon || coupon.expiresAt <= clock.now()) {
    return { "mycelium/transition": "refused", reason: "bad-coupon" };
  }
  const discount = shareOf(subtotal, coupon.percent, 100);
  return { "mycelium/transition": "applied", discount };
};

export default applyCoupon;
