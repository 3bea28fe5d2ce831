import assert from "node:assert/strict";
import { writesAmong } from "../../src/gate/behaviour/writes.js";
import { contract } from "../../src/gate/checks/contract.js";
import { mutants } from "../../src/gate/checks/mutants.js";
import { outcomes } from "../../src/gate/checks/outcomes.js";
import { state } from "../../src/gate/checks/state.js";
import { cellWith, judged, RESERVE, reserving, SHIP, SHIPPING } from "../support/cells.js";

const CART = {
  doc: "Adds up a cart. It may have 150,000 lines.",
  schema: {
    input: { lines: "Array<{ price: int & Min<0>; quantity: int & Min<1> }>" },
    output: { total: "int" },
  },
};
const SUM = "data.lines.reduce((sum, line) => sum + line.price * line.quantity, 0)";
const NAME = {
  schema: { input: { name: "string" }, output: { initial: "string & MaxLength<1>" } },
};
const DOUBLING = {
  schema: {
    input: { lines: "Array<{ price: int & Min<0> & Max<9999> }>" },
    output: { lines: 'Array<{ price: int } & RestOf<"lines">>' },
  },
};
const [RESERVED] = RESERVE.examples;
const withCalls = (calls) => ({ ...RESERVE, examples: [{ ...RESERVED, calls }] });

describe("what a cell does", () => {
  const wrong = {
    "a throw on an empty list": [
      CART,
      "({ total: data.lines.map((line) => line.price).reduce((a, b) => a + b) })",
      ["throws", /Reduce of empty array/, "{ lines: [] }"],
    ],
    "a fault at one sum that no schema or doc names": [
      CART,
      `({ total: ${SUM} === 73_519 ? null : 1 })`,
      ["contract", /total/],
    ],
    "a fault on a list as long as the doc allows": [
      CART,
      "({ total: Math.max(0, ...data.lines.map((line) => line.price)) })",
      ["throws", /call stack/],
    ],
    "a fault on text in another script": [
      NAME,
      "({ initial: [...data.name][0] ?? '' })",
      ["contract", /initial/],
    ],
    "rows that lose their rest": [
      DOUBLING,
      "({ lines: data.lines.map(({ price }) => ({ price: price * 2 })) })",
      ["ensures", /must carry the rest/],
    ],
    "a broken rule": [
      { ...SHIPPING, ensures: ["input.subtotal < 10000 || output.shipping === 0"] },
      SHIP.replace(">=", ">"),
      ["ensures", /output\.shipping === 0/, "{ subtotal: 10000 }"],
    ],
    "a write with the wrong sign": [
      withCalls([{ "db.setStock": ["mug", 8] }]),
      reserving("await db.setStock(data.sku, stock + data.quantity);"),
      ["examples", /must call db\.setStock\("mug", 8\), but calls db\.setStock\("mug", 12\)/],
    ],
    "a write where an example allows none": [
      withCalls([]),
      reserving(),
      ["examples", /must change nothing/],
    ],
    "a write that is not awaited, though a later read is": [
      RESERVE,
      reserving("db.setStock(data.sku, 1).catch(() => {}); await db.stockOf(data.sku);"),
      ["pending", /db\.setStock is still pending/],
    ],
    "a query that starts only when it is awaited, and is not": [
      RESERVE,
      reserving("db.update(data).where();"),
      ["pending", /db\.update is still pending/],
    ],
    "a write in a timer": [
      RESERVE,
      reserving("setTimeout(() => db.setStock(data.sku, 1));"),
      ["pending", /db\.setStock after it has returned/],
    ],
    "a write in a transaction that is not awaited": [
      RESERVE,
      reserving("await db.transaction(async (tx) => void tx.save(data));"),
      ["pending", /db\.save/],
    ],
    "a write on a connection that is not awaited": [
      RESERVE,
      reserving("const connection = await db.connect(); connection.save(data);"),
      ["pending", /db\.save/],
    ],
    "a throw of its own, after a look at a method that the fake lacks": [
      RESERVE,
      reserving("if (!db.audit && data.quantity === 7) throw new Error('Seven');"),
      ["throws", /Seven/],
    ],
    "a bad result where a resource fails": [
      RESERVE,
      reserving("try { await db.setStock(data.sku, 1); } catch { return {}; }"),
      ["contract", /db\.setStock had failed/],
    ],
    "an outcome that is never returned": [
      RESERVE,
      reserving().replace(/if .*/, ""),
      ["outcomes", /reaches the outcome "short"/],
    ],
    "a counter": [CART, "({ total: ++count })", ["state", /keeps state/], "let count = 0;"],
    "a cache of what a resource said": [
      RESERVE,
      reserving().replace("await db.stockOf(data.sku)", "(seen[`:${data.sku}`] ??= $&)"),
      ["state", /keeps state/],
      "const seen = {};",
    ],
  };
  for (const [fault, [terms, body, [check, summary, input], top]] of Object.entries(wrong)) {
    it(`is refused for ${fault}`, async () => {
      const { failure } = await judged(cellWith(terms, body, { top }), contract, state, outcomes);
      assert.equal(failure?.check, check, failure?.summary);
      assert.match(failure.summary, summary);
      if (input) assert.equal(failure.input, input);
    });
  }

  const right = {
    "a throw on what `given` rules out": [
      { ...CART, doc: "", given: ["input.lines.length > 0"] },
      "({ total: data.lines.map((line) => line.price).reduce((a, b) => a + b) })",
    ],
    "a query that it awaits": [RESERVE, reserving("await db.update(data).where();")],
    "rows that it hands on": [
      DOUBLING,
      "({ lines: data.lines.map((line) => ({ ...line, price: line.price * 2 })) })",
    ],
    "nested keys that a run would leave out, on either side": [
      {
        schema: { input: { user: { name: "string" } }, output: { seen: { keys: "1" } } },
        examples: [{ input: { user: { name: "Ada", age: 36 } }, output: { seen: { keys: 1 } } }],
      },
      "({ seen: { keys: Object.keys(data.user).length, more: 2 } })",
    ],
    "a throw that a resource caused": [
      {
        ...RESERVE,
        examples: [
          RESERVED,
          { input: { sku: "x", quantity: 1 }, fixture: "up", transition: "short" },
        ],
      },
      reserving("await Promise.all([db.setStock(data.sku, 1), db.setStock('pen', 2)]);"),
    ],
    "a loop for each unit, and a cache of pure results": [
      SHIPPING,
      `{ for (let n = 0; n < data.subtotal; n++); return (seen[data.subtotal] ??= ${SHIP}); }`,
      "const seen = {};",
    ],
    "the calls that an example lists, with reads besides": [
      withCalls([{ "db.setStock": ["mug", 8] }]),
      reserving(),
    ],
    "the calls that an example lists, inside a transaction and through `bind`": [
      withCalls([{ "db.save": [8] }, { "db.setStock": ["mug", 8] }]),
      reserving(`await db.transaction(async (tx) => { await tx.save(8); });
        await db.setStock.bind(db)(data.sku, 8);`),
    ],
    "a cache of pure results that take many steps": [
      SHIPPING,
      `{ for (; done < Math.min(data.subtotal, 50_000); done++); return ${SHIP}; }`,
      "let done = 0;",
    ],
  };
  for (const [habit, [terms, body, top]] of Object.entries(right)) {
    it(`passes with ${habit}`, async () => {
      const verdict = await judged(cellWith(terms, body, { top }), contract, state, outcomes);
      assert.deepEqual([verdict.failure, verdict.warnings], [undefined, []]);
    });
  }

  it("is not held against it where shared code varies, and that key is left out of its questions", async () => {
    const terms = {
      schema: { input: { n: "int" }, output: { id: "string", at: "int", twice: "int" } },
    };
    const submission = cellWith(terms, "({ id: newId(), at: now(), twice: data.n * 2 })", {
      top: 'import { newId, now } from "../ids.js";',
      files: {
        "src/ids.ts":
          "export const newId = () => crypto.randomUUID(), now = () => new Date().getFullYear();",
      },
    });
    const { failure, warnings, evidence } = await judged(submission, contract, state, mutants);
    assert.equal(failure, undefined);
    assert.match(warnings.join(), /differ from one call to the next.*: key id, key at\./);
    assert.deepEqual(
      evidence.open.map(({ varying }) => varying),
      [["id", "at"]],
    );
  });
});

