import assert from "node:assert/strict";
import { outcomeOf } from "../support/in-process.js";
import {
  DUMMY_KEY,
  mockAnthropic,
  refuse,
  say,
  toolResultsIn,
  use,
} from "../support/mock-anthropic.js";
import { answerWhenAsked } from "../support/questions.js";
import { LABEL, LABEL_ANSWER, shop, statesIn, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const writeAnswer = () =>
  use(...Object.entries(TOTAL_ANSWER).map(([path, content]) => ["write_file", { path, content }]));

async function workWith(replies, { where = shop(), args = ["order/total"] } = {}) {
  const api = await mockAnthropic((_, index) => replies[index] ?? replies.at(-1));
  const result = await where.json(["work", "--no-cross-check", ...args], { env: api.env });
  return { ...result, requests: api.requests, where };
}

describe("the built-in agent", () => {
  it("reads, writes, tests and asks about its cell, on the model from the settings", async () => {
    const where = shop({ "mycelium.json": '{ "model": "claude-haiku-5-5" }' });
    const asked = answerWhenAsked(where, "In cents.");
    const { data, requests } = await workWith(
      [
        use(["read_file", { path: TOTAL.source }]),
        writeAnswer(),
        use(["run_tests", {}], ["ask", { question: "In cents?" }], ["note", { text: "Easy." }]),
        say("Done."),
      ],
      { where },
    );
    assert.deepEqual([data.agent, data.cells[0].state], ["builtin", "passing"]);
    const [{ costUsd, ...used }] = data.cells[0].usage;
    assert.deepEqual(used, { turns: 4, inputTokens: 400, outputTokens: 80 });
    assert.equal(costUsd.toFixed(5), "0.00008");

    const [first] = requests;
    assert.deepEqual([first.model, first.key, first.stream], ["claude-haiku-5-5", DUMMY_KEY, true]);
    assert.deepEqual(
      first.tools.map(({ name }) => name),
      ["read_file", "write_file", "run_tests", "ask", "note"],
    );
    assert.match(JSON.stringify(first.messages), /Multiplies the price by the quantity/);
    const results = toolResultsIn(requests.at(-1)).map(({ text }) => text);
    assert.match(results[0], /is not written yet/);
    assert.match(results[3], /^It passes\. Checks passed: keys, files, .*contract.*, tests/);
    assert.deepEqual(results.slice(4), ["In cents.", "Noted."]);
    assert.equal((await asked).cell, "order/total");
  });

  it("can write no other file, and read nothing outside the project or of another cell", async () => {
    const { data, requests } = await workWith(
      [
        use(
          ["write_file", { path: "workflows/shop.edn", content: "" }],
          ["write_file", { path: "../escape.ts", content: "" }],
          ["read_file", { path: "../brief.md" }],
          ["read_file", { path: LABEL.source }],
          ["read_file", { path: 7 }],
        ),
        writeAnswer(),
        say("Done."),
      ],
      { where: shop(LABEL_ANSWER) },
    );
    assert.deepEqual(
      toolResultsIn(requests[1]).map(({ isError }) => isError),
      Array(5).fill(true),
    );
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 1]);
  });

  it("is not believed, and a fresh conversation gets the next attempt", async () => {
    const { data, requests, where } = await workWith([
      say(`All done with ${DUMMY_KEY}`, "max_tokens"),
      writeAnswer(),
      say("Done."),
    ]);
    assert.equal(data.cells[0].attempts, 2);
    assert.equal(requests[1].messages.length, 1);
    assert.match(
      JSON.stringify(requests[1].messages),
      /is not written yet\. The agent's reply was cut off/,
    );
    assert.match(where.read(".git/mycelium/logs/order-total.log"), /All done with \[key\]/);
  });

  it("goes on after each reply that breaks off, and is charged for an unknown model too", async () => {
    const overloads = Array(3).fill({ breaksWith: "overloaded_error" });
    const { data, requests } = await workWith(
      [...overloads, writeAnswer(), ...overloads, say("Done.")],
      { args: ["order/total", "--model", "claude-next"] },
    );
    const [{ state, attempts, usage }] = data.cells;
    assert.deepEqual([state, attempts, usage[0].turns], ["passing", 1, 2]);
    assert.deepEqual(
      requests.map(({ messages }) => messages.length),
      [1, 1, 1, 1, 3, 3, 3, 3],
    );
    assert.equal(usage[0].costUsd.toFixed(4), ((800 * 10 + 40 * 50) / 1e6).toFixed(4));
  });

  for (const [fault, reply, message] of [
    ["a refused key", refuse(401, "authentication_error"), /refused the key/],
    ["a rate limit", refuse(429, "rate_limit_error"), /rate limit/],
    ["an unknown model", refuse(404, "not_found_error"), /has no model "claude-/],
    ["an overload in mid-reply", { breaksWith: "overloaded_error" }, /overloaded_error/],
  ]) {
    it(`stops the launch on ${fault}, without blaming a cell`, async () => {
      const { status, data, requests, where } = await workWith([reply], { args: ["--jobs", "1"] });
      assert.equal(status, 1);
      for (const cell of data.cells) assert.match(cell.message, message);
      const { usage } = (await outcomeOf(where, "status")).data;
      assert.equal(usage?.inputTokens, reply.breaksWith && 500);
      assert.equal(new Set(requests.map(({ messages }) => JSON.stringify(messages))).size, 1);
      assert.deepEqual(await statesIn(where), {
        "order/total": "pending",
        "order/label": "pending",
      });
    });
  }
});
