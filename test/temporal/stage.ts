// A real Temporal server on loopback, and an application that has the built library and the SDK.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import packageJson from "../../package.json" with { type: "json" };
import { cachePath, run } from "../../scripts/steps.js";
import { findTemporal } from "../../scripts/tools.js";
import {
  cleanEnvironment,
  eventually,
  REPOSITORY,
  scratchFolder,
  writeFiles,
} from "../support/project.js";

const SDK_VERSION = "1.28.0";

function installSdk() {
  const folder = cachePath("temporal-sdk", SDK_VERSION);
  const mark = join(folder, "installed");
  if (!existsSync(mark)) {
    const names = Object.keys(packageJson.peerDependencies).filter((name) =>
      name.startsWith("@temporalio/"),
    );
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), "{}");
    const specs = names.map((name) => `${name}@${SDK_VERSION}`);
    run("npm", ["install", "--ignore-scripts", "--no-audit", ...specs], { cwd: folder });
    writeFileSync(mark, "");
  }
  return join(folder, "node_modules/@temporalio");
}

function makeApplication() {
  const root = scratchFolder("application");
  for (const part of ["package.json", "dist/library"]) {
    cpSync(join(REPOSITORY, part), join(root, "node_modules/mycelium", part), { recursive: true });
  }
  symlinkSync(installSdk(), join(root, "node_modules/@temporalio"), "junction");
  writeFiles(root, {
    "package.json": `{ "type": "module" }`,
    "imports.js": `
      export * from "mycelium";
      export * from "mycelium/temporal";
      export { Client, Connection } from "@temporalio/client";
      export { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";`,
  });
  return root;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** It suggests a new history after this many events, so that a short loop has to move. */
export const EVENTS_BEFORE_MOVING = 150;

async function startServer() {
  const port = await freePort();
  const args = ["server", "start-dev", "--headless", "--ip=127.0.0.1", `--port=${port}`];
  const setting = `limit.historyCount.suggestContinueAsNew=${EVENTS_BEFORE_MOVING}`;
  const server = spawn(
    findTemporal(),
    [...args, "--log-level=never", "--dynamic-config-value", setting],
    {
      env: cleanEnvironment(),
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  process.on("exit", () => server.kill("SIGKILL"));
  let banner = "";
  server.stdout.on("data", (text) => (banner += text));
  await eventually(() => banner.includes(`:${port}`), "Temporal to listen", 60_000);
  return `127.0.0.1:${port}`;
}

async function setUp() {
  const root = makeApplication();
  const sdk = await import(pathToFileURL(join(root, "imports.js")).href);
  const address = await startServer();
  const logger = new sdk.DefaultLogger("ERROR");
  sdk.Runtime.install({
    logger,
    shutdownSignals: [],
    telemetryOptions: { logging: { forward: {}, filter: { core: "ERROR" } } },
  });
  const client = new sdk.Client({ connection: await sdk.Connection.connect({ address }) });
  const connection = await sdk.NativeConnection.connect({ address });
  let bundling;
  let queues = 0;

  /** Runs `use` while a worker in this process serves these manifests and cells. */
  async function serve(options, use, { taskQueue = `queue-${++queues}`, caller, ...more } = {}) {
    const { workflowsPath, activities, close } = sdk.temporalWorker(options);
    const workflowBundle = await (bundling ??= sdk.bundleWorkflowCode({ workflowsPath, logger }));
    const worker = await sdk.Worker.create({
      connection,
      taskQueue,
      workflowBundle,
      activities,
      maxHeartbeatThrottleInterval: 100,
      stickyQueueScheduleToStartTimeout: 1000,
      ...more,
    });
    const workflowNamed = (id) => sdk.temporalWorkflow(id, { client, taskQueue, ...caller });
    return worker.runUntil(() => use(workflowNamed)).finally(close);
  }

  /** For `serve`: a worker and a caller that encrypt. */
  const dataConverter = { payloadCodecs: [sdk.encryptionCodec("ab".repeat(32))] };
  const caller = { client: new sdk.Client({ connection: client.connection, dataConverter }) };
  const encrypting = { dataConverter, caller };

  const channelArgs = { "grpc.max_receive_message_length": -1 };
  const reader = new sdk.Client({ connection: sdk.Connection.lazy({ address, channelArgs }) });
  /** The events of a run's latest history, however large. */
  const historyOf = (id) => reader.workflow.getHandle(id).fetchHistory();
  return { root, sdk, address, client, serve, encrypting, historyOf, bundle: () => bundling };
}

let staging;

/** Made once, for all the files of the suite. */
export const stage = () => (staging ??= setUp());

/** A result as JSON, without what differs between any two runs. */
export function comparable(result) {
  const steady = (key, value) => {
    if (value instanceof Error) return { name: value.name, message: value.message, ...value };
    return key === "ms" ? undefined : value;
  };
  return JSON.parse(JSON.stringify({ ...result, id: undefined }, steady));
}
