import assert from "node:assert/strict";
import { check } from "../../src/commands/check.js";
import { execute } from "../../src/commands/execute.js";
import { cell } from "../support/manifests.js";
import { project } from "../support/project.js";

const GOOD = `{:cells {:start ${cell()}} :edges {:start :end}}`;
const BAD = `{:cells {:start ${cell("{}", "{:a :string}")}\n:use {:id :u :schema {:input {:a :int}}}}\n:pipeline [:start :use]}`;

describe("mycelium check", () => {
  const { path, cli, json } = project(
    {
      "one/workflows/good.edn": GOOD,
      "one/deps.edn": "{:deps {",
      "two/resources/workflows/bad.edn": BAD,
      "loose/bad.edn": BAD,
      "empty/notes.txt": "",
    },
    { git: false },
  );
  const run = (folder, ...paths) => execute(check, { path: paths }, { cwd: path(folder) });

  it("prints each finding at its place, and exits with 1", async () => {
    const { status, stdout } = await cli(["check", "two"]);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^two\/resources\/workflows\/bad.edn:2:31 error type-mismatch\n {2}:use needs :a/,
    );
    assert.match(stdout, /Checked 1 manifest: 1 error, 0 warnings\.\n$/);
  });

  it("checks the project around it, with files named from where it runs", async () => {
    const { findings } = await run("two/resources/workflows");
    assert.deepEqual([findings[0].file, findings[0].related[0].file], ["bad.edn", "bad.edn"]);
  });

  it("checks the projects below a folder that is none", async () => {
    const { data } = await run(".");
    assert.deepEqual(data.files, ["one/workflows/good.edn", "two/resources/workflows/bad.edn"]);
  });

  it("takes paths from several projects and from none, and leaves other files alone", async () => {
    const { data, findings } = await run("one", ".", "../loose/bad.edn", "deps.edn");
    assert.deepEqual(data.files, ["workflows/good.edn", "../loose/bad.edn"]);
    assert.deepEqual(
      findings.map(({ file }) => file),
      ["../loose/bad.edn"],
    );
  });

  it("warns of a resource that the resources file lacks", async () => {
    const { json } = project(
      {
        "workflows/a.edn": `{:cells {:start ${cell("{}", "{}", ":requires [:db :mail]")}} :edges {:start :end}}`,
        "src/resources.ts": "export interface Resources { db: string }",
      },
      { git: false },
    );
    const { status, findings } = await json(["check"]);
    assert.deepEqual([status, findings.map(({ code }) => code)], [0, ["undeclared-resource"]]);
    assert.match(findings[0].message, /:mail/);
  });

  for (const [paths, code] of [
    [["nowhere.edn"], "missing-file"],
    [["."], "missing-file"],
    [["notes.txt"], "usage"],
    [[], "no-project"],
  ]) {
    it(`refuses ${paths[0] ?? "a folder with no project"} with ${code}`, async () => {
      const { status, error } = await json(["check", ...paths], { cwd: path("empty") });
      assert.deepEqual([status, error.code], [2, code]);
    });
  }
});
