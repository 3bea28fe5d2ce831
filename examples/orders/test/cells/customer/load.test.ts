import assert from "node:assert/strict";
import { describe, it } from "node:test";
import loadCustomer from "../../../src/cells/customer/load.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const load = (id: string) => loadCustomer({ store: fakes.store() }, { "customer-id": id }, context);

describe("customer/load", () => {
  it("reads a customer", async () => {
    assert.deepEqual(await load("ada"), {
      "mycelium/transition": "found",
      customer: {
        name: "Ada",
        email: "ada@example.com",
        country: "DE",
        member: true,
        pastOrders: 2,
      },
    });
  });

  it("says when there is none", async () => {
    assert.deepEqual(await load("nobody"), {
      "mycelium/transition": "unknown",
      reason: "unknown-customer",
    });
  });
});
