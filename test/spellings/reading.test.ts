import assert from "node:assert/strict";
import fc from "fast-check";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { LIMITS } from "../../src/syntax/limits.js";
import { checkFiles } from "../support/manifests.js";
import { catalogFor, chain, codesIn, digestsIn, findingsIn, JSON_FILE, YAML } from "./support.js";

const CHECKOUT = `id: checkout
doc: Charges the cart, and has large orders reviewed.

schemas:
  Line:
    sku: string & MinLength<1>
    quantity: int & Min<1>
    note?: string

cells:
  start:
    id: cart/total
    doc: Adds up the cart.
    schema:
      input: { lines: Array<Line> }
      output: { total: int }
    examples:
      - input: { lines: [] }
        output: { total: 0 }
  review:
    id: cart/review
    doc: Files the order for a person to look at.
    schema:
      input: { total: int }
  pay:
    id: cart/pay
    doc: Charges the card.
    schema:
      input: { total: int }
      output:
        per-transition:
          paid: { receipt: string }
          declined:
            reason: '"expired" | "no-funds"'

edges:
  start: { large: review, default: pay }
  review: pay
  pay: { paid: end, declined: error }

dispatches:
  start:
    large: data.total > 1000
`;
const ONE_CELL = "cells:\n  start:\n    id: t/a\n    schema: {}\n";

describe("a manifest in YAML or JSON", () => {
  it("is read with its outcomes and predicates", () => {
    assert.deepEqual(findingsIn({ [YAML]: CHECKOUT }), []);
    const { steps } = catalogFor({ [YAML]: CHECKOUT }).workflowIn(YAML);
    assert.deepEqual([...steps.get("pay").cell.output.schemas.keys()], ["paid", "declined"]);
    assert.equal(steps.get("start").dispatches[0].predicate.text, "data.total > 1000");
  });

  it("has exact ranges, inside types and predicates too, and words without colons", () => {
    const findings = checkFiles({
      [YAML]: `
cells:
  start:
    id: é/🍄
    schema:
      output: { total: int, valid: boolean, tags: '"it''s" | Array<strng>' }
#                                                                  ^^^^^ bad-schema
  pay:
    id: t/pay
    requirs: [db]
#   ^^^^^^^ misspelt-key
    schema:
      input:
        totl: int
#       ^^^^ missing-key via start > pay
edges:
  start: { 404: pay, no: end }
  pay: end
dispatches:
  start:
    404: >-
      data.valid &&
        data.toal > 1
#            ^^^^ unproduced-key
    no: true
`,
    });
    assert.match(findings[2].message, /^"pay" needs "totl", but the path "start" > "pay" does/);
    assert.match(findings[2].message, /Did you mean "total"\?$/);
  });

  it("has exact ranges in JSON, past comments and escapes", () => {
    checkFiles({
      [JSON_FILE]: String.raw`{ /* mine */ "$schema": "./manifest.json",
  "cells": { "start": { "id": "t/a", "schema": { "input": { "a": "\"\u00e9\" | nul" } } }, },
//                                                                             ^^^ bad-schema
  "pipeline": ["start"],
  "pipeline": [] }
//^^^^^^^^^^ duplicate-key
`,
    });
  });

  it("shows a misfit as a type and as JSON", () => {
    const [{ message }] = findingsIn(chain({ email: "string | null" }, { email: "string" }));
    assert.match(
      message,
      /to be \{ email: string \}, but "start" gives \{ email: string \| null \}/,
    );
    assert.match(message, /It may give \{"x": \{"email": null\}\}/);
    assert.match(findingsIn(chain('Keyword<"a">', "int"))[0].message, /the keyword "a"/);
  });

  it("mixes with the other spellings, and each finding is worded for its own file", () => {
    const findings = checkFiles({
      [YAML]: `
cells: { start: t/give }
fragments:
  tail: { ref: fragments/tail.edn, as: take, exits: { done: end } }
edges: { start: take }`,
      "contracts/give.JSON": '[{ "id": "t/give", "schema": { "output": { "n": "string" } } }]',
      "fragments/tail.edn": `{:entry :in :exits [:done] :edges {:in :_exit/done}
        :cells {:in {:id :t/take :schema {:input {:n :int}}}}}
        ;;                                        ^^ type-mismatch`,
    });
    assert.match(findings[0].message, /^:take needs :n to be :int/);
    assert.equal(findings[0].related[0].message, '"start" gives "n" here.');
  });

  it("holds examples to keywords and sets, which it cannot spell", () => {
    const withExample = (input) => ({
      [YAML]: `cells:\n  start:\n    id: t/a\n    examples: [{ input: ${input} }]
    schema: { input: { k: 'Keyword<"a" | "b">', s: Set<uuid> } }\npipeline: [start]`,
    });
    assert.deepEqual(codesIn(withExample("{ k: a, s: [] }")), []);
    assert.deepEqual(codesIn(withExample("{ k: c, s: [] }")), ["bad-example"]);
    assert.deepEqual(codesIn(withExample("{ k: a, s: [nine] }")), ["bad-example"]);
  });
});

