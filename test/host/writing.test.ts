import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { discardEdits, extension, frontText, typeOver, until, uriOf } from "./editor.js";

const MANIFEST = "workflows/user-onboarding.yaml";
const SOURCE = "src/cells/user/fetch-profile.ts";

const execute = (name, ...args) => vscode.commands.executeCommand(`vscode.execute${name}`, ...args);
const namesOf = (places) =>
  places.map((it) => basename((it.uri ?? it.targetUri ?? it.location.uri).path));
const findingsIn = (file) =>
  vscode.languages.getDiagnostics(uriOf(file)).filter(({ source }) => source === "mycelium");
const codesIn = (file) => `[${findingsIn(file).map(({ code }) => code.value ?? code)}]`;

/** The file's address, and the position that a bar marks in a stretch of it. */
async function at(file, marked) {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  const found = document.getText().indexOf(marked.replace("|", ""));
  assert.ok(found >= 0, `${file} does not hold ${marked}.`);
  return [document.uri, document.positionAt(found + marked.indexOf("|"))];
}

const labelOf = ({ label }) => label.label ?? label;

async function withFiles(files, use) {
  try {
    for (const [file, text] of Object.entries(files)) {
      await vscode.workspace.fs.writeFile(uriOf(file), Buffer.from(text));
    }
    await use();
  } finally {
    for (const file of Object.keys(files)) rmSync(uriOf(file).fsPath);
  }
}

/** Asks until the answer, as text, matches: the server may still be starting. */
const answered = (ask, pattern) => until(async () => (await ask()).join("\n"), pattern);

