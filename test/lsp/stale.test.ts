import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { TextDocument } from "vscode-languageserver-textdocument";
import { pathOf } from "../../src/lsp/paths.js";
import { staleFilesIn } from "../../src/lsp/stale.js";
import { Workspace } from "../../src/lsp/workspace.js";
import { fileIn } from "../../src/project/project.js";
import { project } from "../support/project.js";
import { editorOn, stopServers } from "./client.js";

const MANIFEST = "workflows/sum.yaml";
const CONTRACT = "src/cells/sum/double.contract.ts";
const SUM = `id: sum
cells:
  start:
    id: sum/double
    doc: Doubles.
    schema: { input: { n: int & Min<0> & Max<9> }, output: { twice: int } }
    examples: [{ input: { n: 2 }, output: { twice: 4 } }]
edges: { start: end }
`;
const CODE = `import type { Handler } from "./double.contract.js";
const double: Handler = (_, { n }) => ({ twice: n * 2 });
export default double;
`;

describe("stale cells and generated files, in the language server", function () {
  this.timeout(120_000);
  afterEach(stopServers);

  it("finds nothing before a project is scaffolded, and nothing wrong while it has only stubs", async () => {
    const fresh = project({ [MANIFEST]: SUM }, { git: false });
    const workspace = new Workspace(assert.fail);
    workspace.changeFolders([fresh.root], []);
    const [open] = workspace.projects();
    assert.deepEqual(await staleFilesIn(open), []);
    await fresh.cli(["scaffold"]);
    fresh.write({ [MANIFEST]: SUM.replace("Doubles", "Doubles it") });
    const [{ file, hasCode }, other] = await staleFilesIn(open);
    assert.deepEqual([file, hasCode, other], [CONTRACT, false, undefined]);
  });

  it("marks what status calls stale until it is mended, and a rename leaves nothing to mend", async () => {
    const sum = project({ [MANIFEST]: SUM, "mycelium.json": '{ "testRunner": "node" }' });
    await sum.cli(["scaffold"]);
    sum.commit({ "src/cells/sum/double.ts": CODE });
    assert.equal((await sum.cli(["test"])).status, 0);
    const editor = await editorOn(sum, { options: { hasCommands: true } });
    const reason = async () => {
      const { workflows } = await editor.ask("mycelium/status", { root: sum.root });
      return workflows[0].cells[0].reason;
    };
    const fixesOf = async (file, { range }) => {
      const params = { textDocument: { uri: editor.uri(file) }, range };
      const actions = await editor.ask("textDocument/codeAction", params);
      return actions.map(({ command }) => command.command);
    };

    sum.write({ [MANIFEST]: SUM.replace("Doubles", "Doubles it") });
    await editor.noticed(MANIFEST);
    assert.equal(await reason(), "its contract changed");
    const [file] = await editor.underlines(CONTRACT, "stale-file");
    const [cell] = await editor.underlines(MANIFEST, "stale-cell");
    assert.deepEqual([cell.text, cell.severity, file.severity], ["sum/double", 2, 2]);
    assert.match(cell.message, /sum\/double is pending: its contract changed/);
    assert.deepEqual(await fixesOf(MANIFEST, cell), ["mycelium.work", "mycelium.confirm"]);
    assert.deepEqual(await fixesOf(CONTRACT, file), ["mycelium.scaffold"]);

    sum.write({ [MANIFEST]: SUM });
    await editor.noticed(MANIFEST);
    assert.equal(await reason(), "verified");
    await editor.underlines(MANIFEST);
    await editor.underlines(CONTRACT);
    rmSync(sum.path(CONTRACT));
    await editor.noticed(CONTRACT);
    assert.match((await editor.underlines(MANIFEST, "stale-file"))[0].message, /is missing/);
    await sum.cli(["scaffold"]);
    await editor.noticed(CONTRACT);
    await editor.underlines(MANIFEST);

    const position = { line: 5, character: SUM.split("\n")[5].indexOf("twice") };
    await editor.type(MANIFEST, SUM);
    const params = { textDocument: { uri: editor.uri(MANIFEST) }, position, newName: "two-fold" };
    const { changes } = await editor.ask("textDocument/rename", params);
    for (const [uri, edits] of Object.entries(changes)) {
      const file = fileIn(sum.root, pathOf(uri));
      const document = TextDocument.create(uri, "", 0, sum.read(file));
      sum.write({ [file]: TextDocument.applyEdits(document, edits) });
    }
    assert.equal(await reason(), "written, not verified yet");
    const { status, data } = await sum.json(["test"]);
    assert.deepEqual([status, data.cells[0].warnings, await reason()], [0, [], "verified"]);
    assert.match((await sum.cli(["scaffold"])).stdout, /Every file is there and up to date/);
  });
});
