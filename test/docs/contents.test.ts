import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { help } from "../../src/commands/help.js";
import { Outline } from "../../src/syntax/prose/outline.js";
import { TOPICS } from "../../src/system/topics.js";
import { REPOSITORY } from "../support/project.js";
import { PAGES, textOf } from "./pages.js";

const RELEASED_TOPICS =
  `agents architecture cells checking commands compatibility conductors control
  design editor findings flows gate github graph halts http in-place install languages lessons library
  manifests mcp messages performance prompts runtime settings temporal test-first traces tutorial
  workers writing yaml-and-json`.split(/\s+/);

const helpOn = (topic, section) => help.run({ topic, section }).data.text;

/** As GitHub makes them. */
function anchorsOf(page) {
  const anchors = [];
  for (const { title } of new Outline(textOf(page)).sections) {
    const plain = title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = plain;
    for (let repeat = 1; anchors.includes(anchor); repeat++) anchor = `${plain}-${repeat}`;
    anchors.push(anchor);
  }
  return anchors;
}

describe("the manual's contents", () => {
  const pages = PAGES.filter((page) => page.startsWith("docs/")).sort();

  it("are the same pages in docs/, in the README's table and in help", () => {
    const table = textOf("README.md").split("## Manual")[1];
    assert.deepEqual(table.match(/docs\/[\w-]+\.md/g).sort(), pages);
    const whole = TOPICS.filter(({ anchor }) => !anchor);
    assert.deepEqual(whole.map(({ topic }) => `docs/${topic}.md`).sort(), pages);
  });

  it("keep each topic of 0.1.0, with a text of its own", () => {
    assert.equal(new Set(RELEASED_TOPICS.map((topic) => helpOn(topic))).size, 36);
    assert.doesNotMatch(helpOn("halts"), /^## [^]*^## /m);
  });

  it("are linked only by files and headings that exist", () => {
    const others = ["CHANGELOG.md", "examples/orders/README.md", "examples/feed-digest/README.md"];
    const broken = [...PAGES, ...others].flatMap((page) =>
      [...textOf(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)]
        .filter(([, file, anchor]) => {
          const target = file ? posix.join(posix.dirname(page), file) : page;
          if (!existsSync(join(REPOSITORY, target))) return true;
          return anchor && !anchorsOf(target).includes(anchor);
        })
        .map(([link]) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });

  it("are linked in a shell by calls of help that answer", () => {
    const calls = new Set(
      TOPICS.flatMap(({ topic }) => helpOn(topic).match(/(?<=\(help )[\w -]+(?=\))/g) ?? []),
    );
    assert.ok(calls.has("rules"));
    for (const call of calls) assert.match(helpOn(...call.split(" ")), /^#/, call);
  });
});
