import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLE } from "../../scripts/example.js";
import { edit } from "../support/conductor.js";
import { mockAnthropic, say, use } from "../support/mock-anthropic.js";
import { eventually, project, REPOSITORY, scratchFolder } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const CELL = "auth/check-second-factor";
const SOURCE = `src/cells/${CELL}.ts`;
const SOLUTION = join(REPOSITORY, "test/fixtures/second-factor");

/**
 * Breaks the contract at first. Its second attempt waits for a latch, and then is right. Of the cells
 * of a design, it never ends one, and leaves the other unwritten.
 */
const agentIn = (folder) => `
  [ "$MYCELIUM_CELL" = ui/render-home ] && exec sleep 300
  [ "$MYCELIUM_CELL" = user/count-visit ] && exec touch stray.txt
  cat > "${folder}/brief-$MYCELIUM_ATTEMPT"
  cp "${SOLUTION}/check-second-factor.test.ts" "$MYCELIUM_TEST_FILE"
  if [ "$MYCELIUM_ATTEMPT" = 1 ]; then
    echo 'export default () => ({ "mycelium/transition": "passed", "second-factor": "yes" });' > "$MYCELIUM_CELL_FILE"
  else
    until [ -e "${folder}/latch" ]; do sleep 0.1; done
    cp "${SOLUTION}/check-second-factor.ts" "$MYCELIUM_CELL_FILE"
  fi`;

const FLOW = `
triggers:
  tick: { type: schedule, cron: "*/2 * * * * *" }
cells:
  start: { id: notes/write, schema: {}, prompt: Write the notes., agent: { verify: "true" } }
pipeline: [start]`;
const FLOW_SETTINGS = JSON.stringify({ agentCommand: "true" });
const MANIFEST = "workflows/user-onboarding.yaml";
const COUNT_VISITS = [
  [
    "  render-home:\n",
    `  count-visit:
    id: user/count-visit
    doc: Counts it.
    schema: { input: { user-id: string }, output: { visits: int } }

  render-home:\n`,
  ],
  [
    "{ found: render-home, not-found: error }",
    "{ found: count-visit, not-found: error }\n  count-visit: render-home",
  ],
  ["Writes the user's home page.", "Writes the user's home page, in English."],
];

