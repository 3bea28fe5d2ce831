import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { convert } from "../../src/manifest/convert/convert.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { sourceTypesText } from "../../src/manifest/source-types.js";
import { contractOf } from "../../src/project/contract/contract.js";
import { docOf, resolved } from "../../src/schema/parts.js";
import { printSchema } from "../../src/schema/print.js";
import { summarizeType } from "../../src/schema/short/print.js";
import { TypeWriter } from "../../src/schema/typescript.js";

const TYPES = `schemas:
  Cents: int & Min<0> & Brand<"Cents"> & Doc<"Whole US cents.">
  Dollars: number & Brand<"Dollars">
  Sku: string & Doc<"As on the shelf.">
  Task:
    $doc: Something to do.
    id: Sku
    title?: string & Doc<"One line.">
    body: string
    pin: Secret<string>
    fee: Cents
    parent?: Pick<Task, "id" | "parent">
  Summary: Omit<Task, "body">
  Shut: 'Closed<{ a: int; b: int }>'
`;

/** A workflow in which one cell gives `v` and the next reads it. */
function handOver(given, wanted, more = "") {
  return `id: shop
cells:
  start: { id: shop/give, doc: Gives., schema: { output: { v: ${JSON.stringify(given)} } } }
  take: { id: shop/take, doc: Takes., schema: { input: { v: ${JSON.stringify(wanted)} } } }
pipeline: [start, take]
${more}`;
}

const SHOP = "workflows/shop.yaml";
const filesWith = (shop, types = TYPES) => ({ "contracts/types.yaml": types, [SHOP]: shop });
const catalogOf = (files) => new Catalog(manifestsInMemory(files));
const findingsOf = (files, file = SHOP) => checkFile(catalogOf(files), file);
const codesOf = (files, file = SHOP) => findingsOf(files, file).map(({ code }) => code);
const digestsIn = (catalog) =>
  [...catalog.workflows()[0].steps.values()].map((step) => contractOf("", step).digest);
const digestsOf = (files) => digestsIn(catalogOf(files));
const schemaOf = (type) =>
  catalogOf(filesWith(handOver(type, type)))
    .workflowIn(SHOP)
    .steps.get("take").cell.input.entries[0].schema;

