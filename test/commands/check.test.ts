import assert from "node:assert/strict";
import { demonstrate } from "../../src/analysis/explanations/all.js";
import { toSarif } from "../../src/analysis/sarif.js";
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

  it("annotates for GitHub, with files named from the repository's top", async () => {
    const { cli, path } = project({ "app/workflows/a,b%.edn": BAD });
    const { status, stdout } = await cli(["check", "--format", "github"], { cwd: path("app") });
    assert.equal(status, 1);
    assert.equal(
      stdout,
      "::error file=app/workflows/a%2Cb%25.edn,line=2,endLine=2,col=31,endColumn=32,title=type-mismatch::" +
        ':use needs :a to be :int, but :start gives :string.%0AIt may give {:a "text"}, which is refused.%0APath: :start > :use.\n',
    );
  });

  it("prints SARIF and nothing else", async () => {
    const { cli } = project({ "workflows/a b.edn": BAD }, { git: false });
    const { status, stdout } = await cli(["check", "--format", "sarif"]);
    const [{ tool, results }] = JSON.parse(stdout).runs;
    assert.deepEqual(
      [status, tool.driver.rules[0].id, results[0].level],
      [1, "type-mismatch", "error"],
    );
    assert.deepEqual(results[0].locations[0].physicalLocation, {
      artifactLocation: { uri: "workflows/a%20b.edn" },
      region: { startLine: 2, startColumn: 31, endLine: 2, endColumn: 33 },
    });
    assert.match(results[0].message.text, /may give \{\{:a "text"\}\}/);
    assert.equal(results[0].relatedLocations[0].message.text, ":start gives :a here.");
  });

  it("words SARIF's rules in the spelling of the findings", () => {
    const help = (spelling) => {
      const [{ tool }] = toSarif(demonstrate("unknown-exit", spelling).findings).runs;
      return tool.driver.rules[0].help.text;
    };
    assert.match(help("yaml"), /under `per-transition`/);
    assert.match(help("edn"), /under `:per-transition`/);
  });

  it("warns of errors in a nested workflow only where they would go unseen", async () => {
    const parent = "{:cells {:start :bad} :pipeline [:start]}";
    const { root } = project(
      { "workflows/bad.edn": BAD, "workflows/top.edn": parent },
      { git: false },
    );
    const codes = async (...path) =>
      (await execute(check, { path }, { cwd: root })).findings.map(({ code }) => code);
    assert.deepEqual(await codes("workflows/top.edn"), ["faulty-workflow"]);
    assert.deepEqual(await codes(), ["type-mismatch"]);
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

  it("says why a manifest outside any project cannot be read", async () => {
    const texts = { edn: GOOD, yaml: "cells:\n  start: a/b", json: '{"cells": {"start": "a/b"}}' };
    for (const [ending, text] of Object.entries(texts)) {
      const { json } = project(
        { [`a.${ending}`]: `\`\`\`${ending}\n${text}\n\`\`\`\n` },
        { git: false },
      );
      const { status, findings } = await json(["check", `a.${ending}`]);
      assert.equal(status, 1);
      assert.match(findings[0].message, /Markdown code fence/);
    }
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
