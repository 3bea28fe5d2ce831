import assert from "node:assert/strict";
import { briefOf } from "../../src/brief/brief.js";
import { addLesson, lessonsFor } from "../../src/brief/lessons.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { project } from "../support/project.js";
import { code, post, POST, scriptedTeam, SMALL, tests } from "../support/team.js";

const folderOf = (files) => project({ "workflows/post.edn": POST, ...files }, { git: false });

function briefIn(files, occasion = {}) {
  const around = surroundingsOf(openProject(folderOf(files).root));
  const cell = cellsOfProject(around.project).get("post/fee");
  return briefOf(cell, around, { program: "mycelium", ...occasion });
}

describe("lessons", () => {
  it("go into a brief in whole entries within the budget: the cell's own, then the newest", () => {
    const brief = briefIn({
      "mycelium.json": '{ "lessonCharacters": 60 }',
      "LESSONS.md": `# Lessons\n\n- post/fee is in cents.\n- An older one, dropped.\n- Newest.\n- ${"long ".repeat(20)}`,
      "NOPE.md": "No floats.\n\nNo {{dates}}.\n",
    });
    assert.match(brief, /`NOPE.md`:\n\n- No floats.\n- No \{\{dates\}\}.\n/);
    assert.match(
      brief,
      /less 2 points for lack of room:\n\n- post\/fee is in cents.\n- Newest.\n\n/,
    );
  });

  it("are read from any Markdown, and added to without touching what is there", () => {
    const text =
      "\uFEFF# Title\r\n<!-- a\r\n- b -->\r\n1. One\r\nwraps.\r\n   - below\r\n\r\n---\r\nTwo:\r\n```\r\n# code\r\n\r\n- more\r\n```";
    const where = folderOf({ "LESSONS.md": text });
    addLesson(where.root, "lesson", "Three,\n## on one line.");
    addLesson(where.root, "lesson", "three, ## on one line");
    assert.equal(where.read("LESSONS.md"), `${text}\r\n- Three, ## on one line.\r\n`);
    assert.deepEqual(lessonsFor(openProject(where.root), "post/fee")[1].entries, [
      "One\nwraps.\n   - below",
      "Two:\n```\n# code\n\n- more\n```",
      "Three, ## on one line.",
    ]);
  });

  it("pass from a failed attempt to the next, and to the project once a person accepts", async () => {
    const where = post();
    const team = scriptedTeam(
      `${code("4")}${tests(SMALL)}echo "I took 4 for the fee."; echo "Lesson: Guess."; echo "Nope: Guessing a fee."`,
      `${code("5")}${tests(SMALL)}echo "**Lesson:** Read the purpose."; echo "Nope: Guessing a fee."`,
    );
    await where.json(["work", ...team.plainFlags]);
    assert.match(
      team.brief(2),
      /earlier attempts teach\n\n> The worker, command, changed src.* refused by tests.* It said: "I took 4 for the fee."/,
    );
    const { messages } = (await where.json(["inbox"])).data;
    assert.deepEqual(
      messages.map(({ text }) => text),
      ["Add to NOPE.md: Guessing a fee.", "Add to LESSONS.md: Read the purpose."],
    );
    assert.ok(!where.has("NOPE.md"));
    await where.json(["answer", messages[0].id, "--accept"]);
    assert.equal(where.read("NOPE.md"), "# What must not be tried again\n\n- Guessing a fee.\n");
    assert.ok(!where.has("LESSONS.md"));
  });
});

describe("a project's own template for a brief", () => {
  const settings = { "mycelium.json": '{ "briefs": { "worker": "w.md", "tester": "t.md" } }' };
  const task = (step) => ({ task: { step, built: [], left: [] } });

  it("is filled for its role alone, and braces in a value stay text", () => {
    const files = {
      ...settings,
      "NOPE.md": "Never {{cell}}.",
      "w.md": "{{standard}}\n\nMind {{ cellFile }}. {{{{x}}",
      "t.md": "{{role}} of {{cell}}\n{{lessons}}{{failure}}",
    };
    assert.match(
      briefIn(files),
      /^# Write the cell[^]*\n\nMind src\/cells\/post\/fee.ts. \{\{x\}\}\n$/,
    );
    assert.match(
      briefIn(files, task("red")),
      /^tester of post\/fee\n## What[^]*Never \{\{cell\}\}.\n$/,
    );
    assert.match(briefIn(files, task("green")), /^# Be the coder/);
  });

  it("is refused, with the place, for a variable that has no value or a file that is not there", () => {
    const refusal = (text) => () => briefIn({ ...settings, "w.md": text });
    assert.throws(refusal("Hello\n  {{contarct}}"), /w\.md:2:5: \{\{contarct\}\} has no value/);
    assert.throws(refusal("{{__proto__}}"), /has no value/);
    assert.throws(refusal("{{cell"), /w\.md:1:1: \{\{ is not a variable/);
    assert.throws(() => briefIn(settings), /"briefs.worker" in mycelium.json: w.md is not there/);
  });

  it("stops work before anything is changed, even where it is a later role's", async () => {
    const where = post({ ...settings, "w.md": "{{standard}}", "t.md": "{{nothing}}" });
    const { status, error } = await where.json(["work", ...scriptedTeam().flags]);
    assert.deepEqual([status, error.code], [2, "bad-settings"]);
    assert.equal(where.git("branch", "--list", "mycelium/*"), "");
  });
});
