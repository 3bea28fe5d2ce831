import assert from "node:assert/strict";
import { ambient } from "../../src/gate/checks/ambient.js";
import { cellWith, judged, SHIPPING } from "../support/cells.js";

const summaryOf = async (top, allowed = []) =>
  (await judged(cellWith({ ...SHIPPING, ambient: allowed }, "({})", { top }), ambient)).failure
    ?.summary;

describe("a cell's own file", () => {
  const reaches = {
    "the clock": [
      "Date.now()",
      "new Date()",
      "Date()",
      "performance.now()",
      "const { now } = Date",
      "const D = Date",
      "globalThis.Date.now()",
    ],
    randomness: [
      "Math.random()",
      'Math["random"]()',
      "const { random } = Math",
      "crypto.randomUUID()",
      'import { randomInt as n } from "node:crypto"; n(3)',
      'import crypto from "crypto"; crypto.randomBytes(2)',
    ],
    "the environment": [
      "process.env.RATE",
      "const { env } = process",
      "(process as any)?.env",
      'import { env } from "node:process"; env.A',
      "import.meta.env.A",
      "function f(process) {} process.env",
    ],
    files: [
      'import * as fs from "node:fs"; fs.rmSync("x")',
      'import { readFile } from "fs/promises"; readFile("x")',
      'await import("node:fs")',
      'require("fs")',
    ],
    "the network": [
      'fetch("/")',
      "const get = { fetch }",
      'import https from "node:https"; https.get("/")',
    ],
    "the process": [
      "process.exit(0)",
      "(globalThis as any).count++",
      "declare const process: any; process.kill(1)",
      'eval("1")',
      "import(name)",
    ],
    "the real resources": ['import { resources } from "../resources.js"; resources.db.open()'],
  };
  for (const [noun, lines] of Object.entries(reaches)) {
    it(`may not reach for ${noun}`, async () => {
      for (const line of lines) {
        assert.match(
          (await summaryOf(`\n${line};`)) ?? line,
          new RegExp(`to ${noun}: .*, at src/cells/cell\\.ts:2\\.$`),
        );
      }
    });
  }

  it("may reach for what `ambient` names, and no more", async () => {
    assert.equal(await summaryOf("Date.now(); process.env.A;", ["clock", "env"]), undefined);
    assert.match(await summaryOf("Date.now(); Math.random();", ["clock"]), /randomness/);
  });

  it("may use what only looks like that", async () => {
    const harmless = `import { createHash } from "node:crypto";
      import { type Resources, NotFound } from "../resources.js";
      import { isIPv4 } from "node:net";
      import http from "node:http";
      const { min, max } = Math, known = [Math.max.apply(Math, [1]), isIPv4("x"), http.STATUS_CODES[404]];
      const at: Date = new Date(Date.parse("2030-01-01") + Date.UTC(1970, 0));
      const job = { process: 1, fetch() {}, performance: at instanceof Date };
      function run(fetch, { process = 1, ...global }) { return [fetch(), process, global, job.process]; }
      for (const module of [createHash("sha256"), NotFound]) console.log(module, "Math.random()");
      try {} catch (crypto) { crypto; }`;
    assert.equal(await summaryOf(harmless), undefined);
  });
});
