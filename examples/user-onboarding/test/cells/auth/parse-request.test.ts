import assert from "node:assert/strict";
import { describe, it } from "node:test";
import parseRequest from "../../../src/cells/auth/parse-request.js";

const context = { signal: new AbortController().signal, params: {} };

const parse = (headers: Record<string, string>) =>
  parseRequest({}, { request: { path: "/home", headers } }, context);

describe("auth/parse-request", () => {
  it("finds the token, whatever the case of the header", async () => {
    assert.deepEqual(await parse({ AUTHORIZATION: "bearer aBc" }), {
      "mycelium/transition": "parsed",
      token: "aBc",
    });
  });

  it("takes a request with no bearer token as anonymous", async () => {
    const anonymous = { "mycelium/transition": "anonymous", reason: "no-token" };
    assert.deepEqual(await parse({}), anonymous);
    assert.deepEqual(await parse({ authorization: "Bearer " }), anonymous);
    assert.deepEqual(await parse({ authorization: "Basic abc" }), anonymous);
  });
});
