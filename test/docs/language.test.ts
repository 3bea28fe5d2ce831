import assert from "node:assert/strict";
import { languageOfManifests } from "../../src/design/language.js";
import { ROOTS } from "../../src/manifest/grammar.js";

/** Each key and each fixed word that has an effect, in a shape and all that lies under it. */
function wordsOf(shape, seen = new Set()) {
  if (!shape || seen.has(shape)) return [];
  seen.add(shape);
  const { fields = {}, choices = [], table, group, item, tuple = [] } = shape;
  const keys = Object.keys(fields).filter((key) => !fields[key].doc?.startsWith("Without effect"));
  const inner = [...Object.values(fields), table?.value, group?.value, item, ...tuple];
  return [...keys, ...choices, ...inner.flatMap((it) => wordsOf(it, seen))];
}

describe("the language, as the conductor is given it", () => {
  const text = languageOfManifests({ withEdn: false });

  it("has every key and every fixed word of the grammar, as code", () => {
    const words = [...new Set(Object.values(ROOTS).flatMap((root) => wordsOf(root)))];
    assert.ok(words.includes("wait-in-open-ms") && words.includes("never-together"));
    const isShown = (word) => new RegExp(`\`${word}\`|[\`\\s]${word}: |: ${word},`).test(text);
    assert.deepEqual(
      words.filter((word) => !isShown(word)),
      [],
    );
  });

  it("has no EDN unless the project has", () => {
    assert.doesNotMatch(text, /```clojure|\{:\w|`:\w/);
    assert.match(languageOfManifests({ withEdn: true }), /\[:per-transition/);
  });
});
