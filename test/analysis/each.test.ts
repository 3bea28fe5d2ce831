import assert from "node:assert/strict";
import { convertAndCompare } from "../../src/analysis/conversion.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { checkFiles } from "../support/manifests.js";

const check = (text, others = {}) => checkFiles({ "workflows/main.yaml": text, ...others });
const CONTRACTS = {
  "contracts/lines.yaml": `
- { id: price, schema: { input: { line: { count: int } }, output: { cents: int, note?: string } } }
- { id: find, schema: { input: { line: {} }, output: { per-transition: { found: { cents: int }, none: {} } } } }
- { id: judge, schema: { input: { line: {} }, output: { outcome: string } }, transitions: [a, b] }
- { id: count, schema: { input: { line: { count: int } }, output: { line: '{ count: 0 } & RestOf<"line">' } } }`,
};
/** Of a workflow whose start is this step. */
const checkStep = (
  step,
  { input = "{ sku: string, count: int }[]", rest = "pipeline: [start]" } = {},
) => check(`input-schema: { lines: "${input}" }\ncells:\n  start:${step}\n${rest}`, CONTRACTS);

describe("the checker, on a step with each", () => {
  it("finds a list that is missing, is no list, or has other items", () => {
    const [missing] = checkStep(`
    { id: price, each: { of: line2, as: line, into: priced } }
#                            ^^^^^ missing-key`);
    assert.equal(missing.suggestion, '"lines"');
    for (const input of [
      "string",
      "{ count: int }[] | null",
      "{ count: string }[]",
      "{ sku: string }[]",
    ]) {
      const step = `
    { id: price, each: { of: lines, as: line, into: priced } }
#                            ^^^^^ type-mismatch`;
      checkStep(step, { input });
    }
  });

  it("takes a list of any kind, and infers one that a later step can read", () => {
    const step = ` { id: price, each: { of: lines, as: line, into: priced } }`;
    for (const input of ["Set<{ count: int }>", "Sequential<{ count: int }>", "[{ count: 1 }]"])
      checkStep(step, { input });
    const later = `{ id: later, schema: { input: { lines: "{ count: int }[]" } } }`;
    check(`cells:\n  start:${step}\n  later: ${later}\npipeline: [start, later]`, CONTRACTS);
  });

  it("proves the type of the results, with their outcomes and their rests", () => {
    const giving = (id, type, { pick = "", marks = "" } = {}) =>
      checkStep(` { id: ${id}, each: { of: lines, as: line, into: out, ${pick} } }`, {
        rest: `pipeline: [start]\nschema:\n  output:\n    out: '${type}'\n${marks}`,
      });
    const wrong = { marks: "#   ^^^ type-mismatch" };
    giving("price", "{ cents: int }[]");
    giving("price", "{ cents: int, note: string }[]", wrong);
    giving("price", "int[]", { pick: "pick: cents" });
    giving("find", '({ outcome: "found", cents: int } | { outcome: "none" })[]');
    giving("find", "{ cents: int }[]", wrong);
    giving("count", "{ line: { sku: string, count: 0 } }[]");
    giving("count", "{ sku: string, count: 0 }[]", { pick: "pick: line" });
    giving("count", "{ sku: int }[]", { pick: "pick: line", ...wrong });
  });

  it("finds nothing new in another spelling", () => {
    const main = `input-schema: { lines: "{}[]" }
schema: { output: { out: '{ outcome: "found" | "none" }[]' } }
cells: { start: { id: find, each: { of: lines, as: line, into: out } } }
pipeline: [start]`;
    const files = { "workflows/main.yaml": main, ...CONTRACTS };
    for (const spelling of ["edn", "json"]) {
      const { rewrites, losses } = convertAndCompare(
        manifestsInMemory(files),
        ["workflows/main.yaml"],
        spelling,
      );
      assert.deepEqual([rewrites.length, losses], [1, []]);
    }
  });

  it("keeps the item and its output out of the map", () => {
    checkStep(` { id: price, each: { of: lines, as: line, into: priced } }`, {
      rest: `pipeline: [start]
schema: { output: { cents: int, line: {} } }
#                   ^^^^^ missing-key
#                               ^^^^ missing-key`,
    });
  });

  it("finds names that clash or name nothing, and outcomes that would be lost", () => {
    const [unread] = checkStep(`
    { id: price, each: { of: lines, as: lin, into: priced } }
#                                       ^^^ bad-each`);
    assert.equal(unread.suggestion, '"line"');
    checkStep(`
    { id: price, each: { of: lines, as: line, into: line } }
#                                       ^^^^ bad-each`);
    checkStep(`
    { id: price, each: { of: lines, as: line, into: mycelium/halt } }
#                                                   ^^^^^^^^^^^^^ bad-each`);
    checkStep(`
    { id: price, each: { of: lines, as: line, into: out, pick: note } }
#                                                              ^^^^ bad-each`);
    checkStep(`
    { id: find, each: { of: lines, as: line, into: out, pick: cents } }
#                                                             ^^^^^ bad-each`);
    checkStep(`
    { id: judge, each: { of: lines, as: line, into: out } }
#                                                   ^^^ bad-each`);
    checkStep(` { id: find, each: { of: lines, as: line, into: out } }`, {
      rest: `
edges: { start: { found: end, none: error } }
#                 ^^^^^ bad-each`,
    });
  });

  it("finds an each that is incomplete or in a contract, and nothing that follows", () => {
    checkStep(`
    { id: price, each: { of: lines, as: line, concurrency: 0 } }
#                      ^ bad-value
#                                                          ^ bad-value`);
    checkFiles({
      "contracts/one.yaml": `
{ id: one, schema: { input: {} }, each: {} }
#                                       ^^ bad-value`,
    });
  });

  it("holds dispatches to one item", () => {
    const step = ` { id: find, each: { of: lines, as: line, into: out } }`;
    const rest = (tests) => ({ rest: `edges: { start: end }\ndispatches:\n  start:\n${tests}` });
    checkStep(step, rest("    found: data.cents != null\n    none: data.line != null"));
    checkStep(
      step,
      rest(`    found: data.cents > 0 && data.cents != null
    none: data.out != null
#              ^^^ unproduced-key`),
    );
    checkStep(
      step,
      rest(`    found: data.cents === 1
    none: data.cents === 2
#   ^^^^ unrouted-value`),
    );
  });
});
