import assert from "node:assert/strict";
import { codeOfCell, essenceOfCell } from "../../src/project/cell-code.js";
import { clashesBetween, trespassesIn, withExportOf } from "../../src/project/shared-file.js";

const FILE = `// Prices.
import { round, floor } from "./money.js";

const rates = new Map();
rates.set("eu", 2);

function half(n) { return n / 2; }

/** The tax. */
export function tax(n) { return round(half(n) * rates.get("eu")); }

// Keep this one.
export const net = (n) => { const half = 1; return floor(tax(n)) - rates.size - half + Math.PI; };
`;
const changed = (old, now) => {
  assert.ok(FILE.includes(old), old);
  return FILE.replace(old, now);
};
const TAX = { impl: { name: "tax", fakes: [] } };

describe("a cell in a file that holds other code", () => {
  it("is its function and what that uses, each on its own line", () => {
    assert.equal(
      codeOfCell(TAX, FILE),
      `
import { round } from "./money.js";

const rates = new Map();
rates.set("eu", 2);

function half(n) { return n / 2; }


export function tax(n) { return round(half(n) * rates.get("eu")); }`,
    );
    assert.doesNotMatch(codeOfCell({ impl: { name: "tax", fakes: ["round"] } }, FILE), /import/);
  });

  it("has no part in a statement that only reads one of its constants", () => {
    const code = "const PORT = 80;\nexport const tax = () => PORT;";
    assert.equal(codeOfCell(TAX, `${code}\nlisten(PORT);`), code);
  });

  it("changes with what it uses, and with nothing else", () => {
    const isSame = (text) => essenceOfCell(TAX, text) === essenceOfCell(TAX, FILE);
    const same = [
      changed("Math.PI", "3"),
      changed("floor }", "floor, ceil }"),
      FILE.replaceAll("\n", "\r\n"),
    ];
    const other = [
      changed("n / 2", "n / 3"),
      changed('"eu", 2', '"eu", 3'),
      changed("money", "cash"),
    ];
    assert.deepEqual(
      [same.map(isSame), other.map(isSame)],
      [
        [true, true, true],
        [false, false, false],
      ],
    );
  });

  for (const [what, text, expected] of [
    [
      "its function and its comment",
      changed("/** The tax. */\nexport function tax(n)", "export function tax(n = 1)"),
    ],
    ["its own helper, whose name another function has for a variable", changed("n / 2", "n / 3")],
    ["a new helper and an import", `import { x } from "./x.js";\n${FILE}\nconst twice = () => x;`],
    ["another export", changed("Math.PI", "3"), /changed, moved or removed net/],
    ["a helper that others use", changed("new Map()", "new Map([])"), /removed rates/],
    ["a statement of the file's", changed('rates.set("eu", 2);', ""), /removed "rates.set/],
    ["a new statement", `${FILE}rates.clear();`, /added "rates.clear\(\);", which runs/],
    ["a global that others use", `${FILE}const Math = {};`, /declared Math/],
    ["an import that others use", changed("floor }", "ceil as floor }"), /what floor stands for/],
    ["an import for its effect", `import "./patch.js";\n${FILE}`, /added import "/],
    ["a new export", changed("function half", "export function half"), /added the export half/],
    ["a comment of another's", changed("// Keep this one.\n", ""), /removed the comment/],
    ["the syntax", `${FILE}{`, /syntax error/],
  ]) {
    it(`${expected ? "may not" : "may"} change ${what}`, () => {
      assert.match(trespassesIn(FILE, text, "tax").join(), expected ?? /^$/);
    });
  }

  it("is carried into another version of the file, with its helpers and imports alone", () => {
    const from = `import { ceil } from "./money.js";\nconst third = (n) => n / 3;\nexport const tax = (n) => ceil(third(n));`;
    const expected = changed(
      "round, floor }",
      'floor } from "./money.js";\nimport { ceil }',
    ).replace(
      /function half[^]*?"eu"\)\); }/,
      "const third = (n) => n / 3;\n\nexport const tax = (n) => ceil(third(n));",
    );
    assert.equal(withExportOf(from, FILE, "tax"), expected);
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    assert.equal(withExportOf(from, crlf(FILE), "tax"), crlf(expected));
  });

  it("is carried whichever way each version exports it", () => {
    const listed = "const a = () => 1;\nconst b = () => 2;\nexport { a, b };\n";
    assert.equal(
      withExportOf("export const a = () => 3;", listed, "a"),
      "export const a = () => 3;\nconst b = () => 2;\nexport { b };\n",
    );
    assert.equal(
      withExportOf("const c = () => 3;\nexport default c;", listed, "default"),
      `${listed}\nconst c = () => 3;\n\nexport default c;\n`,
    );
  });

  it("does not take another cell's new helper for its own", () => {
    const cell = (name, n) => `const limit = ${n};\nexport const ${name} = () => limit;`;
    assert.deepEqual(clashesBetween("", cell("a", 1), cell("b", 2), "a"), ["limit"]);
    assert.deepEqual(clashesBetween("", cell("a", 1), cell("b", 1), "a"), []);
  });
});
