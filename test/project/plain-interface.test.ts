import assert from "node:assert/strict";
import { plainResourceNames } from "../../src/project/source/plain-interface.js";

describe("resources that are read without a parser", () => {
  const around = (body, before = "") => `${before}\nexport interface Resources {${body}}\n`;
  for (const [text, expected] of [
    [around(""), []],
    [
      around(
        '\r\n  /** The `db`. */\r\n  db: Pool<A, B>;\r\n  readonly "a-b"?: x.Y[]; // c: C\r\n',
      ),
      ["db", "a-b"],
    ],
    [around("a: A; b: B"), undefined],
    [around("\n  db: {\n  inner: A;\n  };\n"), undefined],
    [around("\n  db:\n  A;\n"), undefined],
    [around("\n  a: A;\n", "/* once:"), undefined],
    [around("\n  a: A;\n", "const text = `"), undefined],
    ["export interface Resources extends Base {}", undefined],
  ]) {
    it(JSON.stringify(text), () => assert.deepEqual(plainResourceNames(text), expected));
  }
});
