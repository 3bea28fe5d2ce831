import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { compile, readManifests } from "mycelium";
import parseRequest from "../../src/cells/auth/parse-request.js";
import validateSession from "../../src/cells/auth/validate-session.js";
import renderHome from "../../src/cells/ui/render-home.js";
import fetchProfile from "../../src/cells/user/fetch-profile.js";
import { fakes } from "../resources.js";

const onboarding = compile("user-onboarding", {
  manifests: readManifests(new URL("../..", import.meta.url)),
  cells: {
    "auth/parse-request": parseRequest,
    "auth/validate-session": validateSession,
    "user/fetch-profile": fetchProfile,
    "ui/render-home": renderHome,
  },
  resources: { db: { open: () => fakes.db() }, clock: { open: () => fakes.clock() } },
});

const visit = (token: string) =>
  onboarding.run({ request: { path: "/home", headers: { authorization: `Bearer ${token}` } } });

describe("user-onboarding", () => {
  it("takes a signed-in user through every cell to their home page", async () => {
    const { status, data, trace } = await visit("ada-laptop");
    assert.equal(status, "completed");
    assert.deepEqual(
      trace.map(({ cell, label, changes }) => [cell, label, Object.keys(changes)]),
      [
        ["start", "parsed", ["token"]],
        ["validate-session", "valid", ["user-id"]],
        ["fetch-profile", "found", ["profile"]],
        ["render-home", undefined, ["html"]],
      ],
    );
    assert.match(String(data.html), /Welcome back, Ada/);
  });

  it("stops at an expired session, before any profile is read", async () => {
    const { status, data, trace } = await visit("ada-old-phone");
    assert.equal(status, "failed");
    assert.deepEqual(
      trace.map(({ next }) => next),
      ["validate-session", "error"],
    );
    assert.equal(data.reason, "expired-session");
  });
});
