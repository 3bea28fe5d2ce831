import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { eventually, project } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const CELL = "sums/double";
const KEY = "a-key-for-the-mock";

const SUMS = `{:id :sums
 :cells {:start {:id :sums/double
                 :doc "Doubles n."
                 :schema {:input {:n [:int {:min 0 :max 99}]} :output {:twice :int}}}}
 :edges {:start :end}}`;
const CODE = "export default (_: unknown, { n }: { n: number }) => ({ twice: n * 2 });";
const TEST = [
  'import assert from "node:assert/strict";',
  'import { test } from "node:test";',
  'import double from "../../../src/cells/sums/double.js";',
  'test("doubles", () => assert.deepEqual([double({}, { n: 2 }), double({}, { n: 3 })], [{ twice: 4 }, { twice: 6 }]));',
].join(" ");

describe("from an empty folder, with no agent at hand", () => {
  const keysSeen = [];
  const api = createServer((request, response) => {
    keysSeen.push(request.headers.authorization);
    response.writeHead(401, { "content-type": "application/json" });
    response.end('{"type":"error","error":{"type":"authentication_error","message":"Bad key"}}');
  });
  let folder, editor;
  before(async () => {
    await once(api.listen(0, "127.0.0.1"), "listening");
    folder = project({}, { git: false, name: "new-app" });
    const env = { ...folder.env, ANTHROPIC_BASE_URL: `http://127.0.0.1:${api.address().port}` };
    editor = await editorOn(folder, { env, settings: { "workbench.colorTheme": "Dark Modern" } });
  });
  after(async () => {
    api.close();
    await editor?.close();
  });
  picturingFailures(() => editor);

  async function write(tab, text) {
    await editor.page.locator(".tab").getByText(tab, { exact: true }).click();
    await editor.page.locator(".editor-group-container.active .view-lines").first().click();
    await editor.page.keyboard.press("ControlOrMeta+a");
    await editor.page.keyboard.insertText(text);
  }

  it("offers init in a welcome view, and shows the first workflow", async () => {
    await editor.openSidebar();
    const button = editor.page.getByRole("button", { name: "Create a First Workflow" });
    await button.waitFor();
    await editor.screenshot("first-1-welcome");
    await button.click();
    await editor.sees(editor.tabs, /\.edn/);
    await editor.node("start").waitFor();
    await editor.progressIs(/^\d\/\d cells?$/);
    await editor.screenshot("first-2-init");
  });

  it("says that there is no repository, and changes nothing", async () => {
    folder.write({ "workflows/sums.edn": SUMS });
    await editor.sees(editor.treeText, /sums\/double, pending/);
    const before = readdirSync(folder.root, { recursive: true });
    await editor.act(CELL, /Launch/);
    await editor.notified(/git init/);
    assert.deepEqual(readdirSync(folder.root, { recursive: true }), before);
    folder.git("init");
    folder.commit();
  });

  it("asks for a key, and gives it to the built-in agent", async () => {
    await editor.act(CELL, /Launch/);
    await editor.dialog.waitFor();
    await editor.screenshot("first-3-no-agent");
    await editor.press("Set API Key");
    await editor.answer(KEY);
    await eventually(() => keysSeen.length > 0, "a request to the API");
    assert.deepEqual([...new Set(keysSeen)], [`Bearer ${KEY}`]);
    await editor.notified(/sums\/double is not built/);
    assert.ok(!(await editor.sees(editor.terminalText, /Press Enter/)).includes(KEY));
    await editor.screenshot("first-4-refused-key");
    await editor.palette("Mycelium: Clear API Key");
    await editor.notified(/No key is stored/);
    await editor.palette("Notifications: Clear All Notifications");
    await editor.palette("View: Toggle Panel Visibility");
  });

  it("hands the cell to the user, again after a failed gate, and merges their work", async () => {
    await editor.act(CELL, /Launch/);
    await editor.press("Write It Myself");
    await editor.notified(/sums\/double is yours/);
    await editor.sees(editor.tabs, /double\.test\.ts,double\.ts,.*\.md/);
    await editor.screenshot("first-5-yours");

    await editor.respond("I'm Done");
    await editor.notified(/did not pass the gate/);
    await editor.screenshot("first-6-refused");

    await write("double.test.ts", TEST);
    await write("double.ts", CODE);
    await editor.page.locator('[id="mycelium.mycelium.done"]').click();
    await editor.notified(/sums\/double passes the gate/);
    await editor.sees(editor.tabs, /^[^,]*\.edn$/);
    await editor.screenshot("first-7-passes");
    assert.equal(folder.git("show", "mycelium/sums:src/cells/sums/double.ts"), CODE);
  });
});
