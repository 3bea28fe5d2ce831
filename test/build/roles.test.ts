import assert from "node:assert/strict";
import { chooseAgents } from "../../src/agents/choose.js";
import { Meter } from "../../src/journal/metrics.js";
import { settingsSchema } from "../../src/project/settings.js";

describe("the agents of the roles", () => {
  const settings = settingsSchema.parse({
    agent: "builtin",
    model: "small",
    roles: { architect: { model: "large" }, coder: { retryWith: [{ agentCommand: "true" }] } },
    perCell: { "pay/*": { roles: { tester: { agent: "me" } } } },
  });
  async function agentsOfCells(cell, flags = {}) {
    const env = { ANTHROPIC_API_KEY: "dummy" };
    const cellAgents = chooseAgents([cell], {
      settings,
      flags,
      env,
      attempts: 3,
      isTestFirst: () => true,
    });
    return cellAgents
      .get(cell)
      .map(({ role, name, model }) => [role, name, model].join(" ").trim());
  }

  it("come from the project's settings, the cell's and the flags, in that order", async () => {
    assert.deepEqual(await agentsOfCells("pay/refund", { refactorer: "builtin:a:b" }), [
      "architect builtin large",
      "tester me",
      "coder builtin small",
      "coder command",
      "refactorer builtin a:b",
    ]);
    const byFlags = await agentsOfCells("order/total", { agent: "me", tester: "builtin:tiny" });
    assert.deepEqual(byFlags.slice(0, 3), ["architect me", "tester builtin tiny", "coder me"]);
  });

  it("are refused by name where a flag gives none", async () => {
    await assert.rejects(
      agentsOfCells("order/total", { coder: "clod" }),
      /Give --coder one of claude/,
    );
  });
});

describe("metrics", () => {
  const started = { type: "started", contract: "c" };
  const phase = (phase) => ({ type: "phase", phase });
  const assigned = (agent, role) => ({ type: "assigned", agent, role, attempt: 1 });
  const refused = { type: "judged", failure: {} };

  it("charge time and cost to the phase, none of a crash's, and count a retry as no first attempt", () => {
    const meter = new Meter();
    const seconds = [
      ...[
        [0, started],
        [0, assigned("claude", "tester")],
        [0, phase("agent")],
      ],
      ...[
        [8, { type: "usage", usage: { costUsd: 0.5 } }],
        [10, phase("gate")],
        [11, refused],
      ],
      ...[
        [900, started],
        [900, assigned("claude", "tester")],
        [900, phase("agent")],
      ],
      ...[
        [905, phase("gate")],
        [907, { type: "judged" }],
        [907, { type: "message", kind: "handoff" }],
      ],
      ...[
        [907, assigned("codex", "coder")],
        [907, phase("agent")],
        [927, phase("gate")],
      ],
      // The second verdict is on the whole cell.
      ...[
        [928, { type: "judged" }],
        [930, refused],
        [930, { type: "ended" }],
      ],
    ];
    for (const [at, event] of seconds) meter.apply({ cell: "a", ...event }, at * 1000);
    assert.deepEqual(JSON.parse(JSON.stringify(meter.read())), {
      handoffs: 1,
      reverts: { count: 1, of: 3 },
      phases: [
        {
          phase: "red",
          attempts: 2,
          refused: 1,
          seconds: 15,
          usage: { costUsd: 0.5, unpriced: 1 },
        },
        { phase: "green", attempts: 1, refused: 0, seconds: 20 },
        { phase: "gate", attempts: 0, refused: 0, seconds: 6 },
      ],
      agents: [
        { agent: "claude", firstAttempts: 1, passed: 0 },
        { agent: "codex", firstAttempts: 1, passed: 1 },
      ],
    });
    assert.deepEqual(meter.read(["b"]).phases, []);
  });
});
