import assert from "node:assert/strict";
import { withoutKeys } from "../../src/system/keys.js";

describe("blanking out keys", () => {
  const env = { ANTHROPIC_CUSTOM_HEADERS: 'X-Team: "first-secret"\nX-Token: second-secret' };

  it("finds a value of several lines in JSON, as the journal has it", () => {
    const line = JSON.stringify({ text: env.ANTHROPIC_CUSTOM_HEADERS });
    assert.deepEqual(JSON.parse(withoutKeys(line, env)), { text: "[key]" });
  });

  it("finds each of its lines alone, as a log has them", () => {
    assert.equal(withoutKeys("sent X-Token: second-secret", env), "sent [key]");
  });

  it("leaves nothing of a key that begins with another", () => {
    const both = {
      ANTHROPIC_API_KEY: "the-shared-start",
      OPENAI_API_KEY: "the-shared-start-and-more",
    };
    assert.equal(withoutKeys(both.OPENAI_API_KEY, both), "[key]");
  });
});