describe("a client behind a resource", () => {
  const files = {
    "test/resources.ts": `export const fakes = {
      db: () => ({ query: async () => ({ rows: [] }), post: { findMany: async () => [] } }),
      charge: () => async () => "receipt",
      stripe: () => ({ checkout: { sessions: { create: async () => "session" } } }),
    };`,
  };
  const verdictOn = (resource, calls, work, ...more) => {
    const terms = {
      requires: [resource],
      schema: { input: { n: "1 | 2" }, output: { n: "int" } },
      examples: [{ input: { n: 1 }, output: { n: 1 }, calls }],
    };
    const code = `export default async ({ ${resource} }, { n }) => { ${work}; return { n }; };`;
    const all = { ...files, "src/cells/cell.ts": code };
    return judged(cellWith(terms, "", { files: all }), contract, ...more);
  };

  it("is read freely, by a SELECT or in a table that is named like a verb", async () => {
    const update = "UPDATE stock SET n = $1";
    const { failure, evidence } = await verdictOn(
      "db",
      [{ "db.query": [update, [1]] }],
      `await db.query("SELECT n FROM stock LIMIT $1", [5]);
      await db.post.findMany();
      await db.query("${update}", [n])`,
      mutants,
    );
    assert.deepEqual([failure, evidence?.open], [undefined, []]);
  });

  it("is seen to write by SQL of any dialect, and never by a text from the input", () => {
    const writes = (text, input = {}) => {
      const calls = [{ method: "db.query", args: [text], hasResult: true }];
      return writesAmong({ contracts: [] }, [{ trial: { input }, answer: { calls } }]).size > 0;
    };
    const sql = ["INSERT t VALUES (1)", "insert t (n) values (1)", "merge t using u", "DELETE t"];
    assert.deepEqual(
      sql.filter((text) => writes(text, { action: "delete" })),
      sql,
    );
    assert.equal(writes("Delete account"), false);
    assert.equal(writes("update the set"), true);
    assert.equal(writes("UPDATE THE SET!", { notes: [{ text: " update the set" }] }), false);
  });

  for (const [resource, method] of [
    ["charge", "charge"],
    ["stripe", "stripe.checkout.sessions.create"],
  ]) {
    it(`is seen to write by ${method}`, async () => {
      const { failure } = await verdictOn(resource, [], `await ${method}(n)`);
      assert.ok(failure?.summary.includes(`must change nothing, but calls ${method}(1)`));
    });
  }
});

