import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile, readManifests } from "../../src/runtime/index.js";
import { editorOn, stopServers } from "../lsp/client.js";
import { throwing } from "../runtime/workflows.js";
import { outcomeOf } from "../support/in-process.js";
import { project, REPOSITORY } from "../support/project.js";

const FILE = "workflows/shop/Order.YML";
const ORDER = `id: order
cells:
  start: { id: t/count, doc: Zählt 🍄, schema: { input: { items: "string[]" }, output: { n: int } } }
  pay: t/pay
edges:
  start: { some: pay, default: end }
  pay: end
dispatches:
  start: { some: data.n }
`;
const FILES = {
  [FILE]: Buffer.from(`\ufeff${ORDER.replaceAll("\n", "\r\n")}`, "utf16le"),
  "contracts/pay.json": '// Shared.\n[{ "id": "t/pay", "schema": { "input": { "n": "int" } } }]',
  "contracts/Token.json": '[{ "name": "mint", "inputs": [] }]',
  ".github/workflows/ci.yml": "on: push\njobs: {}",
};

describe("a project in YAML and JSON", () => {
  afterEach(stopServers);

  it("is checked and briefed from the command line, with UTF-16 and CRLF", async () => {
    const user = project(FILES);
    const checked = await user.cli(["check"]);
    assert.match(checked.stdout, /^Checked 2 manifests: no errors or warnings/);
    const { stdout } = await user.cli(["brief", "t/count"]);
    assert.match(stdout, /Zählt 🍄[^]*JavaScript, where 0 and "" are false[^]*when `data\.n`/);
  });

  it("runs in both builds of the library", async () => {
    const { root } = project(FILES, { git: false });
    const file = join(REPOSITORY, "dist/library/index");
    const builds = [
      await import(pathToFileURL(`${file}.js`).href),
      createRequire(root)(`${file}.cjs`),
    ];
    for (const { compile, memoryStore, readManifests } of builds) {
      const cells = { "t/count": (_, { items }) => ({ n: items.length }), "t/pay": () => ({}) };
      const order = compile("order", {
        manifests: readManifests(root),
        cells,
        store: memoryStore(),
      });
      const { trace } = await order.run({ items: [] });
      assert.deepEqual(
        trace.map(({ label }) => label),
        ["default"],
      );
    }
  });

  for (const format of ["yaml", "json"]) {
    it(`can start in ${format}, and its runs then speak no EDN`, async () => {
      const user = project({ "tsconfig.json": "{}" }, { git: false });
      const { data } = await outcomeOf(user, "init", { format });
      assert.equal(data.files[0].file, `workflows/greeting.${format}`);
      assert.deepEqual((await outcomeOf(user, "check")).findings, []);

      const failureOf = async (name, readName) => {
        const cells = { "greeting/read-name": readName, "greeting/greet": () => ({}) };
        const greeting = compile("greeting", { manifests: readManifests(user.root), cells });
        return (await greeting.run({ form: { name } })).error.message;
      };
      const choosing = (label, more) => () => ({ "mycelium/transition": label, ...more });
      assert.deepEqual(
        [
          await failureOf(3, choosing("missing")),
          await failureOf("", choosing("missing")),
          await failureOf("", choosing("named", { extra: 1 })),
          await failureOf("", throwing("no value for :name")),
        ],
        [
          'The workflow "greeting" cannot take its input: "form.name" is 3 (expected string)',
          '"start" took the edge "missing" to "error"',
          '"start" broke its contract for "named": "name" is missing; "extra" is not declared as an output',
          '"start" threw: no value for :name',
        ],
      );
    });
  }

  it("is underlined as it is typed", async () => {
    const editor = await editorOn(project({ ...FILES, [FILE]: ORDER }, { git: false }));
    await editor.type(FILE, ORDER.replace("data.n", "data.nn"));
    assert.equal((await editor.underlines(FILE, "unproduced-key"))[0].text, "nn");
  });
});
