import assert from "node:assert/strict";
import { pictureOf } from "../../src/graph/picture.js";
import { insertCell } from "../../src/lsp/edits/insert-cell.js";
import { workspaceEditOf } from "../../src/lsp/places.js";
import { editorWith, inEachSpelling } from "./editor.js";

inEachSpelling("inserting a cell", (open, spelling) => {
  function insert(editor, id, insertion) {
    const { catalog } = editor.project();
    const edits = insertCell(catalog, editor.workflow(id), insertion);
    editor.apply(workspaceEditOf(editor.root, edits));
    assert.deepEqual(editor.findings(), []);
    return (name) =>
      editor
        .workflow(id)
        .steps.get(name)
        .edges.map(({ target }) => target.name);
  }

  for (const [what, id, from, label, before, after] of [
    ["a labelled edge", "order", "start", "due", ["audit", "end"], "pay"],
    ["the last edge", "order", "log", undefined, ["audit"], "end"],
    ["an edge in a fragment", "order", "ship", undefined, ["audit"], "post"],
    ["a fragment's exit", "order", "post", undefined, ["audit"], "log"],
    ["a pipeline", "sale", "start", undefined, ["audit"], "note"],
    ["a pipeline's end", "sale", "note", undefined, ["audit"], "end"],
    ["a manifest of few lines", "shop", "start", "success", ["audit", "error"], "end"],
  ]) {
    it(`goes on ${what}`, () => {
      const targetsOf = insert(open(), id, { from, label, name: "audit" });
      assert.deepEqual([targetsOf(from), targetsOf("audit")], [before, [after]]);
    });
  }

  it("lays the cell out as its neighbours are, with the file's line ends", () => {
    const editor = open();
    editor.type("order", editor.text("order").replaceAll("\n", "\r\n"));
    insert(editor, "order", { from: "start", label: "due", name: "audit" });
    const expected = {
      edn: `; priced
         :audit {:id :order/audit
                 :doc ""
                 :schema {:input {} :output {}}}
         :pay {`,
      yaml: `# priced
  audit:
    id: order/audit
    doc: ""
    schema: { input: {}, output: {} }
  pay:`,
      json: `// priced
    "audit": {
      "id": "order/audit",
      "doc": "",
      "schema": { "input": {}, "output": {} }
    },
    "pay": {`,
    }[spelling];
    assert.ok(
      editor.text("order").includes(expected.replaceAll("\n", "\r\n")),
      editor.text("order"),
    );
  });

  it("says why it cannot", () => {
    for (const [insertion, reason] of [
      [{ from: "log", name: "pay" }, /already has a step named "pay"/],
      [{ from: "log", name: "post" }, /already has a step named "post"/],
      [{ from: "log", name: "end" }, /is an ending/],
      [{ from: "log", name: 'a "b"}' }, /cannot be a name/],
      [{ from: "pay", label: "lost", name: "a" }, /no edge labelled "lost" from "pay"/],
    ]) {
      assert.throws(() => insert(open(), "order", insertion), reason);
    }
  });
});

