// The language features without a server: a project on disk, unsaved text, and a cursor.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import { pathOf } from "../../src/lsp/paths.js";
import { Workspace } from "../../src/lsp/workspace.js";
import { fileIn } from "../../src/project/project.js";
import { scratchFolder } from "../support/project.js";
import { PROJECTS } from "./spellings.js";

const COMMENTS = /(?:;|#|\/\/) (?:Orders|priced|routed|last)/g;

/** `define` gets a function that opens the project of spellings.ts, with any further files. */
export function inEachSpelling(title, define) {
  for (const [spelling, files] of Object.entries(PROJECTS)) {
    describe(`${title}, in ${spelling}`, () => {
      define((more = {}) => deskWith({ ...files, ...more }), spelling);
    });
  }
}

/** A manifest is named by its path, or by its name without the extension. */
export function deskWith(files) {
  const root = scratchFolder("desk");
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const workspace = new Workspace(assert.fail);
  workspace.changeFolders([root], []);
  const [open] = workspace.projects();
  const typed = new Map();
  const fileOf = (name) =>
    Object.keys(files).find((file) => basename(file).replace(/\.\w+$/, "") === name) ?? name;
  const documentOf = (name) => TextDocument.create("", "", 0, desk.text(name));

  const desk = {
    root,
    open,
    fileOf,
    project: () => open.project,
    workflow: (id) => open.project.catalog.workflows().find((workflow) => workflow.id === id),
    text: (name) => typed.get(fileOf(name)) ?? readFileSync(join(root, fileOf(name)), "utf8"),
    findings: () => open.survey().findings.map(({ code }) => code),
    type(name, text) {
      open.survey();
      typed.set(fileOf(name), text);
      workspace.setText(join(root, fileOf(name)), text);
    },
    /** Types over the first `from`. A bar in `to` marks the cursor, which this gives. */
    change(name, from, to) {
      const text = desk.text(name);
      assert.ok(text.includes(from), `${name} does not hold ${from}`);
      desk.type(
        name,
        text.replace(from, () => to.replace("|", "")),
      );
      const offset = text.indexOf(from) + to.indexOf("|");
      return { open, project: open.project, file: fileOf(name), offset };
    },
    /** The cursor that a bar marks in a stretch of the file: "{:start :p|ay}". */
    at: (name, marked) => desk.change(name, marked.replace("|", ""), marked),
    /** Applies a workspace edit, which must keep every comment. */
    apply({ changes }) {
      for (const [uri, edits] of Object.entries(changes)) {
        const file = fileIn(root, pathOf(uri));
        const text = TextDocument.applyEdits(documentOf(file), edits);
        assert.deepEqual(text.match(COMMENTS), desk.text(file).match(COMMENTS));
        desk.type(file, text);
      }
    },
    /** A location as "order total": the file's name, and the word that stands there. */
    read({ uri, range }) {
      const file = fileIn(root, pathOf(uri));
      const word = documentOf(file)
        .getText(range)
        .replace(/[:"\\]/g, "");
      return `${basename(file).replace(/\.(edn|yaml|json)$/, "")} ${word}`.trim();
    },
  };
  return desk;
}
