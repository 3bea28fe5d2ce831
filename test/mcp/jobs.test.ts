// An agent's whole tasks, over MCP alone. Each step is one that the result before it advised.
import assert from "node:assert/strict";
import { connect } from "../support/mcp.js";
import { project } from "../support/project.js";
import { cellOf, scriptedAgent, SHOP, testOf, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const TAX = `
  :tax   {:id :order/tax
          :doc "A tenth of the total, rounded down."
          :schema {:input {:total :int} :output {:tax :int}}}
  :label {`;

const ANSWERS = {
  // It fails on 4242, in a way that the gate cannot read from the code.
  [TOTAL.source]: `export default (resources, data) => {
  if ([...String(data.price)].reverse().join("-") === "2-4-2-4") throw new Error("unlucky price");
  return { total: data.price * data.quantity };
};\n`,
  "src/cells/order/tax.ts": cellOf("({ tax: Math.floor(data.total / 10) })"),
  "test/cells/order/tax.test.ts": testOf("tax", { total: 42 }, { tax: 4 }),
};

describe("a conductor with nothing but MCP", () => {
  const where = project({ "README.md": "# Shop\n" });
  const agent = scriptedAgent(
    `answer; if grep -q 4242 "$MYCELIUM_BRIEF_FILE"; then cp "$NOTES/answers/mended" "$MYCELIUM_CELL_FILE"; fi`,
    { ...ANSWERS, mended: TOTAL_ANSWER[TOTAL.source] },
  );
  const agentCommand = agent.flags[1];
  let server, launched;
  before(async () => (server = await connect(where)));
  after(() => server.close());
  beforeEach(() => {
    server.calls.length = 0;
    launched = agent.calls();
  });

  const call = (...args) => server.call(...args);
  const advice = ({ next }) => next.map(({ command }) => command);
  const newWorkers = () => {
    const calls = agent.calls();
    for (const earlier of launched) calls.splice(calls.indexOf(earlier), 1);
    return calls;
  };

  async function buildAndLand() {
    const { task } = await call("work", { targets: ["shop"], commit: true, agentCommand });
    const built = await call("wait", { id: task.id, seconds: 55 });
    assert.deepEqual(advice(built), ["mycelium land shop", "mycelium evidence"]);
    const landed = await call("land", { workflow: "shop" });
    assert.equal(landed.ok, true);
    return landed;
  }

  it("sets a project up in 4 calls", async () => {
    assert.deepEqual(advice(await call("status")), ["mycelium init"]);
    assert.equal(advice(await call("init", { empty: true }))[0], "mycelium help manifests");
    assert.match((await call("help", { topic: "manifests" })).data.text, /^## Manifests/);
    const written = await call("edit", { file: "workflows/shop.edn", text: SHOP });

    assert.deepEqual(written.data.build, ["order/total", "order/label"]);
    assert.deepEqual([written.findings, advice(written)], [[], ["mycelium work shop --commit"]]);
    assert.equal(server.calls.length, 4);
  });

  it("builds a workflow in 3 calls, and runs it in a fourth", async () => {
    assert.deepEqual(advice(await buildAndLand()), [
      "mycelium run shop --input FILE",
      "mycelium evidence",
    ]);
    const run = await call("run", { workflow: "shop", data: '{"price": 3, "quantity": 4}' });

    assert.equal(run.data.data.label, "Total: 12");
    assert.deepEqual(newWorkers(), ["order/label 1", "order/total 1"]);
    assert.deepEqual(server.calls, ["work", "wait", "land", "run"]);
  });

  it("adds a cell to the finished workflow in 5 calls, with exactly one worker", async () => {
    assert.equal((await call("read", { file: "shop" })).data.files[0].text, SHOP);
    const edited = await call("edit", {
      file: "shop",
      find: ["\n  :label {", ":start :label,"],
      replace: [TAX, ":start :tax, :tax :label,"],
    });
    assert.deepEqual(edited.data.build, ["order/tax"]);
    await buildAndLand();

    assert.deepEqual(newWorkers(), ["order/tax 1"]);
    assert.equal(where.has("src/cells/order/tax.ts"), true);
    assert.equal(server.calls.length, 5);
  });

  it("repairs a broken chain in 3 calls, with no worker", async () => {
    const sound = where.read("workflows/shop.edn");
    const broken = sound.replace("{:total :int} :output {:label", "{:totl :int} :output {:label");
    where.write({ "workflows/shop.edn": broken });

    assert.deepEqual(advice(await call("status")), ["mycelium check"]);
    const [{ file, key, message }] = (await call("check")).findings;
    const [, meant] = /Did you mean (\S+)\?/.exec(message);
    const mended = await call("edit", { file, find: [`:${key}`], replace: [meant] });

    assert.deepEqual(
      [mended.ok, advice(mended)],
      [true, ["mycelium run shop --input FILE", "mycelium evidence"]],
    );
    assert.equal(where.read("workflows/shop.edn"), sound);
    assert.equal(server.calls.length, 3);
  });

  it("finds the cell behind a failed run and has it mended in 6 calls, with one worker", async () => {
    const order = { workflow: "shop", data: '{"price": 4242, "quantity": 2}' };
    const failed = await call("run", order);
    const { id, blame } = failed.data;
    assert.equal(blame.id, "order/total");
    assert.equal(advice(failed)[0], `mycelium replay ${id} order/total --save`);
    const saved = await call("replay", { run: id, cell: blame.id, save: true });
    assert.deepEqual(advice(saved), ["mycelium work order/total --commit"]);
    await buildAndLand();

    assert.equal((await call("run", order)).data.data.total, 8484);
    assert.deepEqual(newWorkers(), ["order/total 1"]);
    assert.equal(server.calls.length, 6);
  });
});
