import assert from "node:assert/strict";
import { eventually, project } from "../support/project.js";

const manifest = (more = "", target = ":end") => `{:id :main
  :cells {:start {:id :t/a :doc "A" :schema {:input {:n :int} :output {:m :int}} ${more}}}
  :edges {:start ${target}}}`;

const withCell = (body, files = {}, options = { git: false }) =>
  project(
    {
      "workflows/main.edn": manifest(),
      "src/cells/t/a.ts": `export default async (resources: any, data: { n: number }) => {\n${body}\n};`,
      "in.json": `{ "n": 1 }`,
      ...files,
    },
    options,
  );
const RUN = ["run", "main", "--input", "in.json"];

describe("mycelium run", () => {
  it("keeps its JSON whole, and ends, whatever a cell prints or leaves open", async () => {
    const app = withCell(
      `console.log("hello"); process.send!("mine"); setInterval(() => {}, 1000); return { m: 2 };`,
    );
    const { status, stdout, stderr } = await app.cli(["--json", ...RUN]);
    const { data } = JSON.parse(stdout);
    assert.deepEqual(
      [status, stderr, data.status, data.data],
      [0, "hello\n", "completed", { n: 1, m: 2 }],
    );
    assert.deepEqual(Object.keys(data), ["id", "status", "data", "trace"]);
  });

  it("names the exit, keeps it in the history, and shows only that exit's secrets", async () => {
    const secret = "[:map [:pin {:secret true} :string]]";
    const app = withCell(`return { pin: "pin-12345678" };`, {
      "workflows/main.edn": `{:schema {:output [:per-transition {:issued ${secret} :refused {}}]}
        :cells {:start {:id :t/a :schema {:input {:n :int} :output ${secret}}}}
        :edges {:start {:yes :end/issued :default :end/refused}}
        :dispatches {:start [[:yes #(> (:n %) 1)]]}}`,
    });
    const { data } = await app.json(RUN);
    assert.equal(data.exit, "refused");
    assert.doesNotMatch(JSON.stringify(data), /12345678/);
    assert.match(JSON.stringify((await app.json(["history"])).data), /"exit":"refused"/);
  });

  it("runs and tests a cell that imports a decorated class", async () => {
    const app = withCell("", {
      "workflows/main.edn": manifest(":examples [{:input {:n 1} :output {:m 2}}]"),
      "src/till.ts": `const doubled = (method: (n: number) => number) => (n: number) => 2 * method(n);
        export class Till { @doubled total(n: number): number { return n; } }`,
      "src/cells/t/a.ts": `import { Till } from "../../till.js";
        export default (_: unknown, { n }: { n: number }) => ({ m: new Till().total(n) });`,
      "test/cells/t/a.test.ts": `import assert from "node:assert/strict";
        import { it } from "node:test";
        import cell from "../../../src/cells/t/a.js";
        it("doubles", () => assert.deepEqual(cell({}, { n: 4 }), { m: 8 }));`,
    });
    assert.deepEqual((await app.json(RUN)).data.data, { n: 1, m: 2 });
    const { status, stdout } = await app.cli(["test"]);
    assert.equal(status, 0, stdout);
    assert.match(stdout, /✓ t\/a/);
  });

  it("prints the trace, and the line that threw", async () => {
    const { status, stdout } = await withCell(`throw new Error("bo\\u001bom");`).cli(RUN);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^✗ start .* ms {2}threw\n\nFailed \(threw\): :start threw: bo\\u001bom\n.*src\/cells\/t\/a\.ts:2:/,
    );
  });

  for (const [what, body, message] of [
    ["exits", "process.exit(0);", /:start threw: process\.exit\(0\) was called/],
    [
      "waits for nothing",
      "await new Promise(() => {});",
      /:start was cancelled: it awaits a promise/,
    ],
    [
      "throws from a timer",
      `await new Promise((done) => setTimeout(() => { setImmediate(done); throw "late"; }));`,
      /:start was cancelled: nothing caught "late"/,
    ],
  ]) {
    it(`fails in good order on a cell that ${what}`, async () => {
      const { status, data } = await withCell(body).json(RUN);
      assert.equal(status, 1);
      assert.match(data.error.message, message);
    });
  }

  it("cancels on a signal, and closes the run's resources", async () => {
    const app = withCell(
      `console.log("started"); await new Promise((done) => setTimeout(done, 60_000));`,
      {
        "workflows/main.edn": manifest(":requires [:tx]"),
        "src/resources.ts": `export const resources = {
          tx: { lifetime: "run", open: () => 1, close: (_: number, how: string) => console.log(how) } };`,
      },
    );
    const { child, output, ended } = app.start(RUN);
    await eventually(() => output.stderr.includes("started"), "the cell");
    child.kill("SIGTERM");
    const { stdout, stderr } = await ended;
    assert.match(stdout, /Failed \(cancelled\)/);
    assert.match(stderr, /^started\nfailed\nNext: /);
  });

  for (const [what, files, status, message] of [
    [
      "a cell with no file",
      { "workflows/main.edn": manifest().replace("t/a", "t/b") },
      2,
      /^A cell has no code yet: t\/b \(src\/cells\/t\/b\.ts\)/,
    ],
    [
      "a cell with no default export",
      { "src/cells/t/a.ts": "export const a = 1;" },
      1,
      /a\.ts must have the cell t\/a/,
    ],
    [
      "a cell that does not load",
      { "src/cells/t/a.ts": "export default (" },
      1,
      /^src\/cells\/t\/a\.ts does not load: src\/cells\/t\/a\.ts:1:17: Expression expected/,
    ],
    [
      "no resources file",
      { "workflows/main.edn": manifest(":requires [:db]") },
      2,
      /^Create src\/resources\.ts: it must supply "db"/,
    ],
    [
      "a missing resource",
      {
        "workflows/main.edn": manifest(":requires [:db]"),
        "src/resources.ts": "export const resources = {};",
      },
      2,
      /"db", which :start needs, is not supplied\.\n.*src\/resources\.ts/,
    ],
    [
      "input that is not JSON",
      { "in.json": `{\n  "n": }` },
      2,
      /^Correct in\.json:2:8: A value is missing/,
    ],
    [
      "input that is no object",
      { "in.json": "[]" },
      2,
      /must hold a JSON object, and holds an array/,
    ],
  ]) {
    it(`says what is wrong with ${what}`, async () => {
      const result = await withCell("return { m: 2 };", files).json(RUN);
      assert.match(result.error.message, message);
      assert.equal(result.status, status);
    });
  }

  it("gives the findings of a workflow with errors, from where it was started", async () => {
    const app = withCell("", { "workflows/main.edn": manifest("", ":nowhere") });
    const { status, findings } = await app.json(["run", "main"], { cwd: app.path("src") });
    assert.deepEqual(
      [status, findings[0].code, findings[0].file],
      [1, "unknown-target", "../workflows/main.edn"],
    );
  });
});