describe("a cell that the gate cannot see into", () => {
  it("is not refused for what it makes of a resource that has no fake", async () => {
    const terms = { ...SHIPPING, examples: [], requires: ["rates"] };
    const files = {
      "src/cells/cell.ts": "export default ({ rates }) => ({ shipping: rates.parcel * 2 });",
    };
    assert.equal((await judged(cellWith(terms, "", { files }), contract)).failure, undefined);
  });

  it("is called only a few times where it may use the network", async () => {
    const { warnings, evidence } = await judged(
      cellWith({ ...SHIPPING, ambient: ["network"] }, SHIP),
      contract,
      state,
      mutants,
    );
    assert.match(warnings.join(), /may use the network/);
    assert.deepEqual([evidence.inputs, evidence.branches.total], [30, 0]);
  });

  it("is said to throw on nearly every input, where an edge allows that", async () => {
    const table =
      "{ if (data.subtotal !== 2500) throw new Error('Unknown'); return { shipping: 599 }; }";
    const { failure, warnings } = await judged(
      cellWith({ ...SHIPPING, "on-error": "end" }, table),
      contract,
    );
    assert.equal(failure, undefined);
    assert.match(warnings.join(), /throws on 1,\d+ of 1,\d+ inputs, which its contract allows/);
  });
});

describe("open points", () => {
  const evidenceOf = async (terms, body) =>
    (await judged(cellWith(terms, body), contract, mutants)).evidence;
  const exampleOf = ({
    input,
    output: { "mycelium/transition": _, ...output },
    transition,
    calls,
  }) => {
    return {
      input,
      output,
      transition,
      calls: calls?.map(({ method, args }) => ({ [method]: args })),
    };
  };

  it("show a boundary that no example reaches, the same every time", async () => {
    const evidence = await evidenceOf(SHIPPING, SHIP.replace(">=", ">"));
    assert.ok(evidence.inputs >= 1000);
    assert.deepEqual(evidence.branches, { total: 2, reached: 2 });
    assert.deepEqual(
      evidence.open.map(({ input, output }) => [input.subtotal, output.shipping]),
      [
        [10001, 0],
        [10000, 599],
      ],
    );
    assert.deepEqual(await evidenceOf(SHIPPING, SHIP.replace(">=", ">")), evidence);
  });

  it("show a write, and are all settled once their answers are examples", async () => {
    const { open, mutants, caught } = await evidenceOf(RESERVE, reserving());
    assert.equal(open.flatMap(({ changes }) => changes).length, mutants - caught);
    assert.ok(open.some(({ calls }) => calls?.[0].method === "db.setStock"));
    const after = await evidenceOf(
      { ...RESERVE, examples: [RESERVED, ...open.map(exampleOf)] },
      reserving(),
    );
    assert.deepEqual([after.open, after.caught], [[], after.mutants]);
  });

  it("name a field that matters only past a threshold", async () => {
    const money = "int & Min<0>";
    const terms = {
      schema: { input: { price: money, coupon: money }, output: { total: "int" } },
      examples: [{ input: { price: 3000, coupon: 1000 }, output: { total: 2500 } }],
    };
    const total = "Math.max(data.price - data.coupon, 0) + (data.price > 10000 ? 0 : 500)";
    const { open } = await evidenceOf(terms, `({ total: ${total} })`);
    assert.ok(open.length > 1);
    for (const { fields } of open) assert.ok(fields.some(({ path }) => path === "price"));
  });

  it("name only the fields that matter, and count a rule as evidence", async () => {
    const terms = {
      schema: {
        input: { a: "int", b: "int", note: "string" },
        output: { sum: "int", twice: "int" },
      },
      ensures: ["output.sum === input.a + input.b"],
    };
    const { open, by } = await evidenceOf(terms, "({ sum: data.a + data.b, twice: data.a * 2 })");
    assert.deepEqual(
      open.map(({ fields }) => fields.map(({ path }) => path)),
      [["a", "b"]],
    );
    assert.deepEqual([by.examples, by.rules], [0, 2]);
  });
});
