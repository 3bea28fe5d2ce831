import assert from "node:assert/strict";
import { cellOf, scriptedAgent, shop, SHOP, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

async function withTotalCollected(files, answers) {
  const where = shop({ "README.md": "old", ...files });
  const { status } = await where.json([
    "work",
    "order/total",
    ...scriptedAgent("answer", answers).flags,
  ]);
  assert.equal(status, 0);
  return where;
}

async function refusedLanding(where) {
  const state = () => [
    where.git("rev-parse", "HEAD"),
    where.git("status", "--porcelain"),
    where.git("diff"),
  ];
  const before = state();
  const { ok, error } = await where.json(["land", "shop"]);
  assert.equal(ok, false);
  assert.deepEqual(state(), before);
  return error.message;
}

describe("land", () => {
  it("stops at a dirty tree, a file in the way or a conflict, and names the file", async () => {
    const where = await withTotalCollected();
    where.write({ "README.md": "new" });
    assert.match(await refusedLanding(where), /your changes to README\.md/);
    where.commit();
    where.write({ [TOTAL.source]: cellOf("({ total: 1 })") });
    assert.match(await refusedLanding(where), /overwrite src\/cells\/order\/total\.ts/);
    where.commit();
    assert.match(await refusedLanding(where), /conflict in src\/cells\/order\/total\.ts/);
  });

  it("merges with a branch that has moved on, where a scaffold gives way to the worker's code", async () => {
    const where = await withTotalCollected();
    await where.json(["scaffold"]);
    where.commit({ "README.md": "new" });
    assert.equal((await where.json(["land", "shop"])).status, 0);
    assert.equal(where.read(TOTAL.source), TOTAL_ANSWER[TOTAL.source]);
    assert.deepEqual([where.read("README.md"), where.git("status", "--porcelain")], ["new", ""]);
  });

  it("verifies the merged tree first", async () => {
    const where = await withTotalCollected(
      { "src/times.ts": "export const times = (a, b) => a * b;" },
      {
        [TOTAL.source]: `import { times } from "../../times.js";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
      },
    );
    where.commit({ "src/times.ts": "export const times = (a, b) => a + b;" });
    assert.match(await refusedLanding(where), /order\/total: Its tests fail/);
    where.commit({ "workflows/shop.edn": SHOP.replace("Multiplies", "Adds") });
    assert.match(await refusedLanding(where), /order\/total: Its contract has changed/);
  });

  it("brings only the cells, not the branch that the user has left", async () => {
    const where = shop();
    where.git("switch", "-c", "experiment");
    where.commit({ "experiment.txt": "not for main" }, "Experiment");
    await where.json(["work", "order/total", ...scriptedAgent().flags]);
    where.git("switch", "main");
    assert.equal((await where.json(["land", "shop"])).status, 0);
    assert.deepEqual([where.has(TOTAL.source), where.has("experiment.txt")], [true, false]);
    assert.doesNotMatch(where.git("log", "--format=%s"), /Experiment/);
  });

  it("starts from a detached HEAD, and lands on it", async () => {
    const where = shop();
    where.git("switch", "--detach");
    where.commit({ "local.txt": "unpushed" });
    const agent = scriptedAgent('git show HEAD:local.txt > "$NOTES/seen"; answer');
    await where.json(["work", "order/total", ...agent.flags]);
    await where.json(["land"]);
    assert.deepEqual([agent.note("seen"), where.has(TOTAL.source)], ["unpushed", true]);
  });
});
