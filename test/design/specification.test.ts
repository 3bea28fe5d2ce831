import assert from "node:assert/strict";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { unwrapped } from "../../src/syntax/prose/lines.js";
import { Outline } from "../../src/syntax/prose/outline.js";
import { conducting } from "../support/conductor.js";
import { outcomeOf } from "../support/in-process.js";
import { say, toolResultsIn, use } from "../support/mock-anthropic.js";
import { project, writeFiles } from "../support/project.js";
import { scriptedAgent, shop } from "../support/shop.js";
import {
  createTill,
  ROUNDING,
  SPEC,
  TILL,
  TILL_TEXT,
  tillReplies,
} from "../support/specification.js";

const FROM_SPEC = { message: undefined, spec: ["SPEC.md"] };
const anchorsIn = (text) => new Outline(text).sections.map(({ anchor }) => anchor).join(" ");

describe("a specification's sections", () => {
  for (const [name, text, anchors] of [
    ["repeated headings", SPEC, "till tax tax/examples shipping shipping/examples returns"],
    ["CRLF", "# A\r\nx\r\n## B\r\ny", "a b"],
    ["Setext headings", "Till\n====\nx\n\n1. Tax\n---\ny", "till 1-tax"],
    ["twins under one parent", "# A\n## B\n## B\n## B 1", "a b b-1-1 b-1"],
    [
      "front matter, comments and code",
      "---\nby: me\n---\n<!--\n# No\n-->\n```\n# No\n```\n# A",
      "a",
    ],
    ["a rule under a list", "# A\n- one\n---\ntwo\n\n---\n---", "a"],
    [
      "markup",
      "## [Tax](http://a.b/c) ##\n## `Cents` & **euros** {#x}\n## 💶",
      "tax cents-euros section",
    ],
    [
      "plain text",
      "TILL\n\n1. Tax\nA tenth.\n\n1. add\n2. round\n\n1.1 Books\nNone.",
      "till 1-tax 11-books",
    ],
  ]) {
    it(`are found with ${name}`, () => {
      assert.equal(anchorsIn(text), anchors);
      const outline = new Outline(text);
      for (const section of outline.sections)
        assert.equal(outline.sectionsAt(section.anchor)[0], section);
    });
  }

  it("answer to GitHub's anchors too", () => {
    const outline = new Outline(SPEC);
    assert.match(outline.textOf(outline.sectionsAt("examples-1")[0]), /pays 500/);
  });

  it("read the same however they are wrapped, but for their code, lists and paragraphs", () => {
    const same = [
      "- a b\n- c\n\n> d e\n\n| f |\n| --- |",
      "- a\n  b  \n- c\n\n\n> d\n> e\n\n| f    |\n| ------ |",
    ];
    assert.deepEqual(same.map(unwrapped), [same[0], same[0]]);
    assert.equal(unwrapped("税は\n一割。Cafe\u0301\u00a0x"), "税は一割。Caf\u00e9 x");
    for (const text of ["```\na\n  b\n```", "a\n\n    b\n    c", "- a\n  - b", "a\n\nb"]) {
      assert.equal(unwrapped(text), text);
    }
  });
});

