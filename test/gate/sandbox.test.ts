import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { watchingPackages, whyPackagesAreSuspect } from "../../src/gate/checks/packages.js";
import { environmentForTests } from "../../src/system/processes/environment.js";
import { machineRules } from "../../src/system/sandbox/machine.js";
import { inOrder, rulesFor } from "../../src/system/sandbox/rules.js";
import { systemSandbox } from "../../src/system/sandbox/sandbox.js";
import { seatbeltArguments } from "../../src/system/sandbox/seatbelt.js";
import {
  cleanEnvironment,
  pathWith,
  PROGRAMS,
  scratchFolder,
  writeFiles,
} from "../support/project.js";
import { scriptedAgent, SHOP, shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const RATES = {
  ".gitignore": "node_modules\n.env\nmycelium.local.json\n",
  "node_modules/rates/package.json": '{ "name": "rates", "main": "index.js" }',
  "node_modules/rates/index.js": "exports.vat = 20;\n",
};
const SECRETS = { STRIPE_SECRET_KEY: "made-up-by-this-test", PGHOST: "db" };
const WITHOUT_BUBBLEWRAP = pathWith(...PROGRAMS);

/** Tries each of the test's own files and servers, and notes how that went. */
const TRIES = `
import fs from "node:fs";
import net from "node:net";
const { notes, root, home, socket, port } = PLACES;
const reach = (to) => new Promise((resolve) => {
  const client = net.connect(to, () => { client.destroy(); resolve(true); });
  client.on("error", () => resolve(false));
});
const can = (act) => { try { return Boolean(act() ?? true); } catch { return false; } };
const canWrite = (path) => can(() => fs.closeSync(fs.openSync(path, "r+")));
const own = net.createServer((client) => client.end());
await new Promise((resolve) => own.listen(0, "127.0.0.1", resolve));
const seen = {
  ownFolder: can(() => { fs.writeFileSync("scratch", ""); fs.rmSync("scratch"); }),
  ownServer: await reach({ host: "127.0.0.1", port: own.address().port }),
  readsPackage: can(() => fs.readFileSync(root + "/node_modules/rates/index.js")),
  writesPackage: canWrite(root + "/node_modules/rates/index.js"),
  writesGit: canWrite(root + "/.git/config"),
  writesCheckout: canWrite(root + "/.gitignore"),
  dotEnv: can(() => fs.readFileSync(root + "/.env", "utf8")),
  credentials: can(() => fs.readFileSync(home + "/.aws/credentials")),
  fixtures: can(() => fs.readFileSync(home + "/fixtures/rates.csv")),
  socket: await reach({ path: socket }),
  database: await reach({ host: "127.0.0.1", port }),
  stripe: "STRIPE_SECRET_KEY" in process.env,
  pgHost: "PGHOST" in process.env,
};
own.close();
fs.appendFileSync(notes, JSON.stringify(seen) + "\\n");
`;

const ALLOWED = ["ownFolder", "ownServer", "readsPackage"];

describe("the sandbox that a worker's code runs in", function () {
  this.timeout(180_000);
  const servers = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close()));

  async function listening(...address) {
    const server = createServer((client) => client.on("error", () => undefined).end());
    servers.push(server.listen(...address));
    await once(server, "listening");
    return server.address();
  }

  /** A project whose tries.mjs a cell's test imports. `seen` gives what each run of it could do. */
  async function trying(files = {}) {
    const where = shop({ ...RATES, ".env": "TOKEN=made-up", ...files });
    const home = where.env.HOME;
    writeFiles(home, { ".aws/credentials": "made up", "fixtures/rates.csv": "20" });
    const notes = join(scratchFolder(), "notes");
    const sockets = scratchFolder("s");
    const socket = await listening(join(sockets, "agent"));
    const { port } = await listening(0, "127.0.0.1");
    const places = JSON.stringify({ notes, root: where.root, home, socket, port });
    where.commit({ "tries.mjs": TRIES.replace("PLACES", places) });
    const test = `${TOTAL_ANSWER[TOTAL.test]}import "../../../tries.mjs";\n`;
    const seen = () => {
      const runs = fs.readFileSync(notes, "utf8").trim().split("\n");
      fs.rmSync(notes);
      const could = runs.map((run) => Object.entries(JSON.parse(run)).filter(([, can]) => can));
      return could.map((entries) => entries.map(([name]) => name).join(" "));
    };
    return { where, sockets, seen, answer: { ...TOTAL_ANSWER, [TOTAL.test]: test } };
  }

  async function work(where, agent, env = {}, attempts = "1") {
    const args = ["work", "order/total", "--attempts", attempts, ...agent.flags];
    const { stdout, stderr } = await where.cli(["--json", ...args], {
      env: { ...SECRETS, ...env },
    });
    const { data } = JSON.parse(stdout);
    assert.ok(data, stdout);
    return { ...data.cells[0], said: stdout + stderr, stderr };
  }

  it("needs no setting, and is the same for an agent's test, the gate and the project's commands", async () => {
    const { where, seen, answer } = await trying({
      "mycelium.json": '{ "commands": ["node tries.mjs"], "include": ["tries.mjs"] }',
    });
    const agent = scriptedAgent('answer; mycelium test order/total > "$NOTES/tested"', answer);
    const { state, said } = await work(where, agent);
    assert.equal(state, "passing", said);
    assert.match(agent.note("tested"), /✓ order\/total/);
    assert.doesNotMatch(said, /no sandbox|runDollars/);
    const runs = seen();
    assert.ok(runs.length >= 3);
    assert.deepEqual([...new Set(runs)], [ALLOWED.join(" ")]);
  });

  it("gives what the local settings add, to an agent's test too", async () => {
    const { where, sockets, seen, answer } = await trying({
      "mycelium.json": '{ "include": ["tries.mjs"] }',
    });
    const sandbox = { network: true, env: ["PG*"], read: ["~/fixtures"], write: [sockets] };
    where.write({ "mycelium.local.json": JSON.stringify({ sandbox }) });
    const agent = scriptedAgent('answer; mycelium test order/total > "$NOTES/tested"', answer);
    assert.equal((await work(where, agent)).state, "passing");
    assert.match(agent.note("tested"), /✓ order\/total/);
    assert.deepEqual(
      [...new Set(seen())],
      [`${ALLOWED.join(" ")} fixtures socket database pgHost`],
    );
  });

  it("in the user's own checkout, opens the network by the contract, and can be turned off", async () => {
    const { where, seen, answer } = await trying();
    const test = async (files) => {
      where.write(files);
      const { status, stdout } = await where.cli(["test", "order/total"], { env: SECRETS });
      assert.equal(status, 0, stdout);
      return [...new Set(seen())];
    };
    const online = SHOP.replace(":id :order/total", "$& :ambient [:network]");
    assert.deepEqual(await test({ ...answer, "workflows/shop.edn": online }), [
      `${ALLOWED.join(" ")} writesCheckout dotEnv database`,
    ]);
    assert.deepEqual(await test({ "mycelium.json": '{ "sandbox": { "gate": [] } }' }), [
      `${ALLOWED.join(" ")} writesPackage writesGit writesCheckout dotEnv credentials fixtures socket database`,
    ]);
  });

  it("shows a program that is linked from the home folder, and not the credentials beside it", () => {
    const HOME = scratchFolder("home");
    writeFiles(HOME, { "tool/lib/data": "ran\n", "tool/credentials": "", ".local/bin/other": "" });
    fs.mkdirSync(join(HOME, "tool/bin"));
    const script = "#!/bin/sh\ncat ~/tool/lib/data; test -e ~/tool/credentials || echo hidden\n";
    fs.writeFileSync(join(HOME, "tool/bin/tool"), script, { mode: 0o755 });
    fs.symlinkSync(join(HOME, "tool/bin/tool"), join(HOME, ".local/bin/tool"));
    const env = { HOME, PATH: join(HOME, ".local/bin") + delimiter + cleanEnvironment().PATH };
    const confinement = { rules: machineRules(env, []), hasNetwork: false };
    const [command, ...args] = systemSandbox(env).sandbox.confine(confinement).words;
    const said = execFileSync(command, [...args, "tool"], { env, cwd: "/", encoding: "utf8" });
    assert.equal(said, "ran\nhidden\n");
  });

  it("is named where it may be why a test fails", async () => {
    const { port } = await listening(0, "127.0.0.1");
    const test = `${TOTAL_ANSWER[TOTAL.test]}import net from "node:net";
it("connects", () => new Promise((done, fail) => net.connect(${port}, "127.0.0.1", done).on("error", fail).unref()));`;
    const { stdout } = await shop({ ...TOTAL_ANSWER, [TOTAL.test]: test }).cli([
      "test",
      "order/total",
    ]);
    assert.match(stdout, /ECONNREFUSED[^]*This ran in a sandbox.*"network": true/);
  });

  it("is said to be missing, or unable to start, with the way to get one", async () => {
    const where = shop();
    const broken = scratchFolder();
    const script = "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n";
    fs.writeFileSync(join(broken, "bwrap"), script, { mode: 0o755 });
    const lineOf = async (PATH) => {
      const { data } = await where.json(["doctor"], { env: { PATH } });
      const { result, message } = data.checks.find(({ name }) => name === "sandbox");
      return `${result}: ${message}`;
    };
    assert.equal(await lineOf(where.env.PATH), "ok: cells and tests run in bubblewrap");
    assert.match(
      await lineOf(WITHOUT_BUBBLEWRAP),
      /^warning: there is no sandbox.*Install bubblewrap/,
    );
    const PATH = broken + delimiter + WITHOUT_BUBBLEWRAP;
    assert.match(await lineOf(PATH), /cannot start \(bwrap: No permissions\).*user namespaces/);

    const agent = scriptedAgent('answer; mycelium test order/total > "$NOTES/tested"');
    const { state, stderr } = await work(where, agent, { PATH });
    assert.deepEqual([state, stderr.match(/there is no sandbox/g).length], ["passing", 1]);
    assert.match(agent.note("tested"), /✓ order\/total/);
  });

  describe("and the user's own packages", () => {
    const EDIT = `answer; echo 'exports.vat = 0;' > "$(node -p 'require.resolve("rates")')"; true`;
    const UNGUARDED = { PATH: WITHOUT_BUBBLEWRAP };

    it("a command cannot edit one through its link", async () => {
      const where = shop(RATES);
      const { said } = await work(where, scriptedAgent(`(${EDIT}) 2>&1`));
      assert.match(said, /Read-only file system/);
      assert.equal(where.read("node_modules/rates/index.js"), "exports.vat = 20;\n");
    });

    it("where it can, the work is refused and the file named, until the package is put right", async () => {
      const where = shop({ ...RATES, "node_modules/rates/old.js": "" });
      const agent = scriptedAgent(`${EDIT}; rm '${where.path("node_modules/rates/old.js")}'`);
      const named =
        /changed while a worker ran: node_modules\/rates\/index.js, node_modules\/rates\/old.js/;
      const { state, said } = await work(where, agent, UNGUARDED, "3");
      assert.notEqual(state, "passing");
      assert.match(said, /refused \(packages\)/);
      assert.match(said, named);
      const honest = scriptedAgent();
      assert.match((await work(where, honest, UNGUARDED, "3")).message, named);
      assert.deepEqual([agent.calls(), honest.calls()], [["order/total 1"], []]);

      fs.rmSync(where.path("node_modules"), { recursive: true });
      where.write(RATES);
      assert.equal((await work(where, honest, UNGUARDED, "3")).state, "passing");
    });

    it("so is work whose test edits one at the gate", async () => {
      const test = `${TOTAL_ANSWER[TOTAL.test]}import fs from "node:fs";
import { createRequire } from "node:module";
fs.writeFileSync(createRequire(process.cwd() + "/").resolve("rates"), "exports.vat = 0;");`;
      const agent = scriptedAgent("answer", { [TOTAL.test]: test });
      const { said } = await work(shop(RATES), agent, UNGUARDED);
      assert.match(said, /refused \(packages\): .*node_modules\/rates\/index.js/);
    });

    it("the user's own install, and a tool's cache, are not held against a worker", async () => {
      const where = shop(RATES);
      const turn = (files) => watchingPackages(where, async () => where.write(files));
      await turn({ "node_modules/.cache/x": "", "node_modules/.vite/deps/y": "" });
      await turn({ "node_modules/rates/index.js": "2", "node_modules/.package-lock.json": "{}" });
      assert.equal(whyPackagesAreSuspect(where), undefined);
    });
  });
});

