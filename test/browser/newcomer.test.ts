import assert from "node:assert/strict";
import { blocksOf } from "../docs/pages.js";
import { eventually, project } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const [READ_NAME, GREET] = blocksOf("media/walkthrough/launch.md").map(({ code }) => code);
const CODE = { "read-name": READ_NAME, greet: GREET };

describe("a newcomer, in an empty folder with no agent, who follows the tour", () => {
  let folder, editor, tour, first;
  before(async () => {
    folder = project({}, { git: false, name: "new-app" });
    // Other tests spare themselves TypeScript's checks.
    const settings = {
      "js/ts.tsserver.useSyntaxServer": "never",
      "workbench.colorTheme": "Dark Modern",
    };
    editor = await editorOn(folder, { settings });
    tour = editor.page.locator(".gettingStartedContainer");
  });
  after(() => editor?.close());
  picturingFailures(() => editor);

  const ticked = (step) => tour.locator(`[data-done-step-id$="#${step}"].complete`).waitFor();

  /** The tour opens another step by itself whenever one is ticked off, so this may take a second try. */
  function follow(step, name) {
    return eventually(
      async () => {
        await tour.getByText(step, { exact: true }).click();
        const button = tour.getByRole("button", { name, exact: true });
        return button.click({ timeout: 3000 }).then(
          () => true,
          () => false,
        );
      },
      name,
      60_000,
    );
  }

  async function toTab(name) {
    await editor.page.locator(".tab").getByText(name, { exact: true }).click();
    const isShown = `.editor-group-container.active .monaco-editor[data-uri$="/${name}"] .view-lines`;
    await editor.page.locator(isShown).click();
  }

  /** A fault of our own shows that TypeScript has judged the file in front, and it must be the only one. */
  async function assertNoRed() {
    await editor.page.keyboard.press("ControlOrMeta+End");
    await editor.page.keyboard.insertText("ourOwnFault;");
    await editor.sees(editor.problems, /ourOwnFault/);
    assert.equal((await editor.problems()).length, 1, String(await editor.problems()));
    await editor.palette("File: Revert File");
    await editor.sees(editor.problems, /^$/);
    await editor.palette("View: Toggle Panel Visibility");
  }

  async function write(name) {
    const code = CODE[name];
    const [, variable] = /^const (\w+)/.exec(code);
    await toTab(`${name}.ts`);
    await editor.page.keyboard.press("ControlOrMeta+a");
    const file = `import type { Handler } from "./${name}.contract.js"; ${code} export default ${variable};`;
    await editor.page.keyboard.insertText(file.replace(/\s+/g, " "));
    await editor.page.locator('[id="mycelium.mycelium.done"]').click();
  }

  it("gets a first workflow, in YAML", async () => {
    await editor.openSidebar();
    await editor.page.getByRole("button", { name: "Create a First Workflow" }).waitFor();
    const button = tour.getByRole("button", { name: "Create a First Workflow" }).last();
    await editor.page.getByText("Take the tour").click();
    await button.waitFor();
    await editor.screenshot("newcomer-1-welcome");
    await button.click();
    await editor.sees(editor.tabs, /greeting\.yaml/);
    await editor.progressIs(/^0\/2 cells$/);
    await ticked("create");
    await follow("Read the manifest", "Show the Graph");
    await ticked("read");
    await editor.screenshot("newcomer-2-manifest");
  });

  it("is given the first cell, whose files have no red mark", async () => {
    await follow("Launch the cells", "Launch All Pending Cells");
    await editor.press("Set Up Git and Launch");
    await editor.press("Write It Myself");
    // Whichever worktree is ready first.
    [, first] = /greeting\/(\S+) is yours/.exec(await editor.notified(/is yours/));
    await editor.screenshot("newcomer-3-yours");
    await toTab(`${first}.test.ts`);
    await assertNoRed();
  });

  it("writes both cells as the tour shows them, and they pass at once", async () => {
    const second = Object.keys(CODE).find((name) => name !== first);
    await write(first);
    await editor.notified(new RegExp(`greeting/${second} is yours`));
    await editor.screenshot("newcomer-4-second");
    await write(second);
    await editor.progressIs(/^2\/2 cells, 2 to land$/);
    await editor.screenshot("newcomer-5-passed");
  });

  it("lands them, with nothing left over", async () => {
    await editor.palette("Mycelium: Get Started");
    await ticked("gate");
    await follow("Land it", "Land");
    await editor.progressIs(/^2\/2 cells$/);
    await ticked("land");
    assert.equal(folder.git("status", "--porcelain"), "");
  });

  it("answers an open point, which becomes an example", async () => {
    const examples = () => folder.read("workflows/greeting.yaml").match(/- (\{ )?input/g).length;
    await follow("Answer an open point", "Answer Open Points");
    const yes = editor.panel.getByRole("button", { name: /^Yes/ });
    await editor.panel.locator(".card").getByText("(20 characters)").waitFor();
    await editor.screenshot("newcomer-7-asked");
    await yes.click();
    await editor.sees(examples, /^4$/);
    await editor.progressIs(/^2\/2 cells$/);
    await editor.screenshot("newcomer-8-answered");
  });

  it("runs the workflow, and has no red mark left", async () => {
    await editor.page.locator(".tab").getByText("Welcome").click();
    await follow("Run it", "Run Workflow");
    await editor.pick("greeting.json");
    await editor.sees(editor.frontText, /Hello, Sam!/);
    await editor.screenshot("newcomer-9-ran");
    await editor.openFile("test/cells/greeting/greet.test.ts");
    await toTab("greet.test.ts");
    await assertNoRed();
  });
});
