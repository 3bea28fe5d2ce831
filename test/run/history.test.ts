import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { history } from "../../src/commands/history.js";
import { describeRun } from "../../src/commands/shared/run-report.js";
import { keepReceivedInputs, receivedInputsOf } from "../../src/gate/inputs/received.js";
import { openProject } from "../../src/project/project.js";
import { abridgedReport } from "../../src/run/abridge.js";
import { keepInputs, keepRun, reportOfRun, summariesIn } from "../../src/run/history.js";
import { blameOf } from "../../src/runtime/blame.js";
import { abridged } from "../../src/schema/abridge.js";
import { outcomeOf } from "../support/in-process.js";
import { connect } from "../support/mcp.js";
import { project } from "../support/project.js";

const LOGIN = `schema:
  input:
    user: { name: string, password: string & MinLength<8>, answer: Secret<int> }
  output: { token: string, greeting: string }
cells:
  start:
    id: t/login
    doc: Signs in
    requires: [bank]
    schema:
      input: { user: { name: string, password: string, answer: int } }
      output: { token: string, greeting: string }
pipeline: [start]
`;
const ROWS = `input-schema: { rows: "{ id: int; name: string }[]", url?: string }
cells:
  start:
    id: t/copy
    doc: Copies
    schema:
      input: { rows: "{ id: int; name: string }[]", url?: string }
      output: { copy: "{ id: int; name: string }[]" }
pipeline: [start]
`;
const user = { name: "Sam", password: "hunter2-hunter2", answer: 987654 };
const SECRETS = /hunter2|987654|tok-live/;
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));

function shop() {
  const made = project(
    {
      "package.json": '{ "type": "module" }',
      "workflows/login.yaml": LOGIN,
      "workflows/rows.yaml": ROWS,
      "src/cells/t/login.ts": `export default ({ bank }, { user }) => {
        console.log("in with", user.password, process.env.BANK_API_KEY);
        if (user.name === "Eve") throw new Error("no " + JSON.stringify(user));
        return { token: bank.charge(user.password), greeting: "Hi " + user.name } };`,
      "src/cells/t/copy.ts": `export default async (_, { rows, url }) => {
        if (url) await fetch(url).catch((error) => { throw error.cause ?? error });
        return { copy: rows } };`,
      "src/resources.ts": `import { appendFileSync } from "node:fs";
        const charge = (password) => (appendFileSync("charges.txt", password + "\\n"), "tok-live");
        export const resources = { bank: { open: () => ({ charge }) } };`,
      "test/resources.ts": `export const fakes = { bank: () => ({ charge: () => "tok-fake" }) };`,
    },
    { git: false },
  );
  const folder = join(made.root, ".mycelium/history");
  const kept = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
      .join("\n");
  const run = (workflow, input) =>
    outcomeOf(made, "run", { workflow, data: JSON.stringify(input) });
  const replay = (more) => outcomeOf(made, "replay", { run: "last", cell: "start", ...more });
  return { made, folder, kept, run, replay };
}

describe("secrets in a run from the command line", () => {
  it("are in its declared output, and in no step, brief or file of the history", async () => {
    const { kept, run } = shop();
    const { data: report } = await run("login", { user });
    assert.equal(report.data.token, "tok-live");
    assert.doesNotMatch(JSON.stringify({ ...report, data: { ...report.data, token: 0 } }), SECRETS);
    const failed = await run("login", { user: { ...user, name: "Eve" } });
    assert.match(failed.data.blame.brief, /name: 'Eve', password: '\[secret\]'/);
    assert.doesNotMatch(JSON.stringify(failed) + kept(), SECRETS);
  });

  it("are not in what a cell prints, nor are those of the environment", async () => {
    const { made } = shop();
    made.env.BANK_API_KEY = "key-of-the-bank";
    const { stderr } = await made.cli(["run", "login", "--data", JSON.stringify({ user })]);
    assert.match(stderr, /in with \[secret\] \[secret\]\n/);
  });

  it("are made up for a replay, which charges only if it is live and is given them", async () => {
    const { made, run, replay } = shop();
    await run("login", { user });
    const { data } = await replay({ save: true });
    assert.deepEqual(data.madeUp, ["user.password", "user.answer"]);
    const manifest = made.read("workflows/login.yaml");
    assert.match(manifest, /made-up-secret[^]*Hi Sam/);
    assert.doesNotMatch(manifest, /hunter2|987654|tok-|\[secret\]/);

    const given = JSON.stringify({ user });
    assert.match((await replay({ live: true })).error.message, /not keep the secrets at user.pass/);
    assert.match((await replay({ save: true, data: given })).error.message, /no real secret/);
    assert.equal(made.read("charges.txt"), `${user.password}\n`);
    assert.doesNotMatch(JSON.stringify(await replay({ live: true, data: given })), SECRETS);
    assert.equal(made.read("charges.txt"), `${user.password}\n`.repeat(2));
  });

  it("are masked as the files of release 0.1.0 are read", async () => {
    const { made, replay } = shop();
    const place = { cell: "start", id: "t/login", path: ["start"] };
    const trace = [{ ...place, status: "completed", ms: 1, changes: { token: "tok-live" } }];
    const report = { id: "old", status: "completed", data: { password: user.password }, trace };
    const calls = [{ ...place, input: { user } }];
    made.write({
      ".mycelium/history/reports/old.json": JSON.stringify({ version: 1, report }),
      ".mycelium/history/old.json": JSON.stringify({
        version: 1,
        id: "old",
        workflow: "login",
        calls,
      }),
    });
    assert.deepEqual(reportOfRun(made.root, "old").trace[0].changes, { token: "[secret]" });
    assert.equal((await replay({ save: true })).data.example.action, "added");
    assert.doesNotMatch(made.read("workflows/login.yaml"), SECRETS);
  });

  it("are made up in the inputs that seed the gate", () => {
    const opened = openProject(shop().made.root);
    const data = { user: { name: "Sam", password: "[secret]", answer: "[secret]" } };
    keepReceivedInputs(opened, [{ data, trace: [{ id: "t/login", changes: {} }] }]);
    const [{ user }] = receivedInputsOf(opened, "t/login");
    assert.deepEqual(
      [user.name, user.password, typeof user.answer],
      ["Sam", "made-up-secret", "number"],
    );
  });
});

