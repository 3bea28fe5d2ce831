import assert from "node:assert/strict";
import { transform } from "sucrase";
import { instrument } from "../../src/gate/probe/instrument.js";
import { Tracer } from "../../src/gate/probe/tracer.js";

async function load(text) {
  const { code } = transform(text, { transforms: ["typescript"] });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

const AWKWARD = `import { basename } from "node:path"
export interface Row { n: 1 | 2 }
enum Unit { Cent = 1 }
declare const unused: number
export const RATE = await Promise.resolve(0.07), table = { 5: "five", [1 + 1]: "two" } as const
class Base { constructor(readonly n = 2) {} }
class Box extends Base { #size = 3; constructor() { super(4) } get size() { return this.#size * this.n } }
function* count(to: number) { let n = 0; do yield n++; while (n < to) }
export default async function cell(n: number, text?: string) {
  const { a = 1, ...rest } = { n, b: -n }
  let sum = 0
  outer: for (const k of count(3)) { if (k === 1) continue outer; else sum += (n, k) // a comment
  }
  ;[sum].forEach((x) => ({ x }))
  switch (n) { case 0: case 1: sum -= 1; break; default: }
  try { if (!text) throw new Error("none") } catch { sum++ }
  const pick = (text ?? "x") && (await null || n > 1 ? "yes" : "no")
  return [a, rest, sum, pick, text?.trim().length, (text || "q")!.toUpperCase(), basename("/a/" + n),
    2 ** -1, 10n * 2n, \`\${n % 2}\`, Math.round(n * RATE * 100), table[5], Unit.Cent, new Box().size]
}`;

describe("an instrumented cell", () => {
  it("does what the cell does, whatever its syntax", async () => {
    const { text, isAsync } = instrument(AWKWARD, new Map([["yes", "no"]]));
    const [real, copy] = [
      (await load(AWKWARD)).default,
      await (await load(text)).instantiate(new Tracer()),
    ];
    assert.equal(isAsync, true);
    for (const args of [[0], [1, ""], [7, " a "]])
      assert.deepEqual(await copy(...args), await real(...args));
  });

  it("can be each of its mutants, with numbers among them, and those that are read as it loads", async () => {
    const source =
      "const RATE = 0.07;\nconst cell = (n) => Math.floor(n * RATE);\nexport { cell as default };";
    const { text, mutants } = instrument(source, new Map());
    const { instantiate } = await load(text);
    assert.deepEqual(
      mutants.map((mutant) => [mutant.line, mutant.to, instantiate(new Tracer(mutant))(110)]),
      [
        [1, 0.08, 8],
        [1, 0.06, 6],
        [2, "ceil", 8],
        [2, "round", 8],
        [2, "/", 1571],
        [2, "+", 110],
      ],
    );
  });
});
