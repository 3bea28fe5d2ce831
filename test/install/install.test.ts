// Each way to install Mycelium does the main job outside this checkout. These need npm's registry.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { TARBALL } from "../../scripts/steps.js";
import { project, REPOSITORY } from "../support/project.js";
import { scriptedAgent } from "../support/shop.js";

const CELLS = {
  "src/cells/greeting/read-name.ts": `import type { Handler } from "./read-name.contract.js";
const readName: Handler = (_resources, { form }) => {
  const name = form.name.trim();
  return name ? { "mycelium/transition": "named", name } : { "mycelium/transition": "missing" };
};
export default readName;\n`,
  "src/cells/greeting/greet.ts": `import type { Handler } from "./greet.contract.js";
const greet: Handler = (_resources, { name }) => ({ message: \`Hello, \${name}!\` });
export default greet;\n`,
};

const APP = `import { compile } from "mycelium";
import { cells, manifests } from "./workflows.bundle.js";
import type { Workflow } from "./workflows/greeting.contract.js";

void compile<Workflow>("greeting", { manifests, cells })
  .run({ form: { name: "Kim" } })
  .then((run) => console.log(run.status === "completed" && run.data.message));\n`;

/** npm alone gets this machine's environment, which says where its registry and its cache are. */
function npm(cwd, ...args) {
  const quiet = ["--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"];
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)/.test(name),
  );
  execFileSync("npm", [...args, ...quiet], { cwd, env: Object.fromEntries(env), stdio: "pipe" });
}

/** Installs this spec by itself, and gives the folder of its `mycelium`. */
function installed(spec) {
  const home = project({ "package.json": "{}" }, { git: false });
  npm(home.root, "install", spec);
  return home.path("node_modules/.bin");
}

function shellIn(where, bin) {
  const PATH = [bin, where.path("node_modules/.bin"), where.env.PATH].join(delimiter);
  return (...words) => {
    try {
      return execFileSync(words[0], words.slice(1), {
        cwd: where.root,
        env: { ...where.env, PATH },
        stdio: "pipe",
      }).toString();
    } catch (error) {
      throw new Error(`${words.join(" ")}\n${error.stdout}${error.stderr}`, { cause: error });
    }
  };
}

function buildAndRun(where, sh) {
  where.git("init");
  where.commit();
  const agent = scriptedAgent(
    'cp "$NOTES/answers/$MYCELIUM_CELL_FILE" "$MYCELIUM_CELL_FILE"',
    CELLS,
  );
  sh("mycelium", "work", "greeting", "--attempts", "1", ...agent.flags);
  sh("mycelium", "land", "greeting");
  assert.match(sh("mycelium", "run", "greeting", "--input", "inputs/greeting.json"), /Hello, Sam!/);
}

describe("Mycelium from its npm tarball", () => {
  let bin;
  before(() => (bin = installed(TARBALL)));

  for (const [kind, files] of [
    ["an empty folder, as ES modules", {}],
    ["a CommonJS package", { "package.json": '{\n\t"name": "old",\n\t"type": "commonjs"\n}\n' }],
  ]) {
    it(`takes ${kind} from init to an application that tsc compiles`, () => {
      const where = project(files, { git: false, name: "Zoë's app" });
      const sh = shellIn(where, bin);
      sh("mycelium", "init");
      npm(where.root, "install");
      sh("mycelium", "scaffold");
      sh("tsc");
      buildAndRun(where, sh);

      sh("mycelium", "bundle");
      where.write({ "src/app.ts": APP });
      sh("tsc", "--noEmit", "false", "--outDir", "out");
      assert.equal(sh("node", "out/src/app.js"), "Hello, Kim!\n");
      assert.match(where.read("out/src/app.js"), files["package.json"] ? /require\(/ : /^import /);
      assert.match(
        where.read("node_modules/mycelium/dist/library/THIRD-PARTY-NOTICES.txt"),
        /^zod /m,
      );
    });
  }

  it("has its manual, its picture and the licences of what it bundles", () => {
    const where = project({}, { git: false });
    const sh = shellIn(where, bin);
    sh("mycelium", "init");
    assert.match(sh("mycelium", "help"), /^ +manifests /m);
    assert.match(sh("mycelium", "help", "manifests"), /^## Manifests/);
    sh("sh", "-c", "mycelium graph greeting --format html > graph.html");
    assert.ok(where.read("graph.html").includes("greeting/read-name"));
    const notices = readFileSync(join(bin, "../mycelium/dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    assert.match(notices, /^elkjs .*EPL-2.0[^]*Eclipse Public License/m);
    assert.match(notices, /^@vscode\/codicons /m);
  });
});

describe("Mycelium from a git URL", () => {
  it("builds itself from the last commit, and a workflow in a project with nothing installed", () => {
    const where = project({}, { git: false });
    const sh = shellIn(where, installed(`git+${pathToFileURL(REPOSITORY).href}`));
    sh("mycelium", "init");
    buildAndRun(where, sh);
    // init puts Node's types there, for the editor.
    assert.deepEqual(readdirSync(where.path("node_modules")), ["@types"]);
  });
});
