import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { linkPackages } from "../../scripts/example.js";
import { checkFile } from "../../src/analysis/check.js";
import { openProject } from "../../src/project/project.js";
import { loaderArguments } from "../../src/system/loader/arguments.js";
import { eventually, project, REPOSITORY } from "../support/project.js";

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

  it("serves its pages from a SQLite file, and stops when it is asked to", async () => {
    const app = project({}, { from: EXAMPLE, git: false });
    linkPackages(app.root);
    const [, ...args] = JSON.parse(app.read("package.json")).scripts.start.split(" ");
    const server = spawn(process.execPath, args, { cwd: app.root, env: { ...app.env, PORT: "0" } });
    try {
      let output = "";
      for (const stream of [server.stdout, server.stderr]) stream.on("data", (s) => (output += s));
      await eventually(() => output.includes("\n"), "the server");
      assert.match(output, /^Open http:\/\/127/);
      const site = output.trim().slice("Open ".length);
      const visit = async (path, headers) => {
        const response = await fetch(new URL(path, site), { headers });
        assert.equal(response.headers.get("content-type"), "text/html; charset=utf-8");
        return `${response.status} ${await response.text()}`;
      };
      assert.match(await visit("/"), /^200 .*Sign in as Ada/s);
      assert.match(await visit("/other"), /^404 /);
      assert.match(await visit("/home"), /^401 .*not signed in/);
      assert.match(await visit("/home", { authorization: "Bearer ada-old-phone" }), /^401 .*over/);
      assert.match(await visit("/home", { authorization: "Bearer x'OR'1" }), /^401 .*no such/);

      const form = { method: "POST", body: "token=lin-laptop", redirect: "manual" };
      const { headers } = await fetch(new URL("/sign-in", site), form);
      const cookie = headers.get("set-cookie").split(";")[0];
      assert.match(await visit(headers.get("location"), { cookie }), /^200 .*Welcome, Lin</);

      const db = new sqlite.Database(app.path("onboarding.db"));
      db.run("UPDATE users SET name = '<Lin>', onboarded_at = '2030-01-01' WHERE id = 'lin'");
      db.close();
      assert.match(await visit("/home", { cookie }), /Welcome back, &#60;Lin&#62;/);

      server.kill("SIGTERM");
      assert.deepEqual(await once(server, "exit"), [0, null]);
    } finally {
      server.kill("SIGKILL");
    }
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
      linkPackages(app.root);
      const use = (imports) => `${imports}
        export const html = async (): Promise<string | undefined> => {
          const options = { manifests: {}, cells: {}, resources };
          const flow = compile<{ id: "w"; input: { n: number }; output: { html: string }; resume: never; resources: object }>("w", options);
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
