import assert from "node:assert/strict";
import { describe, it } from "node:test";
import applyCoupon from "../../../src/cells/order/apply-coupon.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const apply = (coupon?: string) =>
  applyCoupon({ store: fakes.store(), clock: fakes.clock() }, { subtotal: 1999, coupon }, context);

describe("order/apply-coupon", () => {
  it("takes the percentage off, rounded down", async () => {
    assert.deepEqual(await apply("Ten"), { "mycelium/transition": "applied", discount: 199 });
  });

  it("takes nothing off without a coupon", async () => {
    assert.deepEqual(await apply(), { "mycelium/transition": "applied", discount: 0 });
  });

  it("refuses a coupon that is unknown, or ends at this very moment", async () => {
    for (const code of ["FREE", "SUMMER"]) {
      assert.deepEqual(await apply(code), {
        "mycelium/transition": "refused",
        reason: "bad-coupon",
      });
    }
  });
});
