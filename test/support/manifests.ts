import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { convert } from "../../src/manifest/convert/convert.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { scopeOf } from "../../src/manifest/read-contract.js";
import { readMalli } from "../../src/schema/malli/read.js";
import { readEdn } from "../../src/syntax/edn/read.js";

export const MAIN = "workflows/main.edn";

export function catalogOf(text, others = {}) {
  return new Catalog(manifestsInMemory({ [MAIN]: text, ...others }));
}

/** Manifests in YAML, converted to this spelling. */
export function spelt(texts, spelling) {
  const { rewrites, losses } = convert(manifestsInMemory(texts), Object.keys(texts), spelling);
  assert.deepEqual(
    losses.map(({ message }) => message),
    [],
  );
  return spelling === "yaml"
    ? texts
    : Object.fromEntries(rewrites.map(({ to, text }) => [to, text]));
}

export function formOf(text) {
  return readEdn({ file: "test.edn", text }).root;
}

export function schemaOf(text) {
  const scope = scopeOf(undefined, ({ code, message }) =>
    assert.equal(code, "unenforced-schema", `${text}: ${message}`),
  );
  return readMalli(formOf(text), scope);
}

let cells = 0;

/** A cell's text, with an id that no other has. */
export function cell(input = "{}", output = "{}", more = "") {
  return `{:id :test/c${++cells} :schema {:input ${input} :output ${output}} ${more}}`;
}

/**
 * Checks a workflow, and holds its findings to the comments in it and in the other files:
 * `;; ^^^^ code` marks a range in the line above, and `via a > b` may add the path. In YAML
 * and JSON the comment starts with `#` or `//`.
 */
export function checkManifest(text, others = {}, { file = MAIN, facts = undefined } = {}) {
  return checkFiles({ [MAIN]: text, ...others }, file, facts);
}

/** The same for any files, of which the first is checked. */
export function checkFiles(texts, file = Object.keys(texts)[0], facts = undefined) {
  const findings = checkFile(new Catalog(manifestsInMemory(texts)), file, facts);
  const marks = Object.entries(texts).flatMap(([name, source]) => marksIn(name, source));
  const withPath = new Set(
    marks.filter((mark) => mark.includes(" via ")).map((mark) => mark.split(" via ")[0]),
  );
  const seen = findings.map(({ file, range: { start, end }, code, path }) => {
    const last = end.line === start.line ? end.character : "on";
    const mark = `${file}:${start.line}:${start.character}-${last} ${code}`;
    return withPath.has(mark) ? `${mark} via ${path?.join(" > ")}` : mark;
  });
  assert.deepEqual(seen.sort(), marks.sort());
  for (const { message, suggestion } of findings) {
    assert.equal(suggestion, /Did you mean (\S+)\?$/m.exec(message)?.[1], message);
  }
  return findings;
}

function marksIn(file, text) {
  let marked = 0;
  return text.split("\n").flatMap((line, index) => {
    const [, indent, carets, rest] = /^(\s*(?:;;|#|\/\/)\s*)(\^+) (.*)$/.exec(line) ?? [];
    if (!carets) marked = index;
    return carets
      ? `${file}:${marked}:${indent.length}-${indent.length + carets.length} ${rest}`
      : [];
  });
}

/** The findings as "code cell key", for tests in which the place is beside the point. */
export function summaryOf(text, others = {}) {
  return checkFile(catalogOf(text, others), MAIN)
    .filter(({ severity }) => severity !== "info")
    .map(({ code, cell, key }) => [code, cell, key].filter(Boolean).join(" "));
}
