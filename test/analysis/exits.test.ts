import assert from "node:assert/strict";
import { checkFiles } from "../support/manifests.js";

const CELLS = `
cells:
  start: { id: a/load, schema: { output: { per-transition: { hit: { row: int }, none: { why: string } } } } }`;
const check = (text, others = {}) => checkFiles({ "workflows/main.yaml": CELLS + text, ...others });

describe("named exits", () => {
  it("are each proven on their own paths", () => {
    check(`
schema: { output: { per-transition: { found: { row: int }, missing: { why: string } } } }
edges: { start: { hit: end, none: end/missing } }`);
    const [finding] = check(`
schema:
  output:
    per-transition:
      found: { row: string }
#              ^^^ type-mismatch
      missing: { row: int }
#                ^^^ missing-key via start > end/missing
edges: { start: { hit: end/found, none: end/missing } }`);
    assert.match(finding.message, /^The exit "end\/found" needs "row" to be string/);
  });

  it("are found misspelt, with nothing that follows from the slip", () => {
    const [finding] = check(`
schema: { output: { per-transition: { found: { row: int }, missing: { why: string } } } }
edges: { start: { hit: end/found, none: end/mising } }
#                                       ^^^^^^^^^^ unknown-exit`);
    assert.equal(finding.suggestion, '"end/missing"');
    check(`
schema: { output: { row: int } }
edges: { start: { hit: end, none: end/missing } }
#                                 ^^^^^^^^^^^ unknown-exit`);
  });

  it("are not taken by a plain end, and are each taken by something", () => {
    check(`
schema: { output: { per-transition: { missing: {} } } }
edges: { start: { hit: end, none: end/missing } }
#                      ^^^ unnamed-exit`);
    check(`
schema: { output: { per-transition: { found: {}, gone: { why: string } } } }
#                                                ^^^^ unreachable-exit
edges: { start: { hit: end/found, none: error } }`);
  });

  it("are not called unreachable where only some runs have the keys for one", () => {
    check(`
  log: { id: a/log, schema: {} }
schema: { output: { per-transition: { plain: {}, rich: { row: int } } } }
edges: { start: log, log: end }`);
  });

  it("count as the end for a constraint", () => {
    check(`
  log: { id: a/log, schema: {} }
schema: { output: { per-transition: { found: {}, missing: {} } } }
edges: { start: { hit: log, none: end/missing }, log: end/found }
constraints:
  - { type: always-reachable, cell: log }
#   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ broken-constraint via start > end/missing
  - { type: must-follow, if: start, then: log }
#   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ broken-constraint`);
  });

  it("can be where a fragment's exit leads", () => {
    const fragment = `{ entry: try, exits: [ok], cells: { try: { id: a/try, schema: {} } }, edges: { try: _exit/ok } }`;
    check(`
schema: { output: { per-transition: { found: { row: int }, missing: { why: string } } } }
fragments: { again: { fragment: ${fragment}, as: retry, exits: { ok: end/missing } } }
edges: { start: { hit: end/found, none: retry } }`);
  });

  it("leave a step that has such a name alone", () => {
    check(`
  end/game: { id: a/over, schema: { input: { why: string } } }
edges: { start: { hit: end, none: end/game }, end/game: end }`);
  });
});
