import assert from "node:assert/strict";
import { graph } from "../../src/commands/graph.js";
import { CHECKOUT, CHECKOUT_RUN, ORDER, pictureFrom } from "../support/pictures.js";
import { project, scratchFolder } from "../support/project.js";

describe("mycelium graph", () => {
  const shop = (manifest = ORDER) => project({ "workflows/main.edn": manifest }, { git: false });

  for (const [format, whole] of Object.entries({
    dot: /^digraph "order" \{\n.*"pay" -> "receipt" \[label="paid"\].*\}\n$/s,
    mermaid: /^flowchart TD\n.*pay -->\|"paid"\| receipt\n/s,
    svg: /^<svg .*>paid<\/text>.*<\/svg>\n$/s,
  })) {
    it(`prints ${format} and nothing else`, async () => {
      const { status, stdout, stderr } = await shop().cli(["graph", "order", "--format", format]);
      assert.deepEqual([status, stderr], [0, ""]);
      assert.match(stdout, whole);
    });
  }

  it("prints the picture as JSON, for a manifest named by its path from elsewhere", async () => {
    const { cli, path } = shop();
    const args = ["graph", path("workflows/main.edn"), "--format", "json"];
    const { stdout } = await cli(args, { cwd: scratchFolder() });
    assert.deepEqual(JSON.parse(stdout), pictureFrom(ORDER));
  });

  it("gives a result that keeps to its schema", async () => {
    const { data } = await shop().json(["graph", ":order"]);
    assert.deepEqual(graph.data.parse(data), data);
    assert.match(data.text, /^flowchart/);
  });

  it("draws what it can of a half-typed manifest, and says so", async () => {
    const { status, stdout, stderr } = await shop(ORDER.slice(0, -2)).cli(["graph", "order"]);
    assert.equal(status, 1);
    assert.match(stdout, /^flowchart TD/);
    assert.match(stderr, /mycelium check.*syntax error/);
  });

  it("draws the project's map, where no workflow is named", async () => {
    const [manifest, others] = CHECKOUT;
    const files = { "workflows/main.edn": manifest, ...others };
    const { data } = await graph.run(
      { format: "mermaid" },
      { cwd: project(files, { git: false }).root },
    );
    assert.deepEqual(data.text.match(/\S+ --> \S+/g).sort(), [
      "checkout --> payment",
      "checkout --> shop/log",
      "payment --> shop/log",
    ]);
  });

  it("refuses a trace that is no run, is another workflow's, or has no page to lie on", async () => {
    const { root, write } = shop();
    write({ "other.json": JSON.stringify(CHECKOUT_RUN), "input.json": "{}" });
    const draw = (format, trace) => graph.run({ workflow: "order", format, trace }, { cwd: root });
    await assert.rejects(draw("html", "input.json"), /input.json holds no run/);
    await assert.rejects(draw("html", "other.json"), /not of order, which has no discount/);
    await assert.rejects(draw("svg", "other.json"), /--format html/);
  });

  it("suggests the workflow that was meant, when asked for one that is not there", async () => {
    const { status, stderr } = await shop().cli(["graph", "ordre"]);
    assert.equal(status, 2);
    assert.match(stderr, /"ordre".*order/);
  });
});
