import assert from "node:assert/strict";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { projectRootsUnder } from "../../src/project/root.js";
import { scratchFolder } from "../support/project.js";

function folderWith(...projects) {
  const folder = scratchFolder("roots");
  for (const project of projects) {
    mkdirSync(join(folder, project), { recursive: true });
    writeFileSync(join(folder, project, "mycelium.json"), "{}");
  }
  const roots = (limits) => projectRootsUnder(folder, limits).map((it) => relative(folder, it));
  return { folder, roots };
}

describe("the search for projects", () => {
  it("goes on past folders that cannot be read", () => {
    const { folder, roots } = folderWith("shop");
    mkdirSync(join(folder, "locked"));
    mkdirSync(join(folder, "loop"));
    // No permission stops root, but a link to itself does.
    symlinkSync("workflows", join(folder, "loop/workflows"));
    chmodSync(join(folder, "locked"), 0);
    try {
      assert.deepEqual(roots(), ["shop"]);
    } finally {
      chmodSync(join(folder, "locked"), 0o700);
    }
  });

  it("stops at its limits, with the nearest projects found", () => {
    const { roots } = folderWith("a/b/deep", "near");
    assert.deepEqual(roots(), [join("a/b/deep"), "near"]);
    assert.deepEqual(roots({ depth: 2, folders: 100 }), ["near"]);
    assert.deepEqual(roots({ depth: 10, folders: 3 }), ["near"]);
  });
});
