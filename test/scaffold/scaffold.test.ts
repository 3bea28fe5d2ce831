import assert from "node:assert/strict";
import ts from "typescript";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { project, REPOSITORY } from "../support/project.js";
import { shop, SHOP, TOTAL } from "../support/shop.js";
import { typeErrorsIn } from "../support/type-errors.js";

const CONTRACT = "src/cells/order/total.contract.ts";

describe("scaffold", () => {
  it("writes a contract, a stub and a test that fails until the cell is written", async () => {
    const where = shop();
    const { data } = await where.json(["scaffold", ":order/total"]);
    assert.deepEqual(
      data.files.map(({ action, file }) => `${action} ${file}`),
      [
        `created ${CONTRACT}`,
        `created ${TOTAL.source}`,
        `created ${TOTAL.test}`,
        "created src/workflows/shop.contract.ts",
      ],
    );
    const runTest = () =>
      spawnSync(process.execPath, ["--import", join(REPOSITORY, "dist/register.js"), TOTAL.test], {
        cwd: where.root,
        env: where.env,
        encoding: "utf8",
      });
    assert.match(runTest().stdout, /order\/total is not written yet/);
    assert.equal(runTest().status, 1);
    where.write({ [TOTAL.source]: "export default () => ({ total: 1 });" });
    assert.equal(runTest().status, 0);
  });

  it("regenerates a contract whose manifest changed, and keeps the worker's files", async () => {
    const where = shop();
    await where.json(["scaffold", "shop"]);
    where.write({
      [TOTAL.source]: "// mine",
      [TOTAL.test]: "// mine too",
      "workflows/shop.edn": SHOP.replace(":quantity :int", ":count :int"),
    });
    const { data } = await where.json(["scaffold", "workflows/shop.edn"]);
    const written = data.files.filter(({ action }) => action !== "kept");
    assert.deepEqual(written, [
      { file: CONTRACT, role: "contract", action: "updated", cell: "order/total" },
      { file: "src/workflows/shop.contract.ts", role: "types", action: "updated" },
    ]);
    assert.match(where.read(CONTRACT), /count: number/);
    assert.deepEqual(
      [where.read(TOTAL.source), where.read(TOTAL.test)],
      ["// mine", "// mine too"],
    );
  });

  it("leaves alone a contract that a formatter has been over", async () => {
    const where = shop();
    await where.json(["scaffold"]);
    where.write({ [CONTRACT]: where.read(CONTRACT).replaceAll(";", "").replaceAll("\n", "\r\n") });
    const { data } = await where.json(["scaffold"]);
    assert.deepEqual([...new Set(data.files.map(({ action }) => action))], ["kept"]);
  });

  it("refuses to overwrite a file of the user's that has a contract's name", async () => {
    const where = shop({ [CONTRACT]: "export const mine = 1;" });
    const { status, error } = await where.json(["scaffold"]);
    assert.deepEqual([status, error.code], [2, "file-in-the-way"]);
    assert.equal(where.git("status", "--porcelain"), "");
  });

  it("writes nothing from a manifest with errors", async () => {
    const where = shop({ "workflows/shop.edn": SHOP.replace(":label :end", ":label :ned") });
    const { status, findings } = await where.json(["scaffold", "shop"]);
    assert.deepEqual([status, findings.map(({ code }) => code)], [1, ["unknown-target"]]);
    assert.equal(where.git("status", "--porcelain"), "");
  });

  it("names the nearest cell for one that it does not know", async () => {
    const { status, error } = await shop().json(["scaffold", "order/totl"]);
    assert.equal(status, 2);
    assert.match(error.message, /Did you mean order\/total\?/);
  });

  it("refuses two ids that differ only in case", async () => {
    const where = shop({ "workflows/shop.edn": SHOP.replace(":order/label", ":order/Total") });
    const { status, error } = await where.json(["scaffold"]);
    assert.equal(status, 2);
    assert.match(error.message, /Rename order\/total or order\/Total/);
  });

  it("gives types that hold a cell to its contract, whatever text the manifest holds", async () => {
    const where = project({
      "workflows/odd.edn": `
        {:schemas {:Input [:map [:name :string] [:children [:vector [:ref :Input]]]]}
         :cells
         {:start {:id :../../up? :doc "ends */ early \${x} \`y\`\n/ </script>" :requires [:my-db]
                  :params {:note "*/ \${"}
                  :schema {:input [:map [:__proto__ :string] [:tree [:ref :Input]]
                                   [:tags [:set [:or :int [:enum "a\\"b" nil]]]]]
                           :output [:per-transition {:ok? [:map [:valid? :boolean]] :no {}}]}}
          :next {:id :-x/delete :schema {:input {} :output {:n :int}}
                 :examples [{:input {} :output {:n 1}}]}}
         :edges {:start {:ok? :next :no :end} :next :end}}`,
    });
    const { data } = await where.json(["scaffold"]);
    assert.equal(data.files.length, 9);
    for (const { file } of data.files) assert.match(file, /^(src|test)(\/\w[\w.-]*)+$/);
    assert.deepEqual(readdirSync(join(where.root, "..")), ["project"]);

    const contract = data.files.find(
      ({ cell, role }) => cell === "../../up?" && role === "contract",
    );
    where.write({
      "use.ts": `import type { Handler } from "./${contract.file.replace(/ts$/, "js")}";
        export const right: Handler = (_, { tree }) =>
          ({ "mycelium/transition": "ok?", "valid?": tree.children[0]?.name === "" });
        export const wrong: Handler = () => ({ "mycelium/transition": "ok?" });`,
    });
    const errors = typeErrorsIn(where).match(/^\S+\(\d+,/gm);
    assert.deepEqual(errors, ["use.ts(4,"]);
  });
});

describe("init", () => {
  it("sets up an empty folder with a workflow that has no findings", async () => {
    const where = project({}, { git: false });
    assert.equal((await where.json(["init"])).status, 0);
    assert.deepEqual((await where.json(["check"])).findings, []);
    assert.equal((await where.json([])).data.totals.pending, 2);
    assert.match(where.read("workflows/greeting.yaml"), /^id: greeting$/m);
  });

  it("leaves a project that type-checks before any install, and whose first commit leaves only the user's own out", async () => {
    const where = project({ "notes.txt": "" });
    await where.json(["init"]);
    await where.json(["scaffold", "greeting"]);
    const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(
      where.path("tsconfig.json"),
      {},
      ts.sys,
    );
    const errors = ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options));
    assert.ok(fileNames.some((file) => file.endsWith("greet.test.ts")));
    assert.deepEqual(
      errors.map(({ messageText }) => messageText),
      [],
    );

    where.write({ "CLAUDE.md": `${where.read("CLAUDE.md")}\nMy own rule.\n` });
    await where.json(["work", "greeting", "--agent", "me", "--commit", "--prepare"]);
    assert.equal(where.git("status", "--porcelain"), "?? CLAUDE.md");
  });

  it("overwrites nothing, and adds no workflow to a project that has one", async () => {
    const where = shop({
      "mycelium.json": '{ "jobs": 2 }',
      ".gitignore": "dist",
      "tsconfig.json": "{}",
    });
    await where.json(["init"]);
    await where.json(["init"]);
    assert.equal(where.git("status", "--porcelain"), "M .gitignore\n?? AGENTS.md\n?? CLAUDE.md");
    assert.equal(where.read(".gitignore"), "dist\nmycelium.local.json\n");
  });
});
