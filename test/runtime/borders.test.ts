import assert from "node:assert/strict";
import { checkWorkflow } from "../../src/analysis/check.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { compile, fetchHandler, memoryStore, testCell } from "../../src/runtime/index.js";
import { exampleOf } from "../../src/schema/example.js";
import { readData } from "../../src/system/data-file.js";

/** Cells in a row, as JSON. Each is [input, output, code, more of its definition]. */
function manifestsOf(cells, more = {}, id = "main") {
  const names = cells.map((_, at) => (at === 0 ? "start" : `c${at}`));
  const definitions = cells.map(([input, output, , own], at) => {
    return [names[at], { id: `${id}/c${at}`, doc: "A cell", schema: { input, output }, ...own }];
  });
  const edges = Object.fromEntries(names.map((name, at) => [name, names[at + 1] ?? "end"]));
  const manifest = { id, cells: Object.fromEntries(definitions), edges, ...more };
  return { [`workflows/${id}.json`]: JSON.stringify(manifest) };
}

function chain(cells, more = {}, { manifests = {}, code = {}, ...options } = {}) {
  return compile("main", {
    manifests: { ...manifestsOf(cells, more), ...manifests },
    cells: { ...Object.fromEntries(cells.map(([, , fn], at) => [`main/c${at}`, fn])), ...code },
    store: memoryStore(),
    ...options,
  });
}

function findingsOf(cells, more) {
  const workflow = new Catalog(manifestsInMemory(manifestsOf(cells, more))).workflows()[0];
  return checkWorkflow(workflow)
    .filter(({ severity }) => severity !== "info")
    .map(({ code, key }) => [code, key].filter(Boolean).join(" "));
}

const nothing = () => ({});
const ADA = { name: "Ada", passwordHash: "x1" };
const NAME = { name: "Ada" };

