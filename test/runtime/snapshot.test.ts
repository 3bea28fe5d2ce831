import assert from "node:assert/strict";
import { join } from "node:path";
import { compile, memoryStore, readManifests } from "../../src/runtime/index.js";
import { SNAPSHOT_PREFIX, snapshotIn } from "../../src/runtime/snapshot/read.js";
import { snapshotsOf } from "../../src/runtime/snapshot/write.js";
import { isCurrent } from "../../src/scaffold/meaning.js";
import { REPOSITORY } from "../support/project.js";

const keyOf = (id) => Symbol.for(SNAPSHOT_PREFIX + id);

function bundled(texts) {
  const snapshots = [...snapshotsOf(texts)].map(([id, text]) => [keyOf(id), text]);
  return { ...texts, ...Object.fromEntries(snapshots) };
}

const TEXTS = {
  "workflows/outer.yaml": `
schemas:
  Tree: { size: int & Min<0>, kids: "Tree[]" }
  Mail: { $jsonSchema: { type: string, format: email, pattern: "^a" } }
cells:
  start: { id: inner, each: { of: sizes, as: size, into: halves, pick: half } }
  grow:
    id: t/grow
    params: { span: { source: 1 }, resolve: [["shared", 0], []], __proto__: -0.0 }
    schema: { input: { halves: "int[]" }, output: { tree: Tree, pin: string, mail: Mail } }
    ensures: [output.tree.size <= input.halves.length]
edges: { start: grow, grow: { big: error, default: end } }
dispatches: { grow: { big: data.tree.size > 1 } }`,
  "workflows/inner.edn": `{:cells {:start {:id :t/halve :schema {:input {:size :int} :output {:half :int}}}}
    :pipeline [:start]}`,
};

describe("a bundle's snapshot of a workflow", () => {
  it("is there for each workflow of the example", () => {
    const manifests = bundled(readManifests(join(REPOSITORY, "examples/orders")));
    for (const id of ["place-order", "return-order"])
      assert.equal(snapshotIn(manifests, id)?.workflow.id, id);
  });

  it("is read without TextEncoder, as under Jest's jsdom", () => {
    const [manifests, { TextEncoder }] = [bundled(TEXTS), globalThis];
    globalThis.TextEncoder = undefined;
    try {
      assert.ok(snapshotIn(manifests, "outer"));
    } finally {
      globalThis.TextEncoder = TextEncoder;
    }
  });

  it("gives the results, the blame and the masks that its texts give", async () => {
    const manifests = bundled(TEXTS);
    assert.ok(snapshotIn(manifests, "outer"));
    const resultsFrom = async (manifests) => {
      const results = [];
      for (const [sizes, size, kids, mail = "ada@example.com"] of [
        [[2], 1, [{ size: 0, kids: [], extra: 1 }]],
        [[2], 1, [{ size: -1, kids: [] }]],
        [[2], 2, []],
        [[2, 4], 2, []],
        [[3], 1, []],
        [[2], 1, [], "ada"],
        [[2], 1, [], "lin@example.com"],
      ]) {
        const cells = {
          "t/halve": (_, data) => ({ half: data.size / 2 }),
          "t/grow": (_, __, { params }) => {
            results.push(params);
            return { tree: { size, kids }, pin: "49204711", mail };
          },
        };
        const result = await compile("outer", { manifests, cells, store: memoryStore() }).run({
          sizes,
        });
        results.push(JSON.stringify({ ...result, id: 0 }, (key, it) => (key === "ms" ? 0 : it)));
      }
      return results;
    };
    const results = await resultsFrom(manifests);
    assert.deepEqual(results, await resultsFrom(TEXTS));
    const told = results.filter((it) => typeof it === "string").map((it) => JSON.parse(it));
    assert.deepEqual(
      told.map(({ error }) => error?.kind),
      [undefined, "cell-output", "cell-output", "error-edge", ...Array(3).fill("cell-output")],
    );
    assert.equal(told[0].trace[1].changes.pin, "[secret]");
  });

  it("keeps a value that only looks like a place in a manifest", async () => {
    const clip = { source: { file: "a.mp4" }, start: 1 };
    const input = { clip: { $jsonSchema: { if: { const: clip }, else: false } } };
    const start = { id: "t/cut", schema: { input } };
    const manifests = bundled({
      "workflows/cut.json": JSON.stringify({ cells: { start }, edges: { start: "end" } }),
    });
    assert.ok(snapshotIn(manifests, "cut"));
    const { run } = compile("cut", { manifests, cells: { "t/cut": () => ({}) } });
    assert.equal((await run({ clip })).status, "completed");
    assert.equal((await run({ clip: { ...clip, start: 2 } })).status, "failed");
  });

  it("is passed over where a text, the snapshot or the library is not as it was", () => {
    const manifests = bundled(TEXTS);
    const snapshot = manifests[keyOf("outer")];
    for (const change of [
      { "workflows/inner.edn": TEXTS["workflows/inner.edn"].replace(":half :int", ":half :any") },
      { "contracts/more.yaml": "[]" },
      { [keyOf("outer")]: snapshot.replace(`"int"`, `"any"`) },
      { [keyOf("outer")]: `0${snapshot}` },
    ])
      assert.equal(snapshotIn({ ...manifests, ...change }, "outer"), undefined);
    const broken = { ...manifests, "workflows/inner.edn": "{:cells {}}" };
    assert.throws(
      () => compile("outer", { manifests: broken, cells: {} }),
      /inner\.edn|outer\.yaml/,
    );
  });

  it("is not made of a workflow that has errors", () => {
    const texts = { ...TEXTS, "workflows/bad.edn": "{:cells {:start :t/none} :pipeline [:start]}" };
    const has = (id) => snapshotIn(bundled(texts), id) !== undefined;
    assert.deepEqual(["inner", "outer", "bad"].filter(has), ["inner", "outer"]);
  });

  it("rests on no other workflow, unless that defines one of its ids", () => {
    const other = (id, cell) => ({
      "workflows/other.edn": `{:id :${id} :cells {:start {:id :${cell} :schema {:input {}}}} :pipeline [:start]}`,
    });
    const snapshot = bundled(TEXTS)[keyOf("outer")];
    const unrelated = bundled({ ...TEXTS, ...other("other", "t/other") });
    assert.equal(unrelated[keyOf("outer")], snapshot);
    assert.ok(snapshotIn(unrelated, "outer"));
    for (const related of [
      other("outer", "t/other"),
      other("inner", "t/other"),
      other("other", "inner"),
      other("other", "t/grow"),
      other("other", "t/halve"),
    ]) {
      // As a merge leaves it, and as an edit by hand does.
      const merged = { ...bundled({ ...TEXTS, ...related }), [keyOf("outer")]: snapshot };
      assert.equal(snapshotIn(merged, "outer"), undefined);
      assert.equal(snapshotIn({ ...unrelated, ...related }, "outer"), undefined);
    }
  });

  it("does not make a bundle stale, so that one from another release still passes", () => {
    const bundle = (text, more) =>
      `export const manifests = { "workflows/a.yaml": "${text}", ${more} };`;
    const snapshot = `[Symbol.for("${SNAPSHOT_PREFIX}a")]: "1-2 []"`;
    assert.ok(isCurrent(bundle("id: a", ""), bundle("id: a", snapshot)));
    assert.ok(!isCurrent(bundle("id: b", snapshot), bundle("id: a", snapshot)));
  });
});
