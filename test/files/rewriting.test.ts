import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { addLesson } from "../../src/brief/lessons.js";
import { edit } from "../../src/commands/edit.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { applyConversion, planConversion } from "../../src/project/convert-files.js";
import { saveExample } from "../../src/project/examples/save.js";
import { openProject } from "../../src/project/project.js";
import { initialise } from "../../src/scaffold/init.js";
import { project } from "../support/project.js";
import { SAVINGS } from "./support.js";

const MAIN = "workflows/main.edn";
const FILES = {
  [MAIN]: `{:cells {:start {:id :t/a
                 :doc "Größe 🍄"
                 :schema {:input {:n :int}}}}
 :fragments {:tail {:ref "fragments/tail.edn" :as :in :exits {:done :end}}}
 :edges {:start :in}}\n`,
  "fragments/tail.edn": `{:entry :in :exits [:done] :edges {:in :_exit/done}
 :cells {:in {:id :t/b :doc "é" :schema {}}}}\n`,
  "LESSONS.md": "# Größe\n\n- One\n",
  "AGENTS.md": "# Größe\n",
  "tsconfig.json": "{}\n",
};

/** What is done to the project, and the files that it writes. */
const CHANGES = {
  convert: [
    (root) => applyConversion(planConversion(["fragments"], "yaml", root)),
    [MAIN, "fragments/tail.yaml"],
  ],
  "replay --save": [
    (root) => {
      const opened = openProject(root);
      const { cell } = cellsOfProject(opened).get("t/a").contracts[0].step;
      saveExample(opened, cell, { input: { n: 1 }, output: {} });
    },
    [MAIN],
  ],
  edit: [
    (root) =>
      edit.run({ file: MAIN, find: ['🍄"\n'], replace: ['é"\n\n :typo 1\n'] }, { cwd: root }),
    [MAIN],
  ],
  "a lesson": [(root) => addLesson(root, "lesson", "Zwei 🍄"), ["LESSONS.md"]],
  init: [(root) => initialise(root), ["AGENTS.md"]],
};

describe("a file that is rewritten", () => {
  for (const [name, [change, files]] of Object.entries(CHANGES)) {
    it(`keeps its encoding and line endings through ${name}`, async () => {
      const after = async (saved) => {
        const entries = Object.entries(FILES).map(([file, text]) => [file, saved(text)]);
        const where = project(Object.fromEntries(entries), { git: false });
        await change(where.root);
        return files.map((file) => readFileSync(where.path(file)));
      };
      const plain = (await after(SAVINGS["UTF-8"])).map(String);
      files.forEach((file, at) => assert.notEqual(plain[at], FILES[file]));
      for (const [way, saved] of Object.entries(SAVINGS)) {
        assert.deepEqual(await after(saved), plain.map(saved), way);
      }
    });
  }

  it("keeps the bytes of an unknown encoding, and takes no text that it cannot hold", () => {
    const where = project({ "NOPE.md": Buffer.from("- Größe\n", "latin1") }, { git: false });
    addLesson(where.root, "nope", "Two");
    assert.throws(() => addLesson(where.root, "nope", "🍄"), /Save .*NOPE.md as UTF-8/);
    assert.equal(readFileSync(where.path("NOPE.md"), "latin1"), "- Größe\n- Two\n");
  });
});