describe("writing manifests, in the editor", () => {
  before(async () => {
    await until(() => extension.isActive);
    await answered(async () => hoverAt("found: render-h|ome"), /ui\/render-home/);
  });
  afterEach(discardEdits);

  async function hoverAt(marked) {
    const hovers = await execute("HoverProvider", ...(await at(MANIFEST, marked)));
    return hovers.flatMap(({ contents }) => contents.map(({ value }) => value));
  }

  it("shows who makes a key and who reads it", async () => {
    const [text] = await hoverAt("input: { user-|id");
    assert.match(text, /Made by\n- `validate-session`[^]*Read by[^]*`fetch-profile`/);
  });

  it("shows a cell's contract, its state and what is available to it", async () => {
    const [text] = await hoverAt("found: render-h|ome");
    assert.match(
      text,
      /`ui\/render-home` · \*\*(passing|pending)\*\*[^]*reads\nprofile[^]*adds\nhtml/,
    );
    assert.match(text, /user-id.* string.*validate-session/);
  });

  it("completes a manifest's keys, types, edge targets and cell ids", async () => {
    for (const [marked, label] of [
      ["|doc:", "regions"],
      ["user-id: |string", "int"],
      ["found: |render-home", "fetch-profile"],
      ["|user/fetch-profile", "auth/check-second-factor"],
    ]) {
      const { items } = await execute("CompletionItemProvider", ...(await at(MANIFEST, marked)));
      assert.ok(items.map(labelOf).includes(label), `${marked}: ${items.map(labelOf)}`);
    }
  });

  it("goes from an edge to its cell, from an input to its producer, and to a fragment", async () => {
    const lineAt = async (file, marked) => {
      const [{ uri, range, targetUri = uri, targetSelectionRange = range }] = await execute(
        "DefinitionProvider",
        ...(await at(file, marked)),
      );
      const document = await vscode.workspace.openTextDocument(targetUri);
      return document.lineAt(targetSelectionRange.start).text.trim();
    };
    assert.equal(await lineAt(MANIFEST, "found: render-h|ome"), "render-home:");
    assert.match(await lineAt(MANIFEST, "input: { user-|id"), /valid: .*user-id/);

    const files = {
      "workflows/host.edn": `{:cells {:start :user-onboarding}
        :fragments {:tail {:ref "fragments/tail.edn" :as :tail :exits {:done :end}}}}`,
      "fragments/tail.edn": "{:id :tail :entry :a :exits [:done] :cells {:a :ui/render-home}}",
    };
    await withFiles(files, async () => {
      const ask = (marked) => () => lineAt("workflows/host.edn", marked).catch(() => "");
      await until(ask(":user-|onboarding"), /^id: user-onboarding/);
      await until(ask("fragments/|tail"), /^\{:id :tail/);
    });
  });

  it("completes an input with a key that is available, and its type", async () => {
    await typeOver(MANIFEST, "input: { user-id: string", "input: { user-id: string, t");
    const place = await at(MANIFEST, "user-id: string, t|");
    const { items } = await execute("CompletionItemProvider", ...place);
    const { insertText, range } = items.find(({ label }) => label.label === "token");
    await vscode.window.activeTextEditor.insertSnippet(insertText, range.replacing ?? range);
    assert.ok(frontText().includes("{ user-id: string, token: string & MinLength<1> }"));
  });

  it("goes from a cell to its code and test, and back", async () => {
    const id = await at(MANIFEST, "user/fetch-|profile");
    assert.deepEqual(namesOf(await execute("DefinitionProvider", ...id)), ["fetch-profile.ts"]);
    const references = namesOf(await execute("ReferenceProvider", ...id));
    assert.ok(references.includes("fetch-profile.test.ts"));
    const code = await at(SOURCE, "|import");
    await answered(async () => namesOf(await execute("DeclarationProvider", ...code)), /\.yaml/);
    const [{ command }] = await execute("CodeLensProvider", uriOf(SOURCE));
    await vscode.commands.executeCommand(command.command);
    await until(frontText, /^id: user-onboarding/);
  });

  it("has an outline and workspace symbols", async () => {
    const [{ children }] = await execute("DocumentSymbolProvider", uriOf(MANIFEST));
    assert.ok(children.some(({ name }) => name === "validate-session"));
    const found = await execute("WorkspaceSymbolProvider", "ui/render-home");
    assert.ok(found.some(({ name }) => name === "render-home (ui/render-home)"));
  });

  it("renames an id with its files", async () => {
    const id = await at(MANIFEST, "user/fetch-|profile");
    await typeOver(SOURCE, "import", "// Unsaved.\nimport");
    const edit = await execute("DocumentRenameProvider", ...id, "user/load");
    const [{ newText, range }] = edit.get(uriOf(SOURCE));
    assert.deepEqual([newText, range.start.line], ["./load.contract.js", 1]);
  });

  it("mends a finding with a quick fix", async () => {
    await typeOver(MANIFEST, "found: render-home", "found: render-hom");
    await until(() => codesIn(MANIFEST), /unknown-target/);
    const [{ range }] = findingsIn(MANIFEST);
    const actions = await execute("CodeActionProvider", uriOf(MANIFEST), range);
    await vscode.workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred).edit);
    await until(() => codesIn(MANIFEST), /^\[\]$/);
  });

  it("reports a misspelt setting once, and mends it", async () => {
    const file = "mycelium.local.json";
    await withFiles({ [file]: "{}" }, async () => {
      // The comma is a fault that the editor's JSON support reports, so it has then had its say.
      const document = await typeOver(file, "{}", '{ "atempts": 2, "jobs": 0 , , }');
      const others = () =>
        vscode.languages.getDiagnostics(uriOf(file)).filter((it) => it.source !== "mycelium");
      await until(() => others().length > 0);
      assert.deepEqual(
        others().filter(({ range }) => range.start.character < 26),
        [],
      );
      await typeOver(file, ', "jobs": 0 , , }', " }");
      const messages = () => vscode.languages.getDiagnostics(uriOf(file)).map((it) => it.message);
      await until(() => messages().join("\n"), /^.*Did you mean "attempts"\?$/);
      const [{ range }] = findingsIn(file);
      const actions = await execute("CodeActionProvider", uriOf(file), range);
      await vscode.workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred).edit);
      assert.equal(document.getText(), '{ "attempts": 2 }');
      const { items } = await execute("CompletionItemProvider", ...(await at(file, "{| ")));
      assert.ok(items.map(labelOf).includes("testRunner"));
      await discardEdits();
    });
  });

  it("corrects a misspelt producer from its own mark", async () => {
    await typeOver(MANIFEST, "found: { profile", "found: { profiel");
    const mark = () => findingsIn(MANIFEST).find(({ message }) => message.startsWith("This gives"));
    const { range } = await until(mark);
    const actions = await execute("CodeActionProvider", uriOf(MANIFEST), range, "quickfix", 1);
    assert.match(actions[0].title, /^Change "profiel" to "profile"/);
    await vscode.workspace.applyEdit(actions[0].edit);
    await until(() => codesIn(MANIFEST), /^\[\]$/);
  });

  it("mends a missing key, edge and cell", async () => {
    const input = "input: { user-id: string";
    for (const [from, to, code, title] of [
      [input, `${input}, zone: int`, "missing-key", /optional/],
      [input, `${input}, zone: int`, "missing-key", /^Add .*validate-session/],
      [", not-found: error }", " }", "missing-edge", /^Add/],
      ["not-found: error }", "not-found: apologise }", "unknown-target", /^Add/],
    ]) {
      const document = await typeOver(MANIFEST, from, to);
      await until(() => codesIn(MANIFEST), new RegExp(code));
      const { range } = findingsIn(MANIFEST).find((it) => (it.code.value ?? it.code) === code);
      const actions = await execute("CodeActionProvider", document.uri, range);
      const fix = actions.find((action) => title.test(action.title));
      assert.ok(fix, actions.map((action) => action.title).join("\n"));
      await vscode.workspace.applyEdit(fix.edit);
      await until(() => !codesIn(MANIFEST).includes(code));
      await vscode.commands.executeCommand("workbench.action.files.revert");
      await until(() => codesIn(MANIFEST), /^\[\]$/);
    }
  });

  it("has a lens for each cell's state, and one that opens its brief", async () => {
    const lenses = () => execute("CodeLensProvider", uriOf(MANIFEST));
    await at(MANIFEST, "|id");
    const titles = async () => (await lenses()).map(({ command }) => command.title);
    await answered(titles, /\u00a0(untested|passing)\nScaffold\nBrief\nLaunch\nTest/);
    const { command } = (await lenses()).find((it) => it.command.title === "Brief");
    await vscode.commands.executeCommand(command.command);
    const isBrief = ({ uri }) => uri.scheme !== "file" && uri.path.includes("parse-request");
    await until(() => vscode.workspace.textDocuments.some(isBrief));
  });

  it("claims no language, and says nothing of another tool's files", async () => {
    const { languages, grammars, snippets, keybindings, configurationDefaults } =
      extension.packageJSON.contributes;
    assert.equal(
      languages ?? grammars ?? snippets ?? keybindings ?? configurationDefaults,
      undefined,
    );
    const files = {
      "deps.edn": '{:paths ["src"] :deps {',
      ".github/workflows/ci.yml": "on: push\njobs:\n  edges:\n    env: {cells: a, start: b",
    };
    await withFiles(files, async () => {
      for (const file of Object.keys(files)) await vscode.window.showTextDocument(uriOf(file));
      await typeOver(MANIFEST, "found: render-home", "found: render-hom");
      await until(() => codesIn(MANIFEST), /unknown-target/);
      for (const file of Object.keys(files)) {
        assert.deepEqual(
          [codesIn(file), await execute("CodeLensProvider", uriOf(file))],
          ["[]", []],
        );
      }
    });
  });

  it("has the editor's JSON support explain keys, and neither report nor offer them twice", async () => {
    const file = "workflows/twice.json";
    const text = `// A comment.
      {"cells": {"start": {"id": "twice", "doc": "Does it.", "requirs": [], "requires": [],
        "schema": {"input": {"n": "int"}, "output": {}}}}, "edges": {"start": "end"}, "edges": {}}`;
    await withFiles({ [file]: text }, async () => {
      const { document } = await vscode.window.showTextDocument(uriOf(file));
      const others = () =>
        vscode.languages.getDiagnostics(document.uri).filter((it) => it.source !== "mycelium");
      // The doubled key shows that the editor's own check has run.
      await until(() => others().length > 0 && findingsIn(file).length > 0);
      assert.deepEqual(
        [...new Set(others().map(({ message }) => message))],
        ["Duplicate object key"],
      );
      const [{ contents }] = await execute("HoverProvider", ...(await at(file, '"requi|res"')));
      assert.match(contents[0].value, /The resources/);
      for (const marked of ['"|requires"', '"i|nt"']) {
        const { items } = await execute("CompletionItemProvider", ...(await at(file, marked)));
        const labels = items.map((item) => labelOf(item).replaceAll('"', ""));
        assert.ok(labels.length > 5);
        assert.deepEqual(labels, [...new Set(labels)]);
      }
    });
  });

  for (const [spelling, language] of Object.entries({
    edn: "clojure",
    yaml: "yaml",
    json: "json",
  })) {
    it(`fills an empty ${spelling} file from a snippet, and leaves it its language`, async () => {
      const file = `workflows/fresh.${spelling}`;
      writeFileSync(uriOf(file).fsPath, "");
      try {
        const editor = await vscode.window.showTextDocument(uriOf(file));
        const { items } = await execute(
          "CompletionItemProvider",
          uriOf(file),
          editor.selection.start,
        );
        await editor.insertSnippet(
          items.find(({ label }) => label.label === "workflow").insertText,
        );
        const found = async () => execute("WorkspaceSymbolProvider", "fresh/first-step");
        await answered(async () => namesOf(await found()), new RegExp(`fresh.${spelling}`));
        await typeOver(file, "end", "ends");
        await until(() => codesIn(file), /^\[unknown-target\]$/);
        assert.equal(editor.document.languageId, language);
      } finally {
        await discardEdits();
        rmSync(uriOf(file).fsPath);
      }
    });
  }
});
