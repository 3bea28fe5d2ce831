import assert from "node:assert/strict";
import * as fs from "node:fs";
import { proposalsOf } from "../../src/design/store.js";
import { ADD_TAX, conducting, edit, READ_TAX, TAX_REPLIES } from "../support/conductor.js";
import { say, toolResultsIn, use } from "../support/mock-anthropic.js";
import { shop, SHOP } from "../support/shop.js";

const MANIFEST = "workflows/shop.edn";
const GIFT = "{:cells {:start :order/total} :edges {:start :end}}";
const create = (file, text = GIFT) => ["create_manifest", { file, text }];

async function proposed(where, replies = [...TAX_REPLIES]) {
  const talk = await conducting(where, replies);
  assert.ok((await talk.design()).ok);
  return { ...talk, replies };
}

describe("deciding on a proposal", () => {
  it("declines with nothing written, and decides only once", async () => {
    const where = shop();
    const { run, design } = await proposed(where);
    assert.equal((await run("status")).next.at(-1).command, "mycelium proposals 1");
    await design();
    assert.match((await run("decline")).error.message, /Proposals 1, 2 are open/);
    assert.ok((await run("decline", { proposal: "1" })).ok);
    assert.match((await run("accept", { proposal: 1 })).error.message, /declined already/);
    assert.equal((await design({ proposal: 1 })).error.code, "not-waiting");
    assert.equal(where.git("status", "--porcelain"), "");
  });

  it("refuses where a file has changed, and carries the edit over when it goes on", async () => {
    const where = shop();
    const { run } = await proposed(where);
    where.write({ [MANIFEST]: `;; Mine.${SHOP}` });
    const { error, next } = await run("accept");
    assert.deepEqual([error.code, next[0].command], ["outdated", "mycelium design --proposal 1"]);
    assert.equal(where.read(MANIFEST), `;; Mine.${SHOP}`);
    await run("design", { proposal: 1 });
    assert.ok((await run("accept")).ok);
    assert.match(where.read(MANIFEST), /^;; Mine\.[^]*:order\/tax/);
  });

  it("keeps an edit that conflicts, until the conductor has made it again", async () => {
    const where = shop();
    const { run, briefOf, replies } = await proposed(where);
    where.write({ [MANIFEST]: SHOP.replace("Words the total.", "Words it in French.") });
    assert.deepEqual((await run("design", { proposal: 1 })).data.outdated, [MANIFEST]);
    assert.match(briefOf(2), /to make again[^]*\+ {2}:tax \{/);
    replies.push(say("Skipped."), ...TAX_REPLIES);
    await run("design", { proposal: 1 });
    assert.ok((await run("accept")).ok);
    assert.match(where.read(MANIFEST), /:order\/tax[^]*in French/);
  });

  it("refuses where another manifest has changed so that it would break", async () => {
    const where = shop();
    const { run } = await proposed(where);
    where.write({
      "workflows/gift.edn":
        "{:cells {:start :order/total :label :order/label} :pipeline [:start :label]}",
    });
    assert.match((await run("accept")).error.message, /gift\.edn.*missing-key/);
    assert.equal(where.read(MANIFEST), SHOP);
  });

  it("keeps a file's line endings, encoding, mode and link", async () => {
    const where = shop();
    const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    fs.rmSync(where.path(MANIFEST));
    fs.writeFileSync(where.path("real.edn"), utf16(SHOP), { mode: 0o640 });
    fs.symlinkSync("../real.edn", where.path(MANIFEST));
    await (await proposed(where)).run("accept");
    const expected = [...ADD_TAX, READ_TAX].reduce(
      (text, [, it]) => text.replace(it.old, it.new),
      SHOP,
    );
    assert.deepEqual(fs.readFileSync(where.path("real.edn")), utf16(expected));
    assert.equal(fs.statSync(where.path("real.edn")).mode & 0o777, 0o640);
    assert.ok(fs.lstatSync(where.path(MANIFEST)).isSymbolicLink());
  });

  it("creates and removes manifests, but only where manifests live", async () => {
    const where = shop({ "workflows/old.edn": GIFT, "workflows/ci.yml": "jobs: {}\n" });
    const names = [
      "../x.edn",
      "src/x.edn",
      "workflows/../x.edn",
      "workflows/x.ts",
      "workflows/.x.edn",
    ];
    const calls = [
      ...[...names, "workflows/ci.yml", "workflows/shop.edn/x.edn"].map((file) => create(file)),
      create("workflows/x.json", '{ "name": "x" }'),
      create("workflows/gifts/new.edn"),
      ["delete_manifest", { file: "workflows/old.edn" }],
    ];
    const { run, requests } = await proposed(where, [use(...calls), say("Done.")]);
    const refused = toolResultsIn(requests[1]).map(({ isError }) => isError);
    assert.deepEqual(refused, [...Array(8).fill(true), false, false]);
    const { nodes } = (await run("graph", { workflow: "old", proposal: 1 })).data.picture;
    assert.deepEqual(
      nodes.map(({ change }) => change),
      ["removed", "removed"],
    );
    await run("accept");
    assert.equal(
      where.git("status", "--porcelain", "-uall"),
      "D workflows/old.edn\n?? workflows/gifts/new.edn",
    );
  });

  it("writes all of its files or none", async () => {
    const where = shop({ "workflows/z.edn": GIFT });
    const calls = [
      ...ADD_TAX,
      create("workflows/a.edn"),
      edit("{:cells", '{:doc "€" :cells', "workflows/z.edn"),
    ];
    const { run } = await proposed(where, [use(...calls), say("Done.")]);
    // The last file's draft cannot be written, as on a full disk.
    fs.symlinkSync("gone/draft", where.path(`workflows/z.edn.${process.pid}.tmp`));
    assert.match((await run("accept")).error.message, /ENOENT.*z\.edn/);
    assert.equal(where.git("status", "--porcelain"), "");
  });

  it("names a stored proposal that is damaged or too new, and lists the rest", async () => {
    const where = shop();
    const { run } = await proposed(where);
    const proposals = await proposalsOf(where.root);
    assert.equal(JSON.parse(fs.readFileSync(proposals.fileOf(1), "utf8")).version, 2);
    fs.writeFileSync(proposals.fileOf(2), '{"version":1,');
    fs.writeFileSync(proposals.fileOf(3), '{"version":3}');
    assert.equal((await run("accept", { proposal: 2 })).error.code, "unreadable");
    assert.equal((await run("accept", { proposal: 3 })).error.code, "newer-format");
    const { data, warnings } = await run("proposals");
    assert.deepEqual([data.proposals.length, warnings.length], [1, 2]);
  });
});