describe("borders", () => {
  it("keeps a caller from approving their own payment", async () => {
    const cells = [
      [{ amount: "int" }, { "approved?": "boolean" }, nothing],
      [{ "approved?": "boolean" }, { paid: "boolean" }, (_, data) => ({ paid: !!data.approved })],
    ];
    for (const more of [{}, { schema: { input: { amount: "int" } } }]) {
      const { data } = await chain(cells, more).run({ amount: 5000, approved: true });
      assert.deepEqual(data, { amount: 5000, paid: false });
    }
    assert.deepEqual((await chain([[{}, {}, nothing]]).run({ approved: true })).data, {});
  });

  it("lets other keys into an open input, of which the checker then proves nothing", async () => {
    const cells = [[{ "note?": "string" }, {}, nothing]];
    for (const input of [{ $open: true, n: "int" }, "object"]) {
      const { data } = await chain(cells, { schema: { input } }).run({ n: 1, more: 2 });
      assert.deepEqual(data, { n: 1, more: 2 });
      assert.deepEqual(findingsOf(cells, { schema: { input } }), ["type-unproven note"]);
    }
  });

  it("tells of a key that would never arrive", () => {
    assert.deepEqual(
      findingsOf([
        [{}, {}],
        [{ "coupon?": "string" }, {}],
      ]),
      ["never-given coupon"],
    );
    const examples = [{ input: {}, output: { users: [ADA] } }];
    const found = findingsOf([[{}, { users: "{ name: string }[]" }, nothing, { examples }]]);
    assert.deepEqual(found, ["bad-example users.passwordHash"]);
  });

  it("does not let a body write the response", async () => {
    const page = chain([[{ name: "string" }, { html: "string" }, () => ({ html: "Hi" })]]);
    const body = JSON.stringify({ name: "Ada", response: { status: 302 } });
    const headers = { "content-type": "application/json" };
    const handle = fetchHandler(page, { input: (request) => request.body });
    const response = await handle(
      new Request("http://localhost/", { method: "POST", headers, body }),
    );
    assert.deepEqual([response.status, await response.text()], [200, "Hi"]);
  });

  class Row {
    passwordHash = "x1";
    get name() {
      return "Ada";
    }
    toJSON() {
      return ADA;
    }
  }
  const properties = { name: { type: "string" } };
  const schemas = { User: { name: "string", "boss?": "User" } };
  for (const [type, given, kept] of [
    ["{ name: string }", ADA, NAME],
    ["{ name: string }", new Row(), NAME],
    ["{ name: string }[] | null", [ADA], [NAME]],
    ["[int, User]", [1, { ...ADA, boss: ADA }], [1, { ...NAME, boss: NAME }]],
    ["Record<string, User>", { a: ADA }, { a: NAME }],
    ["User | { id: int; passwordHash: string }", ADA, NAME],
    ["User | { id: int }", { ...ADA, id: 1 }, { ...NAME, id: 1 }],
    ["User & { id: int } & object", { ...ADA, id: 1 }, { ...NAME, id: 1 }],
    ["{ u: User } & { u: unknown }", { u: ADA }, { u: NAME }],
    ["Open<{ u: User }>", { u: ADA, n: 1 }, { u: NAME, n: 1 }],
    [
      'Malli<"[:multi {:dispatch :name} [\\"Ada\\" [:map [:n :int]]]]">',
      { ...ADA, n: 1 },
      { ...NAME, n: 1 },
    ],
    [{ $jsonSchema: { type: "object", properties } }, ADA, NAME],
    [{ $jsonSchema: { type: "object", properties, additionalProperties: true } }, ADA, ADA],
    [{ $jsonSchema: { properties } }, ADA, NAME],
    [{ $jsonSchema: { type: "array", uniqueItems: true, items: { properties } } }, [ADA], [NAME]],
    [
      { $jsonSchema: { type: "object", properties, patternProperties: { "^x-": {} } } },
      { ...ADA, "x-a": 1 },
      { ...NAME, "x-a": 1 },
    ],
    [
      {
        $jsonSchema: {
          type: "object",
          properties,
          if: { required: ["name"] },
          then: { properties: { n: {} } },
          else: { properties: { passwordHash: {} } },
        },
      },
      { ...ADA, n: 1 },
      { ...NAME, n: 1 },
    ],
    ...["object", "unknown", {}, "Record<string, string>", "User | object"].map((it) => [
      it,
      ADA,
      ADA,
    ]),
    [{ $open: true, name: "string" }, ADA, ADA],
    ['Malli<"[:map {:open true} [:name :string]]">', ADA, ADA],
    ['Malli<"[:map [:name :string] [:malli.core/default :any]]">', ADA, ADA],
  ]) {
    it(`lets ${JSON.stringify(kept)} through ${JSON.stringify(type)}, each way`, async () => {
      const giver = [[{}, { v: type }, () => ({ v: given })]];
      const { data, trace } = await chain(giver, { schemas }).run({});
      assert.deepEqual(data, { v: kept });
      assert.equal(/passwordHash/.test(JSON.stringify(trace)), kept === ADA);
      const taker = chain([[{ v: type }, {}, nothing]], { schemas });
      assert.deepEqual((await taker.run({ v: given })).data, { v: kept });
      const manifests = manifestsOf(giver, { schemas });
      const alone = await testCell("main/c0", { manifests, cell: giver[0][2], input: {} });
      assert.deepEqual(alone.output, { v: kept });
    });
  }

  it("shows a cell only what it declares, and lets it hand that back", async () => {
    let shown;
    const cells = [
      [{ user: "object" }, {}, nothing],
      [{ user: { name: "string" } }, { n: "int" }, (_, data) => ({ ...(shown = data), n: 1 })],
    ];
    assert.deepEqual((await chain(cells).run({ user: ADA })).data, { user: ADA, n: 1 });
    assert.deepEqual(shown, { user: NAME });
  });

  it("keeps an undeclared key from a dispatch, a failure and a halted run", async () => {
    const giver = (more, own) => [
      [{}, { user: { name: "string" } }, () => ({ user: ADA, ...more }), own],
    ];
    const routing = {
      edges: { start: { large: "error", default: "end" } },
      dispatches: { start: { large: "Object.keys(data.user).length > 1" } },
    };
    assert.equal((await chain(giver(), routing).run({})).status, "completed");
    const { error } = await chain(giver({ stray: 1 })).run({});
    assert.deepEqual(error.output, { user: NAME, stray: 1 });

    const store = memoryStore();
    const waits = chain(giver({}, { resume: { by: { name: "string" } } }), {}, { store });
    const { id } = await waits.run({});
    assert.doesNotMatch(JSON.stringify(await store.load(id)), /passwordHash/);
    assert.deepEqual((await waits.resume(id, { by: ADA })).data, { user: NAME, by: NAME });
  });

  it("cuts a model's reply down, and asks again for a number that would be rounded", async () => {
    const replies = ["12345678901234567890", "1"].map(
      (id) => `{"user": {"id": ${id}, "admin": true}}`,
    );
    const model = { reply: async () => ({ text: replies.shift() }) };
    const cells = [[{}, { user: { id: "number" } }, undefined, { prompt: "Who?" }]];
    const flow = chain(cells, {}, { cells: {}, resources: { model: { open: () => model } } });
    assert.deepEqual((await flow.run({})).data, { user: { id: 1 } });
  });

  it("holds a resume with no schema to what the workflow declares", async () => {
    const waits = chain([
      [{}, {}, () => ({ "mycelium/halt": true })],
      [{}, {}, nothing],
      [{ "by?": { name: "string" } }, {}, nothing],
    ]);
    const { id } = await waits.run({});
    await assert.rejects(waits.resume(id, { response: {} }), /"response" is not declared by any/);
    await assert.rejects(waits.resume(id, { by: 1 }), /"by" is 1/);
    assert.deepEqual((await waits.resume(id, { by: ADA })).data, { by: NAME });
  });

  it("cuts a workflow's output down to its schema, nested or not", async () => {
    const giver = [[{}, { user: "object" }, () => ({ user: ADA })]];
    const more = { schema: { output: { user: { name: "string" } } } };
    assert.deepEqual((await chain(giver, more).run({})).data, { user: NAME });
    const inner = {
      manifests: manifestsOf(giver, more, "inner"),
      code: { "inner/c0": giver[0][2] },
    };
    const outer = chain([], { cells: { start: "inner" }, edges: { start: "end" } }, inner);
    assert.deepEqual((await outer.run({})).data, { user: NAME });
  });

  it("holds a merge to what the members declare", async () => {
    const member = {
      id: "main/c0",
      doc: "A cell",
      schema: { output: { user: { name: "string" } } },
    };
    const more = {
      cells: { a: member },
      joins: { start: { cells: ["a"], "merge-fn": "merge" } },
      edges: { start: { done: "end" } },
    };
    const merging = (merge) =>
      chain([[{}, {}, () => ({ user: NAME })]], more, { functions: { merge } }).run({});
    assert.deepEqual((await merging(() => ({ user: ADA }))).data, { user: NAME });
    assert.match(
      (await merging(() => ({ approved: true }))).error.message,
      /no member declares "approved"/,
    );
  });

  it("keeps a cell's change to a Date, a Map, a Set or bytes from the next cell", async () => {
    const made = () => [new Date(0), new Map([["a", [1]]]), new Set([1]), Buffer.from("a")];
    const changing = (_, { v: [date, map, set, bytes] }) => {
      date.setTime(1);
      map.get("a").push(2);
      set.clear();
      bytes.fill(0);
    };
    const cells = [changing, (_, data) => data].map((code) => [{ v: "unknown" }, {}, code]);
    const { status, data } = await chain(cells).run({ v: made() });
    assert.deepEqual([status, data], ["completed", { v: made() }]);
  });

  it("refuses a day that does not exist, and warns of what it cannot refuse", async () => {
    const taking = (v) => [[{ v }, {}, nothing]];
    assert.equal((await chain(taking("instant")).run({ v: "2026-02-31" })).status, "failed");
    const odd = taking('Malli<"[:not [:fn even?]]">');
    assert.equal((await chain(odd).run({ v: 1 })).status, "completed");
    assert.ok(findingsOf(odd).includes("unenforced-schema"));
  });

  it("names the first faults of a long list, however it is nested", async () => {
    const list = Array(130_000).fill("x");
    for (const [type, v] of [
      ["int[]", list],
      ["{ a: int[] | null }", { a: list }],
      ["Record<string, int[]> & object", { a: list }],
      ["{ a: int[] } | { a: boolean[] }", { a: list }],
      ["Record<string, int>", { ...list }],
      ["Closed<{ a?: int }>", { ...list }],
    ]) {
      const { error } = await chain([[{ v: type }, {}, nothing]]).run({ v });
      assert.match(error.message, /expected number.*and many more$|fits none|Unrecognized/, type);
      assert.ok(error.message.length < 500, type);
    }
  });
});

