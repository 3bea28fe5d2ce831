import assert from "node:assert/strict";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { plainCallsOf } from "../../src/manifest/meaning.js";
import { converted } from "../spellings/support.js";
import { saveExample } from "../../src/project/examples/save.js";
import { openProject } from "../../src/project/project.js";
import { project } from "../support/project.js";

const input = { kind: "big", note: 'a "quote"\n# ; \\ é', tags: ["x"] };
const YAML_SCHEMA =
  "{ input: { kind: string, note: string, tags: Array<string> }, output: { n: int } }";

/** Saves two examples, and gives the manifest's new text. */
function saved(file, text) {
  const made = project({ [file]: text }, { git: false });
  const save = (n) => {
    const opened = openProject(made.root);
    const { cell } = opened.catalog.workflows()[0].steps.get("start");
    return saveExample(opened, cell, { input, output: { n } }).action;
  };
  assert.deepEqual([save(1), save(2), save(2)], ["added", "added", "kept"]);
  return made.read(file);
}

describe("saving an example", () => {
  it("writes EDN, with the keywords and sets that the schema asks for", () => {
    const manifest = (examples) => `; Top
{:cells
 {:start {:id :t/a :doc "A" ; why
          :schema {:input {:kind :keyword :note :string :tags [:set :string]} :output {:n :int}}${examples}}}
 :pipeline [:start]}`;
    const given = String.raw`:input {:kind :big :note "a \"quote\"\n# ; \\ é" :tags #{"x"}}`;
    const examples = `
          :examples [{${given}
                      :output {:n 1}}
                     {${given}
                      :output {:n 2}}]`;
    assert.equal(saved("workflows/w.edn", manifest("")), manifest(examples));
  });

  it("writes block YAML, and keeps comments and line ends", () => {
    const manifest = (examples) =>
      `cells:
  start:
    id: t/a
    schema: ${YAML_SCHEMA}
    doc: A # why${examples}

# The order
pipeline: [start]
`.replaceAll("\n", "\r\n");
    const given = String.raw`input: { kind: "big", note: "a \"quote\"\n# ; \\ é", tags: ["x"] }`;
    const examples = [1, 2].map((n) => `\n      - ${given}\n        output: { "n": ${n} }`);
    assert.equal(
      saved("workflows/w.yaml", manifest("")),
      manifest(`\n    examples:${examples.join("")}`),
    );
  });

  it("writes flow YAML and JSON", () => {
    const yaml = `cells:\n  start: { id: t/a, doc: A, schema: ${YAML_SCHEMA}, examples: [] }\npipeline: [start]\n`;
    assert.equal(saved("workflows/w.yaml", yaml).match(/kind: "big"/g).length, 2);
    const schema = {
      input: { kind: "string", note: "string", tags: "Array<string>" },
      output: { n: "int" },
    };
    const json = { cells: { start: { id: "t/a", doc: "A", schema } }, pipeline: ["start"] };
    const { cells } = JSON.parse(saved("workflows/w.json", JSON.stringify(json, null, 2)));
    assert.deepEqual(
      cells.start.examples,
      [1, 2].map((n) => ({ input, output: { n } })),
    );
  });

  it("writes an example's calls, in each spelling", () => {
    const yaml = "cells:\n  start: { id: t/a, requires: [db], schema: {} }\npipeline: [start]\n";
    const calls = [
      { method: "db.stock.set", args: ["mug", { left: 8 }] },
      { method: "db", args: [] },
    ];
    for (const to of ["yaml", "json", "edn"]) {
      const [rewrite] = converted(manifestsInMemory({ "workflows/w.yaml": yaml }), to).rewrites;
      const made = project({ [`workflows/w.${to}`]: rewrite?.text ?? yaml }, { git: false });
      const cellNow = () => openProject(made.root).catalog.workflows()[0].steps.get("start").cell;
      const save = (calls) =>
        saveExample(openProject(made.root), cellNow(), { input: {}, calls }).action;
      assert.deepEqual([calls, [], undefined, calls].map(save), [
        "added",
        "added",
        "added",
        "kept",
      ]);
      assert.deepEqual(cellNow().examples.map(plainCallsOf), [calls, [], undefined]);
    }
  });

  it("leaves the file alone where an anchor would give the example to another cell too", () => {
    const text = `cells:
  start: { id: t/a, doc: A, schema: &schema ${YAML_SCHEMA}, examples: &shared [] }
  other: { id: t/b, doc: B, schema: *schema, examples: *shared }
pipeline: [start, other]
`;
    assert.throws(() => saved("workflows/w.yaml", text), /cannot be put into .* safely/);
  });
});
