import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/project.js";
import {
  cellOf,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  SHOP,
  statesIn,
  testOf,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

const settings = (values) => ({ "mycelium.json": JSON.stringify(values) });

describe("the gate", () => {
  it("type-checks a cell against its contract, where the project has TypeScript and an alias", async () => {
    const where = shop({
      ".gitignore": "node_modules",
      "tsconfig.json": JSON.stringify({
        compilerOptions: { lib: ["es2023"], module: "preserve", paths: { "@/*": ["./src/*"] } },
      }),
      "src/math.ts": "export const times = (a: number, b: number): number => a * b;",
    });
    mkdirSync(where.path("node_modules"));
    symlinkSync(join(REPOSITORY, "node_modules/typescript"), where.path("node_modules/typescript"));
    const typed = (price) =>
      `import { times } from "@/math.js";
      export default (_: unknown, data: { price: ${price}; quantity: number }) => ({ total: times(Number(data.price), data.quantity) });`;
    const agent = scriptedAgent(
      'answer; cp "$NOTES/answers/$MYCELIUM_ATTEMPT" $MYCELIUM_CELL_FILE',
      {
        1: typed("string"),
        2: `// @ts-nocheck\n${typed("string")}`,
        3: typed("number"),
      },
    );
    const { data } = await where.json(["work", "order/total", ...agent.flags]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 3]);
    assert.match(
      agent.note("brief-2"),
      /total\.ts, as a Handler: error TS2322[^]*'number' is not assignable to type 'string'/,
    );
    assert.match(agent.note("brief-3"), /turns type checking off/);
  });

  it("runs the project's commands on the whole merged tree, with a slot, before the branch moves", async () => {
    const onlyOne = `test "$MYCELIUM_SLOT" -ge 1 && ! { test -e ${TOTAL.source} && test -e ${LABEL.source}; }`;
    const where = shop(settings({ commands: [onlyOne] }));
    const agent = scriptedAgent(
      'touch "$NOTES/${MYCELIUM_CELL#*/}"; await_file total; await_file label; answer',
    );
    const { data } = await where.json(["work", "--attempts", "1", ...agent.flags]);
    assert.deepEqual(data.cells.map(({ state }) => state).sort(), ["failing", "passing"]);
    assert.equal(where.git("rev-list", "--count", "main..mycelium/shop"), "1");
  });

  it("keeps the failing tests of unwritten cells from the project's commands", async () => {
    const where = shop(
      settings({ commands: [`test -e ${TOTAL.test} && ! test -e ${LABEL.test}`] }),
    );
    await where.json(["scaffold"]);
    where.commit();
    assert.equal((await where.json(["work", "order/total", ...scriptedAgent().flags])).status, 0);
  });

  it("takes a new package as a request, which uses no attempt", async () => {
    const where = shop({ "package.json": "{}", ".gitignore": "node_modules" });
    const agent = scriptedAgent(
      `answer; echo '{ "dependencies": { "times": "1" } }' > package.json`,
      {
        [TOTAL.source]: `import times from "times";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
      },
    );
    const launch = async () =>
      (await where.json(["work", "order/total", ...agent.flags])).data.cells[0];
    assert.match((await launch()).message, /asks for a package that the project lacks: times\./);
    assert.match((await launch()).message, /lacks: times\./);
    where.write({ "node_modules/times/index.js": "module.exports = (a, b) => a * b;" });
    assert.equal((await launch()).state, "passing");
    assert.deepEqual(agent.calls(), ["order/total 1"]);
  });
});

describe("a worker's worktree", () => {
  const files = {
    ...LABEL_ANSWER,
    "workflows/shop.edn": SHOP.replace(
      ":id :order/total",
      ':id :order/total :uses ["src/lib/a [b].ts"]',
    ),
    "src/lib/a [b].ts": 'export * from "./deep.js";',
    "src/lib/deep.ts": "",
    "src/unrelated.ts": "",
    "vitest.config.ts": 'export default { setupFiles: "./test/setup.ts" };',
    "test/setup.ts": "",
    "data/rates.csv": "",
  };
  const LIST = `node -e 'const fs = require("fs");
    for (const file of fs.readdirSync(".", { recursive: true }).sort()) if (fs.statSync(file).isFile()) console.log(file)' > "$NOTES/files"`;

  it("holds only what the cell needs, and a write to a hidden file is still seen", async () => {
    const where = shop({ ...files, ...settings({ include: ["data"] }) });
    const config = where.read(".git/config");
    const agent = scriptedAgent(
      `answer; ${LIST}; [ $MYCELIUM_ATTEMPT = 2 ] || echo sly > ${LABEL.source}`,
    );
    assert.equal((await where.json(["work", "order/total", ...agent.flags])).status, 0);
    assert.match(agent.note("brief-2"), /not the cell's: src\/cells\/order\/label\.ts/);
    assert.deepEqual(agent.note("files").split("\n"), [
      ".git",
      "data/rates.csv",
      "mycelium.json",
      "src/cells/order/total.contract.ts",
      TOTAL.source,
      "src/lib/a [b].ts",
      "src/lib/deep.ts",
      TOTAL.test,
      "test/setup.ts",
      "vitest.config.ts",
      "workflows/shop.edn",
    ]);
    assert.equal(where.read(".git/config"), config);
    assert.equal(
      where.git("show", `mycelium/shop:${LABEL.source}`),
      LABEL_ANSWER[LABEL.source].trim(),
    );
  });

  it("holds everything where the settings say so", async () => {
    const agent = scriptedAgent(LIST);
    await shop({ ...files, ...settings({ sparse: false }) }).json([
      "work",
      "order/total",
      "--attempts",
      "1",
      ...agent.flags,
    ]);
    assert.match(agent.note("files"), /label\.ts[^]*unrelated\.ts/);
  });
});

describe("the second week", () => {
  it("--change needs a test that fails on the old code", async () => {
    const where = shop(TOTAL_ANSWER);
    const agent = scriptedAgent(
      `cp "$NOTES/answers/$MYCELIUM_CELL_FILE" $MYCELIUM_CELL_FILE; [ $MYCELIUM_ATTEMPT = 1 ] || answer`,
      {
        [TOTAL.source]: cellOf("({ total: Math.min(100, data.price * data.quantity) })"),
        [TOTAL.test]: testOf("total", { price: 70, quantity: 6 }, { total: 100 }),
      },
    );
    const change = ["--change", "never more than $100", ...agent.flags];
    assert.equal((await where.json(["work", "shop", ...change])).status, 2);
    const { data } = await where.json(["work", "order/total", ...change]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 2]);
    assert.match(agent.note("brief-1"), /> never more than \$100/);
    assert.match(agent.note("brief-2"), /pass on the old code too/);
    assert.match(where.git("show", `mycelium/shop:${TOTAL.source}`), /Math\.min/);
  });

  it("a change to shared code, however deep, has its users verified again", async () => {
    const where = shop({
      ...TOTAL_ANSWER,
      ...LABEL_ANSWER,
      [TOTAL.source]: `import { times } from "../../math.js";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
      "src/math.ts": 'export * from "./times.js";',
      "src/times.ts": "export const times = (a, b) => a * b;",
    });
    await where.json(["test"]);
    where.commit({ "src/times.ts": "export const times = (a, b) => a + b;" });
    assert.deepEqual(await statesIn(where), { "order/total": "pending", "order/label": "passing" });
    const agent = scriptedAgent();
    assert.equal((await where.json(["work", ...agent.flags])).status, 0);
    assert.deepEqual(agent.calls(), ["order/total 1"]);
  });

  it("the integration test's trace picks the cell to reassign", async () => {
    const where = shop({
      ...TOTAL_ANSWER,
      ...LABEL_ANSWER,
      // Out of the sight of the gate's search, which would find a number in the cell's own file.
      "src/rare.ts": "export const isRare = (total) => total === 7777;",
      [LABEL.source]: `import { isRare } from "../../rare.js";\n${cellOf("({ label: isRare(data.total) ? null : `Total: ${data.total}` })")}`,
      "test/workflows/shop.test.ts": `
        import assert from "node:assert/strict";
        import { it } from "node:test";
        import { compile, readManifests } from "mycelium";
        import label from "../../src/cells/order/label.js";
        import total from "../../src/cells/order/total.js";
        it("words a large total", async () => {
          const shop = compile("shop", { manifests: readManifests("."), cells: { "order/total": total, "order/label": label } });
          assert.equal((await shop.run({ price: 77, quantity: 101 })).status, "completed");
        });`,
    });
    // A clone's first run would hand the rare total to the cell's own check.
    const whole = where.read("test/workflows/shop.test.ts");
    where.write({ "test/workflows/shop.test.ts": whole.replace("101", "2") });
    assert.equal((await where.json(["test", "shop"])).status, 0);
    where.write({ "test/workflows/shop.test.ts": whole });
    const tested = await where.json(["test", "shop"]);
    assert.deepEqual([tested.status, tested.data.integrations[0].culprit], [1, "order/label"]);

    const agent = scriptedAgent();
    const { status, data } = await where.json(["work", "shop", ...agent.flags]);
    assert.deepEqual(
      [status, data.integrations[0].passed, agent.calls()],
      [0, true, ["order/label 1"]],
    );
    assert.match(agent.note("brief-1"), /`integration` check[^]*"total": 7777[^]*"label": null/);

    const { failure } = (await where.json(["test", "order/label"])).data.cells[0];
    assert.equal(failure.input, "{ total: 7777 }", "the gate now tries what the cell received");
  });
});
