import assert from "node:assert/strict";
import { printValue } from "../../src/schema/print.js";
import { valueOf } from "../../src/schema/read-value.js";
import { readEdn } from "../../src/syntax/edn/read.js";
import { textOf } from "../../src/syntax/form.js";

const read = (text) => readEdn({ file: "test.edn", text });
const printed = ({ root }) => printValue(valueOf(root));

describe("keys that are the same in two spellings", () => {
  for (const text of ["#{1 +1}", '{"a" 1 "\\u0061" 2}', "#:a{:b 1 :a/b 2}"]) {
    it(`are duplicates in ${text}`, () => {
      const { problems } = readEdn({ file: "test.edn", text });
      assert.deepEqual(
        problems.map(({ code }) => code),
        ["duplicate-key"],
      );
    });
  }
});

describe("the EDN reader", () => {
  for (const [text, value] of [
    ["[nil true false sym a/b + -x]", "[nil true false sym a/b + -x]"],
    ["[1 -2 +3 4N 0x1F 1.5 1e3 2M 1/4 ##-Inf]", "[1 -2 3 4 31 1.5 1000.0 2.0 0.25 ##-Inf]"],
    [String.raw`["a\n\"b\\" "\u00e9"]`, String.raw`["a\n\"b\\" "é"]`],
    [String.raw`[\a \newline \u0041 \( \;]`, String.raw`["a" "\n" "A" "(" ";"]`],
    ["{:a 1, :b #{2} :c (3)}", "{:a 1, :b #{2}, :c (3)}"],
    ["{:a 1 ; a comment }\n}", "{:a 1}"],
    ["{:a 1 #_:b}", "{:a 1}"],
    ["{#_ #_ :a 1 :b #_{:x 1 :x 2} 2}", "{:b 2}"],
    ["#:user{:id 1 :_/plain 2 :a/b 3}", "{:user/id 1, :plain 2, :a/b 3}"],
    ['[#inst "2020-01-01" #my/tag 1]', '[#inst "2020-01-01" 1]'],
    [String.raw`[#"\d\"" #(:a %) 'x ^:m y]`, String.raw`["\\d\\\"" (:a %) x y]`],
    ['\ufeff{:größe\u00a0"a\r\nb"}', '{:größe "a\\nb"}'],
    ['{:doc "“quoted” and\n<<<<<<< ```"}', '{:doc "“quoted” and\\n<<<<<<< ```"}'],
  ]) {
    it(`reads ${JSON.stringify(text)}`, () => {
      const tree = read(text);
      assert.deepEqual(tree.problems, []);
      assert.equal(printed(tree), value);
    });
  }

  it("reports a key given twice, and keeps the first", () => {
    const tree = read("{:a 1 :a 2}");
    const [{ code, span, related }] = tree.problems;
    assert.deepEqual([code, span.start, related[0].span.start], ["duplicate-key", 6, 1]);
    assert.equal(printed(tree), "{:a 1}");
    assert.ok(tree.complete);
  });

  // The bar stands where the one problem starts.
  for (const [fault, marked, words, recovered] of [
    ["a missing brace", "{:a |{:x 1\n :b {:y 2}}", /never closed/, "{:a {:x 1}, :b {:y 2}}"],
    ["a missing bracket", "{:a |[1 2}", /Add its ]/, "{:a [1 2]}"],
    ["a wrong bracket", "{:a [1 2|) :b 3}", /Expected ]/, "{:a [1 2], :b 3}"],
    ["a brace too many", "{:a {:x 1}|}\n :b 2}", /one too many/, "{:a {:x 1}, :b 2}"],
    ["a bracket too many", "{:a [1]|] :b 2}", /one too many/, "{:a [1], :b 2}"],
    ["text that stops", "{:a {:x |[1", /never closed/, "{:a {:x [1]}}"],
    ["an open string", '{:a {:x |"one}\n :b "two"}', /string/, '{:a {:x "one"}, :b "two"}'],
    [
      "a key with no value",
      "{:id :x\n |:doc\n :cells {}}",
      /:doc has no value/,
      "{:id :x, :cells {}}",
    ],
    ["a half-typed edge", "{:a :b\n |:c\n :d :e}", /:c has no value/, "{:a :b, :d :e}"],
    ["a last key with no value", "{:a :b |:c}", /:c has no value/, "{:a :b}"],
    ["a value with no key", '{:a 1 |"b" :c 2}', /has no key/, "{:a 1, :c 2}"],
    ["a lone colon", "{:a |: :b 1}", /lacks its name/, "{:a :, :b 1}"],
    ["a bad number", "[|1x]", /no number/, "[x]"],
    ["a bad escape", '["a|\\d"]', /no escape/, '["a\\\\d"]'],
    ["a discard of nothing", "[1 |#_]", /followed by a form/, "[1]"],
    ["a second form", "{:a 1} |{:b 2}", /outside/, "{:a 1}"],
    ["curly quotes", "{:doc |“two words” :a 1}", /curly/, '{:doc "two words”", :a 1}'],
    ["a closing curly quote", '{:doc |"two”\n :a 1}', /curly/, '{:doc "two”", :a 1}'],
    ["a fence", "|```edn\n{:a 1}\n```\n", /Markdown/, "{:a 1}"],
    ["a merge conflict", "{\n|<<<<<<< HEAD\n:a 1}\n=======\n:a 2}\n>>>>>>> x\n", /merge/, "{:a 1}"],
  ]) {
    it(`names ${fault}, and reads on`, () => {
      const tree = read(marked.replace("|", ""));
      assert.equal(tree.complete, false);
      assert.deepEqual(
        tree.problems.map(({ code, span }) => [code, span.start]),
        [["syntax", marked.indexOf("|")]],
      );
      assert.match(tree.problems[0].message, words);
      assert.equal(printed(tree), recovered);
    });
  }

  it("gives every form its place", () => {
    const { root } = read('{:a [1 "😀" #{:b}]}');
    assert.deepEqual(root.entries[0].value.items.map(textOf), ["1", '"😀"', "#{:b}"]);
  });

  it("refuses nesting past the limit", () => {
    for (const opener of ["[", "#_", "'"]) {
      assert.deepEqual(
        read(opener.repeat(100_000)).problems.map(({ code }) => code),
        ["limit"],
      );
    }
  });
});
