import assert from "node:assert/strict";
import fc from "fast-check";
import { readYaml } from "../../src/syntax/yaml/read.js";
import { rereadYaml } from "../../src/syntax/yaml/reread.js";

const TEXT = `id: a
cells:
  start:
    doc: |
      Two
      lines.

    schema: { input: [1, "b"] } # why
  # between
  b:
    doc:
  c: d
# below
edges:
  start: b
  b: end
`;

const PIECES = [
  "",
  "x",
  " ",
  "  ",
  "\n",
  "\n  e: f",
  "\n  b: 1",
  "\nk: 1",
  ": ",
  "#",
  '"',
  "{",
  "- ",
  "&a ",
  "\t",
  "? ",
];
const plain = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, it) => (key === "source" ? it.text.length : it)));

describe("reading changed YAML again", () => {
  it("gives the tree that reading it whole gives, or none", () => {
    const before = readYaml({ file: "a.yaml", text: TEXT });
    let shortcuts = 0;
    const change = [fc.nat(TEXT.length), fc.nat(4), fc.constantFrom(...PIECES)];
    const agrees = (at, removed, added) => {
      const source = { file: "a.yaml", text: TEXT.slice(0, at) + added + TEXT.slice(at + removed) };
      const tree = rereadYaml(before, source);
      if (tree) assert.deepEqual(plain(tree), plain(readYaml(source)));
      if (tree) shortcuts++;
    };
    fc.assert(fc.property(...change, agrees), { numRuns: 1000 });
    assert.ok(shortcuts > 100);
  });
});
