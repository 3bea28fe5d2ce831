import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { checkPaths } from "../../src/project/check-paths.js";
import { quoteOf } from "../../src/project/contract/quotes.js";
import { manifestsOnDisk } from "../../src/project/manifest-files.js";
import { openProject } from "../../src/project/project.js";
import { readSettings } from "../../src/project/settings.js";
import { readInput } from "../../src/run/input-file.js";
import { readManifests } from "../../src/runtime/read-manifests.js";
import { digestsIn } from "../spellings/support.js";
import { project } from "../support/project.js";
import { SAVINGS } from "./support.js";

const folder = (files) => project(files, { git: false });
const findingsIn = async ({ root }) => (await checkPaths([], root)).findings;
const digestsOf = ({ root }) => digestsIn(manifestsOnDisk(root, openProject(root).folders), root);

// An astral character, a decomposed accent and a script with marks stand before the one fault.
const [ID, KEY, DOC] = ["🍄/cafe\u0301", "कीमत", "Größe.\nZwei."];
const MANIFESTS = {
  edn: `;; Größe\n{:id :main :pipeline [:start]\n\t:cells {:start {:doc "${DOC}"
\t\t:id :${ID} :schema {:input {:${KEY} :int}} :requirs []}}}\n`,
  yaml: `# Größe\nid: main\npipeline:\t[start]\nx-doc: &doc |-\n  Größe.\n  Zwei.\ncells:\n  start:
    { <<: { doc: *doc }, id: ${ID}, schema: { input: { ${KEY}: int } }, requirs: [] }\n`,
  json: `// Größe\n{"id": "main", "pipeline": ["start"],\n\t"cells": {"start": {"doc": ${JSON.stringify(DOC)},
\t\t"id": "${ID}", "schema": {"input": {"${KEY}": "int"}}, "requirs": [],}}}\n`,
};
const INPUTS = {
  json: `{\n\t// Größe\n\t"${KEY}": ["${ID}", 1.5, null], /* own */ "__proto__": {},\n}\n`,
  YML: `# Größe\n${KEY}: [${ID}, 1.5, null]\n__proto__: {}\n`,
  edn: `;; Größe\n{:${KEY} ["${ID}" 1.5 nil]\n :__proto__ {}}\n`,
};

describe("a file, however it is saved", () => {
  const digests = digestsOf(folder({ "workflows/main.edn": MANIFESTS.edn }));

  for (const [way, saved] of Object.entries(SAVINGS)) {
    it(`gives the same contracts, ranges, settings and input with ${way}`, async () => {
      for (const [spelling, text] of Object.entries(MANIFESTS)) {
        const where = folder({ [`workflows/é/MAIN.${spelling.toUpperCase()}`]: saved(text) });
        const marked = (await findingsIn(where)).map(({ range: { start, end } }) =>
          text.split("\n")[start.line].slice(start.character, end.character),
        );
        assert.match(marked.join(), /^(:requirs|requirs|"requirs")$/);
        assert.deepEqual([digestsOf(where), digests.length], [digests, 1]);
        assert.equal(Object.values(readManifests(where.root))[0].replaceAll("\r", ""), text);
      }
      for (const [extension, text] of Object.entries(INPUTS)) {
        const input = `in.${extension}`;
        assert.deepEqual(readInput(folder({ [input]: saved(text) }).root, { input }), {
          [KEY]: [ID, 1.5, null],
          ["__proto__"]: {},
        });
      }
      const settings = saved(`// Ours\n{\n\t"paths": { "cells": "${KEY}" },\n}\n`);
      assert.equal(readSettings(folder({ "mycelium.json": settings }).root).paths.cells, KEY);
    });
  }

  it("is found once through links, by the tools and by the library alike", async () => {
    const sound = (id) => `{:id :${id} :cells {:start {:id :t/a :schema {}}} :pipeline [:start]}`;
    const where = folder({ "kept/a.edn": sound("a"), "more/b.edn": sound("b") });
    mkdirSync(where.path("workflows/folder.edn"), { recursive: true });
    const links = {
      "a.edn": "../kept/a.edn",
      more: "../more",
      round: ".",
      self: "self",
      gone: "x",
    };
    for (const [link, target] of Object.entries(links)) {
      symlinkSync(target, where.path(`workflows/${link}`));
    }
    const files = ["workflows/a.edn", "workflows/more/b.edn"];
    assert.deepEqual(await checkPaths([], where.root), { files, findings: [] });
    assert.deepEqual(Object.keys(readManifests(where.root)), files);
  });

  it("has its section found, whichever way the heading's accent is stored", () => {
    const { root } = folder({ "a.md": "# कीमत\nOne\n# कमत\nTwo\n# Cafe\u0301\nThree" });
    assert.equal(quoteOf(root, "a.md#कमत").text, "# कमत\nTwo");
    assert.equal(quoteOf(root, "a.md#caf\u00e9").text, "# Cafe\u0301\nThree");
  });
});