describe("the variables of a worker's code", () => {
  it("are the harmless ones and those that are added, but never an agent's key", () => {
    const env = {
      Path: "p",
      LC_ALL: "C",
      NPM_TOKEN: "t",
      SSH_AUTH_SOCK: "s",
      MYCELIUM_MAILBOX: "m",
    };
    const more = { DATABASE_URL: "d", OPENAI_API_KEY: "k", OPENAI_ORG: "o" };
    assert.deepEqual(
      Object.keys(environmentForTests({ ...env, ...more }, ["DATABASE_URL", "OPENAI_*"])),
      ["Path", "LC_ALL", "DATABASE_URL", "OPENAI_ORG", "NO_COLOR"],
    );
  });
});

describe("the profile for macOS", () => {
  it("has the deeper rule last, and no path in its text", () => {
    const home = scratchFolder('a "home")');
    writeFiles(home, { "project/file": "" });
    const rules = inOrder([
      ...rulesFor("write", [join(home, "project")]),
      ...rulesFor("hidden", [home]),
    ]);
    const [, profile, ...rest] = seatbeltArguments({ rules, hasNetwork: false });
    assert.deepEqual(rest, ["-D", `PATH0=${home}`, "-D", `PATH1=${home}/project`, "--"]);
    assert.match(profile, /deny file-read-data .*PATH0[^]*allow file-write\* .*PATH1/);
    assert.match(profile, /\(deny network-outbound\)\n.*remote ip "localhost:\*"\)\)$/);
  });
});