describe("JSON Schema in a run", () => {
  const taking = (input, more) => chain([[input, {}, nothing]], more);
  const even = { $defs: { even: { multipleOf: 2 } } };
  for (const [$jsonSchema, good, bad, why] of [
    [{ type: "array", uniqueItems: true }, [1, 2], [1, 1], /duplicate items/],
    [{ type: "array", uniqueItems: true }, [], Array(130_000).fill(1), /must keep to uniqueItems/],
    [{ type: "number", multipleOf: 0.01 }, 19.99, 0.005, /multiple of 0.01/],
    [{ minimum: 5 }, "a", 4, /"v" is 4 \(must be >= 5\)/],
    [{ type: "string", format: "email" }, "a@example.com", "a", /format "email"/],
    [{ type: "string", format: "date-time" }, "2026-01-02T03:04:05Z", "2026", /expected a time/],
    [{ type: "string", minLength: 2, maxLength: 2 }, "🍄🍄", "🍄", /2 or more characters/],
    [{ pattern: "^(a+)+$" }, "aa", `${"a".repeat(60)}!`, /must match pattern "\^\(a\+\)\+\$"/],
    [{ oneOf: [{ type: "integer" }, { minimum: 2 }] }, 1, 3, /exactly one/],
    [{ ...even, contains: { $ref: "#/$defs/even" } }, [1, 2], [1], /contain/],
    [{ not: { $ref: "#/schemas/Small" } }, 9, 1, /must not be valid/],
    [{ $ref: "#even", $defs: { a: { $anchor: "even", multipleOf: 2 } } }, 2, 1, /multiple of 2/],
    [{ $ref: "#/parts/a", parts: { a: { $ref: "#/$defs/even" } }, ...even }, 2, 1, /multiple of 2/],
    [{ properties: { a: {} }, unevaluatedProperties: false }, { a: 1 }, { b: 1 }, /unevaluated/],
  ]) {
    it(`enforces ${JSON.stringify($jsonSchema)}`, async () => {
      const flow = taking({ v: { $jsonSchema } }, { schemas: { Small: "int & Max<3>" } });
      assert.deepEqual((await flow.run({ v: good })).data, { v: good });
      assert.match((await flow.run({ v: bad })).error.message, why);
      const [{ input }] = new Catalog(
        manifestsInMemory(
          manifestsOf([[{ v: { $jsonSchema } }, {}]], { schemas: { Small: "int & Max<3>" } }),
        ),
      ).workflows();
      assert.equal((await flow.run(exampleOf(input))).status, "completed");
    });
  }

  it("enforces what a contract says between its keys", async () => {
    const $jsonSchema = {
      type: "object",
      properties: { card: {} },
      dependentRequired: { card: ["cvc"] },
    };
    const flow = taking({ $jsonSchema });
    assert.deepEqual((await flow.run({ card: 1, cvc: 2, more: 3 })).data, { card: 1, cvc: 2 });
    assert.match((await flow.run({ card: 1 })).error.message, /as a whole, it must have .*cvc/);
    const { error } = await chain([[{}, { $jsonSchema }, () => ({ card: 1 })]]).run({});
    assert.equal(error.kind, "cell-output");
  });

  it("enforces what a conversion has put into Malli", async () => {
    const malli = `[:fn {:json-schema ${JSON.stringify('{"multipleOf":2}')}} any?]`;
    const { error } = await taking({ v: `Malli<${JSON.stringify(malli)}>` }).run({ v: 1 });
    assert.match(error.message, /multiple of 2/);
  });

  it("has an error for what cannot be enforced", () => {
    for (const [$jsonSchema, why] of [
      [{ $ref: "./nope.json" }, /Other files are not read/],
      [{ ...even, items: { $ref: "other.json#/$defs/even" } }, /Other files are not read/],
      [{ if: { $ref: "#/$defs/gone" } }, /No schema is named/],
      [{ if: { $ref: "#" } }, /stands for itself/],
      [{ multipleOf: "2" }, /a number above 0/],
      [{ patternProperties: { "(": {} } }, /not a regular expression/],
      [{ minLenght: 2 }, /Did you mean minLength/],
      [{ format: "datetime" }, /Did you mean date-time/],
    ]) {
      assert.throws(() => taking({ v: { $jsonSchema } }), why);
    }
    const foreign = {
      type: "integer",
      format: "int32",
      nullable: true,
      example: 1,
      readOnly: true,
    };
    assert.deepEqual(findingsOf([[{ v: { $jsonSchema: foreign } }, {}]]), []);
  });
});

