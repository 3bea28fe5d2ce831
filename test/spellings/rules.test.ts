import assert from "node:assert/strict";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { changesBetween } from "../../src/project/contract-changes.js";
import { contractOf } from "../../src/project/contract/contract.js";
import { sampleInputs, sampleResults } from "../../src/project/contract/samples.js";
import { contractSections } from "../../src/project/contract/text.js";
import { handlerTypesOf } from "../../src/project/contract/types.js";
import { openProject } from "../../src/project/project.js";
import { compile, memoryStore, testCell } from "../../src/runtime/index.js";
import { brokenGiven, judgeResult } from "../../src/runtime/judge.js";
import { project } from "../support/project.js";
import { INPUT, PAID, paying, RULED, spelt } from "./rules.js";
import { catalogFor, codesIn, converted, digestsIn, findingsIn, TOUR, YAML } from "./support.js";

const stepOf = (texts) => catalogFor(texts).workflows()[0].steps.get("start");
const as = (transition, output) => ({ "mycelium/transition": transition, ...output });
const digestOf = (more) => digestsIn(manifestsInMemory(paying(more)))[0];

describe("a cell's rules", () => {
  it("keep their meaning through every spelling", () => {
    let manifests = manifestsInMemory(RULED);
    const digests = digestsIn(manifests);
    for (const to of TOUR) {
      const conversion = converted(manifests, to);
      ({ manifests } = conversion);
      assert.deepEqual([conversion.losses, digestsIn(manifests)], [[], digests], to);
    }
    assert.match(spelt(RULED, "edn")["workflows/main.edn"], /\(>= \(:gift input\) 0\)/);
    assert.match(
      spelt(spelt(RULED, "edn"), "yaml")[YAML],
      /- output.card === input.total - \(input.gift \?\? 0\)/,
    );
  });

  it("change the digest by what they say, and not by their order or their names", () => {
    const [a, b] = ["input.total > 0", "input.lines.some((x) => x.price > 0)"];
    assert.equal(digestOf({ given: [a, b] }), digestOf({ given: [b.replaceAll("x", "line"), a] }));
    assert.equal(digestOf({}), digestOf({ given: [], ensures: [], ambient: [] }));
    const examples = [undefined, [], [{ db: [] }]].map((calls) => ({
      examples: [{ input: INPUT, calls }],
    }));
    const all = [
      {},
      { given: [a] },
      { given: [b] },
      { ensures: [a] },
      { ambient: ["env"] },
      ...examples,
    ];
    assert.equal(new Set(all.map(digestOf)).size, all.length);
  });

  describe("are checked as they are typed", () => {
    const example = (more) => ({ examples: [{ input: INPUT, ...more }] });
    const FAULTS = [
      [
        { given: ["input.gfit > 0"] },
        "unknown-field",
        /^input has no key "gfit". Did you mean "gift"\?/,
      ],
      [{ given: ['"gfit" in input'] }, "unknown-field", /"gift"/],
      [{ ensures: ["output.priced.every(({ prise }) => prise > 0)"] }, "unknown-field", /"price"/],
      [
        { ensures: ["input.lines[output.card].cost > 0"] },
        "unknown-field",
        /declares "sku", "price", "off"/,
      ],
      [
        { given: ["output.card > 0"] },
        "bad-rule",
        /^output means nothing in this rule, which can read input\./,
      ],
      [{ ensures: ['outcome === "paid"'] }, "bad-rule", /Did you mean "transition"/],
      [{ given: ["input.total = 1"] }, "bad-rule", /write ===/],
      [{ given: ["process.exit(1)"] }, "bad-rule", /outside what a rule may use/],
      [{ ensures: ["output.card > output.reason.length"] }, "bad-rule", /No outcome has all of/],
      [{ given: ["input.note > 1"] }, "mistyped-predicate", /a string and 1 is a number/],
      [{ given: ['input.total === "1"'] }, "mistyped-predicate", /cannot be compared/],
      [{ given: ["0 < input.total < 9"] }, "mistyped-predicate", /is a boolean/],
      [
        { given: ["sum(input.lines) > 1"] },
        "mistyped-predicate",
        /^An item of input.lines is a map/,
      ],
      [{ given: ["input.total.some((x) => x)"] }, "mistyped-predicate", /where a list is needed/],
      [{ given: ['["gold", "plian"].includes(input.kind)'] }, "mistyped-predicate", /"plain"\?/],
      [{ ensures: ['transition !== "decline"'] }, "mistyped-predicate", /"declined"\?/],
      [
        { given: ["input.total < 9"], ...example() },
        "broken-rule",
        /input breaks .* input.total is 30/,
      ],
      [
        { ensures: ["output.card < 9"], ...example({ output: PAID }) },
        "broken-rule",
        /output.card is 30/,
      ],
      [
        { ensures: ['transition === "paid"'], ...example({ transition: "declined" }) },
        "broken-rule",
        /is "declined"/,
      ],
      [
        example({ calls: [{ "mail.send": [] }] }),
        "bad-call",
        /"mail", which the cell does not require/,
      ],
      [example({ calls: [{ "bd.set": [] }] }), "bad-call", /"bd"/],
      [example({ calls: ["db.set"] }), "bad-value", /list of its arguments/],
      [example({ calls: [{ "db.set": 1 }] }), "bad-value", /list of its arguments/],
      [{ ambient: ["clok"] }, "bad-value", /Did you mean "clock"/],
    ];
    for (const [more, code, message] of FAULTS) {
      it(`${code}: ${message.source}`, () => {
        const findings = findingsIn(paying(more));
        assert.deepEqual(
          findings.map((it) => [it.code, it.severity]),
          [[code, "error"]],
        );
        assert.match(findings[0].message, message);
      });
    }

    it("with no false alarm", () => {
      for (const to of ["edn", "yaml", "json"]) assert.deepEqual(findingsIn(spelt(RULED, to)), []);
      const ensures = [
        "output.card === input.total",
        '("card" in output) === (transition === "paid")',
        "input.extra.any.thing * 2 > 0",
        "input.gift !== null && input.note !== undefined ? input.note >= input.kind : true",
      ];
      // This example does not show the key that the rules read.
      assert.deepEqual(
        codesIn(paying({ ensures, ...example({ transition: "paid", output: { priced: [] } }) })),
        [],
      );
    });

    it("and tell a function that EDN's rules lack from a name", () => {
      const cell = "[{:id :t/a :schema {:input {:n [:vector :int]}} :given [(first (:n input))]}]";
      assert.match(findingsIn({ "contracts/a.edn": cell })[0].message, /^first is outside/);
    });

    it("in contracts/ too", () => {
      const cell = "[{:id :t/a :schema {:input {:n :int}} :given [(pos? (:m input))]}]";
      assert.deepEqual(codesIn({ "contracts/a.edn": cell }), ["unknown-field"]);
    });

    it("and say so where YAML has cut one apart", () => {
      const messageOf = (given) =>
        findingsIn({
          [YAML]: `cells:\n  start:\n    id: t/a\n    schema: { input: { n: int } }\n    given:${given}\npipeline: [start]\n`,
        })[0].message;
      const items = ["!input.n", "! input.n", '"n" in input', "[1].includes(input.n)"].map(
        (it) => `\n      - ${it}`,
      );
      for (const given of [
        "\n      - input.n ? true : false",
        " [Math.max(input.n, 1) > 0]",
        " [!input.n]",
        ...items,
      ]) {
        assert.match(messageOf(given), /quote/i, given);
      }
    });
  });

  describe("judge", () => {
    const HOLDS = undefined;
    const GIVEN = [
      ["input.gift >= 0", {}, HOLDS],
      ["input.gift >= 0", { gift: null }, HOLDS],
      ["input.gift >= 0", { gift: -1 }, /`input.gift >= 0`, where input.gift is -1\.$/],
      ["!(input.gift + 1 > 0) && input.note.length > 2 && input.note.startsWith('a')", {}, HOLDS],
      ["input.gift > 0 && input.total < 0", {}, /input.total is 30/],
      ["(input.gift ?? 0) > 0", {}, /input.gift is null or absent/],
      ["(input.note?.length ?? 0) > 0", {}, /breaks/],
      ["input.gift != null", {}, /breaks/],
      ["sum(input.lines.map((l) => l.off)) === 6", {}, /=> l.off\)\) is 5\.$/],
      ["input.lines.every((l, i) => l.price < 15 + i)", {}, /where l.price is 20, i is 1\.$/],
      ["input.lines.every((l, i) => l.price < input.lines[i + 1].price)", {}, /has no item at 2/],
      [
        "input.lines.every((l, i) => input.lines[i + 1] === undefined || l.sku < input.lines[i + 1].sku)",
        {},
        HOLDS,
      ],
      ["input.total / input.gift > 0", { gift: 0 }, /divides by zero/],
      ["input.extra * 2 > 0", { extra: "2" }, /"2" is not a number/],
      [
        "input.extra.password !== input.note",
        { extra: { password: "hunter2" }, note: "hunter2" },
        /^(?!.*hunter2).*\[secret\]/,
      ],
      ["input.extra === 1", { extra: { token: "hunter2", n: 1 } }, /{"token":"\[secret\]","n":1}/],
    ];
    for (const [rule, more, expected] of GIVEN) {
      it(`${rule} on ${JSON.stringify(more)}`, () => {
        const broken = brokenGiven(stepOf(paying({ given: [rule] })), { ...INPUT, ...more });
        if (expected) assert.match(broken, expected);
        else assert.equal(broken, undefined);
      });
    }

    it("within a bounded cost", () => {
      const rule = "input.gift > 0 || input.extra.every((a) => !input.extra.includes(-1))";
      const step = stepOf(paying({ given: [rule] }));
      assert.equal(brokenGiven(step, { extra: Array(1000).fill(0) }), undefined);
      assert.match(brokenGiven(step, { extra: Array(5000).fill(0) }), /more than 20,000,000 steps/);
    });

    it("the outcomes that have the keys that they read", () => {
      const step = stepOf(paying({ ensures: ["output.card > 0 && input.total > 99"] }));
      assert.equal(judgeResult(step, INPUT, as("declined", { reason: "" })).ok, true);
      assert.equal(judgeResult(step, INPUT, as("paid", PAID)).isRule, true);
      assert.equal(judgeResult(step, INPUT, as("paid", {})).isRule, undefined);
    });

    it("every outcome, where they ask which it is", () => {
      const step = stepOf(
        paying({ ensures: ['transition === "paid" ? output.card === 30 : output.reason !== ""'] }),
      );
      const results = [
        as("paid", PAID),
        as("paid", { ...PAID, card: 1 }),
        as("declined", { reason: "a" }),
        as("declined", { reason: "" }),
      ];
      assert.deepEqual(
        results.map((it) => judgeResult(step, INPUT, it).ok),
        [true, false, true, false],
      );
    });

    it("no output that a cell leaves out on its way to error", () => {
      const more = { schema: { output: { card: "int" } }, ensures: ["output.card === 30"] };
      const step = stepOf(paying(more, { edges: { start: { paid: "end", declined: "error" } } }));
      const results = [as("declined", {}), as("declined", { card: 1 })];
      assert.deepEqual(
        results.map((it) => judgeResult(step, {}, it).ok),
        [true, false],
      );
    });
  });

  describe("hold in a run", () => {
    const resources = { db: { open: () => ({}) } };
    const flowOf = (manifests, pay, more) =>
      compile("main", {
        manifests,
        cells: { "t/pay": pay },
        resources,
        store: memoryStore(),
        ...more,
      });

    for (const to of ["edn", "yaml", "json"]) {
      it(`and in testCell, in ${to}`, async () => {
        const manifests = spelt(RULED, to);
        // What a cell does to its copy of the input cannot make a rule true.
        const cell = (_, input) =>
          as("paid", { ...PAID, card: input.gift ? (input.gift = 0) + 30 : 30 });
        const flow = flowOf(manifests, cell);
        for (const call of [
          (input) => flow.run(input),
          (input) => testCell("t/pay", { manifests, cell, input, resources }),
        ]) {
          const [fine, refused, broken] = await Promise.all(
            [0, -1, 5].map((gift) => call({ ...INPUT, gift })),
          );
          assert.equal(fine.status, "completed");
          assert.deepEqual([refused.error.kind, refused.error.keys], ["cell-input", ["gift"]]);
          assert.deepEqual([broken.error.kind, broken.error.keys], ["cell-output", ["card"]]);
          const read =
            to === "edn"
              ? "(:card output) is 30, (:total input) is 30, (:gift input) is 5"
              : "output.card is 30, input.total is 30, input.gift is 5";
          assert.ok(broken.error.message.endsWith(read), broken.error.message);
        }
      });
    }

    it("on the input that an interceptor gave the cell", async () => {
      const manifests = paying(
        { ensures: ["output.card === input.total"] },
        { interceptors: [{ id: "i", pre: "double" }] },
      );
      const functions = { double: (input) => ({ ...input, total: 60 }) };
      const flow = flowOf(manifests, (_, { total }) => as("paid", { ...PAID, card: total }), {
        functions,
      });
      assert.equal((await flow.run(INPUT)).data.card, 60);
    });

    it("for a prompt, which is told them and asked again", async () => {
      const manifests = paying({
        requires: undefined,
        prompt: "Pay.",
        ensures: ["output.card === input.total"],
      });
      const requests = [];
      const reply = async (request) => ({
        text: JSON.stringify(as("paid", { ...PAID, card: requests.push(request) * 15 })),
      });
      const { output } = await testCell("t/pay", {
        manifests,
        input: INPUT,
        resources: { model: { reply } },
      });
      assert.equal(output.card, 30);
      assert.match(requests[0].system, /output.card === input.total/);
      assert.match(requests[1].messages.at(-1).content, /output.card is 15/);
    });
  });

  describe("are shown", () => {
    const opened = (texts) => openProject(project(texts, { git: false }).root);

    it("in a brief and in the contract file", () => {
      const cell = cellsOfProject(opened(RULED)).get("t/pay");
      const brief = contractSections(cell);
      for (const text of [
        "- Every input keeps `input.gift >= 0`\n",
        "?? 0)` (on `paid`)",
        "the clock, randomness",
        'calls db.charge("a", 30)',
        "writes nothing",
      ]) {
        assert.ok(brief.includes(text), text);
      }
      assert.match(handlerTypesOf(cell), /\* Pays\.\n \*\n \* - Given: `input.gift >= 0`/);
    });

    it("in samples, whose inputs keep them and whose results need not", () => {
      const contract = contractOf(".", stepOf(RULED));
      assert.equal(brokenGiven(contract.step, sampleInputs(contract, 1)[0]), undefined);
      for (const outcome of contract.routing.outcomes)
        assert.ok(sampleResults(contract, outcome).length > 0);
    });

    it("in a diff", () => {
      const [before, after] = ["input.total > 0", "input.total > 1"].map((rule) =>
        opened(paying({ given: [rule, "input.gift > 0"] })),
      );
      const [{ parts, rules }] = changesBetween(before, after);
      assert.deepEqual(
        [parts, rules.map(({ change, text }) => `${change} ${text}`)],
        [["given"], ["removed input.total > 0", "added input.total > 1"]],
      );
    });
  });
});