describe("from a manifest to a merged cell, in the real editor", () => {
  const notes = scratchFolder("agent");
  const replies = [
    { ...say("Let me think"), until: new Promise(() => {}) },
    use(...COUNT_VISITS.map(([old, now]) => edit(old, now, MANIFEST))),
    say("I added a cell that counts the visit."),
    say("Its contract is clear enough."),
  ];
  let example, editor, model;
  before(async () => {
    example = project({}, { from: EXAMPLE, name: "user-onboarding" });
    await example.cli(["test", "user-onboarding"]);
    model = await mockAnthropic((_, index) => replies[index]);
    Object.assign(example.env, model.env);
    editor = await editorOn(example, { settings: { "mycelium.agentCommand": agentIn(notes) } });
  });
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("1. shows the tree and the graph, and goes from a cell to its place", async () => {
    await editor.progressIs(/^4\/5 cells$/);
    await editor.progress.click();
    await editor.sees(
      editor.treeText,
      /parse-request, passing, \d+% vouched for.*\n.*\n.*check-second-factor, pending/,
    );
    await editor.graph.locator('[data-node="check-second-factor"][data-state="pending"]').waitFor();
    await editor.graph.getByText("passed", { exact: true }).waitFor();

    const cursor = () => editor.page.locator('[id="status.editor.selection"]').innerText();
    const lines = example.read("workflows/two-factor-onboarding.yaml").split("\n");
    const lineOf = (name) => lines.findIndex((line) => line.startsWith(`  ${name}:`)) + 1;
    await editor.row("user/fetch-profile").click();
    await editor.sees(cursor, new RegExp(`Ln ${lineOf("fetch-profile")},`));
    await editor.node("check-second-factor").click();
    await editor.sees(cursor, new RegExp(`Ln ${lineOf("check-second-factor")},`));
    await editor.screenshot("walk-1-sidebar");
  });

  it("1. draws one graph after being hidden and shown, for the manifest in front", async () => {
    await editor.palette("View: Show Explorer");
    await editor.openFile("workflows/user-onboarding.yaml");
    await editor.progress.click();
    await editor.graph.getByLabel("Graph of user-onboarding").waitFor();
    await editor.openFile("workflows/two-factor-onboarding.yaml");
    await editor.node("check-second-factor").waitFor();
    assert.equal(await editor.page.locator("iframe.webview").count(), 1);
    assert.equal(await editor.node("start").count(), 1);
  });

  it("1. follows the cursor, inserts a cell on an edge, and takes that back", async () => {
    await editor.page.locator(".view-line", { hasText: "requires:" }).first().click();
    await editor.graph.locator('[data-node="check-second-factor"][aria-current]').waitFor();
    await editor.graph.getByRole("button", { name: /^Insert a Cell.*passed/ }).click();
    await editor.answer("audit");
    await editor.graph.locator('[data-node="audit"][aria-current]').waitFor();
    await editor.page.keyboard.press("ControlOrMeta+z");
    await editor.node("audit").waitFor({ state: "detached" });
  });

  it("2. underlines a missing key while it is typed", async () => {
    await editor.typeOver("user-id: string", "userid: string");
    await editor.sees(
      editor.problems,
      /"userid"[^]*"start" > "validate-session"[^]*Did you mean "user-id"/,
    );
    await editor.page.locator(".editor-group-container .squiggly-error").first().waitFor();
    await editor.graph
      .locator('[data-node="check-second-factor"][data-severity="error"]')
      .waitFor();
    await editor.screenshot("walk-2-finding");
    await editor.palette("File: Revert File");
    await editor.sees(editor.problems, /^$/);
  });

  it("2. keeps the last good graph and tree while the manifest is half-typed", async () => {
    await editor.typeOver("Lets a user pass", '"Lets');
    await editor.graph.locator(".last-good").waitFor();
    await editor.sees(editor.problems, /quote|never closed/);
    assert.equal((await editor.problems()).length, 1);
    assert.equal(await editor.node("check-second-factor").count(), 1);
    assert.match(await editor.treeText(), /check-second-factor, pending/);
    await editor.screenshot("walk-2-half-typed");
    await editor.palette("File: Revert File");
    await editor.palette("View: Toggle Panel Visibility");
  });

  it("3. offers to save the manifest, and scaffolds the cell", async () => {
    await editor.typeOver("yours to launch", "yours to build");
    await editor.palette("Mycelium: Scaffold");
    await editor.pick(CELL);
    await editor.press("Save and Continue");
    await editor.notified(/Scaffolded \d files/);
    await editor.sees(editor.tabs, /check-second-factor\.ts/);
    assert.ok(
      example.has(`src/cells/${CELL}.contract.ts`) && example.has(`test/cells/${CELL}.test.ts`),
    );
    await editor.screenshot("walk-3-scaffold");
  });

  it("4. opens the brief, and copies it", async () => {
    await editor.act(CELL, /Brief/);
    await editor.sees(editor.frontText, /Lets a user pass/);
    await editor.page.locator(".editor-actions").getByRole("button", { name: /Copy/ }).click();
    await editor.notified(/on the clipboard/);
    const copied = await editor.page.evaluate(() => navigator.clipboard.readText());
    assert.ok(copied.includes(`mycelium test ${CELL}`), copied);
    await editor.screenshot("walk-4-brief");
  });

  it("5. commits the scaffold when asked, and launches the cell in a terminal of its name", async () => {
    await editor.row(CELL).click();
    await editor.act(CELL, /Launch/);
    await editor.sees(() => editor.dialog.innerText(), /check-second-factor/);
    await editor.screenshot("walk-5-uncommitted");
    await editor.press("Commit and Launch");
    await editor.page.locator(".view-line", { hasText: "requires:" }).first().click();
    await editor.progressIs(/^4\/5 cells, 1 working$/);
    await editor.page.locator(".terminal.xterm").first().click();
    await editor.page.locator(".codelens-decoration", { hasText: "working" }).waitFor();
    await editor.page.locator(".part.panel").getByText(CELL).first().waitFor();
    assert.equal(example.git("status", "--porcelain"), "");
  });

  it("6. refuses the first attempt, and merges the second, across a reload", async () => {
    await editor.sees(editor.treeText, /check-second-factor, working.*attempt 2 of 3/);
    const brief = join(notes, "brief-2");
    await eventually(() => existsSync(brief) && /yes/.test(readFileSync(brief, "utf8")), "a brief");
    await editor
      .node("check-second-factor")
      .and(editor.graph.locator('[data-state="working"]'))
      .waitFor();
    await editor.screenshot("walk-6-working");

    await editor.page.reload();
    await editor.progressIs(/^4\/5 cells, 1 working$/);
    writeFileSync(join(notes, "latch"), "");
    await editor.progressIs(/^5\/5 cells, 1 to land$/);
    await editor.notified(/passes the gate/);
    assert.equal((await editor.notifications()).length, 1);
    // Whether the panel is open after a reload depends on when the editor last stored its layout.
    await editor.palette("Mycelium: Show a Worker's Terminal");
    await editor.pick(CELL);
    await editor.sees(editor.terminalText, /attempt 2 of 3[^]*Press Enter to close/);
    await editor.graph.locator('[data-node="check-second-factor"][data-state="passing"]').waitFor();
    await editor.screenshot("walk-6-merged");
    const solution = readFileSync(join(SOLUTION, "check-second-factor.ts"), "utf8");
    assert.equal(example.git("show", `mycelium/two-factor-onboarding:${SOURCE}`), solution.trim());
    assert.notEqual(example.read(SOURCE), solution);
  });

  it("7. lands the work, runs the workflow and shows its trace", async () => {
    await editor.respond("Land");
    await editor.progressIs(/^5\/5 cells$/);
    assert.equal(
      example.read(SOURCE),
      readFileSync(join(SOLUTION, "check-second-factor.ts"), "utf8"),
    );

    await editor.act("two-factor-onboarding", /Run/);
    await editor.pick("signed-in.json");
    await editor.sees(editor.frontText, /check-second-factor.*passed[^]*render-home/);
    await editor.graph.getByText(/Run completed/).waitFor();
    await editor.screenshot("walk-7-trace");
  });

  it("7. opens the project's map as a panel, and goes from there to a workflow", async () => {
    await editor.palette("Mycelium: Open Project Map");
    await editor.webview(1).locator('[data-node="user-onboarding"]').dblclick();
    await editor.sees(editor.tabs, /Graph of user-onboarding/);
    await editor.webview(1).locator('[data-node="fetch-profile"]').click();
    await editor.sees(editor.tabs, /user-onboarding\.yaml/);
    assert.ok(await editor.webview(1).locator(".canvas").isVisible());
    await editor.screenshot("walk-7-panel");
  });

  it("7. lays a run from a shell over the graph, until it is put away", async () => {
    const { panel } = editor;
    await example.cli(["run", "user-onboarding", "--input", "inputs/signed-in.json"]);
    await panel.getByText(/Run completed/).waitFor();
    await panel.getByRole("button", { name: "Stop Showing This Run" }).click();
    await panel.getByText(/Run completed/).waitFor({ state: "hidden" });
    await example.cli(["run", "user-onboarding", "--input", "inputs/signed-in.json"]);
    await panel.getByText(/Run completed/).waitFor();
  });

  it("7. has the panel, its workflow and its run again after a reload", async () => {
    await editor.palette("View: Close Editors in Other Groups");
    await editor.reload();
    await editor.panel.getByLabel("Graph of user-onboarding").waitFor();
    await editor.panel.getByText(/Run completed/).waitFor();
  });

  it("8. serves a flow in a terminal, and shows a run of it from the history", async () => {
    example.write({ "workflows/notes.yaml": FLOW, "mycelium.local.json": FLOW_SETTINGS });
    await editor.palette("View: Close All Editor Groups");
    await editor.palette("Mycelium: Serve Flows");
    const terminal = editor.page.locator(".xterm-rows").last();
    await terminal
      .getByText(/notes \(tick\)\s+completed/)
      .first()
      .waitFor();
    await editor.page.keyboard.press("Control+C");
    await terminal.getByText(/Runs: /).waitFor();

    await editor.palette("Mycelium: Show Run History");
    await editor.pick(/notes.*completed · tick/);
    await editor.sees(editor.frontText, /notes \(tick\)[^]*✓ start/);
    await editor.graph.locator('[data-node="on tick"]').waitFor();
    await editor.screenshot("walk-8-history");
  });

  it("designs in the chat: streams, cancels, shows the diff and the graph, and accepts", async () => {
    const { page } = editor;
    const inFront = (selector) =>
      eventually(async () => {
        for (const frame of page.frames()) {
          const isThere = frame.locator(selector).first().isVisible();
          if (await isThere.catch(() => false)) return frame;
        }
      }, selector);
    await editor.palette("View: Close All Editors");
    await editor.palette("Mycelium: Open Control Center");
    const chat = (await inFront(".chat")).locator(".chat");
    const press = (name) => chat.getByRole("button", { name, exact: true }).click();
    await chat.getByRole("textbox").fill("count visits");
    await chat.getByRole("textbox").press("Enter");
    await chat.getByText("Let me think").waitFor();
    await press("Cancel");
    await press("Go On");
    await editor.sees(
      () => chat.innerText(),
      /\$0\.001[^]*count-visit\s+Stale cells\s+ui\/render-home/,
    );

    await press("Show Graph");
    await editor.pick("user-onboarding");
    const graph = await inFront('[data-node="count-visit"][data-change="added"]');
    await graph.getByText("~ changed", { exact: true }).waitFor();
    await graph.getByText("− found", { exact: true }).waitFor();
    await editor.screenshot("design-graph");
    await press("Show Diff");
    await page
      .locator(".multiDiffEditor .view-line", { hasText: "user/count-visit" })
      .first()
      .waitFor();
    await editor.screenshot("design-diff");

    await editor.nextAction.getByText("Review Design").waitFor();
    await editor.palette("View: Close All Editor Groups");
    await editor.openFile(MANIFEST);
    await editor.typeOver("Takes a signed-in", "Brings a signed-in");
    await editor.palette("Mycelium: Accept a Proposal and Build");
    await editor.notified(/unsaved edits/);
    assert.equal(example.git("status", "--porcelain", MANIFEST), "");
    await editor.palette("File: Revert File");
    await editor.palette("Mycelium: Accept a Proposal and Build");
    await editor.sees(() => editor.dialog.innerText(), /Commit and Launch/);
    assert.match(example.read(MANIFEST), /id: user\/count-visit/);
  });

  it("builds the design's cells, has one redesigned at its impasse, and stops the other", async () => {
    const job = (cell) => editor.panel.locator(`[data-cell="${cell}"]`).first();
    await editor.press("Commit and Launch");
    await editor.progressIs(/working/);
    assert.equal(example.git("status", "--porcelain", MANIFEST), "");
    await editor.palette("Mycelium: Open Control Center");
    await job("user/count-visit").getByRole("button", { name: "Redesign" }).click();
    await editor.panel.getByText("Its contract is clear enough.").waitFor();
    assert.match(
      JSON.stringify(model.requests.at(-1).messages),
      /count-visit.*The gate refused each/,
    );
    await editor.screenshot("design-impasse");

    await job("ui/render-home").getByRole("button", { name: /^Stop/ }).click();
    await editor.notified(/2 cells are not built/);
    const history = editor.panel.locator('[data-section="History"]');
    await editor.sees(() => history.innerText(), /1 stopped/);
    await history.getByText("1 merged").click();
    await history.locator(`[data-cell="${CELL}"]`).getByText("attempt 2 of 3").waitFor();
  });
});
