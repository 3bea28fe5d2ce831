import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkFile } from "../../src/analysis/check.js";
import { loaderArguments } from "../../src/project/loader/arguments.js";
import { openProject } from "../../src/project/project.js";
import { project, REPOSITORY } from "../support/project.js";

const EXAMPLE = join(REPOSITORY, "examples/user-onboarding");
const fixture = (name) => readFileSync(join(REPOSITORY, "test/fixtures/second-factor", name));

function node({ root, env }, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: root,
    env,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

describe("the user-onboarding example", () => {
  it("has no findings", () => {
    const { catalog } = openProject(EXAMPLE);
    assert.equal(catalog.manifests().length, 2);
    assert.deepEqual(
      catalog.manifests().flatMap((file) => checkFile(catalog, file)),
      [],
    );
  });

  it("runs as it is, and scaffolding finds its contracts current", async () => {
    const app = project({}, { from: EXAMPLE });
    const { status, stdout } = await app.cli([
      "run",
      "user-onboarding",
      "--input",
      "inputs/signed-in.json",
    ]);
    assert.match(stdout, /✓ validate-session +valid → fetch-profile [^]*Welcome back, Ada/);
    assert.equal(status, 0);
    assert.equal((await app.json(["scaffold", "user-onboarding"])).status, 0);
    assert.equal(app.git("status", "--porcelain"), "");
  });

  describe("with its second factor built", () => {
    let app;
    before(async () => {
      const files = {
        "src/cells/auth/check-second-factor.ts": fixture("check-second-factor.ts"),
        "test/cells/auth/check-second-factor.test.ts": fixture("check-second-factor.test.ts"),
      };
      app = project(files, { from: EXAMPLE });
      assert.equal((await app.json(["scaffold", "two-factor-onboarding"])).status, 0);
    });

    it("passes its own tests, with nothing installed", () => {
      const tests = readdirSync(app.root, { recursive: true }).filter((file) =>
        file.endsWith(".test.ts"),
      );
      assert.match(
        node(app, ...loaderArguments(), "--test", "--test-reporter=tap", ...tests),
        /# pass 15\n/,
      );
    });

    it("keeps to its contracts and examples, and runs", async () => {
      const tested = await app.cli(["test", "two-factor-onboarding"]);
      assert.equal(tested.status, 0, tested.stdout + tested.stderr);
      const { data } = await app.json([
        "run",
        "two-factor-onboarding",
        "--input",
        "inputs/signed-in.json",
      ]);
      assert.deepEqual([data.status, data.data["second-factor"]], ["completed", "verified"]);
    });

    it("type-checks, as do its resources when they are handed to the library", () => {
      mkdirSync(app.path("node_modules"));
      symlinkSync(REPOSITORY, app.path("node_modules/mycelium"), "junction");
      symlinkSync(
        join(REPOSITORY, "node_modules/@types"),
        app.path("node_modules/@types"),
        "junction",
      );
      const use = (imports) => `${imports}
        export const html = async (): Promise<string | undefined> => {
          const options = { manifests: {}, cells: {}, resources };
          const flow = compile<{ n: number }, { html: string }>("w", options);
          // @ts-expect-error The input is typed.
          await flow.run({ n: "1" });
          const result = await flow.run({ n: 1 });
          return result.status === "completed" ? result.data.html : undefined;
        };`;
      app.write({
        "src/esm.ts": use(
          `import { compile } from "mycelium"; import { resources } from "./resources.js";`,
        ),
        "src/commonjs.cts":
          use(`import mycelium = require("mycelium"); const { compile } = mycelium;
          const resources = { tx: { lifetime: "run", open: async () => 1, close(_: number) {} } };`).replace(
            "export ",
            "",
          ),
      });
      node(app, join(REPOSITORY, "node_modules/typescript/bin/tsc"));
    });
  });
});
