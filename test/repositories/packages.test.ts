import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathWith, project, scratchFolder } from "../support/project.js";
import { scriptedAgent, shop, TOTAL } from "../support/shop.js";
import {
  APP,
  buildTotal,
  BUILT,
  json,
  packageFiles,
  testingAgent,
  versionedTotal,
  WORKSPACE,
} from "../support/workspace.js";
import { install, installed, REGISTRY_ENVIRONMENT } from "./tools.js";

const TYPESCRIPT = { 5: "5.9.3", 6: "6.0.3", 7: "7.1.2" };
/** What the package managers' own scripts call. */
const SHELL_TOOLS = ["dirname", "sed", "uname"];

const MANAGERS = {
  npm: { command: "npm", sibling: "*", files: {} },
  pnpm: {
    command: "pnpm",
    script: () => join(installed({ pnpm: "10.34.10" }), "pnpm/bin/pnpm.cjs"),
    sibling: "workspace:*",
    files: { "pnpm-workspace.yaml": "packages: [apps/*, packages/*]\n" },
  },
  "Yarn 1": {
    command: "yarn",
    script: () => join(installed({ yarn: "1.22.22" }), "yarn/bin/yarn.js"),
    sibling: "*",
    files: {},
  },
  "Yarn 4": {
    command: "yarn",
    script: () =>
      join(installed({ "@yarnpkg/cli-dist": "4.19.0" }), "@yarnpkg/cli-dist/bin/yarn.js"),
    sibling: "workspace:*",
    files: { ".yarnrc.yml": "nodeLinker: node-modules\nenableTelemetry: false\n", "yarn.lock": "" },
  },
};

/** Puts the package manager on the project's PATH, and installs with it. */
function installWith({ command, script }, where) {
  const bin = scratchFolder("bin");
  if (script) {
    writeFileSync(join(bin, command), `#!/bin/sh\nexec node '${script()}' "$@"\n`, { mode: 0o755 });
  }
  where.env.PATH = [bin, pathWith(...SHELL_TOOLS), where.env.PATH].join(delimiter);
  const registry = execFileSync("npm", ["config", "get", "registry"]).toString().trim();
  const env = {
    ...REGISTRY_ENVIRONMENT,
    PATH: bin + delimiter + process.env.PATH,
    YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
  };
  execFileSync(command, ["install"], { cwd: where.root, env, stdio: "pipe" });
  where.commit();
  return env;
}

/** Each file and link in the node_modules of these folders, with the time when it was written. */
function stampsIn(where, folders) {
  const paths = folders
    .map((folder) => where.path(`${folder}/node_modules`))
    .filter((path) => existsSync(path));
  for (const path of paths) {
    if (lstatSync(path).isDirectory())
      paths.push(...readdirSync(path).map((name) => join(path, name)));
  }
  return paths
    .filter((path) => !lstatSync(path).isDirectory())
    .map((path) => `${path} ${lstatSync(path).mtimeMs}`);
}

describe("a workspace", () => {
  for (const [name, manager] of Object.entries(MANAGERS)) {
    it(`of ${name}: the worker's tests, the types and the commands find what the user's checkout does`, async () => {
      const where = project({
        ...WORKSPACE,
        ...manager.files,
        ...packageFiles(manager.sibling, {
          scripts: { hello: "semver 1.0.0" },
          devDependencies: { semver: "7.6.3" },
        }),
        "package.json": json({
          private: true,
          workspaces: ["apps/*", "packages/*"],
          devDependencies: { typescript: TYPESCRIPT[7], "@tsconfig/strictest": "2.0.5" },
        }),
        "config/base.json": json({
          extends: "../node_modules/@tsconfig/strictest/tsconfig.json",
          compilerOptions: { module: "nodenext", resolveJsonModule: true },
        }),
        [`${APP}/tsconfig.json`]: json({ extends: "../../config/base", include: ["src"] }),
        [`${APP}/mycelium.json`]: json({
          commands: ["tsc --noEmit", "semver 1.0.0", `${manager.command} run hello`],
        }),
      });
      installWith(manager, where);
      where.write(BUILT);
      const agent = testingAgent(versionedTotal("2.1.3", "2.0.0"));
      const { data, error } = await buildTotal(where, agent);
      assert.equal(data?.cells[0].state, "passing", json(error ?? data));
      assert.match(agent.note("test"), /1\/1 cells pass/);

      const { next } = await where.json(["library"], { cwd: where.path(APP) });
      assert.match(next[0].command, new RegExp(`^${manager.command} (add|install) \\./vendor/`));
    }).timeout(600_000);
  }

  for (const [name, manager] of Object.entries(MANAGERS)) {
    it(`of ${name}: an install in a worktree, with no sandbox, leaves the user's packages alone`, async () => {
      const where = project({
        ...WORKSPACE,
        ...manager.files,
        ...packageFiles(manager.sibling),
        "package.json": json({ private: true, workspaces: ["apps/*", "packages/*"] }),
      });
      const env = installWith(manager, where);
      where.write(BUILT);
      const folders = [".", APP, "packages/math"];
      const before = stampsIn(where, folders);
      const agent = scriptedAgent(":");
      await buildTotal(where, agent);
      const cwd = agent.note("folder");
      execFileSync(manager.command, ["install"], { cwd, env: { ...env, CI: "1" }, stdio: "pipe" });
      assert.deepEqual(stampsIn(where, folders), before);
    }).timeout(600_000);
  }

  it("of Yarn's Plug'n'Play is refused by name, before any work", async () => {
    const where = shop({
      "package.json": json({ dependencies: { ms: "2.1.3" } }),
      "yarn.lock": "",
    });
    installWith(MANAGERS["Yarn 4"], where);
    const agent = scriptedAgent();
    for (const { error } of [await buildTotal(where, agent), await where.json(["test"])]) {
      assert.match(error.message, /Plug'n'Play.*nodeLinker: node-modules/);
    }
    assert.deepEqual(agent.calls(), []);
  }).timeout(600_000);
});

