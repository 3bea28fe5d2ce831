import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { rmSync } from "node:fs";
import { Deliveries, deliveryOf } from "../../src/run/flows/deliveries.js";
import { eventually, project } from "../support/project.js";
import { SECRET, serving } from "../support/serving.js";

const HOOK =
  "hook: { type: webhook, secret-env: HOOK_SECRET, max-bytes: 200, input: { by: hook } }";
const env = { HOOK_SECRET: SECRET };

/** Its one cell waits for as long as there is a file named "hold". */
function flow(triggers = HOOK, more = "") {
  const manifest = `
triggers:
  ${triggers}
cells:
  start: { id: echo, schema: { input: { by: string, n: int }, output: { secret: boolean } } }
pipeline: [start]
${more}`;
  const cell = `import { existsSync, writeFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    export default async (_resources, { n }, { signal }) => {
      writeFileSync("began-" + n, "");
      if (existsSync("down")) throw new Error("down");
      while (existsSync("hold")) await setTimeout(20, undefined, { signal });
      return { secret: "HOOK_SECRET" in process.env };
    };`;
  return project({ "workflows/main.yaml": manifest, "src/cells/echo.ts": cell }, { git: false });
}

describe("mycelium serve", () => {
  let server;
  afterEach(() => server?.child.kill());

  it("starts a run only for a request that has the secret, the size and the shape", async () => {
    const app = flow();
    server = await serving(app, env);
    assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/main\/hook$/);
    const signed = (body) => ({
      "x-hub-signature-256": `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
    });
    const large = JSON.stringify({ n: 1, pad: "x".repeat(1_000_000) });
    const refusals = [
      await server.post('{"n": 1}', {}),
      await server.post('{"n": 1}', { authorization: `Bearer ${SECRET}x` }),
      await server.post('{"n": 1}', signed('{"n": 2}')),
      await server.post(large),
      await server.post(new Blob([large]).stream()),
      await server.post("{"),
      await server.post("[]"),
      await server.post('{"n": "one"}'),
      await fetch(server.url),
      await fetch(`${server.url}x`, { method: "POST" }),
      await server.post('{"n": 12345678901234567890}'),
    ];
    assert.deepEqual(
      refusals.map(({ status }) => status),
      [401, 401, 401, 413, 413, 400, 400, 400, 405, 404, 400],
    );
    assert.match(refusals[7].error, /"n" is "one"/);
    assert.match(refusals[10].error, /"n" is 12345678901234567890 /);

    const body = '{"n": 1, "by": "me", "extra": true}';
    const accepted = await server.post(body, signed(body));
    assert.equal(accepted.status, 202);
    assert.match(await server.endOf(accepted), /main \(hook\) {2}completed/);
    const { data } = await app.json(["history", accepted.id]);
    assert.deepEqual(data.report.data, { by: "hook", n: 1, secret: false });
    const ended = await server.stop();
    assert.deepEqual([ended.status, ended.data], [0, { runs: { completed: 1 } }]);
  });

  it("runs a delivery once, across a restart too, unless its run failed", async () => {
    const app = flow(HOOK, "concurrency: 2");
    const send = (headers, body = '{"n": 1}') =>
      server.post(body, { authorization: `Bearer ${SECRET}`, ...headers });
    const [event, keyed] = [{ "X-GitHub-Delivery": "d-1" }, { "Idempotency-Key": "k-1" }];
    app.write({ down: "" });
    server = await serving(app, env);
    assert.match(await server.endOf(await send(event)), /failed/);
    rmSync(app.path("down"));
    const [first, twin, other] = await Promise.all([send(event), send(event), send(keyed)]);
    assert.deepEqual([twin.status, twin.id], [202, first.id]);
    await Promise.all([first, other].map(server.endOf));
    assert.deepEqual((await server.stop()).data.runs, { failed: 1, completed: 2 });

    server = await serving(app, env);
    assert.equal((await send(event, '{"n": 1, "attempt": 2}')).id, first.id);
    assert.equal((await send(keyed)).id, other.id);
    assert.equal((await send(keyed, '{"n": 2}')).status, 422);
    assert.deepEqual((await server.stop()).data.runs, {});
  });

  it("turns a second run away, from any process, and cancels the first when it is stopped", async () => {
    const app = flow();
    app.write({ hold: "" });
    server = await serving(app, env);
    await server.post('{"n": 1}');
    const second = await server.post('{"n": 2}');
    assert.deepEqual([second.status, second.headers.get("retry-after")], [429, "10"]);
    const byHand = await app.json(["run", "main"]);
    assert.deepEqual([byHand.status, byHand.error.code], [2, "at-work"]);
    const rival = await app.json(["serve", "--port", "0"], { env });
    assert.match(rival.error.message, /Another process serves main/);

    await eventually(() => app.has("began-1"), "the run to begin");
    assert.equal((await server.stop("SIGINT")).status, 0);
    const { runs } = (await app.json(["history", "main"])).data;
    assert.deepEqual(
      runs.map(({ status, message }) => `${status}: ${message}`),
      ["skipped: A run of main is under way.", 'failed: "start" was cancelled'],
    );
  });

  it("runs as many at once as are allowed, and a killed server blocks nothing", async () => {
    const app = flow(HOOK, "concurrency: 2");
    app.write({ hold: "", "input.json": '{"n": 4}' });
    server = await serving(app, env);
    const answers = await Promise.all([1, 2, 3].map(() => server.post('{"n": 1}')));
    assert.deepEqual(answers.map(({ status }) => status).sort(), [202, 202, 429]);
    await server.stop("SIGKILL");
    rmSync(app.path("hold"));
    const args = ["run", "main", "--trigger", "hook", "--input", "input.json"];
    await eventually(async () => (await app.json(args)).ok, "a free slot");
    const { runs } = (await app.json(["history"])).data;
    assert.deepEqual(runs.map(({ status }) => status).sort(), [
      "completed",
      "interrupted",
      "interrupted",
      "skipped",
    ]);
  });

  it("follows a schedule, and skips the times at which a run is under way", async () => {
    const app = flow('tick: { type: schedule, cron: "* * * * * *", input: { by: clock, n: 1 } }');
    app.write({ hold: "" });
    server = app.start(["serve"]);
    await eventually(() => /\(tick\) {2}skipped/.test(server.output.stderr), "a skipped time");
    rmSync(app.path("hold"));
    await eventually(() => /\(tick\) {2}completed/.test(server.output.stderr), "a run");
    server.child.kill();
    assert.equal((await server.ended).status, 0);
  });

  it("does not start without its secret, with errors, or with nothing to serve", async () => {
    const { status, error } = await flow().json(["serve"], { env: { HOOK_SECRET: "short" } });
    assert.deepEqual([status, error.code], [2, "no-key"]);
    const { findings } = await flow("tick: { type: shedule }").json(["serve"]);
    assert.equal(findings[0].code, "bad-value");
    const idle = await flow("now: { type: manual }").json(["serve"]);
    assert.match(idle.error.message, /No workflow has a schedule or webhook/);
  });
});

describe("a flow's deliveries", () => {
  it("are kept apart by webhook, and the oldest of 10,000 makes room", () => {
    const kept = Array.from({ length: 10_000 }, (_, n) => ({ key: `${n}`, run: `run-${n}` }));
    const folder = project({ "deliveries.json": JSON.stringify(kept) }, { git: false }).path(".");
    const [one, other] = ["/a", "/b"].map((path) => deliveryOf(path, { "webhook-id": "1" }));
    const deliveries = new Deliveries(folder);
    deliveries.begin(one, "latest");
    deliveries.end(one, false);
    assert.deepEqual(
      [one, other, kept[0], kept[1]].map((it) => new Deliveries(folder).earlier(it)?.run),
      ["latest", undefined, undefined, "run-1"],
    );
  });
});

describe("a workflow that has only prompts", () => {
  const manifest = `
cells:
  start:
    id: notes/write
    schema: { output: { said: string } }
    prompt: Write the notes.
    agent: { verify: grep -q Write notes.txt }
pipeline: [start]`;
  const command = `cat > notes.txt; echo '{"said": "done"}'`;

  it("needs no worker and no file, and runs on the project's agent", async () => {
    const settings = JSON.stringify({ agentCommand: command });
    const app = project({ "workflows/main.yaml": manifest, "mycelium.json": settings });
    const { stdout, stderr } = await app.cli(["status"]);
    assert.match(stdout + stderr, /notes\/write +agent +needs no worker[^]*mycelium run main/);
    assert.ok((await app.json(["work", "main"])).ok);
    const { prompts, ready, integration } = (await app.json(["plan", "main"])).data;
    assert.deepEqual([prompts, ready], [["notes/write"], []]);
    app.write({ [integration.file]: integration.template });
    const { integrations } = (await app.json(["test"])).data;
    assert.deepEqual([integrations[0].failure, app.has("notes.txt")], [undefined, false]);
    assert.match((await app.json(["work", "notes/write"])).error.message, /needs no worker/);
    const { files } = (await app.json(["scaffold"])).data;
    assert.deepEqual(
      files.map(({ role }) => role),
      ["types"],
    );
    assert.deepEqual((await app.json(["run", "main"])).data.data, { said: "done" });
    assert.deepEqual((await app.json(["replay", "last", "start", "--live"])).data.output, {
      said: "done",
    });
  });

  it("runs on the project's own resource, with nothing installed", async () => {
    const resources = `import { codingAgent } from "mycelium/models";
      export const resources = { agent: codingAgent({ command: ${JSON.stringify(command)}, folder: "docs" }) };`;
    const files = { "workflows/main.yaml": manifest, "src/resources.ts": resources, "docs/a": "" };
    for (const type of ["module", "commonjs"]) {
      const app = project({ ...files, "package.json": JSON.stringify({ type }) }, { git: false });
      assert.deepEqual(
        [(await app.json(["run", "main"])).ok, app.has("docs/notes.txt")],
        [true, true],
      );
    }
  });
});
