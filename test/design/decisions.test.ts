import assert from "node:assert/strict";
import { conducting, edit } from "../support/conductor.js";
import { connect } from "../support/mcp.js";
import { say, use } from "../support/mock-anthropic.js";
import { shop } from "../support/shop.js";
import {
  createTill,
  listing,
  ROUNDING,
  SPEC,
  THRESHOLD,
  TILL,
  TILL_TEXT,
  tillReplies,
} from "../support/specification.js";
import { startInTerminal } from "../support/terminal.js";

async function proposed(replies = tillReplies(), input = {}) {
  const where = shop({ "SPEC.md": SPEC });
  const conductor = await conducting(where, replies);
  const first = await conductor.design({ message: undefined, spec: ["SPEC.md"], ...input });
  const pick = (...picks) => conductor.run("decide", { pick: picks });
  return { ...conductor, where, first, pick, replies };
}

describe("a proposal's decisions", () => {
  it("stop it from being accepted until each is picked, and are then kept as examples", async () => {
    const { where, run, pick, first } = await proposed();
    assert.equal(first.next[0].command, "mycelium decide 1");
    await pick("1=a");
    const { error, next } = await run("accept");
    assert.equal(error.code, "undecided");
    assert.equal(next[1].command, "mycelium decide 1 --pick 2=LETTER");
    assert.equal(where.git("status", "--porcelain"), "");
    assert.ok((await run("status")).next.some(({ command }) => command === "mycelium proposals 1"));

    for (const [wrong, why] of Object.entries({
      "3=a": /no number 3/,
      b: /as in --pick 1=b/,
      "1=c": /Pick a or b/,
      "1={ tax: 1": /Pick a or b/,
      "1={}": /names no key/,
      "1={ tax: many }": /tax.* that is not/,
      "1={ taks: 1 }": /does not declare/,
      "1=-1": /output\.tax >= 0/,
      "1=late { tax: 1 }": /no outcome "late"/,
    })) {
      assert.match((await pick("2=a", wrong)).error.message, why, wrong);
    }
    assert.equal((await run("decide")).data.decisions[1].picked, undefined);

    assert.ok(
      (await pick("1=B", "2=250")).next.some(({ command }) => command === "mycelium accept 1"),
    );
    assert.ok((await run("accept")).ok);
    const example = (input, output) =>
      `    examples:\n      - input: { lines: [${input}] }\n        output: { ${output} }\n`;
    assert.equal(
      where.read(TILL),
      TILL_TEXT.replace("  ship:\n", `${example("105, 105", "tax: 21")}$&`).replace(
        "pipeline",
        `${example(4999, "shipping: 250")}$&`,
      ),
    );
  });

  it("may be about a helper, with a shared schema, and is then kept as its example", async () => {
    const money = `schemas: { Cents: int & Min<0> }
cells:
  - id: money/tenth
    impl: src/money.ts#tenth
    args: [amount]
    returns: share
    schema: { input: { amount: Cents }, output: { share: Cents } }
`;
    const readings = [10, 11].map((share) => ({ means: `It is ${share}`, output: { share } }));
    const asked = { cell: "money/tenth", question: "Up?", input: { amount: 105 }, readings };
    const till = createTill(TILL_TEXT.replace("  ship:", "    uses: [money/tenth]\n$&"));
    const helper = ["create_manifest", { file: "contracts/money.yaml", text: money }];
    const replies = [use(till, helper, listing(asked)), say("Done.")];
    const { where, first, pick, run } = await proposed(replies);
    assert.deepEqual(first.data.errors, []);
    assert.match((await pick("1=-1")).error.message, /share/);
    await pick("1=b");
    assert.ok((await run("accept")).data.build.includes("money/tenth"));
    assert.match(where.read("contracts/money.yaml"), /amount: 105 }\n +output: \{ share: 11/);
  });

  it("go back to the conductor where they do not fit their cells", async () => {
    const [a, b] = ROUNDING.readings;
    const flawed = [
      [{ cell: "till/none" }, /No workflow uses/],
      [{ input: { lines: "two" } }, /"lines" that is not int/],
      [{ readings: [a, { ...b, output: { tax: -1 } }] }, /Reading b .*output\.tax >= 0/],
      [{ readings: [a, a] }, /both a and b/],
      [{ section: "SPEC.md#taxes" }, /Did you mean SPEC\.md#tax\?/],
      [{ fixture: "rich" }, /fixture rich/],
      [{ input: { lines: [1] } }, /same input/],
      [{ input: { lines: [] } }, /has this input already/],
    ];
    const text = TILL_TEXT.replace(
      "  ship:",
      "    examples: [{ input: { lines: [] }, output: { tax: 0 } }]\n$&",
    );
    const decisions = flawed.map(([flaw], at) => ({
      ...ROUNDING,
      input: { lines: [at - 1] },
      ...flaw,
    }));
    const replies = [use(createTill(text), listing(...decisions)), say("Done.")];
    const { first, briefOf, pick, run } = await proposed(replies, { rounds: 2 });
    flawed.forEach(([, why], at) => assert.match(first.data.errors[at], why));
    assert.match(briefOf(2), /sends this back:\n> Decision 1: No workflow/);
    assert.match((await pick("1=a")).error.message, /mend decision 1/);
    assert.match((await run("accept")).error.message, /would leave errors/);
  });

  it("keep their picks through further messages, unless the contract then rules one out", async () => {
    const { pick, run, replies, briefOf } = await proposed();
    await pick("1=b", "2=b");
    replies.push(
      use(
        edit("shipping: int", "shipping: string", TILL),
        edit(", shipping: 500", "", TILL),
        listing(THRESHOLD),
      ),
      say("Done."),
    );
    replies.push(use(listing()), say("Withdrawn."));
    const { data } = await run("design", { proposal: 1, message: "Shipping in words" });
    assert.match(briefOf(2), /"picked":\{"output":\{"tax":21/);
    assert.doesNotMatch(briefOf(2), /examples:/);
    assert.deepEqual(
      data.decisions.map(({ picked }) => picked?.output),
      [{ tax: 21 }],
    );
    assert.match(data.diff, /output: \{ tax: 21 \}/);
    assert.ok(data.messages.some(({ text }) => /4999 ship free\?" no longer fits/.test(text)));
  });

  it("may be all that it has, on a cell in EDN, which the pick then makes stale", async () => {
    const readings = [0, 1].map((total) => ({ means: `It is ${total}`, output: { total } }));
    const asked = {
      cell: "order/total",
      question: "None?",
      input: { price: 1, quantity: 0 },
      readings,
    };
    const { where, pick, run } = await proposed([use(listing(asked)), say("One thing.")]);
    assert.equal((await run("accept")).error.code, "undecided");
    await pick("1=a");
    assert.deepEqual((await run("accept")).data.build, ["order/total"]);
    assert.match(
      where.read("workflows/shop.edn"),
      /:input \{:price 1 :quantity 0\}\s+:output \{:total 0\}/,
    );
  });

  it("are picked over MCP", async () => {
    const where = shop({ "SPEC.md": SPEC });
    const { env } = await conducting(where, tillReplies());
    const server = await connect({ ...where, env: { ...where.env, ...env } });
    try {
      await server.call("design", { spec: ["SPEC.md"] });
      assert.deepEqual((await server.call("wait", {})).data.decisions, [ROUNDING, THRESHOLD]);
      await server.call("decide", { pick: ["1=a", "2={ shipping: 1 }"] });
      assert.deepEqual((await server.call("accept", {})).data.files, [TILL, "mycelium.json"]);
    } finally {
      await server.close();
    }
  });

  it("may name outcomes, and are kept in a contract file in JSON with CRLF", async () => {
    const output = { "per-transition": { kept: { fee: "int" }, refused: { why: "string" } } };
    const cell = { id: "a/return", doc: "R.", schema: { input: { days: "int" }, output } };
    const where = shop({
      "contracts/a.json": JSON.stringify([cell], null, 2).replaceAll("\n", "\r\n"),
      "workflows/a.yaml":
        "cells: { start: a/return }\nedges: { start: { kept: end, refused: end } }\n",
    });
    const readings = ["kept", "refused"].map((transition) => ({ means: transition, transition }));
    const asked = { cell: "a/return", question: "The last day?", input: { days: 30 }, readings };
    const { design, run } = await conducting(where, [use(listing(asked)), say("One thing.")]);
    await design();
    assert.match((await run("decide", { pick: ["1=kept { why: late }"] })).error.message, /"why"/);
    await run("decide", { pick: ["1=refused { why: late }"] });
    assert.ok((await run("accept")).ok);
    assert.doesNotMatch(where.read("contracts/a.json"), /[^\r]\n/);
    assert.deepEqual(JSON.parse(where.read("contracts/a.json"))[0].examples, [
      { input: { days: 30 }, transition: "refused", output: { why: "late" } },
    ]);
  });

  it("are asked at a terminal, which takes a result of one's own", async () => {
    const { where, run } = await proposed();
    const terminal = startInTerminal(where, ["decide"]);
    await terminal.shows(/On each line[^]*Which is right\?/);
    terminal.type("b");
    await terminal.shows(/4999[^]*Which is right\?/);
    terminal.type("o");
    await terminal.shows(/The right result/);
    terminal.type("\x15{ shipping: 250 }\r");
    assert.equal(await terminal.ended, 0);
    const { decisions } = (await run("decide")).data;
    assert.deepEqual(
      decisions.map(({ picked }) => picked.output),
      [{ tax: 21 }, { shipping: 250 }],
    );
  });
});
