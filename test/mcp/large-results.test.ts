import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "../support/mcp.js";
import { project } from "../support/project.js";

const CELLS = 252;

function longWorkflow() {
  const names = ["start", ...Array.from({ length: CELLS - 1 }, (_, index) => `step${index}`)];
  const cells = names.map((name) => {
    const schema = { input: { n: "int" }, output: { n: "int" } };
    return [name, { id: `long/${name}`, doc: "Adds one to the number that it is given.", schema }];
  });
  const edges = names.map((name, index) => [name, names[index + 1] ?? "end"]);
  const manifest = {
    id: "long",
    cells: Object.fromEntries(cells),
    edges: Object.fromEntries(edges),
  };
  return JSON.stringify(manifest, null, 2);
}

describe("a large result over MCP", () => {
  it("is cut short and kept whole in a file, unless it is a file to edit", async () => {
    const manifest = longWorkflow();
    const where = project({ "workflows/long.json": manifest });
    const crash = ["--agent-command", "exit 1", "--attempts", "1"];
    await where.cli(["work", "long/step240", "--commit", ...crash]);
    const { call, close } = await connect(where);
    try {
      const status = await call("status");
      assert.equal(status.data.totals.cells, CELLS);
      assert.ok(status.data.workflows[0].cells.length >= 30);
      assert.equal(status.data.workflows[0].cells[0].id, "long/step240");
      const whole = JSON.parse(readFileSync(status.cut.file, "utf8"));
      assert.equal(whole.data.workflows[0].cells.length, CELLS);

      const page = await call("graph", { workflow: "long", format: "html" });
      assert.match(page.cut.textFile, /\.html$/);
      assert.match(readFileSync(page.cut.textFile, "utf8"), /^<!doctype html>[^]*<\/html>\s*$/i);

      for (const result of [status, page]) assert.ok(JSON.stringify(result).length <= 20_000);
      assert.equal((await call("read", { file: "long" })).data.files[0].text, manifest);
    } finally {
      await close();
    }
  });
});
