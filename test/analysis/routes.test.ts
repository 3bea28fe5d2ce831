import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkFile } from "../../src/analysis/check.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { checkPaths } from "../../src/project/check-paths.js";
import { compile } from "../../src/runtime/index.js";
import { editorWith } from "../lsp/editor.js";
import { spelt } from "../support/manifests.js";

const cell = (id, input = {}, output = {}, more = {}) => ({
  id,
  schema: { input, output },
  ...more,
});
const PAYMENT = {
  "per-transition": { paid: { receipt: "string" }, declined: { reason: "string" } },
};
const PAID = { receipt: "r", "mycelium/transition": "paid" };
const DECLINED = { reason: "no", "mycelium/transition": "declined" };

for (const spelling of ["yaml", "json", "edn"]) {
  const filesOf = (main, others = {}) => {
    const all = Object.entries({ "workflows/main.yaml": main, ...others });
    return spelt(
      Object.fromEntries(all.map(([file, it]) => [file, JSON.stringify(it, null, 1)])),
      spelling,
    );
  };
  const findingsOf = (main, others) => {
    const catalog = new Catalog(manifestsInMemory(filesOf(main, others)));
    return catalog.manifests().flatMap((file) => checkFile(catalog, file));
  };
  const codesOf = (main, others) => findingsOf(main, others).map(({ code }) => code);
  /** Gives the steps that a run takes, where cells return these results or else nothing. */
  const routeOf = async (main, results, others) => {
    const ids = ["start", "pay", "pack", "ship", "sorry", "note"];
    const ran = [];
    const cells = Object.fromEntries(
      ids.map((id) => [id, () => (ran.push(id), results[id] ?? {})]),
    );
    const { status, error } = await compile("main", {
      manifests: filesOf(main, others),
      cells,
    }).run({});
    return [...ran, error?.kind ?? status].join(" ");
  };
  const dispatching = (output, tests, hasDefault, input = {}) => {
    const labels = tests.map((_, at) => `e${at}`);
    const edges = [...labels, ...(hasDefault ? ["default"] : [])].map((it) => [
      it,
      it === "e0" ? "ship" : "end",
    ]);
    return {
      cells: { start: cell("start", {}, output), ship: cell("ship", input) },
      edges: { start: Object.fromEntries(edges), ship: "end" },
      dispatches: { start: Object.fromEntries(labels.map((it, at) => [it, tests[at]])) },
    };
  };

  describe(`dispatches, in ${spelling}`, () => {
    for (const [output, tests, shown] of [
      [{ total: "int" }, ["data.total > 1000"], { total: 1000 }],
      [{ n: "number" }, ["data.n >= 1", "data.n <= 0"], { n: 0.5 }],
      [{ s: '"a" | "b" | "c"' }, ['data.s == "a"', 'data.s == "b"'], { s: "c" }],
      [{ a: "int", b: "int" }, ["data.a > data.b", "data.a < data.b"], { a: 0, b: 0 }],
      [{ "ok?": "boolean" }, ["data.ok === true", "data.ok === false"], {}],
      [{ xs: "int[]" }, ["data.xs.length > 1", "data.xs.length === 1"], { xs: [] }],
      [{ n: "int" }, ["data.n % 2 === 0", "data.n % 2 === 1"], { n: -1 }],
    ]) {
      it(`leave ${JSON.stringify(shown)} without an edge: ${tests.join("; ")}`, async () => {
        const main = dispatching(output, tests, false);
        const [finding, ...others] = findingsOf(main);
        assert.deepEqual([finding.code, others], ["unrouted-value", []]);
        const bare = (text) => text.replace(/[":, ]/g, "");
        assert.ok(bare(finding.message).includes(bare(JSON.stringify(shown))), finding.message);
        assert.equal(await routeOf(main, { start: shown }), "start no-edge");
      });
    }

    for (const [output, test, shown] of [
      [{ "n?": "int" }, "data.n > 100", {}],
      [{ n: "int | null" }, "data.n > 100", { n: null }],
      [{ n: "int | string" }, "data.n + 1 > 100", { n: "text" }],
      [{ a: "int", b: "int" }, "data.a / data.b > 1", { a: 0, b: 0 }],
      [{ user: { "age?": "int" } }, "data.user.age >= 18", { user: {} }],
      [{ xs: "int[]" }, "data.xs[0] > 1", { xs: [] }],
      [{ xs: "{ n?: int }[]" }, "data.xs.some((x) => x.n > 1)", { xs: [{}] }],
    ]) {
      it(`can fail on ${JSON.stringify(shown)}: ${test}`, async () => {
        const main = dispatching(output, [test], true);
        const [finding, ...others] = findingsOf(main);
        assert.deepEqual([finding.code, others], ["failing-predicate", []]);
        assert.match(finding.message, /^This predicate fails on \{/);
        assert.equal(await routeOf(main, { start: shown }), "start no-edge");
      });
    }

    for (const [output, ...tests] of [
      [{ n: "int" }, "data.n >= 1", "data.n <= 0"],
      [{ s: "string" }, 'data.s == "paid"', 'data.s != "paid"'],
      [{ a: "int", b: "int" }, "data.a - data.b > 0", "data.a - data.b <= 0"],
      [{ a: "int", b: "int" }, "data.a > data.b", "data.b > data.a", "data.a === data.b"],
      [{ a: "boolean", b: "boolean" }, "data.a && data.b", "!data.a", "!data.b"],
      [{ "n?": "int | null" }, "data.n == null", "data.n > 1", "data.n <= 1"],
      [{ "n?": "int" }, "data.n != null && data.n > 1", "true"],
      [{ a: "int", b: "int" }, "data.b !== 0 && data.a / data.b > 1", "true"],
      [
        { xs: "int[]" },
        "data.xs.length === 0",
        "data.xs[0] > sum(data.xs) / data.xs.length",
        "true",
      ],
      [{ xs: "int[]" }, "data.xs.every((x) => x > 0)", "data.xs.some((x) => x <= 0)"],
      [{ xs: "{ n?: int }[]" }, "data.xs.filter((x) => x.n != null).some((x) => x.n > 1)", "true"],
      [{ r: "{ ok: true, n: int } | { ok: false }" }, "data.r.ok && data.r.n > 0", "true"],
      [PAYMENT, "data.receipt != null", "data.reason != null"],
    ]) {
      it(`are proven: ${tests.join("; ")}`, () => {
        const main = dispatching(output, tests, false);
        if (output === PAYMENT) {
          main.edges.start = { paid: "ship", declined: "end" };
          main.dispatches.start = { paid: tests[0], declined: tests[1] };
        }
        assert.deepEqual(codesOf(main), []);
      });
    }

    for (const test of [
      "(data.n ?? 0) > 0",
      "(data.n || 0) > 0",
      "(data.n ?? 0) !== 0",
      "data.n == null ? false : data.n > 0",
    ]) {
      it(`prove that n is there after ${test}`, () => {
        const reading = (it) =>
          codesOf(dispatching({ "n?": "int | null" }, [it], true, { n: "int" }));
        assert.deepEqual(reading(test), []);
        assert.deepEqual(reading("(data.n ?? 1) > 0").sort(), ["missing-key", "type-mismatch"]);
      });
    }
  });

  it(`proves a long row of dispatches, in ${spelling}`, () => {
    const row = (length) => [...Array(length).keys()];
    const names = row(300).map((n) => `"v${n}"`);
    const byName = names.map((name) => `data.s == ${name}`);
    assert.deepEqual(codesOf(dispatching({ s: names.join(" | ") }, byName, false)), []);
    const keys = Object.fromEntries(row(40).map((n) => [`k${n}?`, "int"]));
    const byKey = row(40).map((n) => `(data.k${n} ?? 0) > 5`);
    assert.deepEqual(codesOf(dispatching(keys, [...byKey, "true"], false)), []);
  });

  describe(`a join's outcomes, in ${spelling}`, () => {
    const joining = (edges, options = {}, more = {}) => ({
      cells: {
        start: cell("start"),
        pay: cell("pay", {}, PAYMENT),
        pack: cell("pack", {}, { box: "int" }),
        ship: cell("ship", edges.declined ? { receipt: "string", box: "int" } : {}),
        sorry: cell("sorry", edges.declined ? { reason: "string", box: "int" } : {}),
      },
      joins: { all: { cells: ["pay", "pack"], ...options } },
      edges: { start: "all", all: edges, ship: "end", sorry: "end" },
      ...more,
    });
    const pack = { box: 1 };

    it("are a finding where they all go on alike", () => {
      const [{ code, message }, ...others] = findingsOf(
        joining({ done: "ship", failure: "sorry" }),
      );
      assert.deepEqual([code, others], ["lost-outcome", []]);
      assert.match(message, /the edge .declined/);
    });

    for (const edges of [
      { done: "ship", declined: "sorry" },
      { paid: "ship", declined: "sorry" },
      { done: "ship", "pay/declined": "sorry" },
    ]) {
      it(`are routed by ${JSON.stringify(edges)}`, async () => {
        assert.deepEqual(codesOf(joining(edges)), []);
        assert.equal(
          await routeOf(joining(edges), { pay: PAID, pack }),
          "start pay pack ship completed",
        );
        assert.equal(
          await routeOf(joining(edges), { pay: DECLINED, pack }),
          "start pay pack sorry completed",
        );
      });
    }

    it("stop a sequential join, whose later members then give nothing", async () => {
      const sequential = { strategy: "sequential" };
      assert.deepEqual(codesOf(joining({ done: "ship", declined: "sorry" }, sequential)), [
        "missing-key",
      ]);
      const main = joining({ done: "ship", "pay/declined": "sorry" }, sequential);
      assert.equal(await routeOf(main, { pay: DECLINED, pack }), "start pay sorry completed");
    });

    it("are not lost where the join's dispatches tell them apart", () => {
      const by = (no) =>
        codesOf(joining({ no: "sorry", default: "ship" }, {}, { dispatches: { all: { no } } }));
      assert.deepEqual(by("data.reason != null"), []);
      assert.deepEqual(by("data.box > 1"), ["lost-outcome"]);
    });

    it("are lost behind a member that always takes an edge of its own", () => {
      const main = joining({ paid: "ship", declined: "sorry" });
      main.cells.pack.transitions = ["packed", "short"];
      assert.deepEqual(codesOf(main), ["lost-outcome"]);
    });
  });

  describe(`a workflow's output per transition, in ${spelling}`, () => {
    const child = (edges, more = {}) => ({
      "workflows/payment.yaml": {
        schema: { input: {}, output: PAYMENT },
        cells: { start: cell("pay", {}, PAYMENT), note: cell("note") },
        edges: { start: edges, note: "end" },
        ...more,
      },
    });
    const sound = child({ paid: "end", declined: "note" });
    const using = (edges) => ({
      cells: {
        start: "payment",
        ship: cell("ship", edges.paid ? { receipt: "string" } : {}),
        sorry: cell("sorry", edges.declined ? { reason: "string" } : {}),
      },
      edges: { start: edges, ship: "end", sorry: "end" },
    });
    const main = using({ paid: "ship", declined: "sorry" });

    it("is routed on, by the last label or else by the data", async () => {
      assert.deepEqual(codesOf(main, sound), []);
      assert.equal(await routeOf(main, { pay: PAID }, sound), "pay ship completed");
      assert.equal(await routeOf(main, { pay: DECLINED }, sound), "pay note sorry completed");
    });

    it("is proven on each way to the end", () => {
      const output = {
        "per-transition": { paid: { receipt: "int" }, declined: { reason: "string", code: "int" } },
      };
      const broken = child({ paid: "end", declined: "note" }, { schema: { output } });
      const codes = codesOf(using({ default: "ship", failure: "sorry" }), broken);
      assert.deepEqual(codes.sort(), ["missing-key", "type-mismatch"]);
    });

    it("needs an edge for each outcome", () => {
      assert.deepEqual(codesOf(using({ paid: "ship", failure: "sorry" }), sound), ["missing-edge"]);
      assert.deepEqual(codesOf(using({ success: "ship", failure: "sorry" }), sound), [
        "lost-outcome",
      ]);
    });

    it("is a finding where neither a label nor the data tells the outcome", () => {
      const alike = child(
        { paid: "end", declined: "note" },
        { schema: { output: { "per-transition": { paid: {}, declined: {} } } } },
      );
      assert.deepEqual(codesOf(using({ default: "ship", failure: "sorry" }), alike), [
        "lost-outcome",
      ]);
    });
  });

  describe(`what else a run would meet, in ${spelling}`, () => {
    const handing = (given, wanted) => ({
      cells: { start: cell("start", {}, { id: given }), ship: cell("ship", { id: wanted }) },
      pipeline: ["start", "ship"],
    });

    for (const [given, wanted, codes] of [
      ["uuid", "string", []],
      ["{ ids: uuid[] }", "{ ids: string[] }", []],
      ["uuid | null", "string", ["type-mismatch"]],
      ["string", "uuid", ["type-mismatch"]],
      ["keyword", "string", ["same-in-json"]],
    ]) {
      it(`${given} into ${wanted}`, () => assert.deepEqual(codesOf(handing(given, wanted)), codes));
    }

    for (const [edges, codes] of [
      [{ start: "ship", ship: "halt" }, ["endless-halt"]],
      [{ start: "ship", ship: { again: "start", wait: "halt" } }, ["endless-halt"]],
      [{ start: "ship", ship: { done: "end", wait: "halt" } }, []],
    ]) {
      it(`a halt in ${JSON.stringify(edges)}`, () => {
        assert.deepEqual(
          codesOf({ cells: { start: cell("start"), ship: cell("ship") }, edges }),
          codes,
        );
      });
    }

    const schemas = { Money: { cents: "int" } };
    const pay = cell("pay", { total: "Money" });
    for (const [shape, contracts] of Object.entries({
      "beside a list": { schemas, cells: [pay] },
      "beside a table": { schemas, cells: { pay } },
      "beside one cell": { schemas, ...pay },
      "first in the list": [{ schemas }, pay],
    })) {
      it(`a contract file's schemas, ${shape}`, () => {
        const giving = (cents) => ({
          cells: { start: cell("start", {}, { total: { cents } }), pay: "pay" },
          pipeline: ["start", "pay"],
        });
        const others = { "contracts/shop.yaml": contracts };
        assert.deepEqual(codesOf(giving("int"), others), []);
        assert.deepEqual(codesOf(giving("string"), others), ["type-mismatch"]);
      });
    }

    it("files that a cell names, and folders that the settings name", () => {
      const named = {
        uses: ["src/here.ts", "src/gone.ts"],
        context: ["notes.md#tax", "notes.md#fees"],
      };
      const files = filesOf({
        cells: { start: cell("start", {}, {}, named) },
        pipeline: ["start"],
      });
      const seen = (more) => {
        const editor = editorWith({ ...files, "src/here.ts": "", "notes.md": "# Tax\n", ...more });
        editor.open.learnFacts();
        const { findings } = checkPaths([], editor.root);
        assert.deepEqual(
          editor.findings(),
          findings.map(({ code }) => code),
        );
        return findings.map(
          ({ severity, code, message }) => `${severity} ${code} ${/gone|fees/.exec(message)}`,
        );
      };
      assert.deepEqual(seen({}), ["warning missing-file gone", "warning missing-file fees"]);
      assert.deepEqual(seen({ "mycelium.json": '{ "paths": { "workflows": "gone" } }' }), [
        "error missing-file gone",
      ]);
    });
  });
}

describe("a missing file, in the editor", () => {
  it("has no finding once it is made", () => {
    const cells = { start: cell("start", {}, {}, { uses: ["money.ts"] }) };
    const editor = editorWith({
      "workflows/main.json": JSON.stringify({ cells, pipeline: ["start"] }),
    });
    editor.open.learnFacts();
    assert.deepEqual(editor.findings(), ["missing-file"]);
    writeFileSync(join(editor.root, "money.ts"), "");
    assert.ok(editor.workspace.notice([join(editor.root, "money.ts")]));
    assert.deepEqual(editor.findings(), []);
  });
});

describe("cells beside schemas, under a key that is not ours", () => {
  it("are reported, and not passed over", () => {
    const text = JSON.stringify({ schemas: {}, contracts: [cell("pay")] });
    const catalog = new Catalog(manifestsInMemory({ "contracts/shop.json": text }));
    assert.deepEqual(
      checkFile(catalog, "contracts/shop.json").map(({ code }) => code),
      ["unknown-key"],
    );
  });
});
