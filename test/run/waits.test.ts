import assert from "node:assert/strict";
import { waitsOfRun } from "../../src/run/halted-runs.js";
import { project } from "../support/project.js";

const MANIFEST = `id: sign
cells:
  start: { id: open, doc: Opens., schema: { input: {}, output: {} } }
  legal: { id: wait, doc: Waits., schema: { input: {}, output: {} } }
  money: wait
joins: { both: { cells: [legal, money] } }
edges: { start: both, both: { done: end, failure: error } }`;

describe("the steps at which a halted run waits", () => {
  it("are listed by the names that resume takes", async () => {
    const where = project({
      "workflows/sign.yaml": MANIFEST,
      "src/cells/open.ts": "export default () => ({});",
      "src/cells/wait.ts": 'export default () => ({ "mycelium/halt": true });',
    });
    const { id } = (await where.json(["run", "sign", "--data", "{}"])).data;
    const waits = await waitsOfRun(where.root, id);
    assert.deepEqual(waits, ["both > legal", "both > money"]);
    await where.cli(["resume", id, "--at", waits[0]]);
    assert.deepEqual(await waitsOfRun(where.root, id), ["both > money"]);
  });
});