describe("schemas of the whole project", () => {
  it("keeps the digests of cells whose schemas move to contracts/", () => {
    const own = { [SHOP]: handOver("Task", "Summary", TYPES) };
    const shared = filesWith(handOver("Task", "Summary"));
    assert.deepEqual(
      [...codesOf(own), ...codesOf(shared), ...codesOf(shared, "contracts/types.yaml")],
      [],
    );
    assert.deepEqual(digestsOf(shared), digestsOf(own));
  });

  it("changes the digests of exactly those that use a change", () => {
    const changed = (from, to) => {
      const shop = handOver("Task", "Summary");
      const before = digestsOf(filesWith(shop));
      return digestsOf(filesWith(shop, TYPES.replace(from, to))).map((it, at) => it !== before[at]);
    };
    assert.deepEqual(changed("body: string", "body: int"), [true, false]);
    assert.deepEqual(changed("Dollars: number", "Dollars: int"), [false, false]);
    assert.deepEqual(changed("US cents", "euro cents"), [true, true]);
    assert.deepEqual(changed(' & Doc<"As on the shelf.">', ""), [false, false]);
  });

  it("lets a workflow's own name win, but not inside a shared schema", () => {
    const files = filesWith(handOver("Task", "{ id: Sku }", "schemas: { Sku: int }"));
    assert.deepEqual(codesOf(files), ["type-mismatch"]);
  });

  it("reads names that use each other across files and spellings", () => {
    const files = {
      ...filesWith(handOver("Tree", "Tree"), "schemas: { Tree: { kids: Forest } }"),
      "contracts/forest.edn": "{:schemas {:Forest [:vector :Leafy]}}",
      "contracts/leaf.json": '{"$schema": "x", "schemas": {"Leafy": "Tree | null"}}',
    };
    assert.deepEqual(codesOf(files), []);
    const circle = { ...files, "contracts/types.yaml": "schemas: { Tree: Leafy }" };
    assert.match(findingsOf(circle)[0].message, /stands for itself/);
  });

  it("refuses a name that two files define differently, and takes one that they agree on", () => {
    const files = (type) => ({
      ...filesWith(handOver("Dollars", "Dollars")),
      "contracts/more.yaml": `schemas:\n  Dollars: ${type}`,
    });
    assert.deepEqual(codesOf(files('number & Brand<"Dollars">')), []);
    assert.deepEqual(codesOf(files("string"), "contracts/more.yaml"), ["schema-conflict"]);
    const [{ message }] = findingsOf(
      {
        ...files("string"),
        "contracts/more.yaml": "schemas: { Shut: 'Closed<{ a: int; b: string }>' }",
      },
      "contracts/more.yaml",
    );
    assert.match(message, /From here to there: b: string → int\./);
    const use = findingsOf(files("string")).find(({ file }) => file === SHOP);
    assert.equal(use.severity, "error");
    assert.match(use.message, /defined differently in contracts\/\w+.yaml and contracts\/\w+.yaml/);
  });

  it("adds keys to a closed selection behind a name, wherever that is defined", () => {
    const types = `${TYPES}  More: 'Alias & { c: int }'\n  Alias: Part\n  Part: Omit<Shut, "a">\n`;
    const ring = `  Node: 'Closed<{ id: int; next?: Stub & { c: int } }>'\n  Stub: Pick<Node, "id">\n`;
    for (const [given, wanted] of [
      ["Closed<{ b: int; c: int }>", "More"],
      ["Closed<{ b: int; c: int }>", "Part & { c: int }"],
      ["Closed<{ id: int; next: Closed<{ id: int; c: int }> }>", "Node"],
    ])
      assert.deepEqual(codesOf(filesWith(handOver(given, wanted), types + ring)), [], wanted);
  });

  it("tells a workflow of a fault in the file whose names it uses", () => {
    const blamed = (types, type = "Sku") =>
      findingsOf(filesWith(handOver(type, type), types)).map(({ file, code }) => `${file} ${code}`);
    assert.deepEqual(blamed("schemas: { Sku: strng }"), ["contracts/types.yaml bad-schema"]);
    assert.deepEqual(blamed("schemas: { Sku: [string"), ["contracts/types.yaml syntax"]);
    assert.deepEqual(blamed("schemas: { Sku: [string", "int"), []);
  });

  it("reads its users again when the file changes, appears or goes", () => {
    const files = {
      [SHOP]: "cells: { start: shop/give, take: shop/take }\npipeline: [start, take]",
      "contracts/cells.yaml": `- { id: shop/give, doc: G., schema: { output: { v: Sku } } }
- { id: shop/take, doc: T., schema: { input: { v: string } } }`,
    };
    const now = () => manifestsInMemory(files);
    const catalog = new Catalog({
      ...now(),
      list: (kind) => now().list(kind),
      read: (file) => files[file],
    });
    const after = (text) => {
      if (text) files["contracts/types.yaml"] = text;
      else delete files["contracts/types.yaml"];
      catalog.forget("contracts/types.yaml");
      return checkFile(catalog, SHOP).map(({ code }) => code);
    };
    assert.deepEqual(after(), ["bad-schema"]);
    assert.deepEqual(after("schemas: { Sku: string }"), []);
    assert.deepEqual(after("schemas: { Sku: int }"), ["type-mismatch"]);
    assert.deepEqual(after(), ["bad-schema"]);
  });

  it("converts without loss, and keeps the names", () => {
    let files = filesWith(handOver("Task", 'Pick<Task, "id" | "fee"> & { body: string }'));
    const digests = digestsOf(files);
    for (const to of ["edn", "json", "yaml"]) {
      const { rewrites, losses } = convert(manifestsInMemory(files), Object.keys(files), to);
      assert.deepEqual(
        losses.map(({ message }) => message),
        [],
      );
      files = Object.fromEntries(rewrites.map(({ to, text }) => [to, text]));
      assert.deepEqual(digestsOf(files), digests, to);
    }
    assert.match(files[SHOP], /Pick<Task, "id" \| "fee"> & \{ body: string \}/);
    for (const line of TYPES.split("\n").filter((it) => /Brand|Omit|Doc|\$doc/.test(it))) {
      assert.ok(
        files["contracts/types.yaml"].includes(line.trim()),
        `${line} in ${files["contracts/types.yaml"]}`,
      );
    }
  });
});

