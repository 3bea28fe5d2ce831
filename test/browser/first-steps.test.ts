import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { eventually, project } from "../support/project.js";
import { LABEL_ANSWER, scriptedAgent, shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const CELL = "sums/double";
const KEY = "a-key-for-the-mock";

const SUMS = `{:id :sums
 :cells {:start {:id :sums/double
                 :doc "Doubles n."
                 :schema {:input {:n [:int {:min 0 :max 99}]} :output {:twice :int}}}}
 :edges {:start :end}}`;
const MALL = "{:id :mall :cells {:start :shop} :edges {:start {:success :end :failure :error}}}";
const CODE = "export default (_: unknown, { n }: { n: number }) => ({ twice: n * 2 });";
const TEST = [
  'import assert from "node:assert/strict";',
  'import { test } from "node:test";',
  'import double from "../../../src/cells/sums/double.js";',
  'test("doubles", () => assert.deepEqual([double({}, { n: 2 }), double({}, { n: 3 })], [{ twice: 4 }, { twice: 6 }]));',
].join(" ");

describe("in a folder with no git, and no agent at hand", () => {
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
    await folder.cli(["init"]);
    folder.write({ "workflows/sums.edn": SUMS, "private.txt": "" });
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

  it("offers to set up git, and commits only what Mycelium made", async () => {
    await editor.openFile("workflows/greeting.yaml");
    await editor.openSidebar();
    await editor.sees(editor.treeText, /sums\/double, pending/);
    await editor.act(CELL, /Launch/);
    await editor.sees(() => editor.dialog.innerText(), /not in a git repository/);
    assert.ok(!folder.has(".git"));
    await editor.press("Set Up Git and Launch");
  });

  it("asks for a key, and gives it to the built-in agent", async () => {
    await editor.dialog.getByRole("button", { name: "Set API Key" }).waitFor();
    await editor.screenshot("first-3-no-agent");
    await editor.press("Set API Key");
    await editor.answer(KEY);
    await eventually(() => keysSeen.length > 0, "a request to the API");
    assert.deepEqual([...new Set(keysSeen)], [`Bearer ${KEY}`]);
    await editor.notified(/sums\/double is not built/);
    assert.equal(folder.git("ls-files", "--others", "--exclude-standard"), "private.txt");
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
    await editor.sees(editor.tabs, /^[^,]*\.yaml$/);
    await editor.screenshot("first-7-passes");
    assert.equal(folder.git("show", "mycelium/sums:src/cells/sums/double.ts"), CODE);
  });

  it("lands the cell, whose manifest is EDN", async () => {
    await editor.respond("Land");
    await editor.progressIs(/^1\/3 cells$/);
    assert.equal(folder.read("src/cells/sums/double.ts"), CODE);
  });

  describe("and then beside a second project, in one workspace", () => {
    const agent = scriptedAgent(`
      answer
      if [ "$MYCELIUM_CELL" = order/total ]; then echo "Multiplying <b>now</b>"; await_file ask
        mycelium ask 'Is a <b>tie</b> rounded up?' --choices up --choices 'to even' > "$NOTES/heard"
        mycelium ask 'How is it shown?' --fields Currency --fields '{"label":"Sign","choices":["before","after"]}' >> "$NOTES/heard"
        await_file go
      elif ! grep -q "No padding" "$MYCELIUM_BRIEF_FILE"; then echo 'import "left-pad";' >> "$MYCELIUM_CELL_FILE"
      fi`);
    const integration =
      'import { it } from "node:test"; it("sells", () => { throw new Error("No sale"); });';
    const center = () => editor.panel;
    const job = (section, cell) =>
      center().locator(`[data-section="${section}"] [data-cell="${cell}"]`);
    const press = (within, name) => within.getByRole("button", { name }).first().click();
    const clear = () => editor.palette("Notifications: Clear All Notifications");
    let store;

    it("launches several cells at once, and shows their workers across a reload", async () => {
      store = shop({ "test/workflows/shop.test.ts": integration }, { name: "shop" });
      folder.write({ "workflows/sums.edn": SUMS });
      const settings = { "mycelium.agentCommand": agent.flags[1], "mycelium.review": true };
      const folders = [folder, store].map(({ root }) => ({ path: root }));
      store.write({ "../both.code-workspace": JSON.stringify({ folders, settings }) });
      const workspace = store.path("../both.code-workspace");
      await editor.page.goto(
        new URL(`?${new URLSearchParams({ workspace })}`, editor.page.url()).href,
      );
      await editor.progressIs(/ cells/);
      await editor.progress.click();
      await editor.sees(editor.treeText, /^new-app,[^]*sums\/double/m);
      await editor.sees(editor.treeText, /^shop,[^]*order\/total/m);
      await editor.palette("Mycelium: Open Control Center");
      await press(center().locator("article", { hasText: "shop" }), "Launch 2 Cells");
      await job("At work", "order/total").getByText("Multiplying <b>now</b>").waitFor();
      await job("Needs you", "order/label")
        .getByText(/lacks: left-pad/)
        .waitFor();
      await editor.screenshot("control-1-working");
      const chat = () => center().locator("article", { hasText: "shop" }).getByRole("textbox");
      await chat().fill("Add tax");
      await editor.reload();
      await editor.progressIs(/1 working/);
      assert.equal(await chat().inputValue(), "Add tax");
      await job("At work", "order/total").getByText("being written").waitFor();
    });

    it("pauses and unpauses, and opens a worker's terminal", async () => {
      await press(center(), "Pause");
      await center()
        .getByText(/^Paused/)
        .waitFor();
      await press(center(), "Unpause");
      await center()
        .getByText(/^Paused/)
        .waitFor({ state: "detached" });
      await press(job("At work", "order/total"), /Show Terminal/);
      await editor.page.locator(".terminal.xterm.focus").waitFor();
      await editor.sees(editor.terminalText, /Multiplying <b>now<\/b>/);
    });

    it("puts a worker's questions to the user, as a prompt and as a form, and hands the answers back", async () => {
      agent.release("ask");
      await editor.notified(/order\/total asks: Is a <b>tie<\/b> rounded up\?/);
      await editor.progressIs(/1 to answer/);
      await editor.respond("Answer…");
      const choice = editor.page.locator(".quick-input-list").getByText("to even");
      await choice.waitFor();
      await editor.screenshot("question-1-prompt");
      await choice.click();

      const form = center().locator('[data-kind="question"]', { hasText: "How is it shown?" });
      await form.getByLabel("Currency").fill("€");
      await press(form, "Answer");
      await form.getByText("Fill in every field, or none.").waitFor();
      await form.getByLabel("after").check();
      await editor.screenshot("question-2-form");
      await form.getByLabel("Currency").press("Enter");
      await editor.sees(() => agent.note("heard"), /^to even\nCurrency: €\nSign: after$/);
      await form.waitFor({ state: "detached" });
      await clear();
    });

    it("says that a cell waits for review, shows its changes, and merges it once approved", async () => {
      agent.release("go");
      await editor.notified(/order\/total waits for your approval/);
      assert.equal((await editor.notifications()).length, 1);
      await clear();
      await press(job("Needs you", "order/total"), /Show Changes/);
      await editor.page.locator(".multiDiffEditor").getByText("quantity").first().waitFor();
      await editor.screenshot("control-2-changes");
      await editor.palette("Mycelium: Open Control Center");
      await press(job("Needs you", "order/total"), "Approve");
      await job("Ready to land", "order/total").waitFor();
      await editor.notified(/order\/total passes the gate/);
      await clear();
    });

    it("retries with a note, and tells of an integration test that fails at the end", async () => {
      await press(job("Needs you", "order/label"), /Retry/);
      await editor.answer("No padding");
      await editor.notified(/order\/label waits for your approval/);
      await editor.act("order/label", /Approve/);
      await editor.notified(/order\/label passes the gate. The integration test of shop fails/);
      await center().getByText("its integration test fails").click();
      await center()
        .getByText(/No sale/)
        .waitFor();
      await editor.screenshot("control-3-integration");
      await clear();
    });

    it("shows a sub-workflow's failing cell in the Test Explorer, on the line that failed", async () => {
      const wrong = TOTAL_ANSWER[TOTAL.test].replace("42", "43");
      await store.cli(["scaffold", "shop"]);
      store.write({ ...TOTAL_ANSWER, ...LABEL_ANSWER, [TOTAL.test]: wrong });
      store.write({ "workflows/mall.edn": MALL });
      store.git("branch", "-D", "mycelium/shop");
      await editor.palette("Mycelium: Refresh");
      await editor.openFile(TOTAL.test);
      await editor.palette("Test: Run All Tests");
      await editor.palette("Testing: Focus on Test Explorer View");
      await editor.page
        .locator(".test-explorer")
        .getByLabel(/^shop \(Failed/)
        .first()
        .waitFor();
      await editor.page
        .locator(".test-error-content-widget", { hasText: "Its tests fail" })
        .waitFor();
      await editor.screenshot("control-4-tests");
    });
  });
});
