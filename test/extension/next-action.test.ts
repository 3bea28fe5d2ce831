import assert from "node:assert/strict";
import { nextActionOn } from "../../src/extension/views/next-action.js";
import { REASONS } from "../../src/status/reasons.js";

const DESIGN = { id: 2, title: "Add tax" };
const QUESTION = { id: "q1", kind: "question", from: "worker", text: "Round up?" };

function statusWith(cell, more = {}) {
  const cells = [{ id: "order/total", state: "pending", reason: REASONS.unwritten, ...cell }];
  const workflows = [{ id: "Sam's shop", errors: 0, cells, prompts: [] }];
  return { workflows, totals: { working: 0 }, checkout: "ready", ...more };
}

function buttonOn(status, design) {
  const action = nextActionOn(status, design);
  return action && [action.text.replace(/^\S+ /, ""), action.command, action.subject.workflow];
}

describe("the status bar's next action", () => {
  it("is the advice, as a command on its workflow", () => {
    const launch = ["Launch", "work", "Sam's shop"];
    for (const checkout of ["ready", "uncommitted", "no-commit", "no-repository"]) {
      assert.deepEqual(buttonOn(statusWith({}, { checkout })), launch);
    }
    const verified = statusWith({ state: "passing", awaitsLanding: true });
    assert.deepEqual(buttonOn(verified), ["Land", "land", "Sam's shop"]);
    assert.equal(buttonOn(statusWith({ reason: REASONS.unverified }))[1], "test");
    assert.equal(buttonOn(statusWith({ awaitsApproval: true }))[0], "Review");
    assert.equal(buttonOn(statusWith({ state: "failing", history: [] }))[0], "See Why");
  });

  it("hands over the cells behind a scenario that fails", () => {
    const status = statusWith({ state: "passing" });
    const suspects = [{ id: "order/total", workflow: "Sam's shop" }];
    status.workflows[0].scenarios = [{ name: "two loaves", state: "failing", suspects }];
    assert.deepEqual(buttonOn(status), ["Hand to Workers", "handOverScenario", undefined]);
  });

  it("is absent while workers are at it, and once every cell passes", () => {
    assert.equal(buttonOn(statusWith({ state: "working" }, { totals: { working: 1 } })), undefined);
    assert.equal(buttonOn(statusWith({ state: "passing" })), undefined);
  });

  it("is an open design, unless a worker asks", () => {
    assert.match(nextActionOn(statusWith({}), DESIGN).why, /^Proposal 2 .*: Add tax$/);
    assert.equal(buttonOn(statusWith({}, { inbox: [QUESTION] }), DESIGN)[0], "Answer");
  });
});
