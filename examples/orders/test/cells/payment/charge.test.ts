import assert from "node:assert/strict";
import { describe, it } from "node:test";
import charge from "../../../src/cells/payment/charge.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const pay = (card: string, payments = fakes.payments()) =>
  charge({ payments }, { "order-id": "A-1", card, total: 1571 }, context);

describe("payment/charge", () => {
  it("charges the total under the order's id", async () => {
    const payments = fakes.payments();
    assert.deepEqual(await pay("visa", payments), {
      "mycelium/transition": "paid",
      "payment-id": "pay-A-1",
    });
    assert.deepEqual([...payments.charges], [["A-1", 1571]]);
  });

  it("says when the card is declined", async () => {
    assert.deepEqual(await pay("declined"), {
      "mycelium/transition": "declined",
      reason: "card-declined",
    });
  });

  it("lets the provider's failure through, to be tried again", async () => {
    await assert.rejects(async () => pay("unreachable"), /does not answer/);
  });
});
