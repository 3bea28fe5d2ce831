import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, pathWith, scratchFolder } from "../support/project.js";
import { branchesOf, scriptedAgent, shop, SHOP } from "../support/shop.js";

const everything = (where) =>
  [where.root, where.env.HOME].map((folder) => readdirSync(folder, { recursive: true }));

async function refusal(where, args, options) {
  const before = everything(where);
  const { status, error, next } = await where.json(args, options);
  assert.equal(status, 2);
  assert.match(error.message, /^[^\n]+\.$/);
  assert.deepEqual(everything(where), before, "nothing is created");
  return { ...error, next: next.map(({ command }) => command) };
}

describe("before any work", () => {
  const flags = ["--agent-command", "true", "--commit"];

  it("git must be installed", async () => {
    const { code } = await refusal(shop(), ["work", ...flags], { env: { PATH: pathWith("sh") } });
    assert.equal(code, "no-git");
  });

  it("the project must be in a repository, with a commit", async () => {
    const where = shop({}, { git: false });
    assert.equal((await refusal(where, ["work", ...flags])).code, "no-repository");
    assert.equal((await refusal(where, ["land"])).code, "no-repository");
    where.git("init");
    assert.equal((await refusal(where, ["work", ...flags])).code, "no-commit");
    assert.equal((await where.json(["status"])).data.totals.pending, 2);
  });

  it('an agent must be at hand, or "me" is offered', async () => {
    const where = shop();
    const none = await refusal(where, ["work", "shop"]);
    assert.deepEqual([none.code, none.next], ["no-agent", ["mycelium work shop --agent me"]]);
    assert.equal((await refusal(where, ["work", "--agent", "claude"])).code, "no-agent");
    assert.equal((await refusal(where, ["work", "--agent", "builtin"])).code, "no-key");
  });

  it("git may be configured through the environment", async () => {
    const env = {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "credential.helper",
      GIT_CONFIG_VALUE_0: "",
    };
    const { error, data } = await shop().json(["status"], { env });
    assert.deepEqual([error, data.checkout], [undefined, "ready"]);
  });

  it("it may be started by a hook, under a git that was given options", () => {
    const where = shop();
    const work = `node '${CLI}' work order/total --commit --agent-command "${scriptedAgent().flags[1]}"`;
    const hooks = scratchFolder("hooks");
    const places =
      "GIT_COMMON_DIR=.git GIT_OBJECT_DIRECTORY=.git/objects GIT_INDEX_FILE=.git/index";
    const hook = `#!/bin/sh\n${places} EDITOR=vi GIT_SSH_COMMAND=ssh ${work}\n`;
    writeFileSync(join(hooks, "pre-auto-gc"), hook, { mode: 0o755 });
    where.write({ "workflows/shop.edn": `${SHOP}\n` });
    where.git(
      ...["-c", `core.hooksPath=${hooks}`, "-c", "user.name=Hooked", "--literal-pathspecs"],
      ...["--git-dir=.git", "--work-tree=.", "hook", "run", "pre-auto-gc"],
    );
    const authors = where.git("log", "--format=%an", "mycelium/shop");
    assert.deepEqual(authors.split("\n"), ["Hooked", "Hooked", "Test"]);
  });

  it("the flags and the settings must make sense", async () => {
    const where = shop();
    assert.match((await refusal(where, ["work", "--jobs", "none"])).message, /jobs/);
    where.write({ "mycelium.json": '{ "paths": { "cells": "../elsewhere" } }' });
    assert.match((await refusal(where, ["work"])).message, /paths\.cells.*inside the project/);
    where.write({ "mycelium.json": '{\n "jobs" 2 }' });
    assert.match(
      (await refusal(where, ["work"])).message,
      /mycelium\.json:2:9: A colon is missing/,
    );
    where.write({ "mycelium.json": '{ "version": 2, "novel": true }' });
    assert.equal((await refusal(where, ["work"])).code, "newer-format");
  });

  it("the contracts must chain", async () => {
    const where = shop({ "workflows/shop.edn": SHOP.replace(":input {:total", ":input {:totals") });
    const { status, findings } = await where.json(["work", ...flags]);
    assert.deepEqual([status, findings.map(({ code }) => code)], [1, ["missing-key"]]);
    assert.deepEqual(branchesOf(where), ["main"]);
  });

  it("manifests and scaffolds must be committed, and --commit commits exactly those", async () => {
    const where = shop({ "README.md": "old" });
    where.write({ "workflows/shop.edn": `${SHOP}\n`, "README.md": "staged", "notes.txt": "mine" });
    where.git("add", "README.md");
    await where.json(["scaffold", "order/total"]);
    const agent = scriptedAgent();
    const { message, next } = await refusal(where, ["work", "order/total", ...agent.flags]);
    assert.match(message, /workflows\/shop\.edn.*src\/cells\/order\/total\.ts/);
    assert.deepEqual(next, ["mycelium work order/total --commit"]);

    assert.equal((await where.json(["work", "order/total", "--commit", ...agent.flags])).status, 0);
    assert.equal(where.git("status", "--porcelain"), "M  README.md\n?? notes.txt");
    assert.equal(where.git("show", "--name-only", "--format=").split("\n").length, 5);
  });
});