describe("a whole number that JavaScript would round", () => {
  const LONG = "12345678901234567890";

  it("is refused in a body where a number is due, and is exact elsewhere", async () => {
    const post = (type) => {
      const flow = chain([
        [{ id: type }, { html: "string" }, (_, { id }) => ({ html: String(id) })],
      ]);
      const init = { method: "POST", headers: { "content-type": "application/json" } };
      const body = `{"id": ${LONG}, "other": [${LONG}, "\\"${LONG}"]}`;
      return fetchHandler(flow, { input: (it) => it.body })(
        new Request("http://localhost/", { ...init, body }),
      );
    };
    for (const type of ["int", "number"]) {
      assert.match(
        (await (await post(type)).json()).message,
        new RegExp(`is ${LONG} .*held exactly`),
      );
    }
    assert.equal(await (await post("unknown")).text(), LONG);
  });

  it("is refused in a file of any spelling or length", () => {
    for (const [spelling, text] of [
      ["json", `{"id": ${LONG}}`],
      ["json", `{"id": [9007199254740993], "pad": "${"x".repeat(1_000_000)}"}`],
      ["yaml", `id: -${LONG}`],
      ["edn", `{:id ${LONG}N}`],
    ]) {
      assert.match(readData({ file: "input", text }, spelling).fault.message, /held exactly/);
    }
    const text = `[1e21, 100000000000000000000, 0.${LONG}, "${LONG}"]`;
    assert.deepEqual(readData({ file: "input", text }, "json").data, JSON.parse(text));
  });

  it("is refused for an int where a caller has rounded it already", async () => {
    const flow = chain([[{}, {}, nothing, { resume: { id: "int" } }]], {
      schema: { input: { "id?": "int" } },
    });
    assert.equal((await flow.run({ id: Number(LONG) })).error.kind, "workflow-input");
    await assert.rejects(flow.resume((await flow.run({})).id, { id: Number(LONG) }), /"id" is/);
  });
});

