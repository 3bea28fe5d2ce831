import assert from "node:assert/strict";
import { describe, it } from "node:test";
import validateSession from "../../../src/cells/auth/validate-session.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const validate = (token: string, clock = fakes.clock()) =>
  validateSession({ db: fakes.db(), clock }, { token }, context);

describe("auth/validate-session", () => {
  it("names the user of a live session", async () => {
    assert.deepEqual(await validate("lin-laptop"), {
      "mycelium/transition": "valid",
      "user-id": "lin",
    });
  });

  it("refuses a token that names no session", async () => {
    assert.deepEqual(await validate("made-up"), {
      "mycelium/transition": "invalid",
      reason: "unknown-session",
    });
  });

  it("refuses a session from the very moment at which it expires", async () => {
    const session = await fakes.db().findSession("ada-laptop");
    assert.ok(session);
    assert.deepEqual(await validate("ada-laptop", { now: () => session.expiresAt }), {
      "mycelium/transition": "invalid",
      reason: "expired-session",
    });
  });
});