describe("a project with a specification", () => {
  const CELLS = `cells:
  start: { id: a/tax, doc: T., context: [SPEC.md#tax], schema: {} }
  cases: { id: a/cases, doc: C., context: [./SPEC.md#tax/examples], schema: {} }
  ship: { id: a/ship, doc: S., context: [SPEC.md#shipping/examples], schema: {} }
  none: { id: a/none, doc: N., schema: {} }
pipeline: [start, cases, ship, none]
`;
  const files = { "SPEC.md": SPEC, [TILL]: CELLS, "mycelium.json": '{"specs":["SPEC.md"]}' };
  let where;
  before(() => (where = project(files, { git: false })));
  afterEach(() => writeFiles(where.root, files));
  const digests = () => [...cellsOfProject(openProject(where.root)).values()];

  for (const [name, change, stale] of [
    ["a section", (it) => it.replace("a tenth", "a fifth"), ["a/tax"]],
    ["a subsection", (it) => it.replace("of 30", "of 31"), ["a/tax", "a/cases"]],
    ["the text above a cited subsection", (it) => it.replace("5000", "6000"), []],
    ["a section that no cell covers", (it) => it.replace("thirty", "ten"), []],
    ["a heading's name", (it) => it.replace("## Tax", "## Duty"), ["a/tax", "a/cases"]],
    [
      "one more repeated heading",
      (it) => it.replace("## Tax", "## Gifts\n### Examples\nx\n## Tax"),
      [],
    ],
    [
      "the wrapping",
      (it) => it.replace("the\nnearest", "the nearest").replace("bear a", "bear\na"),
      [],
    ],
    ["the encoding", (it) => Buffer.from(`\ufeff${it.replaceAll("\n", "\r\n")}`, "utf16le"), []],
  ]) {
    it(`has ${stale.join(" and ") || "no cell"} stale after a change of ${name}`, () => {
      const before = digests();
      writeFiles(where.root, { "SPEC.md": change(SPEC) });
      const changed = digests().filter(({ digest }, at) => digest !== before[at].digest);
      assert.deepEqual(
        changed.map(({ id }) => id),
        stale,
      );
    });
  }

  it("is told by check which heading a renamed one has become", async () => {
    writeFiles(where.root, { "SPEC.md": SPEC.replace("## Tax", "## Tax rules") });
    const { findings } = await outcomeOf(where, "check");
    assert.match(findings[0].message, /no heading "tax" \(the nearest is SPEC\.md#tax-rules\)/);
  });

  it("shows the cells of each section in its status, with no journal", async () => {
    const { data } = await outcomeOf(where, "status");
    assert.deepEqual(
      data.specs[0].sections.map(({ citation, line, cells }) => `${citation} ${line} ${cells}`),
      [
        "SPEC.md#tax 3 a/tax",
        "SPEC.md#tax/examples 8 a/cases,a/tax",
        "SPEC.md#shipping 12 ",
        "SPEC.md#shipping/examples 16 a/ship",
        "SPEC.md#returns 20 ",
      ],
    );
    writeFiles(where.root, { "mycelium.json": '{"specs":["GONE.md"]}' });
    assert.match((await outcomeOf(where, "status")).data.specs[0].fault, /no file GONE\.md/);
  });
});

describe("designing from a specification", () => {
  it("goes from its files to a launch, and to a clone that knows what they cover", async () => {
    const where = project({
      "workflows/other.yaml":
        "cells: { start: { id: a/b, doc: B., schema: {} } }\npipeline: [start]\n",
    });
    writeFiles(where.root, { "SPEC.md": SPEC, "gift notes.txt": "Gifts are wrapped.\n" });
    const { env, run, briefOf } = await conducting(where, tillReplies());
    const args = ["design", "--spec", "SPEC.md", "gift notes.txt", "Leave returns out"];
    const { stdout, stderr } = await where.cli(args, { env });
    assert.match(
      briefOf(0),
      /a half going up[^]*Gifts are wrapped[^]*#tax\/examples \(line 8\): no cell[^]*> Leave returns out/,
      stderr,
    );
    assert.match(
      stdout,
      /Decision 1: Is tax[^]*Given +\{ lines: \[105, 105\] \}[^]*\{ tax: 22 \}[^]*\{ tax: 21 \}/,
    );
    assert.match(stdout, /no cell covers: SPEC\.md#returns, gift notes\.txt\n/);

    await run("decide", { pick: ["1=b", "2=b"] });
    assert.ok((await run("accept")).ok);
    await run("work", { targets: ["till/tax"], commit: true, attempts: 1, agentCommand: "true" });
    const clone = project({}, { git: false });
    where.git("clone", "--quiet", ".", clone.root);
    const status = await clone.cli(["status"]);
    assert.match(
      status.stdout,
      /SPEC\.md \(cells cover 4 of 5 sections\)\n +✓ SPEC\.md#tax +till\/tax\n/,
    );
    assert.match(status.stdout, /○ SPEC\.md#returns +no cell covers it/);
    assert.match(
      (await outcomeOf(clone, "brief", { cell: "till/tax" })).data.text,
      /a half going up/,
    );
  });

  it("tells the conductor of a copied section, a missing heading, a repeated one, and unused examples", async () => {
    const text = TILL_TEXT.replace(
      "Works out the tax.",
      "Gives a tenth of the prices of the lines, and it is rounded to the nearest cent.",
    )
      .replace("Prices the shipping.", "Orders of about 5000 or more ship free; others pay 500.")
      .replace("SPEC.md#shipping", "SPEC.md#shiping, SPEC.md#examples")
      .replace(/scenarios:[^]*/, "");
    const replies = [use(createTill(text)), say("Done."), use(createTill()), say("Mended.")];
    const { design, briefOf } = await conducting(shop({ "SPEC.md": SPEC }), replies);
    const { data } = await design(FROM_SPEC);
    assert.match(briefOf(2), /doc of till\/tax copies SPEC\.md#tax\./);
    assert.match(briefOf(2), /doc of till\/ship copies SPEC\.md#shipping\./);
    assert.match(briefOf(2), /no such heading\. Did you mean SPEC\.md#shipping\?/);
    assert.match(briefOf(2), /No new workflow has a scenario.*SPEC\.md#tax\/examples/);
    assert.match(briefOf(2), /Cite one of SPEC\.md#tax\/examples, SPEC\.md#shipping\/examples/);
    assert.deepEqual([data.errors, data.warnings], [[], []]);
  });

  it("outlines a large one, and lets each round read only so much, and of no other file", async () => {
    const parts = Array.from(
      { length: 3000 },
      (_, at) => `## Part ${at}\n\n${"word ".repeat(60)}\n`,
    );
    const where = shop({ "SPEC.md": `# All\n${parts.join("\n")}`, "NOTES.md": "private" });
    const read = (file, offset) => ["read_specification", { file, offset }];
    const pages = [0, 1, 2, 3].map((at) => read("SPEC.md", at * 60_000));
    const replies = [
      use(read("SPEC.md#part-7"), read("NOTES.md"), ...pages),
      say("So far."),
      say("Done."),
    ];
    const { design, briefOf, requests } = await conducting(where, replies);
    assert.ok((await design(FROM_SPEC)).ok);
    assert.ok(briefOf(0).length < 40_000);
    assert.match(briefOf(0), /SPEC\.md#part-7 \(line 30\)[^]*…and \d+ more/);
    const results = JSON.stringify(toolResultsIn(requests[1]));
    assert.match(results, /## Part 7[^#]*no specification NOTES\.md.*no room for more/);
    assert.match(briefOf(2), /no room for the rest/);
  });

  it("teaches the conductor each short form, in either spelling", async () => {
    for (const files of [{}, { [TILL]: TILL_TEXT }]) {
      const { design, requests } = await conducting(shop(files), [say("Nothing.")]);
      await design();
      const taught = requests[0].system[0].text;
      for (const form of ["RestOf<", "each:", "scenarios:", "samples:", "$copy", "schemas"]) {
        assert.ok(taught.includes(form), form);
      }
    }
  });

  it("refuses a file that cannot serve, before it asks the model", async () => {
    const where = shop({
      "a.docx": "PK\0\0",
      "b.md": Buffer.from("Größe", "latin1"),
      "c.md": "\n",
    });
    const { design, requests } = await conducting(where);
    for (const [file, why] of Object.entries({
      "a.docx": /not text/,
      "b.md": /not in UTF-8/,
      "c.md": /empty/,
      "d.md": /no file d\.md/,
      workflows: /a folder/,
      "../e.md": /into the repository/,
    })) {
      assert.match((await design({ spec: [file] })).error.message, why);
    }
    assert.equal(requests.length, 0);
  });

  it("is brought up to date where the text changed since, and keeps the settings' comments", async () => {
    const where = shop({ "SPEC.md": SPEC, "mycelium.json": '{\n  // Ours\n  "jobs": 2\n}\n' });
    const { design, run } = await conducting(where, [use(createTill()), say("Done.")]);
    await design(FROM_SPEC);
    writeFiles(where.root, { "SPEC.md": SPEC.replace("of 30", "of 33") });
    assert.match((await run("accept")).error.message, /SPEC\.md changed after proposal 1/);
    await run("design", { proposal: 1 });
    assert.ok((await run("accept")).ok);
    assert.match(
      where.read("mycelium.json"),
      /\/\/ Ours\n {2}"jobs": 2,\n {2}"specs": \["SPEC\.md"\]\n/,
    );
  });

  it("gives a program a copy to read, and takes its decisions from a file", async () => {
    const script = `
      cp specification/SPEC.md "$NOTES/read"; echo spoilt > specification/SPEC.md
      cp "$NOTES/answers/till" ${TILL}
      echo '- cell: 7' > decisions.yaml
      [ ! -e "$NOTES/again" ] || cp "$NOTES/answers/asked" decisions.yaml
      touch "$NOTES/again"`;
    const agent = scriptedAgent(script, { till: TILL_TEXT, asked: JSON.stringify([ROUNDING]) });
    const where = shop({ "SPEC.md": SPEC });
    const { design } = await conducting(where);
    const { data } = await design({ ...FROM_SPEC, agentCommand: agent.flags[1] });
    assert.equal(agent.note("read"), SPEC.trim());
    assert.match(agent.note("brief-"), /decisions\.yaml is malformed/);
    assert.deepEqual([data.files, data.decisions[0].readings], [[TILL], ROUNDING.readings]);
    assert.equal(where.read("SPEC.md"), SPEC);
  });
});