describe("an ordinary YAML file", () => {
  const digests = (text, file = YAML) => digestsIn(manifestsInMemory({ [file]: text }));

  it("means the same with a BOM, CRLF, markers or another extension", () => {
    const expected = digests(CHECKOUT);
    assert.equal(expected.length, 3);
    const forms = [
      `\ufeff${CHECKOUT}`,
      CHECKOUT.replaceAll("\n", "\r\n"),
      CHECKOUT.replaceAll("\n", "\r"),
      `---\n${CHECKOUT}---\n`,
    ];
    for (const text of forms) {
      assert.deepEqual([findingsIn({ [YAML]: text }), digests(text)], [[], expected]);
    }
    assert.deepEqual(digests(CHECKOUT, "workflows/sub/MAIN.YML"), expected);
  });

  it("may share parts by anchors and merge keys", () => {
    const shared = `x-base: &base { id: t/base, doc: D, schema: { input: &in { n: int } } }
cells:\n  start: { <<: *base, id: t/a }\n  b: { id: t/b, schema: { input: *in } }\npipeline: [start, b]`;
    const plain = `cells:\n  start: { id: t/a, doc: D, schema: { input: { n: int } } }
  b: { id: t/b, schema: { input: { n: int } } }\npipeline: [start, b]`;
    assert.deepEqual([findingsIn({ [YAML]: shared }), digests(shared)], [[], digests(plain)]);
  });

  const bomb = Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const deep = Array.from({ length: 300 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}]`);
  const FAULTS = [
    ["bad-value", /take no for false/, "    params: { country: no }"],
    ["bad-value", /010 for an octal number. Write 10/, "    params: { code: [010] }"],
    ["syntax", /second YAML document/, "---\nid: other"],
    ["syntax", /merge-conflict marker/, "<<<<<<< HEAD\nid: a\n=======\nid: b\n>>>>>>> theirs"],
    ["syntax", /code fence/, "```"],
    ["syntax", /curly quotes/, "id: “main”"],
    ["syntax", /no-break space/, "id:\u00a0main"],
    ["syntax", /no-break space/, "cells:\n  - id:\u00a0pay\n    doc: Pays."],
    ["syntax", /is a tab/, "\tdoc: x"],
    ["syntax", /leading ! as a tag/, "dispatches:\n  start:\n    a: !data.x"],
    ["syntax", /closing quote/, 'schemas:\n  A: "a" | "b"'],
    ["syntax", /write Array<T>/, "schemas: { A: string[] }"],
    ["syntax", /No anchor &self/, "x-a: &self [*self]"],
    ["limit", /Aliases stand for more/, `x-0: &a0 lol\n${bomb.join("\n")}`],
    ["limit", /nested more than/, `x-0: &a0 1\n${deep.join("\n")}`],
    ["limit", /nested more than/, `x-0: ${"[".repeat(100_000)}`],
    ["limit", /characters/, `#${"x".repeat(LIMITS.yamlCharacters)}`],
  ];
  for (const [code, message, text] of FAULTS) {
    it(`gets one ${code} that matches ${message}`, () => {
      const findings = findingsIn({ [YAML]: `${ONE_CELL}${text}\npipeline: [start]\n` });
      assert.deepEqual(
        findings.map((it) => it.code),
        [code],
      );
      assert.match(findings[0].message, message);
    });
  }

  it("is left alone where it is another tool's, broken or not", () => {
    const others = {
      "workflows/ci.yml": "name: CI\non: push\njobs:\n  start:\n    pipeline: x",
      "workflows/flow.json": '{"id": "1", "nodes": [], "edges": [{"start": 1}]}',
      "workflows/chart.yaml": "{{- if .Values.x }}\nkind: Job\n---\nid: [",
      "workflows/tool.yaml": "id: align\ndoc: Aligns.\nsteps: { a: { schema: x } }",
      "workflows/diagram.json": '{"cells": [{"id": "a", "start": 1}]}',
      "workflows/empty.yaml": "",
      "contracts/Token.json": '[{"name": "mint", "inputs": [], "outputs": []}]',
      "contracts/api.yaml": "openapi: 3.1.0\nid: x\nschema: { input: y }",
    };
    for (const [file, text] of Object.entries(others)) {
      assert.deepEqual(findingsIn({ [file]: text }), [], file);
    }
    assert.deepEqual(catalogFor(others).workflows(), []);
  });

  it("never throws on mutated text, and keeps every range inside the file", () => {
    const json = chain({ "a?": '"x" | int[]' }, { $jsonSchema: { type: "object" } }, "data.x.a");
    const scraps = fc.constantFrom("", ..."{}[]:,\"'#&*!|>?-\n\t\\<".split(""), "- ", ": ", "? ");
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), scraps), { minLength: 1, maxLength: 4 });
    const files = fc.constantFrom([YAML, CHECKOUT], [JSON_FILE, json[JSON_FILE]]);
    const property = fc.property(files, edits, ([file, original], changes) => {
      const text = changes.reduce((it, [place, cut, scrap]) => {
        return it.slice(0, place % it.length) + scrap + it.slice((place % it.length) + cut);
      }, original);
      const lines = text.split("\n");
      for (const { range } of findingsIn({ [file]: text })) {
        assert.ok(range.end.character <= lines[range.end.line].length);
      }
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) });
  });
});
