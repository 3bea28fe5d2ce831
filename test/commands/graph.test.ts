import assert from "node:assert/strict";
import { graph } from "../../src/commands/graph.js";
import { ORDER, pictureFrom } from "../support/pictures.js";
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

  it("suggests the workflow that was meant, when asked for one that is not there", async () => {
    const { status, stderr } = await shop().cli(["graph", "ordre"]);
    assert.equal(status, 2);
    assert.match(stderr, /"ordre".*order/);
  });
});