describe("brands", () => {
  const verdictOf = (given, wanted) =>
    findingsOf(filesWith(handOver(given, wanted)))
      .map(({ message }) => message.split("\n")[0])
      .join();

  it("refuses one brand as another at any depth, and names both and the field", () => {
    for (const [shape, field] of [
      ["%", "v"],
      ["% | null", "v"],
      ["% & Max<9>", "v"],
      ["{ lines: { price?: % }[] }", "v.lines[].price"],
      ["Record<string, %>", "v[]"],
      ["[string, %]", "v[1]"],
      ["{ a: int } & { b: % }", "v.b"],
      ['{ k: "a"; n: % } | { k: "b"; n: string }', "v.n"],
      ['Pick<{ a: %; b: int }, "a">', "v.a"],
    ]) {
      const said = verdictOf(shape.replace("%", "Cents"), shape.replace("%", "Dollars")).replaceAll(
        '"',
        "",
      );
      assert.equal(said, `take needs ${field} to be Dollars, but start gives Cents.`, shape);
    }
  });

  it("lets a brand into a plain reader, its own, or a union that has it", () => {
    for (const wanted of ["int", "Cents", "Dollars | Cents", 'number & Brand<"Cents">']) {
      assert.equal(verdictOf("Cents", wanted), "", wanted);
    }
    assert.equal(verdictOf("null", "Cents | null"), "");
  });

  it("warns of a step without the brand, and not of the workflow's input", () => {
    assert.deepEqual(codesOf(filesWith(handOver("number", "Dollars"))), ["brand-unproven"]);
    const from = (type) =>
      codesOf(
        filesWith(
          handOver("int", "Dollars", `schema: { input: { v: ${type} } }`).replace(
            "output: { v",
            "output: { w",
          ),
        ),
      );
    assert.deepEqual([from("number"), from("Cents")], [[], ["brand-mismatch"]]);
  });

  it("leaves the name Date to a schema that has it", () => {
    const own = { kind: "ref", name: "Date", resolve: () => schemaOf("string") };
    const typesOf = (...members) => new TypeWriter().type({ kind: "or", members });
    assert.equal(typesOf(own), "Date");
    assert.equal(typesOf(own, schemaOf("Date")), "Date | globalThis.Date");
    assert.equal(typesOf(schemaOf("Date"), own), "Date | Date2");
  });

  it("generates types with docs, and a mark that no literal needs", () => {
    const writer = new TypeWriter();
    writer.type(schemaOf("[Cents, Sku]"));
    assert.deepEqual(writer.declarations(), [
      '/** Whole US cents. */\nexport type Cents = number & { readonly __brand?: "Cents" };',
      "/** As on the shelf. */\nexport type Sku = string;",
    ]);
    assert.equal(docOf(schemaOf("Task")), "Something to do.");
  });
});

describe("Pick and Omit", () => {
  it("keeps what the keys and the map say", () => {
    for (const [type, same] of [
      [
        'Pick<Task, "title" | "pin" | "fee">',
        '{ title?: string & Doc<"One line.">; pin: Secret<string>; fee: Cents }',
      ],
      ['Omit<Shut, "a"> & { c: int }', "Closed<{ b: int; c: int }>"],
      ['Pick<Open<{ a: int; b: int }>, "a">', "Open<{ a: int }>"],
      ['Omit<Summary & { x: int }, "parent" | "title" | "pin" | "fee">', "{ id: Sku; x: int }"],
    ]) {
      assert.equal(printSchema(resolved(schemaOf(type))), printSchema(schemaOf(same)), type);
    }
    const written = 'Omit<Shut, "a"> & { c: int }';
    assert.equal(summarizeType(schemaOf(written)), written);
  });

  it("says what is wrong", () => {
    for (const [type, message] of [
      ['Pick<Task, "titel">', /no key "titel" in Task. Did you mean "title"\?/],
      ['Omit<Shut, "zebra">', /It has a, b\./],
      ['Pick<Cents, "a">', /Cents is not one/],
      ['Omit<{ a: int }, "a">', /leaves no key/],
      ["Pick<Task, id>", /should be like/],
      ["Loop", /stands for itself/],
    ]) {
      const own = type === "Loop" ? `schemas: { Loop: 'Pick<Loop, "a">' }` : "";
      const findings = findingsOf(filesWith(handOver(type, "unknown", own)));
      assert.equal(findings.length, 1, type);
      assert.match(findings[0].message, message);
    }
  });

  it("selects from a type of the project's code, whose keys keep their original types", () => {
    const properties = { id: { type: "string" }, body: { type: "string" } };
    const schema = { type: "object", properties, required: ["id", "body"] };
    const stored = {
      file: "src/a.ts",
      isValidator: false,
      notCarried: [],
      schema,
      files: {},
      packages: {},
    };
    const types = 'schemas:\n  Note: { $from: "src/a.ts#Note" }\n  Brief: Omit<Note, "body">';
    const files = {
      ...filesWith(handOver("Note", "Brief"), types),
      "contracts/source-types.json": sourceTypesText(new Map([["src/a.ts#Note", stored]])),
    };
    assert.deepEqual(codesOf(files), []);
    const writer = new TypeWriter([], () => '"../a.js"');
    writer.type(catalogOf(files).workflowIn(SHOP).steps.get("take").cell.input);
    assert.ok(writer.declarations().includes('export type Brief = {\n  id: Note["id"];\n};'));
  });

  it("stands for a whole input or output", () => {
    const shop = `cells:
  start: { id: a/b, doc: G., schema: { output: 'Summary & { x: int }' } }
  take: { id: a/c, doc: T., schema: { input: 'Pick<Task, "id"> & { x: int }' } }
pipeline: [start, take]`;
    assert.deepEqual(codesOf(filesWith(shop)), []);
    assert.deepEqual(codesOf(filesWith(shop.replace('"id"', '"body"'))), ["missing-key"]);
  });
});
