import assert from "node:assert/strict";
import { describe, it } from "node:test";
import renderHome from "../../../src/cells/ui/render-home.js";

const context = { signal: new AbortController().signal, params: {} };

async function render(name: string, onboarded: boolean): Promise<string> {
  const profile = { name, email: "ada@example.com", onboarded };
  return (await renderHome({}, { profile }, context)).html;
}

describe("ui/render-home", () => {
  it("welcomes a newcomer, and shows their address", async () => {
    assert.match(await render("Ada", false), /<h1>Welcome, Ada<\/h1><p>Signed in as ada@example/);
  });

  it("welcomes back a user who has finished onboarding", async () => {
    assert.match(await render("Ada", true), /<h1>Welcome back, Ada<\/h1>/);
  });

  it("keeps a name as text", async () => {
    assert.match(await render("<script>", true), /Welcome back, &#60;script&#62;/);
  });
});