describe("an ambiguous file", () => {
  const FAULTS = [
    [/curly quotes/, (text) => text.replace(/"([^"]*)"/g, "“$1”")],
    [/merge-conflict/, (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> theirs\n`],
    [/code fence/, (text) => `Here it is:\n\n\`\`\`json\n${text}\`\`\`\n`],
    [/second \w+ document|outside the manifest/, (text, gap = "") => text + gap + text],
    [/Save the file as UTF-8/, (text) => Buffer.from(text, "latin1")],
  ];
  const WHOLE = {
    edn: '{:doc "é" :cells {:start {:id :t/a :schema {}}} :pipeline [:start]}\n',
    yaml: 'doc: "é"\ncells: { start: { id: t/a, schema: {} } }\npipeline: [start]\n',
    json: '{"doc": "é", "cells": {"start": {"id": "t/a", "schema": {}}}, "pipeline": ["start"]}\n',
  };

  for (const [cause, spoil] of FAULTS) {
    it(`is refused with ${cause}, as a manifest, as settings and as input`, async () => {
      for (const [spelling, text] of Object.entries(WHOLE)) {
        const input = `workflows/main.${spelling}`;
        const where = folder({ [input]: spoil(text, spelling === "yaml" ? "---\n" : "") });
        const findings = await findingsIn(where);
        assert.equal(findings.length, 1, input);
        assert.match(findings[0].message, cause);
        assert.throws(() => readInput(where.root, { input }), { code: "usage", message: cause });
      }
      const { root } = folder({ "mycelium.json": spoil('{ "model": "é" }\n') });
      assert.throws(() => readSettings(root), { code: "bad-settings", message: cause });
    });
  }

  for (const [input, text, message] of [
    ["in.yaml", "country: no", /^Correct in.yaml:1:10: .* take no for false/],
    ["in.yaml", "zip: [010]", /010 for an octal number/],
    ["in.edn", "{:zip 010}", /010 is octal to Clojure/],
    ["in.json", '{"zip": 010}', /cannot start with 0/],
    ["in.json", '{"a": 1,\n "a": 2}', /^Correct in.json:2:2: "a" is given twice/],
    ["in.json", "// Later", /must hold a JSON object, and holds nothing/],
    ["in.txt", "{'a': 1}", /double quotes/],
  ]) {
    it(`names the cause in the input ${JSON.stringify(text)}`, () => {
      assert.throws(() => readInput(folder({ [input]: text }).root, { input }), { message });
    });
  }

  it("is not one that holds U+FFFD itself, short or long", () => {
    for (const data of [{ a: "\ufffd" }, { a: "\ufffd", b: "x".repeat(1_100_000) }]) {
      const { root } = folder({ "in.json": JSON.stringify(data) });
      assert.deepEqual(readInput(root, { input: "in.json" }), data);
    }
  });

  it("names the cause in --data too, which may hold comments", () => {
    assert.deepEqual(readInput(".", { data: '\ufeff{"a": 1 /* one */}' }), { a: 1 });
    assert.throws(() => readInput(".", { data: "{“a”: 1}" }), /--data:1:2: These are curly/);
  });
});
