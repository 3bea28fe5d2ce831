import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseYaml } from "../../src/syntax/yaml/parse.js";
import { treeOf } from "../../src/syntax/yaml/read.js";
import { recoverYaml } from "../../src/syntax/yaml/recover.js";
import { REPOSITORY } from "../support/project.js";

const TEXT = `# above
id: a
cells:
  start: &first
    doc: |
      Two
      lines.

    note: >- # folded
      one
      line
    schema: { input: [1, "b\\n", 'c''d', -0.5, 0x1f, 1e3, ~, true, .inf], x, y: } # why
  b:
    doc:
    <<: *first
  c:
    - d # e
    - { f: [] }
    - g: plain
        text
edges:
  start: b
  b:
`;

const PIECES = [..."x \n#\"'{}[],:-|>&*!?\t0.", "", "\n  e: f", "\nk: 1", ": ", "- ", "&a ", "? "];

/** Whether the fast parser took the text. Where it did, its tree must be the other's. */
function agrees(text) {
  const source = { file: "a.yaml", text };
  const root = parseYaml(text);
  const recovered = recoverYaml(source);
  // js-yaml lets a few lines pass that are indented too little for the other.
  if (!root || recovered.fault) return false;
  assert.deepEqual(plain(treeOf(source, { root }), text), plain(treeOf(source, recovered), text));
  return true;
}

/** The parser that recovers counts some lines of comments to the block above them. */
const plain = (tree, text) =>
  JSON.stringify(tree, (key, it) => {
    if (key === "source") return undefined;
    if (key === "value" && typeof it === "number") return `the number ${it}`;
    return key === "end" ? text.slice(0, it).replace(/(\s+#.*)+$/, "").length : it;
  });

describe("the two parsers of YAML", () => {
  it("give the same tree of a real manifest, with any line endings", () => {
    const real = readFileSync(
      join(REPOSITORY, "examples/orders/workflows/place-order.yaml"),
      "utf8",
    );
    for (const text of [TEXT, real])
      for (const ending of ["\n", "\r\n", "\r"]) assert.ok(agrees(text.replaceAll("\n", ending)));
  });

  it("agree on which bare words are numbers, and on their values", () => {
    const words =
      "1e999 -.INF .NaN 0o17 0o8 0b1 -0x1 +1 -0 1. .5 007 1_000 1e e1 Null nULL TRUE tRUE";
    for (const word of words.split(" ")) assert.ok(agrees(`a: ${word}`));
  });

  it("give the same tree after any few keystrokes", () => {
    const keystroke = fc.tuple(fc.nat(TEXT.length), fc.nat(3), fc.constantFrom(...PIECES));
    const typed = (text, [at, gone, added]) => text.slice(0, at) + added + text.slice(at + gone);
    const texts = fc.sample(fc.array(keystroke, { maxLength: 3 }), { numRuns: 1500, seed: 1 });
    assert.ok(texts.filter((keys) => agrees(keys.reduce(typed, TEXT))).length > 400);
  });
});