describe("a project's own TypeScript", () => {
  const total = (more) => `import { times } from "@math/times.js";
${more}
export default (_: unknown, data: { price: number; quantity: number }) => ({ total: times(data.price, data.quantity) });`;

  for (const [major, version] of Object.entries(TYPESCRIPT)) {
    it(`${major} judges a cell under the referenced tsconfig that takes it in`, async () => {
      const options = { composite: true, strict: true, module: "nodenext", outDir: "dist" };
      const where = shop({
        ".gitignore": "node_modules\n",
        "package.json": json({ type: "module" }),
        "tsconfig.json": json({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
        "tsconfig.app.json": json({
          compilerOptions: {
            ...options,
            noCheck: true,
            rootDir: "src",
            paths: { "@math/*": ["./math/src/*"] },
          },
          include: ["src"],
          references: [{ path: "./math" }],
        }),
        "math/tsconfig.json": json({ compilerOptions: options }),
        "math/src/times.ts": "export const times = (a: number, b: number): number => a * b;\n",
        "src/globals.ts": "declare global { type Cents = number }\nexport {};\n",
        "src/unrelated.ts": "export const broken: string = 1;\n",
      });
      install(where, { typescript: version });
      const wrong = await buildTotal(
        where,
        scriptedAgent("answer", { [TOTAL.source]: total('const n: number = "x";') }),
      );
      assert.match(
        json(wrong),
        /src\/cells\/order\/total\.ts\(2,7\): error TS2322: Type 'string' is not assignable to type 'number'/,
      );
      const right = scriptedAgent("answer", { [TOTAL.source]: total("export type Sum = Cents;") });
      const { data } = await buildTotal(where, right);
      assert.equal(data.cells[0].state, "passing", json(data));

      await where.json(["land"]);
      where.write({ [TOTAL.source]: total("").replace("quantity: number", "quantity: 1") });
      const [{ failure }] = (await where.json(["test", "order/total"])).data.cells;
      assert.match(failure.detail, /^src\/cells\/order\/total\.ts, as a Handler: error TS2322/);
      assert.equal(where.git("status", "--porcelain"), `M ${TOTAL.source}`);

      where.write({ "tsconfig.json": json({ extends: "./nowhere.json" }) });
      const idle = scriptedAgent();
      const { error } = await where.json(["work", "order/label", "--commit", ...idle.flags]);
      assert.match(error.message, /TypeScript can check no cell.*\n.*nowhere\.json/);
      assert.deepEqual(idle.calls(), []);
    }).timeout(600_000);
  }

  it("7 passes no cell where it stops short of the types, and needs no tsconfig", async () => {
    const where = shop({ ".gitignore": "node_modules\n", "src/broken.d.ts": "declare const = ;" });
    install(where, { typescript: TYPESCRIPT[7] });
    await where.json(["scaffold"]);
    where.write({ [TOTAL.source]: 'const n: number = "x";\nexport default () => ({ total: n });' });
    const detail = async () =>
      (await where.json(["test", "order/total"])).data.cells[0].failure.detail;
    assert.match(await detail(), /total\.ts\(1,7\): error TS2322/);
    where.write({ "tsconfig.json": "{}" });
    assert.match(await detail(), /broken\.d\.ts\(1,\d+\): error TS1\d+/);
    where.write({
      "tsconfig.json": json({ compilerOptions: { baseUrl: "." } }),
      "src/broken.d.ts": "",
    });
    assert.match(
      await detail(),
      /^tsconfig\.json.*error TS5102: Option 'baseUrl' has been removed/,
    );
  }).timeout(600_000);
});
