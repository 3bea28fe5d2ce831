import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { readSettings } from "../../src/project/settings.js";
import { readInput } from "../../src/run/input-file.js";
import { LIMITS } from "../../src/syntax/limits.js";
import { project } from "../support/project.js";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const edn = (start, more = "") => `{:cells {:start ${start}} :pipeline [:start] ${more}}`;
const cell = (id, input = "{}") => `{:id :t/${id} :schema {:input ${input}}}`;
const yaml = (id, more) =>
  `cells: { start: { id: t/${id}, schema: {} } }\npipeline: [start]\n${more}`;
const DEEP = "[".repeat(200_000);
const ALIASES = `x-0: &a0 lol\n${times(60, (n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("")}`;
const merges = times(500, (n) => `:m${n} [:merge :m${n + 1} :m${n + 1}]`).join(" ");

/** A file under workflows/, and what is said of it. */
const PAST_A_LIMIT = {
  "huge.edn": ["", /more than 30000000 characters/],
  "long.yaml": [yaml("a", `#${"x".repeat(LIMITS.yamlCharacters)}`), /more than 5000000 characters/],
  "deep.edn": [DEEP, /nested more than 200/],
  "deep-json.json": [`{"cells": {}, "edges": ${DEEP}`, /nested more than 200/],
  "deep-yaml.yaml": [yaml("b", `x-a: ${DEEP}`), /nested more than 200/],
  "dashes.yaml": [yaml("c", `x-a:\n${"- ".repeat(200_000)}1`), /nested more than 200/],
  "type.yaml": [yaml("d", `schemas:\n  A: ${"Array<".repeat(50_000)}int`), /nested more than 50/],
  "aliases.yaml": [yaml("e", ALIASES), /Aliases stand for more than 1000000/],
  "cells.edn": [
    edn(`:t/a ${times(LIMITS.cells, (n) => `:c${n} :t/a`).join(" ")}`),
    /at most 100000 cells/,
  ],
  "merges.edn": [
    edn(cell("f", ":m0"), `:schemas {${merges} :m500 [:map]}`),
    /more than 20 other names/,
  ],
  "nested0.edn": [edn(":nested1"), /more than 50/],
};

describe("past a stated limit", () => {
  it("each manifest is refused by one small heap, in good time", async () => {
    const files = Object.keys(PAST_A_LIMIT).map((name) => `workflows/${name}`);
    const nested = times(60, (n) => [
      `workflows/nested${n + 1}.edn`,
      edn(n < 59 ? `:nested${n + 2}` : cell("g")),
    ]);
    const texts = Object.values(PAST_A_LIMIT).map(([text], at) => [files[at], text]);
    const where = project(Object.fromEntries([...texts, ...nested]), { git: false });
    // More than a string can hold. It takes no room on disk.
    truncateSync(where.path("workflows/huge.edn"), 600_000_000);

    const env = { NODE_OPTIONS: "--max-old-space-size=256" };
    const { child, ended } = where.start(["check", "--json", ...files], { env });
    const timer = setTimeout(() => child.kill("SIGKILL"), 50_000);
    const { status, stdout, stderr } = await ended.finally(() => clearTimeout(timer));
    assert.equal(status, 1, stderr);
    const { findings } = JSON.parse(stdout);
    for (const [name, [, message]] of Object.entries(PAST_A_LIMIT)) {
      assert.match(findings.find(({ file }) => file === `workflows/${name}`).message, message);
    }
  });

  it("settings and a run's input are refused too", () => {
    const { root } = project({ "mycelium.json": DEEP, "in.yaml": ALIASES }, { git: false });
    assert.throws(() => readSettings(root), /mycelium.json:1:1: Values are nested more than 200/);
    for (const data of [DEEP, DEEP.repeat(3) + "]".repeat(3 * DEEP.length)]) {
      assert.throws(() => readInput(root, { data }), /nested more than 200/);
    }
    assert.throws(() => readInput(root, { input: "in.yaml" }), /Aliases stand for more/);
  });
});