describe("inserting a cell where one text serves several edges", () => {
  const FILES = {
    "contracts/shared.yaml": `- { id: x/any, doc: Works., schema: {} }
- { id: x/guarded, doc: Works., schema: {}, on-error: sorry }`,
    "fragments/undo.yaml": `entry: first
exits: [settled, lost]
cells:
  first: { id: x/any, on-error: second }
  second: x/any
  third: x/any
error-groups: { all: { cells: [third], on-error: first } }
edges:
  first: { ok: _exit/settled, again: third }
  second: { ok: _exit/settled, no: _exit/lost }
  third: second
`,
    "workflows/other.yaml": `id: other
cells: { sorry: x/any }
fragments: { undo: { ref: fragments/undo.yaml, as: start, exits: { settled: end, lost: sorry } } }
edges: { sorry: end }
`,
    "workflows/main.yaml": `id: main
cells:
  start: &base { id: x/any, on-error: sorry }
  a: *base
  b:
    <<: *base
    params: { n: 1 }
  c: x/guarded
  d: x/any
  e: { id: x/any }
  f: x/any
  g: x/any
  h: x/any
  left: x/any
  right: x/any
  sorry: x/any
joins: { both: { cells: [left, right] } }
error-groups: { late: { cells: [d, e], on-error: sorry } }
fragments: { undo: { ref: fragments/undo.yaml, as: undo, exits: { settled: &h h, lost: *h } } }
edges:
  start: &routes # routed
    one: &a a
    two: b
  a: *routes
  b:
    <<: *routes
    three: c
  c: { <<: *routes, two: d }
  d: &next e
  e: { back: *next, on: f, first: *a }
  f: &pair { x: g, y: both }
  g: *pair
  both: { done: undo, failure: error }
  h: end
  sorry: end
regions:
  early: &early [start, *a, b]
  same: *early
  middle:
    - f
    - g
    - left
    - right
  late: [undo, second, third, *h]
`,
  };
  const waysIn = (workflow) =>
    pictureOf(workflow).edges.map(({ from, label, to }) => ({ from, label, to }));
  const sorted = (ways) => ways.map(({ from, label, to }) => `${from} ${label} ${to}`).sort();
  const regionsIn = ({ regions }) =>
    [...regions].map(([name, cells]) => [name, cells.map((cell) => cell.name).sort()]);

  function inserted(editor, way) {
    const { catalog } = editor.project();
    const edits = insertCell(catalog, editor.workflow("main"), { ...way, name: "audit" });
    editor.apply(workspaceEditOf(editor.root, edits));
    return editor.workflow("main");
  }

  for (const lineEnd of ["\n", "\r\n"]) {
    it(`changes that edge alone, for every edge, with ${JSON.stringify(lineEnd)}`, () => {
      const texts = Object.entries(FILES).map(([file, text]) => [
        file,
        text.replaceAll("\n", lineEnd),
      ]);
      const editor = editorWith(Object.fromEntries(texts));
      const before = editor.workflow("main");
      const ways = waysIn(before);
      assert.deepEqual([before.problems, ways.length], [[], 34]);
      for (const way of ways) {
        const after = inserted(editor, way);
        const said = `${JSON.stringify(way)}\n${editor.text("main")}\n${editor.text("undo")}`;
        const others = ways.filter((other) => other !== way);
        const halves = [
          { ...way, to: "audit" },
          { from: "audit", to: way.to },
        ];
        assert.deepEqual(after.problems, [], said);
        assert.deepEqual(sorted(waysIn(after)), sorted([...others, ...halves]), said);
        const regions = regionsIn(before).map(([name, cells]) => {
          const holds = (end) => cells.includes(end === "both" ? "left" : end);
          return [name, [way.from, way.to].every(holds) ? [...cells, "audit"].sort() : cells];
        });
        assert.deepEqual(regionsIn(after), regions, said);
        for (const [file, text] of texts) editor.type(file, text);
      }
    });
  }

  it("leaves a fragment's other hosts alone, where no other edge takes the exit", () => {
    const editor = editorWith(FILES);
    inserted(editor, { from: "second", label: "no" });
    assert.equal(editor.text("undo"), FILES["fragments/undo.yaml"]);
    assert.match(editor.text("main"), /exits: \{ settled: &h h, lost: audit \}/);
  });

  for (const [what, main] of [
    ["edges of its own", FILES["workflows/main.yaml"]],
    [
      "no edges",
      "id: main\nfragments: { undo: { ref: fragments/undo.yaml, as: start, exits: { settled: end, lost: error } } }\n",
    ],
  ])
    it(`leaves them alone where two edges take the exit, in a host with ${what}`, () => {
      const editor = editorWith({ ...FILES, "workflows/main.yaml": main });
      const { problems, steps } = inserted(editor, { from: "second", label: "ok" });
      assert.equal(editor.text("undo"), FILES["fragments/undo.yaml"]);
      assert.deepEqual(problems, []);
      assert.equal(steps.get("second").edges[0].target.name, "audit");
      assert.equal(steps.get("audit").edges.length, 1);
    });
});
