import assert from "node:assert/strict";
import { readFileSync, statSync, symlinkSync, chmodSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/commands/all.js";
import { execute } from "../../src/commands/execute.js";
import { project, REPOSITORY, scratchFolder, writeFiles } from "../support/project.js";
import { LABEL_ANSWER, shop, SHOP, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

/** In this process, since none of these starts another. */
async function ask({ root, env }, name, input = {}) {
  const command = COMMANDS.find((one) => one.name === name);
  return execute(command, input, { cwd: root, env, signal: AbortSignal.any([]), report() {} });
}
const folder = (files) => project(files, { git: false });
const advice = ({ next }) => next.map(({ command }) => command);

describe("the protocol for agents", () => {
  it("is under 40 lines, in both files, and names only commands that exist", async () => {
    const where = folder();
    await ask(where, "init");
    const text = where.read("AGENTS.md");
    assert.equal(where.read("CLAUDE.md"), text);
    assert.ok(text.split("\n").length < 40);
    const names = ["mcp", ...COMMANDS.map(({ name }) => name)];
    const named = [...text.matchAll(/`mycelium ([a-z]+)/g)].map(([, name]) => name);
    assert.ok(named.length > 5);
    assert.deepEqual(
      named.filter((name) => !names.includes(name)),
      [],
    );
  });

  it("is renewed between its markers, and every other byte stays", async () => {
    const [before, after] = ["# Caf\xe9 $&\r\n", "\r\nMine\r\n"].map((text) =>
      Buffer.from(text, "latin1"),
    );
    const old = Buffer.from("<!-- mycelium:begin -->old<!-- mycelium:end -->");
    const where = folder({
      "AGENTS.md": Buffer.concat([before, old, after]),
      "CLAUDE.md": Buffer.from("\ufeff# Notes é", "utf16le"),
      "mycelium.json": '{ "paths": { "cells": "lib/parts" } }',
    });
    await ask(where, "init");
    const bytes = readFileSync(where.path("AGENTS.md"));
    assert.deepEqual(
      [bytes.subarray(0, before.length), bytes.subarray(-after.length)],
      [before, after],
    );
    assert.match(bytes.toString(), /`lib\/parts\/`/);
    assert.doesNotMatch(bytes.toString(), /old<|[^\r]\n/);
    assert.match(
      readFileSync(where.path("CLAUDE.md"), "utf16le"),
      /^\ufeff# Notes é\n\n<!-- mycelium:begin/,
    );

    const again = await ask(where, "init");
    assert.deepEqual(new Set(again.data.files.map(({ action }) => action)), new Set(["kept"]));
  });

  it("is written once where CLAUDE.md links to AGENTS.md, or includes it", async () => {
    const linked = folder({ "AGENTS.md": "# Ours\n" });
    symlinkSync("AGENTS.md", linked.path("CLAUDE.md"));
    await ask(linked, "init");
    assert.equal(lstatSync(linked.path("CLAUDE.md")).isSymbolicLink(), true);
    assert.equal(linked.read("AGENTS.md").split("mycelium:begin").length, 2);

    const including = folder({ "CLAUDE.md": "@AGENTS.md\n" });
    await ask(including, "init");
    assert.equal(including.read("CLAUDE.md"), "@AGENTS.md\n");
  });

  it("is refused, with nothing written, where a marker has lost its partner", async () => {
    const where = folder({ "CLAUDE.md": "<!-- mycelium:begin -->\nMine\n" });
    assert.match((await ask(where, "init")).error.message, /in CLAUDE.md/);
    assert.deepEqual([where.has("AGENTS.md"), where.has("mycelium.json")], [false, false]);
  });
});

describe("the next step", () => {
  it("starts with what git lacks", async () => {
    const where = folder();
    const commit = 'git add -A && git commit -m "Start"';
    assert.deepEqual(advice(await ask(where, "init")), [
      "git init",
      commit,
      "mycelium work greeting",
      "npm install",
    ]);
    where.git("init");
    assert.deepEqual(advice(await ask(where, "status")), [commit, "mycelium work greeting"]);
  });

  it("is a project below, from the top of a repository that has several", async () => {
    const where = project({ "apps/my shop/workflows/shop.edn": SHOP });
    assert.deepEqual(advice(await ask(where, "status")), ["cd 'apps/my shop'"]);
  });

  it("comes with the checker's warnings", async () => {
    const where = shop({
      "workflows/shop.edn": SHOP.replace("{:id :shop", "{:id :shop :colour 1"),
    });
    const { warnings } = await ask(where, "status");
    assert.deepEqual(warnings, ['"mycelium check" has 1 warning on workflows/shop.edn.']);
    assert.match(advice(await ask(where, "check"))[0], /^mycelium explain \w/);
  });
});

describe("help", () => {
  const where = folder();

  it("has a page for each topic that it lists, and for each command", async () => {
    const { topics } = (await ask(where, "help")).data;
    assert.ok(topics.some(({ topic }) => topic === "manifests"));
    for (const topic of [...topics.map((one) => one.topic), ...COMMANDS.map(({ name }) => name)]) {
      assert.match((await ask(where, "help", { topic })).data.text ?? topic, /^#/);
    }
  });

  it("gives one section, and names what is near a slip", async () => {
    const { text } = (await ask(where, "help", { topic: "manifests", section: "Predic" })).data;
    assert.deepEqual(text.match(/^#+ .*/gm), ["### Predicates"]);
    assert.match(
      (await ask(where, "help", { topic: "manifest" })).error.message,
      /mean manifests\?/,
    );
    assert.equal((await ask(where, "help", { topic: "../README" })).error.code, "unknown-name");
  });
});

describe("read and edit", () => {
  it("reach no cell's code and nothing outside the project, even through a link", async () => {
    const where = folder({
      "workflows/shop.edn": SHOP,
      "test/workflows/a.ts": "",
      ...TOTAL_ANSWER,
    });
    const outside = scratchFolder();
    writeFiles(outside, { "other.edn": "{}" });
    symlinkSync(where.path(TOTAL.source), where.path("test/workflows/link.ts"));
    symlinkSync(outside, where.path("workflows/far"));
    const files = [TOTAL.source, TOTAL.test, "test/workflows/link.ts", "workflows/far/other.edn"];
    for (const file of [
      ...files,
      "workflows/far/new.edn",
      "workflows/../../x.edn",
      "mycelium.local.json",
    ]) {
      assert.match(
        (await ask(where, "read", { file })).error.message,
        /none of the conductor's/,
        file,
      );
      assert.match(
        (await ask(where, "edit", { file, text: "x" })).error.message,
        /none of the/,
        file,
      );
    }
  });

  it("change nothing unless every text to replace stands exactly once", async () => {
    const where = folder({ "workflows/shop.edn": SHOP });
    const refusals = [
      [{ text: "{}" }, /exists already/],
      [{ find: ["Words the", ":total :int"], replace: ["a", "b"] }, /stands 2 times/],
      [{ find: ["absent"], replace: [""] }, /"absent" is not in workflows\/shop.edn/],
      [{ find: ["Words the"] }, /one replace for each find/],
    ];
    for (const [input, message] of refusals) {
      assert.match((await ask(where, "edit", { file: "shop", ...input })).error.message, message);
    }
    assert.equal(where.read("workflows/shop.edn"), SHOP);
  });

  it("keep a file's mark, line endings and mode, and take the new text as it is", async () => {
    const crlf = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const where = folder({ "workflows/shop.edn": crlf(SHOP) });
    chmodSync(where.path("workflows/shop.edn"), 0o600);
    const [old, now] = ['total."\n  ', '$& total."\n\n  '];
    const { data } = await ask(where, "edit", { file: "shop", find: [old], replace: [now] });
    assert.deepEqual(data.build, ["order/label"]);
    assert.equal(where.read("workflows/shop.edn"), crlf(SHOP.replace(old, () => now)));
    assert.equal(statSync(where.path("workflows/shop.edn")).mode & 0o777, 0o600);
  });
});

const CHECKOUT = `
{:id :checkout
 :cells
 {:start  {:id :c/check :doc "Checks." :schema {:input {:cart :int} :output [:per-transition {:again {} :ok {:sum :int} :bad {}}]}}
  :charge {:id :c/charge :doc "Charges the card." :schema {:input {:sum :int :cart :int} :output {:receipt :string}}}
  :mail   {:id :c/mail :doc "Mails." :schema {:input {:receipt :string} :output {}}}
  :ship   {:id :c/ship :doc "Ships in secret." :schema {:input {} :output {}}}}
 :edges {:start {:again :start :bad :error :ok :charge} :charge :mail :mail :ship :ship :end}
 :regions {:payment [:charge :mail]}}`;

describe("plan", () => {
  it("gives what to scaffold, and a trace that passes loops and failures by", async () => {
    const where = folder({ "workflows/checkout.edn": CHECKOUT });
    await ask(where, "scaffold", { target: "c/mail" });
    const { scaffold, integration } = (await ask(where, "plan", { workflow: "checkout" })).data;
    const spell = (legs) => legs.map(({ cell, label = "", next }) => `${cell} ${label}> ${next}`);
    assert.deepEqual(scaffold, ["c/check", "c/charge", "c/ship"]);
    assert.deepEqual(spell(integration.trace), [
      "start ok> charge",
      "charge > mail",
      "mail > ship",
      "ship > end",
    ]);
    assert.deepEqual(spell(integration.otherEdges), ["start again> start", "start bad> error"]);
  });

  it("gives an integration test that passes on right cells, and fails on another route", async () => {
    const where = shop({ ...TOTAL_ANSWER, ...LABEL_ANSWER });
    const { file, template } = (await ask(where, "plan", { workflow: "shop" })).data.integration;
    await ask(where, "edit", { file, text: template });
    const integrations = async () => (await where.json(["test"])).data.integrations;
    assert.deepEqual(
      (await integrations()).map(({ passed }) => passed),
      [true],
    );
    await ask(where, "edit", { file, find: ["label > end"], replace: ["label > error"] });
    assert.deepEqual(
      (await integrations()).map(({ passed }) => passed),
      [false],
    );
  });

  it("expects the trace that the example's own test does", async () => {
    const where = project({}, { git: false, from: join(REPOSITORY, "examples/user-onboarding") });
    const { integration } = (await ask(where, "plan", { workflow: "user-onboarding" })).data;
    assert.deepEqual(
      integration.trace.map(({ label }) => label),
      ["parsed", "valid", "found", undefined],
    );
    assert.equal(integration.template, undefined);
  });
});

describe("brief", () => {
  const where = folder({ "workflows/checkout.edn": CHECKOUT });

  it("gives every cell's own brief with --all", async () => {
    const { briefs } = (await ask(where, "brief", { all: true })).data;
    assert.deepEqual(
      briefs.map(({ cell }) => cell),
      ["c/check", "c/charge", "c/mail", "c/ship"],
    );
    assert.deepEqual(briefs[2], (await ask(where, "brief", { cell: "c/mail" })).data);
  });

  it("gives a region's contracts and its border, and no contract from beyond it", async () => {
    const { text } = (await ask(where, "brief", { region: ":payment" })).data;
    assert.match(text, /## Ways in\n\n- `start` to `charge`, on `ok`\n/);
    assert.match(text, /- `cart`, from the run's input\n- `sum`, from `start`\n\n/);
    assert.match(text, /## Ways out\n\n- `mail` to `ship`\n/);
    assert.match(text, /Charges the card/);
    assert.doesNotMatch(text, /Ships in secret/);
    assert.match((await ask(where, "brief", { region: "paymnt" })).error.message, /mean payment\?/);
  });
});
