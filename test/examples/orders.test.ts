// `mycelium test` on this example takes too long for CI, so its tests run here in one process.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkFile } from "../../src/analysis/check.js";
import { openProject } from "../../src/project/project.js";
import { loaderArguments } from "../../src/system/loader/arguments.js";
import { project, REPOSITORY } from "../support/project.js";

const EXAMPLE = join(REPOSITORY, "examples/orders");

describe("the orders example", () => {
  it("has no findings", () => {
    const { catalog } = openProject(EXAMPLE);
    assert.equal(catalog.manifests().length, 5);
    assert.deepEqual(
      catalog.manifests().flatMap((file) => checkFile(catalog, file)),
      [],
    );
  });

  it("has every cell written, and its contracts current", async () => {
    const app = project({}, { from: EXAMPLE });
    for (const workflow of ["place-order", "return-order"]) {
      assert.equal((await app.json(["scaffold", workflow])).status, 0);
    }
    assert.equal(app.git("status", "--porcelain"), "");
  });

  it("keeps to its scenarios", async () => {
    const app = project({}, { from: EXAMPLE });
    const name = "a mug of a new order is refunded its share";
    const { status, stdout } = await app.cli(["test", "--scenario", name]);
    assert.equal(status, 0, stdout);
    assert.match(stdout, new RegExp(`✓ scenario "${name}"`));
  });

  it("passes its own tests, with nothing installed", () => {
    const tests = readdirSync(join(EXAMPLE, "test"), { recursive: true }).filter((file) =>
      file.endsWith(".test.ts"),
    );
    const imports = tests.map((file) => `import ${JSON.stringify(`./test/${file}`)};`);
    const { root, env } = project({ "all.ts": imports.join("\n") }, { from: EXAMPLE, git: false });
    const args = [...loaderArguments(), "--test-reporter=tap", "all.ts"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: root,
      env,
      encoding: "utf8",
    });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, new RegExp(`# suites ${tests.length}\n# pass [1-9]`));
  });
});
