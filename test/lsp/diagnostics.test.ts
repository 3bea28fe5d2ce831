import assert from "node:assert/strict";
import { project } from "../support/project.js";
import { editorOn, stopServers } from "./client.js";
import { ORDER, ORDER_AND_SHIP, ORDER_FILE, SHIP, SHIP_FILE } from "./manifests.js";

const withoutGit = (files, name) => project(files, { git: false, name });
const MISSPELT = ORDER.replace(":input {:total", ":input {:totl");

describe("the language server's diagnostics", () => {
  afterEach(stopServers);

  it("underlines a missing key before the file is saved, and says how to mend it", async () => {
    const editor = await editorOn(withoutGit({ [ORDER_FILE]: ORDER }));
    await editor.type(ORDER_FILE, MISSPELT);
    const [found] = await editor.underlines(ORDER_FILE, "missing-key", "near-key");
    assert.equal(found.text, ":totl");
    assert.equal(found.severity, 1);
    assert.match(found.message, /:start > :pay/);
    assert.match(found.message, /:cart, :total/);
    assert.match(found.message, /Did you mean :total\?/);

    await editor.close(ORDER_FILE);
    await editor.underlines(ORDER_FILE);
  });

  it("underlines a misfit type, an unknown target and an unreachable cell", async () => {
    const editor = await editorOn(withoutGit({ [ORDER_FILE]: ORDER }));
    await editor.type(ORDER_FILE, ORDER.replace(":output {:total :int", ":output {:total :string"));
    const [misfit] = await editor.underlines(ORDER_FILE, "type-mismatch");
    assert.equal(misfit.range.start.line, 6);
    assert.equal(misfit.relatedInformation[0].location.range.start.line, 3);

    await editor.type(ORDER_FILE, ORDER.replace(":pay :end", ":pay :ned"));
    assert.equal((await editor.underlines(ORDER_FILE, "unknown-target"))[0].text, ":ned");
    await editor.type(ORDER_FILE, ORDER.replace(":start :pay", ":start :end"));
    assert.equal((await editor.underlines(ORDER_FILE, "unreachable-cell"))[0].text, ":pay");
  });

  it("keeps ranges exact after emoji and CRLF, in a folder with an awkward name", async () => {
    const text = MISSPELT.replace(":schema {:input {:totl", '#_"🍄é" $&').replaceAll("\n", "\r\n");
    const editor = await editorOn(withoutGit({ [ORDER_FILE]: `\ufeff${text}` }, "it's #1 é 100%"));
    assert.equal((await editor.underlines(ORDER_FILE, "missing-key", "near-key"))[0].text, ":totl");
  });

  it("carries an unsaved change into a fragment, and points back at the producer", async () => {
    const editor = await editorOn(withoutGit({ [ORDER_FILE]: ORDER_AND_SHIP, [SHIP_FILE]: SHIP }));
    await editor.type(ORDER_FILE, ORDER_AND_SHIP.replace(":receipt :string", ":receipt :int"));
    const [found] = await editor.underlines(SHIP_FILE, "type-mismatch");
    assert.equal(found.relatedInformation[0].location.uri, editor.uri(ORDER_FILE));

    await editor.type(SHIP_FILE, SHIP.replace(":receipt :string", ":receipt :int"));
    await editor.underlines(SHIP_FILE);
  });

  it("reports a fault in a fragment once, however many workflows use it", async () => {
    const editor = await editorOn(
      withoutGit({
        [ORDER_FILE]: ORDER_AND_SHIP,
        "workflows/reorder.edn": ORDER_AND_SHIP.replace(":id :order\n", ":id :reorder\n"),
        [SHIP_FILE]: SHIP.replace(":parcel :string", ":parcel :strng"),
      }),
    );
    assert.equal((await editor.underlines(SHIP_FILE, "bad-schema"))[0].text, ":strng");
  });

  it("warns of a resource until the project declares it", async () => {
    const shop = withoutGit({
      [ORDER_FILE]: ORDER.replace(':doc "Takes', ":requires [:bank] $&"),
      "src/resources.ts": "export interface Resources { db: unknown }",
    });
    const editor = await editorOn(shop);
    const [found] = await editor.underlines(ORDER_FILE, "undeclared-resource");
    assert.deepEqual([found.text, found.severity], [":bank", 2]);
    shop.write({ "src/resources.ts": "export interface Resources { bank: unknown }" });
    await editor.noticed("src/resources.ts");
    await editor.underlines(ORDER_FILE);
  });

  it("checks every project in the workspace, and leaves other EDN files alone", async () => {
    const editor = await editorOn(
      withoutGit({
        [`shop/${ORDER_FILE}`]: MISSPELT,
        [`apps/till/resources/${ORDER_FILE}`]: MISSPELT,
        "shop/deps.edn": "{:deps {}}",
      }),
    );
    await editor.underlines(`shop/${ORDER_FILE}`, "missing-key", "near-key");
    await editor.underlines(`apps/till/resources/${ORDER_FILE}`, "missing-key", "near-key");

    await editor.type("shop/deps.edn", "{:deps {org.clojure/clojure");
    await editor.type(`shop/${ORDER_FILE}`, ORDER);
    await editor.underlines(`shop/${ORDER_FILE}`);
    await editor.underlines("shop/deps.edn");
  });

  it("suggests a setting for a misspelt one, as it is typed, and marks a misspelt producer", async () => {
    const local = "mycelium.local.json";
    const shop = withoutGit({
      [ORDER_FILE]: ORDER.replace(":output {:total", ":output {:totl"),
      [local]: "{}",
    });
    const editor = await editorOn(shop);
    const fixesAt = (file, { range }) => {
      const textDocument = { uri: editor.uri(file) };
      return editor.ask("textDocument/codeAction", { textDocument, range, context: {} });
    };
    const [reader, producer] = await editor.underlines(ORDER_FILE, "missing-key", "near-key");
    assert.deepEqual([reader.text, producer.text], [":total", ":totl"]);
    // This client cannot ask for an edit later.
    assert.ok((await fixesAt(ORDER_FILE, producer)).every(({ edit }) => edit));

    await editor.type(local, '{ "atempts": 2, "paths": { "cels": "src" }, "testRunner": "jets" }');
    const found = await editor.underlines(local, ...Array(3).fill("bad-settings"));
    assert.match(found[0].message, /no setting "atempts". Did you mean "attempts"\?$/);
    const changes = [];
    for (const finding of found) {
      const [{ edit }] = await fixesAt(local, finding);
      const [{ range, newText }] = edit.changes[editor.uri(local)];
      changes.push(`${editor.textAt(local, range)} ${newText}`);
    }
    assert.deepEqual(changes, ['"atempts" "attempts"', '"cels" "cells"', '"jets" "jest"']);
  });

  it("underlines a broken mycelium.json, goes on checking, and recovers", async () => {
    const shop = withoutGit({ [ORDER_FILE]: MISSPELT, "mycelium.json": '{\n  "jobs": 0\n}' });
    const editor = await editorOn(shop);
    assert.equal((await editor.underlines("mycelium.json", "bad-settings"))[0].text, '"jobs": 0');
    assert.match((await editor.outline())[0].fault.message, /Correct mycelium\.json at "jobs"/);

    shop.write({ "mycelium.json": "{}" });
    await editor.noticed("mycelium.json");
    await editor.underlines("mycelium.json");
    await editor.underlines(ORDER_FILE, "missing-key", "near-key");

    shop.write({ "mycelium.local.json": '{\n  "jobs": 2 "attempts": 1 }' });
    await editor.noticed("mycelium.local.json");
    const [syntax] = await editor.underlines("mycelium.local.json", "bad-settings");
    assert.equal(syntax.text, '"attempts"');
    await editor.type(ORDER_FILE, ORDER);
    await editor.underlines(ORDER_FILE);
    assert.equal(await editor.stop(), 0);
  });
});
