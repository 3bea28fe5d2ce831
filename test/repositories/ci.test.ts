// The CI job, under actionlint, and its commands in a fresh clone with each real package manager.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { findActionlint } from "../../scripts/tools.js";
import { JOB_LAYOUTS, projectWith } from "../support/ci-jobs.js";
import { project, scratchFolder } from "../support/project.js";
import { cellOf, LABEL_ANSWER, SHOP, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { installed, REGISTRY_ENVIRONMENT } from "./tools.js";

const MANAGERS = {
  npm: { program: "npm" },
  pnpm: {
    program: "pnpm",
    packages: { pnpm: "10.34.10" },
    files: { "pnpm-workspace.yaml": "packages: [app]\n" },
  },
  "Yarn 1": { program: "yarn", packages: { yarn: "1.22.22" }, files: { "yarn.lock": "" } },
  "Yarn 4": {
    program: "yarn",
    packages: { "@yarnpkg/cli-dist": "4.19.0" },
    files: { ".yarnrc.yml": "nodeLinker: node-modules\nenableTelemetry: false\n", "yarn.lock": "" },
  },
};

describe("the CI job", () => {
  for (const layout of JOB_LAYOUTS) {
    it(`passes actionlint for ${layout.name}`, async () => {
      const { where, inside } = projectWith(layout);
      await where.cli(["init", "--ci"], { cwd: inside.root });
      const lint = spawnSync(findActionlint(), [layout.job], { cwd: where.root, encoding: "utf8" });
      assert.equal(lint.status, 0, lint.stdout + lint.stderr);
    });
  }

  for (const [name, { program, packages, files }] of Object.entries(MANAGERS)) {
    it(`verifies a package of a workspace in a fresh clone, with the command that ${name} pins`, async () => {
      const inApp = Object.entries({
        "package.json": '{ "name": "app", "version": "1.0.0", "type": "module" }',
        "workflows/shop.edn": SHOP,
        ...TOTAL_ANSWER,
        ...LABEL_ANSWER,
      }).map(([file, text]) => [`app/${file}`, text]);
      const where = project({
        "package.json": '{ "private": true, "workspaces": ["app"] }',
        ".gitignore": "node_modules\n.yarn\n",
        ...files,
        ...Object.fromEntries(inApp),
      });
      const bins = packages ? [join(installed(packages), ".bin")] : [];
      const env = {
        ...REGISTRY_ENVIRONMENT,
        PATH: [...bins, process.env.PATH].join(delimiter),
        XDG_STATE_HOME: scratchFolder("state"),
        YARN_CACHE_FOLDER: scratchFolder("cache"),
        YARN_ENABLE_GLOBAL_CACHE: "false",
        YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
      };
      const sh = (cwd, line, expected = 0) => {
        const ran = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8" });
        assert.equal(ran.status, expected, `${line}\n${ran.stdout}${ran.stderr}`);
        return ran.stdout + ran.stderr;
      };
      sh(where.root, `${program} install`);
      const cwd = where.path("app");
      const { next } = await where.json(["init", "--ci"], { cwd });
      sh(cwd, next.at(-1).command);
      await where.cli(["scaffold"], { cwd });
      where.commit();
      where.commit({ [`app/${TOTAL.source}`]: cellOf("({ total: 0 })") });

      const clone = scratchFolder("clone");
      where.git("clone", "--depth=2", pathToFileURL(where.root).href, clone);
      const { steps } = parse(where.read(".github/workflows/mycelium-app.yml")).jobs.verify;
      const [install, verify] = steps.slice(-2).map((step) => ({
        folder: join(clone, step["working-directory"] ?? ""),
        line: step.run.replace(/\$\{\{.*'(--since .*?)'.*\}\}/, "$1"),
      }));
      sh(install.folder, install.line);
      const said = sh(verify.folder, verify.line, 1);
      assert.match(said, /^::error file=app\/test\/cells\/order\/total.test.ts,.*failing-cell/m);
      assert.match(said, /1 failed, 1 not affected/);
      sh(clone, "git checkout HEAD^");
      assert.match(sh(verify.folder, verify.line), /Verified\. Cells: 2 passed/);
      assert.equal(sh(clone, "git status --porcelain"), "");
    });
  }
});
