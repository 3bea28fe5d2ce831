import assert from "node:assert/strict";
import { join } from "node:path";
import { builtin } from "../../src/agents/builtin/builtin.js";
import { choiceFor } from "../../src/agents/choose.js";
import { grantFor } from "../../src/build/limits.js";
import { Journal } from "../../src/journal/journal.js";
import { claimCell } from "../../src/journal/turns.js";
import { describeSpending, spendingOf } from "../../src/journal/usage.js";
import { readSettings } from "../../src/project/settings.js";
import { DUMMY_KEY, mockAnthropic, say, use } from "../support/mock-anthropic.js";
import { scratchFolder, writeFiles } from "../support/project.js";

describe("who takes an attempt", () => {
  const root = scratchFolder();
  writeFiles(root, {
    "mycelium.json": JSON.stringify({
      agent: "claude",
      model: "small",
      retryWith: [{}, { model: "large" }],
      perCell: {
        "pay/refund": { model: "exact" },
        "pay/*": { agent: "codex", retryWith: [{ agent: "gemini", model: "pro" }] },
      },
    }),
  });
  const who = (cell, attempt, flags = {}) => {
    const { agent, model = "-" } = choiceFor(readSettings(root), flags, cell, attempt);
    return `${agent} ${model}`;
  };

  it("goes by attempt, and the last entry takes all that follow", () => {
    assert.deepEqual(
      [1, 2, 3, 4].map((attempt) => who("cart/add", attempt)),
      ["claude small", "claude small", "claude large", "claude large"],
    );
  });

  it("goes by cell, the most particular last, and no model passes to another agent", () => {
    assert.deepEqual(
      [who("pay/charge", 1), who("pay/charge", 2), who("pay/refund", 1)],
      ["codex -", "gemini pro", "codex exact"],
    );
  });

  it("is whoever the flags name", () => {
    assert.equal(who("pay/charge", 2, { agent: "me" }), "me -");
    assert.equal(who("cart/add", 3, { agent: "claude" }), "claude large");
  });
});

describe("limits", () => {
  const agent = { name: "claude", reports: ["turns", "costUsd"] };

  /** Each job writes through a journal of its own, as launchers do. */
  function runOf(limits, cells) {
    const file = join(scratchFolder(), "journal.jsonl");
    const jobs = cells.map((cell) => {
      const journal = new Journal(file);
      const { ticket } = claimCell(journal, cell);
      const rest = {
        workflow: "w",
        contract: "c",
        agent: "claude",
        attempts: 3,
        folder: "",
        briefFile: "",
      };
      journal.append({ type: "started", cell, ticket, run: "r", ...rest });
      let attempt = 0;
      return {
        ask(run = "r") {
          const request = { run, cell, agent, jobs: 2, limits: { attemptTurns: 40, ...limits } };
          const { kind, allowance, message } = grantFor(journal.read(), request);
          if (kind !== "allowed") return message ?? kind;
          journal.append({
            type: "assigned",
            cell,
            attempt: ++attempt,
            agent: "claude",
            allowance,
          });
          journal.append({ type: "phase", cell, attempt, phase: "agent" });
          return allowance;
        },
        finish(usage) {
          journal.append({ type: "usage", cell, attempt, usage });
          journal.append({ type: "phase", cell, attempt, phase: "gate" });
        },
      };
    });
    return jobs;
  }

  it("share the run's money out, so that agents at work together cannot each spend it all", () => {
    const [a, b, c] = runOf({ runDollars: 10 }, ["a", "b", "c"]);
    assert.deepEqual([a.ask().costUsd, b.ask().costUsd, c.ask()], [5, 5, "lent"]);
    a.finish({ costUsd: 1 });
    assert.equal(c.ask().costUsd, 4);
    b.finish({ costUsd: 5.5 });
    c.finish({ costUsd: 4 });
    assert.match(a.ask(), /The run's limit of \$10.00 is spent: raise runDollars/);
    assert.equal(a.ask("the next run").costUsd, 5);
  });

  it("hold a run to 20 dollars by default, in shares that are worth an attempt", () => {
    const [a, b] = runOf({}, ["a", "b"]);
    for (const costUsd of [5, 5, 5, 2]) {
      assert.equal(a.ask().costUsd, costUsd === 2 ? 2.5 : 5);
      a.finish({ costUsd });
    }
    assert.deepEqual([a.ask().costUsd, b.ask()], [2, "lent"]);
    a.finish({ costUsd: 3 });
    assert.match(b.ask(), /The run's limit of \$20.00 is spent: raise runDollars/);
  });

  it("give a cell's next attempt what its earlier ones left", () => {
    const [a] = runOf({ cellTurns: 50, cellDollars: 2 }, ["a"]);
    assert.deepEqual(a.ask(), { turns: 40, costUsd: 2 });
    a.finish({ turns: 40, costUsd: 0.5 });
    assert.deepEqual(a.ask(), { turns: 10, costUsd: 1.5 });
    a.finish({ turns: 10, costUsd: 0.5 });
    assert.match(a.ask(), /The cell's limit of 50 turns is spent/);
  });

  it("count an attempt that never told its cost at its allowance, and show no such figure", () => {
    const [a] = runOf({ cellDollars: 2 }, ["a"]);
    a.ask();
    a.finish({ turns: 3 });
    assert.match(a.ask(), /is spent/);
    const [told, untold] = [{ turns: 1, inputTokens: 1200, costUsd: 0.25 }, { turns: 3 }];
    assert.equal(describeSpending(spendingOf([untold])), "3 turns");
    assert.equal(
      describeSpending(spendingOf([told, untold])),
      "4 turns, 1,200 tokens in, 0 out, $0.25 and 1 attempt of unknown cost",
    );
  });
});

describe("the built-in agent, when its last reply stops at", () => {
  const builtinOn = (env) => builtin.find({ env: { ...env, ANTHROPIC_API_KEY: DUMMY_KEY } });
  const endings = {
    end_turn: [1, /^\{\}$/],
    stop_sequence: [1, /^\{\}$/],
    pause_turn: [2, /remark.*all of its turns/],
    compaction: [2, /remark.*all of its turns/],
    max_tokens: [1, /remark.*cut off/],
    schema_enforcement_failed: [1, /remark.*malformed/],
    refusal: [1, /remark.*declined/],
    model_context_window_exceeded: [1, /remark.*context was full/],
    server_timeout: [1, /unavailable.*timed out/],
    something_new: [1, /remark.*something_new/],
  };
  for (const [reason, [calls, ending]] of Object.entries(endings)) {
    it(reason, async () => {
      const { env, requests } = await mockAnthropic(() => say("Hm.", reason));
      const turn = await builtinOn(env).work({
        ...{ env, brief: "Write.", allowance: { turns: 2 }, signal: new AbortController().signal },
        ...{ say: () => undefined, meter: () => undefined },
      });
      assert.match(JSON.stringify(turn), ending);
      assert.equal(requests.length, calls);
      assert.deepEqual(requests[0].cache_control, { type: "ephemeral" });
    });
  }

  it("stops once its money is spent", async () => {
    const { env, requests } = await mockAnthropic(() => use(["unknown", {}]));
    const turn = await builtinOn(env).work({
      ...{
        env,
        brief: "Write.",
        allowance: { costUsd: 0.001 },
        signal: new AbortController().signal,
      },
      ...{ say: () => undefined, meter: () => undefined },
    });
    assert.deepEqual([turn.remark, requests.length], ["The agent used all of its money.", 3]);
  });
});