describe("a replay on the fakes", () => {
  it("keeps a cell from a service that it calls by itself", async () => {
    let calls = 0;
    const server = createServer((_, response) => response.end(String(++calls))).listen(
      0,
      "127.0.0.1",
    );
    await once(server, "listening");
    try {
      const { made, run, replay } = shop();
      await run("rows", { rows: [], url: `http://127.0.0.1:${server.address().port}/` });
      assert.match((await replay()).data.error.message, /no network. Give --live/);
      made.write({ "workflows/rows.yaml": ROWS.replace("doc:", "ambient: [files]\n    doc:") });
      assert.match((await replay()).error.message, /reaches the files itself/);
      assert.equal(calls, 1);
    } finally {
      server.close();
    }
  });
});

describe("a large run", () => {
  it("is whole for a script, and a summary for people, models and the history", async () => {
    const { made, kept, run, replay } = shop();
    const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, name: "é".repeat(30) }));
    const { data: report } = await run("rows", { rows });
    assert.deepEqual(report.data.copy, rows);
    assert.match(describeRun(report), /… 29,990 more items[^]*Left out.*trace at start/);
    assert.ok(describeRun(report).length < 5000 && kept().length < 10_000);
    const shown = (await history.run({ name: "last" }, { cwd: made.root, hasLittleRoom: true }))
      .data.report;
    assert.deepEqual(shown.leftOut, ["parts of the trace at start", "parts of the data"]);

    assert.match((await replay()).error.message, /not keep values as large as "rows"/);
    assert.deepEqual((await replay({ data: JSON.stringify({ rows }) })).data.output.copy, rows);
  });

  it("is a summary over MCP", async () => {
    const server = await connect(shop().made);
    try {
      const data = JSON.stringify({ rows: Array(5000).fill({ id: 1, name: "row" }) });
      const { data: report } = await server.call("run", {
        workflow: "rows",
        data,
        waitSeconds: 50,
      });
      assert.equal(report.data.copy.at(-1), "… 4,990 more items");
      assert.ok(bytesOf(report) < 30_000);
    } finally {
      await server.close();
    }
  });

  it("keeps its latest steps and its blame, however deep they lie", () => {
    const step = (cell) => ({
      cell,
      id: cell,
      path: [cell],
      status: "completed",
      ms: 1,
      changes: { a: "x".repeat(999) },
    });
    const error = {
      kind: "threw",
      message: "y".repeat(1e6),
      cell: "z",
      id: "z",
      path: ["z"],
      keys: [],
    };
    const steps = Array.from({ length: 5000 }, (_, at) => step(`s${at}`));
    const trace = [...steps, { ...step("inner"), steps }];
    const short = abridgedReport({ id: "a", status: "failed", data: {}, trace, error }, 30_000);
    assert.ok(bytesOf(short) <= 30_000);
    assert.equal(short.trace.at(-1).steps.at(-1).cell, "s4999");
    assert.match(short.leftOut.at(-1), /^9,\d{3} earlier steps$/);
    assert.equal(blameOf(short).id, "z");
  });

  it("is cut to any size, and counts truly when it is cut again", () => {
    const value = fc.jsonValue({ stringUnit: "grapheme", depthSize: "large" });
    const fits = (it, bytes) => bytesOf(abridged(it, bytes)) <= bytes;
    fc.assert(
      fc.property(fc.array(value, { size: "medium" }), fc.integer({ min: 60, max: 900 }), fits),
      { seed: 1 },
    );
    const long = { list: Array(500).fill("z".repeat(5000)) };
    assert.deepEqual(abridged(abridged(long, 20_000), 1000), abridged(long, 1000));
  });

  it("pushes out the data of older runs, whose lines stay", async () => {
    const { made, folder, replay } = shop();
    for (const day of [1, 2, 3]) {
      const [id, status] = [`run${day}`, "completed"];
      const summary = { id, workflow: "rows", startedAt: `2026-01-0${day}T00:00:00Z`, status };
      keepRun(made.root, summary, { id, status, data: {}, trace: [] });
      keepInputs(made.root, id, { start: {} });
      truncateSync(join(folder, `reports/${id}.json`), 60_000_000);
    }
    assert.deepEqual(
      summariesIn(made.root).map((it) => it.isTrimmed),
      [undefined, undefined, true],
    );
    for (const part of ["reports", "inputs"])
      assert.deepEqual(readdirSync(join(folder, part)), ["run2.json", "run3.json"]);
    assert.match(
      history.describe((await outcomeOf(made, "history", { name: "run1" })).data),
      /keeps 100 MB/,
    );
    assert.match((await replay({ run: "run1" })).error.message, /keeps 100 MB/);
  });
});
