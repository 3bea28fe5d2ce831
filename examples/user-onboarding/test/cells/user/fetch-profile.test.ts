import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fetchProfile from "../../../src/cells/user/fetch-profile.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const profileOf = (id: string) => fetchProfile({ db: fakes.db() }, { "user-id": id }, context);

describe("user/fetch-profile", () => {
  it("gives the profile of a user who is still onboarding", async () => {
    assert.deepEqual(await profileOf("lin"), {
      "mycelium/transition": "found",
      profile: { name: "Lin", email: "lin@example.com", onboarded: false },
    });
  });

  it("says so where there is no such user", async () => {
    assert.deepEqual(await profileOf("nobody"), {
      "mycelium/transition": "not-found",
      reason: "unknown-user",
    });
  });
});