describe("mycelium resume", () => {
  it("goes on after a throw, a signal and a kill, and the history says what is left", async () => {
    const step = (name, more = "") =>
      `{:id :t/${name} :doc "A" :schema {:input {} :output {}} ${more}}`;
    const app = project(
      {
        "workflows/main.edn": `{:id :main :pipeline [:start :pay :mail]
          :cells {:start ${step("ask", ":resume {:ok :boolean}")} :pay ${step("pay")} :mail ${step("mail")}}}`,
        "src/cells/t/ask.ts": "export default () => ({});",
        "src/cells/t/pay.ts": `export default () => console.log("paid");`,
        "src/cells/t/mail.ts": `export default () => { throw new Error("ECONNRESET"); };`,
      },
      { git: false },
    );
    const { id } = (await app.json(["run", "main"])).data;
    const thrown = await app.json(["resume", id, "--data", `{"ok": true}`]);
    assert.deepEqual(
      [thrown.data.resumable, thrown.next[0].command],
      [true, `mycelium resume ${id}`],
    );

    app.write({
      "src/cells/t/mail.ts": `export default () => new Promise((done) => {
        console.log("mailing in " + process.pid + "."); setTimeout(done, 60_000); });`,
    });
    const states = [];
    const look = async () => {
      const { runs, saved } = (await app.json(["history", id])).data;
      states.push(
        `${runs[0].status} ${saved.state} ${saved.cutOff?.map(({ cell }) => cell) ?? ""}`,
      );
    };
    for (const signal of ["SIGKILL", "SIGTERM"]) {
      const { output, ended } = app.start(["resume", id]);
      await eventually(() => /mailing in \d+\./.test(output.stderr), "the cell");
      if (signal === "SIGKILL") {
        assert.equal((await app.json(["resume", id])).error.code, "not-waiting");
        await look();
      }
      process.kill(Number(/mailing in (\d+)/.exec(output.stderr)[1]), signal);
      assert.doesNotMatch((await ended).stderr, /paid/);
      await look();
    }
    assert.deepEqual(states, [
      "running running ",
      "interrupted interrupted mail",
      "failed failed mail",
    ]);

    app.write({ "src/cells/t/mail.ts": "export default () => ({});" });
    const { stdout, stderr } = await app.cli(["resume", id]);
    assert.match(stdout, /✓ pay[^]*Completed\.\n\nCut off, and may have had an effect: mail\./);
    assert.doesNotMatch(stderr, /paid/);
  });

  it("goes on with a halted run, once, which leaves git's status clean", async () => {
    const files = {
      "workflows/main.edn": manifest(":resume {:ok :boolean}"),
      "ok.json": `\uFEFF{"ok": true}`,
    };
    const app = withCell("return { m: 2 };", files, { git: true });
    const halted = await app.json(RUN);
    const { id } = halted.data;
    assert.deepEqual([halted.status, halted.data.status], [0, "halted"]);
    assert.equal(halted.next[0].command, `mycelium resume ${id} --input input.json`);
    assert.equal(JSON.parse(app.read(`.mycelium/runs/${id}.json`)).version, 1);
    assert.equal(app.git("status", "--porcelain"), "");

    assert.match((await app.json(["resume", id])).error.message, /:ok is missing/);
    const { data } = await app.json(["resume", id, "--input", "ok.json"]);
    assert.deepEqual([data.status, data.data], ["completed", { n: 1, m: 2, ok: true }]);
    assert.equal((await app.json(["resume", id])).error.code, "unknown-name");
  });
});
