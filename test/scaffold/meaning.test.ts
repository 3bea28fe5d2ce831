import assert from "node:assert/strict";
import { isCurrent } from "../../src/scaffold/meaning.js";

const GENERATED = `// Generated.
// Contract 12ab

import type { B, A } from "./b.js";
import type { C } from "./a.js";

export type Input = {
  /** The price, in cents. */
  "user-id": string;
  name?: "a b" | null;
  tags: (A | B)[];
  rest: { [key: string]: C };
};
export const cells = { a: (...given: Parameters<typeof cell0>) => cell0(...given) };
export const manifests = { "workflows/a.yaml": "doc: 'It is 1999.'\\nlimit: 1\\n" };
`;

describe("a generated file", () => {
  for (const [verdict, edits] of Object.entries({
    "is current": [
      ["\n", "\r\n"],
      [/;$/gm, ""],
      [/\(\.\.\.given:.*\)/g, "cell0"],
      ['"a b"', "'a b'"],
      [/(import.*\n)(import.*\n)/g, "$2$1"],
      ["type { B, A }", "{ type A, type B }"],
      [/type Input = (\{[^]*\n\});/g, "interface Input $1"],
      ["(A | B)[]", "Array<B | A>"],
      ["{ [key: string]: C }", "Record<string, C>"],
      ["name?:", '"name"?:\n |'],
      ["/** The price, in cents. */", "/**\n * The price,\n * in cents.\n */"],
      ["'It is 1999.'\\nlimit:", "It is 1999.\\n\\nlimit:  "],
    ],
    "is stale": [
      ["12ab", "12ac"],
      ["cell0(...given)", "cell0(...given, 1)"],
      ["name?", "name"],
      ['"a b"', '"ab"'],
      ["(A | B)[]", "A | B[]"],
      ['"user-id": string', '"user-id": "string"'],
      ["in cents", "in euros"],
      ["./a.js", "./c.js"],
      ["1999", "2499"],
      ["limit: 1", "limit: '1'"],
      ["export const", "export type Mine = 1;\nexport const"],
      ["C };", "C ;"],
    ],
  })) {
    it(`${verdict} after each of these edits`, () => {
      for (const [from, to] of edits) {
        const written = GENERATED.replaceAll(from, to);
        assert.notEqual(written, GENERATED);
        assert.equal(isCurrent(written, GENERATED), verdict === "is current", `${from} > ${to}`);
      }
    });
  }
});
