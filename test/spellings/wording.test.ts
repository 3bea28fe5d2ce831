import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { demonstrate, EXPLANATIONS } from "../../src/analysis/explanations/all.js";
import { diff } from "../../src/commands/diff.js";
import { explain } from "../../src/commands/explain.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { editorWith } from "../lsp/editor.js";
import { project } from "../support/project.js";

const FOREIGN = /(?<=^|[\s([{]):[a-z]|#\{|\(fn |\bnil\b|Malli|EDN|Clojure/;

const findingsOf = (files, file, facts) =>
  checkFile(new Catalog(manifestsInMemory(files)), file, facts);

describe("a finding in YAML or JSON", () => {
  for (const to of ["yaml", "json"]) {
    it(`has no EDN in ${to}, for any example of the manual that can be converted`, () => {
      const found = Object.keys(EXPLANATIONS)
        .map((code) => demonstrate(code, to))
        // What the manifest itself has in Malli or Clojure is rightly quoted.
        .filter(({ files }) => !/Malli<|clojure\(/.test(Object.values(files).join()))
        .flatMap(({ findings }) => findings.filter(({ file }) => file.endsWith(to)));
      const texts = found.flatMap(({ code, message, suggestion = "", related = [] }) =>
        [message, suggestion, ...related.map((it) => it.message)].map((text) => `${code} ${text}`),
      );
      assert.deepEqual(
        texts.filter((text) => FOREIGN.test(text)),
        [],
      );
      assert.ok(new Set(found.map(({ code }) => code)).size > 40);
    });
  }

  it("is explained by an example in the project's spelling", () => {
    const { root } = project({ "workflows/a.yaml": "cells: {}" }, { git: false });
    const text = explain.describe(explain.run({ code: "missing-key" }, { cwd: root }).data);
    assert.match(text, /# workflows\/order\.yaml\n +cells:/);
    assert.doesNotMatch(text, FOREIGN);
    // Only a Malli schema is unenforced.
    for (const code of Object.keys(EXPLANATIONS).filter((it) => it !== "unenforced-schema")) {
      const whole = explain.describe(explain.run({ code }, { cwd: root }).data);
      assert.doesNotMatch(whole, /\bedn\b|malli|clojure/i, code);
    }
  });

  const between = (given, wanted) => {
    const files = {
      "workflows/child.yaml": `schemas: { Terms: ${wanted} }
input-schema: { terms: Terms }
cells: { start: { id: use, schema: { input: { terms: Terms } } } }
pipeline: [start]`,
      "workflows/a.yaml": `schemas: { Terms: ${given} }
cells:
  start: { id: make, schema: { output: { terms: Terms } } }
  pay: child
pipeline: [start, pay]`,
    };
    return findingsOf(files, "workflows/a.yaml").map(({ message }) => message.split("\n")[0]);
  };

  for (const [given, wanted, message] of [
    ["{ days: string }", "{ days: int }", '"terms.days" to be int, but "start" gives string'],
    ["{ days?: int }", "{ days: int }", '"terms.days" to be int, but "start" may leave it out'],
    ["{ fee: int }", "{ days: int }", '"terms.days" to be int, but "start" gives Terms without it'],
    [
      "int",
      "int & Min<0>",
      '"terms" to be int & Min<0>, but "start" gives int, which says too little',
    ],
    [
      '"{ steps: { days: int | null }[] } | null"',
      '"{ steps: { days: int }[] } | null"',
      '"terms.steps.days" to be int, but "start" gives int | null',
    ],
  ]) {
    it(`tells ${given} from ${wanted}, where both have one name`, () => {
      assert.deepEqual(between(given.replace("days?", '"days?"'), wanted), [
        `"pay" needs ${message}.`,
      ]);
    });
  }

  it("has a hover that says how two schemas of one name differ", () => {
    const editor = editorWith({
      "workflows/child.yaml": `schemas: { Terms: { days: int } }
input-schema: { terms: Terms }
cells: { start: { id: use, schema: { input: { terms: Terms } } } }
pipeline: [start]`,
      "workflows/a.yaml": `schemas: { Terms: { days: int, fee: int } }
cells:
  start: { id: make, schema: { output: { terms: Terms } } }
  pay: child
pipeline: [start, pay]`,
    });
    const { value } = hoverAt(editor.at("a", "output te|rms")).contents;
    assert.match(value, /look alike, and differ\n- from .*`Terms: [-+] fee: int`/);
  });

  it("names the field of an example that is wrong", () => {
    const text = `schemas: { Line: { sku: string, count: int } }
input-schema: { lines: "Line[]" }
cells:
  start:
    id: a
    schema: { input: { lines: "Line[]" } }
    examples: [{ input: { lines: [{ sku: a, count: 1 }, { sku: b, count: x }] } }]
pipeline: [start]`;
    assert.deepEqual(
      findingsOf({ "workflows/a.yaml": text }, "workflows/a.yaml").map(({ message }) => message),
      ['This example\'s "input" has a "lines[1].count" that is not int.'],
    );
  });
});

describe("diff in a YAML project", () => {
  const manifest = `schemas:
  Cents: int
  NewTask:
    title: string
    state: '"open" | "done"'
    parts: "{ name: string; cost: Cents }[]"
    paid: '{ by: "card"; last: string } | { by: "cash" }'
    below: NewTask[]
input-schema: { task: NewTask }
cells:
  start: { id: a, schema: { input: { task: NewTask }, output: { count: int } } }
  save: { id: b, schema: { input: { task: NewTask } } }
pipeline: [start, save]`;
  let where;
  before(() => (where = project({ "workflows/w.yaml": manifest })));
  const textAfter = async (from, to) => {
    where.write({ "workflows/w.yaml": manifest.replace(from, to) });
    return diff.describe((await diff.run({ ref: "HEAD" }, { cwd: where.root })).data);
  };

  it("tells of a named schema once, and names the cells that use it", async () => {
    assert.equal(
      await textAfter("title: string", "title: string\n    urgent: boolean"),
      `Schemas since HEAD:
  NewTask: + urgent: boolean
Contracts since HEAD:
  changed a (input), through NewTask
  changed b (input), through NewTask
  changed the workflow w (input), through NewTask
Cells to build again:
  a
  b`,
    );
  });

  for (const [from, to, line] of [
    ["Cents: int", "Cents: int & Min<0>", "Cents: int → int & Min<0>"],
    ["name: string; ", "", "NewTask: - parts[].name: string"],
    ["name:", "name?:", "NewTask: parts[].name: required → optional"],
    ['"done"', '"done" | "late"', 'NewTask: state: + "late"'],
    ["last: string", "last: int", 'NewTask: paid[by="card"].last: string → int'],
    ["title: string", "title: string | null", "NewTask: title: + null"],
    ["title: string", 'title: string & Doc<"Short.">', 'NewTask: title: no doc → doc "Short."'],
    [
      "below: NewTask[]",
      "below: NewTask[] & MaxItems<3>",
      "NewTask: below: NewTask[] → NewTask[] & MaxItems<3>",
    ],
    ["count: int", "count: Cents", "output: count: int → Cents"],
  ]) {
    it(`says ${line}`, async () => {
      const lines = (await textAfter(from, to)).split("\n").map((it) => it.trim());
      assert.deepEqual([...new Set(lines.filter((it) => it.includes(": ")))], [line]);
    });
  }
});