describe("a rest that goes along", () => {
  const LINES = [
    { sku: "mug", price: 2, maker: { name: "A", city: "B" } },
    { sku: "pen", price: 1, maker: { name: "C", city: "D" } },
  ];
  const start = [
    { lines: "{ sku: string; price: int; maker: { name: string; city: string } }[]" },
    {},
    nothing,
  ];
  const pricing = (code, type = 'Array<{ price: string } & RestOf<"lines">>') => [
    { lines: "{ price: int; maker: { name: string } }[]" },
    { priced: type },
    (_, { lines }) => ({ priced: code(lines) }),
  ];
  const priced = (line) => ({ ...line, price: `$${line.price}` });
  const reading = (type) => [{ priced: `${type}[]` }, {}, nothing];

  it("reaches a later cell whole, in any order", async () => {
    const { data } = await chain([start, pricing((lines) => lines.map(priced).reverse())]).run({
      lines: LINES,
    });
    assert.deepEqual(data.priced, LINES.map(priced).reverse());
  });

  it("lets nothing undeclared into a run that starts at its cell", async () => {
    const { data } = await chain([pricing((lines) => lines.map(priced))]).run({ lines: LINES });
    const declared = LINES.map(({ price, maker: { name } }) => ({ price, maker: { name } }));
    assert.deepEqual(data, { lines: declared, priced: declared.map(priced) });
  });

  it("is known to the checker", () => {
    const after = (type) => findingsOf([start, pricing(), reading(type)]);
    assert.deepEqual(after("{ sku: string; price: string; maker: { city: string } }"), []);
    for (const type of ["{ sku: int }", "{ price: int }", "{ weight: int }"]) {
      assert.deepEqual(after(type), ["type-mismatch priced"]);
    }
    const open = pricing(undefined, "Open<{ price: string }>[]");
    assert.deepEqual(findingsOf([start, open, reading("{ sku?: string }")]), [
      "type-unproven priced",
    ]);
  });

  it("is followed round a loop, even one that puts it inside itself", () => {
    const loop = { edges: { start: "c1", c1: { again: "c1", done: "c2" }, c2: "end" } };
    for (const row of [
      'RestOf<"lines">',
      '{ a: RestOf<"lines">; b: RestOf<"lines"> } & RestOf<"lines">',
    ]) {
      const step = [{ lines: "object[]" }, { lines: `Array<${row}>` }];
      const found = findingsOf([start, step, [{ lines: "{ sku: string }[]" }, {}]], loop);
      assert.deepEqual(found, row.startsWith("{") ? ["type-unproven lines"] : []);
    }
  });

  it("may not be dropped, changed or added to", async () => {
    for (const [change, why] of [
      [
        { sku: undefined },
        /"priced\[0\]" must carry the rest of a map in the input's "lines", but it lacks "sku"/,
      ],
      [{ sku: "cup" }, /it changes "sku"/],
      [{ passwordHash: "x1" }, /it adds "passwordHash"/],
    ]) {
      const wrong = pricing((lines) => lines.map((line) => ({ ...priced(line), ...change })));
      assert.match((await chain([start, wrong]).run({ lines: LINES })).error.message, why);
    }
  });

  it("may stand beside new rows, which keep only what they declare", async () => {
    const type = 'Array<({ price: int } & RestOf<"lines">) | { price: int }>';
    const adding = pricing((lines) => [...lines, { price: 5, passwordHash: "x1" }], type);
    const { data } = await chain([start, adding]).run({ lines: LINES });
    assert.deepEqual(data.priced, [...LINES, { price: 5 }]);
  });

  it("is an error where it means nothing", () => {
    for (const cell of [
      [{ n: "int" }, { a: 'RestOf<"n">' }],
      [{ n: "object" }, { a: 'RestOf<"m">' }],
      [{ n: 'RestOf<"n">' }, {}],
      [{ n: "object" }, { $restOf: "n" }],
      [{}, { $open: true, n: "int" }],
    ]) {
      assert.deepEqual(findingsOf([cell]), ["bad-schema"], JSON.stringify(cell));
    }
  });
});
