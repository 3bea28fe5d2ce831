import assert from "node:assert/strict";
import { linksOf } from "../../src/graph/links.js";
import { nestingOf } from "../../src/graph/nesting.js";
import { cell, ORDER, pictureFrom } from "../support/pictures.js";

const describeEdge = ({ from, to, label, labels = [label ?? []].flat(), kind }) =>
  `${from} -${labels.join("+")}-> ${to}${kind === "error" ? " (error)" : ""}`;

function tree({ nodes, nests }) {
  const inner = nests.map((nest) => `${nest.group.kind} ${nest.group.name} [${tree(nest)}]`);
  return [...nodes, ...inner].join(", ");
}

describe("a workflow's picture", () => {
  it("has every edge, with its label, and tells error edges apart", () => {
    assert.deepEqual(pictureFrom(ORDER).edges.map(describeEdge).sort(), [
      "account --> quote",
      "apologise --> end",
      "pay -declined-> error (error)",
      "pay -flagged-> review",
      "pay -on-error-> apologise (error)",
      "pay -paid-> receipt",
      "quote -done-> pay",
      "quote -failure-> error (error)",
      "receipt --> end",
      "receipt -on-error-> apologise (error)",
      "review -cleared-> pay",
      "review -waiting-> halt",
      "start -expired-> apologise",
      "start -found-> account",
    ]);
  });

  it("points each node at its name in the manifest", () => {
    const pay = pictureFrom(ORDER).nodes.find(({ name }) => name === "pay");
    const { start, end } = pay.location.range;
    assert.equal(pay.cell, "shop/pay");
    assert.match(ORDER.split("\n")[start.line], /:id :shop\/pay/);
    assert.equal(ORDER.split("\n")[start.line].slice(start.character, end.character), ":pay");
  });

  it("shows a workflow used as a cell, and a target that is not defined", () => {
    const picture = pictureFrom(`{:cells {:start :child} :edges {:start {:success :nowhere}}}`, {
      "workflows/child.edn": `{:id :child :cells {${cell("start")}} :edges {:start :end}}`,
    });
    const nodes = picture.nodes.map(({ name, kind, workflow }) => [name, kind, workflow]);
    assert.deepEqual(nodes, [
      ["start", "workflow", "child"],
      ["nowhere", "unknown", undefined],
    ]);
  });
});

describe("groups", () => {
  const withRegions = (regions) =>
    tree(
      nestingOf(
        pictureFrom(`{:cells {${["start", "a", "b", "c"].map((name) => cell(name)).join(" ")}}
                      :joins {:both {:cells [:a :b]}}
                      :edges {:start :both, :both {:done :c}, :c :end}
                      :regions ${regions}}`),
      ),
    );

  it("put a join inside a region that names all its members", () => {
    assert.equal(
      withRegions("{:r [:a :b :c]}"),
      "start, end, region r [c, join both [a, b, both]]",
    );
  });

  it("leave out a region that cuts across a join", () => {
    assert.equal(withRegions("{:r [:start :a]}"), "start, c, end, join both [a, b, both]");
  });
});

describe("error edges", () => {
  const picture = pictureFrom(`
    {:cells {${cell("start", ":on-error :sorry")} ${cell("a", ":on-error :sorry")}
             ${cell("b", ":on-error :sorry")} ${cell("sorry")}}
     :edges {:start {:ok :a, :bad :error}, :a :b, :b :end, :sorry :end}}`);

  it("are lines in a wide view", () => {
    assert.deepEqual(linksOf(picture.edges, new Set(["end", "error"]), false).written, []);
  });

  it("are written on their cells in a narrow one, but for the one that places the handler", () => {
    const { drawn, written } = linksOf(picture.edges, new Set(["end", "error"]), true);
    assert.deepEqual(written.map(describeEdge), [
      "start -bad-> error (error)",
      "start -on-error-> sorry (error)",
      "a -on-error-> sorry (error)",
    ]);
    assert.ok(drawn.map(describeEdge).includes("b -on-error-> sorry (error)"));
  });
});
