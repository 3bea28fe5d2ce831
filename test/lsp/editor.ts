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
      define((more = {}) => editorWith({ ...files, ...more }), spelling);
    });
  }
}

const patternOf = (words) => words.replaceAll(" ", "[^\\w/]+");

/** A manifest is named by its path, or by its name without the extension. */
export function editorWith(files) {
  const root = scratchFolder("editor");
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
  const documentOf = (name) => TextDocument.create("", "", 0, editor.text(name));

  const editor = {
    root,
    open,
    workspace,
    fileOf,
    project: () => open.project,
    workflow: (id) => open.project.catalog.workflows().find((workflow) => workflow.id === id),
    text: (name) => typed.get(fileOf(name)) ?? readFileSync(join(root, fileOf(name)), "utf8"),
    findings: () => open.analyze().findings.map(({ code }) => code),
    type(name, text) {
      open.analyze();
      typed.set(fileOf(name), text);
      workspace.setText(join(root, fileOf(name)), text);
    },
    file: (name) => ({ open, project: open.project, file: fileOf(name) }),
    /** The cursor that a bar marks among some words, whatever the spelling puts between them. */
    at(name, marked) {
      const [before, after] = marked.split("|").map(patternOf);
      const found = new RegExp(`(${before})${after}`).exec(editor.text(name));
      assert.ok(found, `${name} does not hold ${marked}`);
      return { ...editor.file(name), offset: found.index + found[1].length };
    },
    /** Types over some words, with their colons and quotes. A bar in `to` marks the cursor. */
    change(name, words, to) {
      const text = editor.text(name);
      const isWords = /^[\w /-]+$/.test(words);
      const [from] = isWords ? (text.match(`[:"]?${patternOf(words)}"?`) ?? []) : [words];
      assert.ok(from && text.includes(from), `${name} does not hold ${words}`);
      editor.type(
        name,
        text.replace(from, () => to.replace("|", "")),
      );
      return { ...editor.file(name), offset: text.indexOf(from) + to.indexOf("|") };
    },
    /** Changes one word among some words. */
    reword(name, words, from, to) {
      const [found] = editor.text(name).match(patternOf(words)) ?? [];
      assert.ok(found, `${name} does not hold ${words}`);
      editor.type(name, editor.text(name).replace(found, found.replace(from, to)));
    },
    lineAt: (name, { start }) => editor.text(name).split("\n")[start.line],
    /** Applies a workspace edit, which must keep every comment. */
    apply({ changes }) {
      for (const [uri, edits] of Object.entries(changes)) {
        const file = fileIn(root, pathOf(uri));
        const text = TextDocument.applyEdits(documentOf(file), edits);
        assert.deepEqual(text.match(COMMENTS), editor.text(file).match(COMMENTS));
        editor.type(file, text);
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
  return editor;
}
