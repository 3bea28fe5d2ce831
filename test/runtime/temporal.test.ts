// What can be held without Temporal. `npm run test:temporal` has the rest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { encryptionCodec } from "../../src/runtime/temporal/codec.js";
import { deploy } from "../../src/runtime/temporal/deployment.js";
import {
  bytesOf,
  obstacleIn,
  packFailure,
  unpackFailure,
} from "../../src/runtime/temporal/payload.js";
import { resultWithin } from "../../src/runtime/temporal/sandbox/results.js";
import { REPOSITORY } from "../support/project.js";
import { cell, never, single, throwing } from "./workflows.js";

const built = (file) => readFileSync(join(REPOSITORY, "dist/library", file), "utf8");
const importsOf = (file) => [
  ...new Set(
    [...built(file).matchAll(/\bimport(?: ?\{[\w$, ]*\}| [\w$]+) ?from ?"([^"]+)";/g)].map(
      ([, name]) => name,
    ),
  ),
];

describe("the Temporal entry point", () => {
  it("is no part of the main import, and leaves the SDK to the application", () => {
    for (const file of ["index.js", "runtime.cjs"]) assert.doesNotMatch(built(file), /@temporalio/);
    assert.deepEqual(
      importsOf("temporal/index.js")
        .filter((name) => !name.startsWith("node:"))
        .sort(),
      ["../index.js", "@temporalio/activity", "@temporalio/client"],
    );
    assert.deepEqual(importsOf("temporal/workflow.js"), ["@temporalio/workflow"]);
  });

  it("refuses a resource that would span a run, unless it may open for each cell", async () => {
    const options = {
      manifests: {
        "workflows/main.edn": `{:cells {:start ${cell("a", "{}", "{}", ":requires [:tx]")}} :pipeline [:start]}`,
      },
      cells: { "t/a": never },
      resources: { tx: { lifetime: "run", open: () => 1 }, unused: { open: throwing("opened") } },
    };
    assert.throws(() => deploy(options), /"tx" lives for a run/);
    const [{ resources }] = deploy({ ...options, runResources: "per-cell" }).servedCells;
    assert.deepEqual([...(await resources.lease()).values], [["tx", 1]]);
  });

  it("encrypts payloads, and reads those of a former key or of none", async () => {
    const [old, fresh] = ["ab".repeat(32), "cd".repeat(32)];
    const plain = {
      metadata: { encoding: Buffer.from("json/plain") },
      data: Buffer.from('"hunter2"'),
    };
    const [sealed, again] = await encryptionCodec(`${old}\n`).encode([plain, plain]);
    assert.ok(!sealed.data.includes("hunter2") && !sealed.data.equals(again.data));
    assert.deepEqual(await encryptionCodec(fresh, old).decode([sealed, plain]), [plain, plain]);
    await assert.rejects(encryptionCodec(fresh).decode([sealed]), /encrypted with a key/);
    for (const key of [undefined, "password"]) assert.throws(() => encryptionCodec(key), /64 hex/);
  });

  it("names the key that is not JSON, or takes the most room", () => {
    assert.deepEqual(obstacleIn({ a: 1, b: [NaN] }).keys, ["b"]);
    assert.deepEqual(obstacleIn({ a: "xxx", b: "éé" }, 21).keys, ["b"]);
    assert.equal(obstacleIn({ a: "xxx", b: "éé" }, 22), undefined);
    assert.equal(obstacleIn(undefined, 10), undefined);
  });

  it("carries a failure through JSON, with what of its cause JSON can hold", async () => {
    const cause = Object.assign(new RangeError("no"), { code: 7, socket: new Map() });
    const { error } = await single("{}", "{}", () => Promise.reject(cause)).run({});
    const carried = unpackFailure(JSON.parse(JSON.stringify(packFailure(error, 1000)))).cause;
    assert.ok(carried instanceof Error);
    assert.deepEqual(
      [carried.name, carried.message, carried.stack, { ...carried }],
      ["RangeError", "no", cause.stack, { code: 7 }],
    );
  });

  it("keeps a failed resume resumable, where its map does not fit", () => {
    const error = { kind: "threw", message: "reset", cell: "mail", path: ["mail"], keys: [] };
    const cutOff = [{ cell: "pay", path: ["pay"] }];
    const data = { text: "x".repeat(1000) };
    const whole = { id: "r", status: "failed", data, trace: [], error, resumable: true, cutOff };
    const fitted = resultWithin({ path: [] }, whole, 1000);
    assert.deepEqual([fitted.data, fitted.resumable, fitted.cutOff], [{}, true, cutOff]);
  });

  it("keeps the latest of a trace that does not fit", () => {
    const trace = Array.from({ length: 100 }, (_, n) => ({ cell: "start", changes: { n } }));
    const fitted = resultWithin(
      { path: [] },
      { id: "r", status: "completed", data: {}, trace },
      1000,
    );
    assert.ok(bytesOf(fitted) > 900 && bytesOf(fitted) <= 1000);
    assert.deepEqual(fitted.trace, trace.slice(-fitted.trace.length));
  });
});
