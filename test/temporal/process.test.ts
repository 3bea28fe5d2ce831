import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cell, route } from "../runtime/workflows.js";
import { cleanEnvironment, eventually, REPOSITORY, writeFiles } from "../support/project.js";
import { stage } from "./stage.js";

const MANIFEST = `{:id :relay
  :cells {:start ${cell("first", "{}", "{:a :int}")}
          :second ${cell("second", "{:a :int}", "{:b :int}")}
          :third ${cell("third", "{:b :int}", "{:c :int}")}}
  :pipeline [:start :second :third]}`;

/** As docs/deploy.md has it, in CommonJS. The worker named "doomed" never ends its second cell. */
const WORKER = `
  const { appendFileSync } = require("node:fs");
  const { NativeConnection, Worker } = require("@temporalio/worker");
  const { readManifests } = require("mycelium");
  const { temporalWorker } = require("mycelium/temporal");
  const [address, name] = process.argv.slice(2);
  const note = (what) => appendFileSync("calls.log", name + " " + what + "\\n");
  const { workflowsPath, activities } = temporalWorker({
    manifests: readManifests("."),
    heartbeatMs: 3000,
    cells: {
      "t/first": () => (note("first"), { a: 1 }),
      "t/second": (_, { a }) => (note("second"), name === "doomed" ? new Promise(() => {}) : { b: a + 1 }),
      "t/third": (_, { b }) => (note("third"), { c: b + 1 }),
    },
  });
  NativeConnection.connect({ address })
    .then((connection) => Worker.create({ connection, taskQueue: "relay", workflowsPath, activities }))
    .then((worker) => worker.run());`;

describe("an application on Temporal", () => {
  it("completes a run whose worker process is killed midway, and repeats only the cell in hand", async () => {
    const { root, sdk, address, client } = await stage();
    writeFiles(root, { "workflows/relay.edn": MANIFEST, "worker.cjs": WORKER });
    const log = join(root, "calls.log");
    const calls = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
    const workers = [];
    const startWorker = (name) => {
      const options = { cwd: root, env: cleanEnvironment(), stdio: "ignore" };
      workers.push(spawn(process.execPath, ["worker.cjs", address, name], options));
      return workers.at(-1);
    };
    try {
      const doomed = startWorker("doomed");
      const running = sdk.temporalWorkflow("relay", { client, taskQueue: "relay" }).run({});
      await eventually(() => calls().includes("doomed second"), "the second cell", 120_000);
      doomed.kill("SIGKILL");
      await once(doomed, "exit");
      startWorker("heir");

      const result = await running;
      assert.deepEqual([result.status, result.data], ["completed", { a: 1, b: 2, c: 3 }]);
      assert.equal(route(result), "start second third");
      assert.deepEqual(result.cutOff, [{ cell: "second", id: "t/second", path: ["second"] }]);
      assert.deepEqual(calls(), ["doomed first", "doomed second", "heir second", "heir third"]);
    } finally {
      for (const worker of workers) worker.kill("SIGKILL");
    }
  });

  it("type-checks against the real SDK, as does the engine's own source", async () => {
    const { root } = await stage();
    cpSync(join(REPOSITORY, "src"), join(root, "src"), { recursive: true });
    for (const name of readdirSync(join(REPOSITORY, "node_modules"))) {
      const link = join(root, "node_modules", name);
      if (!name.startsWith(".") && !existsSync(link)) {
        symlinkSync(join(REPOSITORY, "node_modules", name), link, "junction");
      }
    }
    const files = [
      "use.ts",
      "src/runtime/temporal/index.ts",
      "src/runtime/temporal/sandbox/workflow.ts",
    ];
    writeFiles(root, {
      "tsconfig.json": JSON.stringify({
        extends: join(REPOSITORY, "tsconfig.json"),
        include: files,
      }),
      "use.ts": `
        import { Client } from "@temporalio/client";
        import { Worker } from "@temporalio/worker";
        import { fetchHandler } from "mycelium";
        import { encryptionCodec, temporalWorker, temporalWorkflow } from "mycelium/temporal";
        const { workflowsPath, activities } = temporalWorker({ manifests: {}, cells: {} });
        const dataConverter = { payloadCodecs: [encryptionCodec(process.env.KEY)] };
        await Worker.create({ taskQueue: "q", workflowsPath, activities, dataConverter });
        const flow = temporalWorkflow<{ n: number }>("w", { client: new Client(), taskQueue: "q" });
        fetchHandler(flow, { input: ({ path }) => ({ n: path.length }) });
        // @ts-expect-error The input is typed.
        await flow.run({ n: "1" });`,
    });
    const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
    const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd: root, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
});
