import assert from "node:assert/strict";

import { compile, fetchHandler, memoryStore } from "../../src/runtime/index.js";
import { ARTICLE, ARTICLE_CELLS } from "../support/article.js";
import { spelt } from "../support/manifests.js";
import { cell, latch, nothing, single, throwing, workflow } from "./workflows.js";

const db = { find: (slug) => (slug === "hello" ? { title: "Hello", draft: true } : undefined) };
const user = { name: "Ada" };
const articles = (id = "article", manifests = ARTICLE) =>
  compile(id, { manifests, cells: ARTICLE_CELLS, resources: { db: { open: () => db } } });

describe("a run with exits", () => {
  for (const spelling of ["yaml", "edn", "json"]) {
    it(`names the one that it took, and is cut down by it, in ${spelling}`, async () => {
      const article = articles("article", spelt(ARTICLE, spelling));
      const found = await article.run({ slug: "hello" }, { resources: { user } });
      assert.deepEqual([found.exit, found.data.article], ["found", { title: "Hello" }]);
      const { status, exit, trace } = await article.run({ slug: "x" }, { resources: { user } });
      assert.deepEqual([status, exit, trace[0].next], ["completed", "missing", "end/missing"]);
    });
  }

  it("leads its parent on by it", async () => {
    const runs = ["hello", "x"].map((slug) =>
      articles("page").run({ slug }, { resources: { user } }),
    );
    const results = await Promise.all(runs);
    assert.deepEqual(
      results.map(({ data }) => data.html),
      ["Hello", "Nothing for Ada"],
    );
    assert.ok(results.every((result) => !("exit" in result)));
  });

  it("takes one from a handler and after a halt, and none by chance from a plain end", async () => {
    const asking = workflow(
      `:schema {:input {:fail :boolean} :output [:per-transition {:broken {:fail :boolean} :done {}}]}
       :cells {:start ${cell("a", "{:fail :boolean}", "{}", ":resume {:ok :boolean} :on-error :end/broken")}}
       :edges {:start :end}`,
      { a: (_, { fail }) => (fail ? throwing("No")() : {}) },
    );
    assert.equal((await asking.run({ fail: true })).exit, "broken");
    const { id, exit } = await asking.run({ fail: false });
    assert.equal(exit, undefined);
    assert.equal((await asking.resume(id, { ok: true })).exit, "done");
  });

  it("resumes under a changed manifest, whatever the exits behind it need", async () => {
    const store = memoryStore();
    const version = (more) =>
      workflow(
        `:schema {:input [:map [:n {:optional true} :int]] :output [:per-transition {:early {:why :string} :late {}}]}
         :cells {:start ${cell("a", "{}", "[:per-transition {:no {:why :string} :yes {}}]")}
                 :ask ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")}}
         :edges {:start {:no :end/early :yes :ask} :ask :end/late} ${more}`,
        { a: () => ({ "mycelium/transition": "yes" }), ask: nothing },
        { store },
      );
    const { id } = await version("").run({});
    assert.equal((await version(':doc "Changed"').resume(id, { ok: true })).exit, "late");
  });

  it("is answered by the HTTP handler, with the request's own resources", async () => {
    const handler = fetchHandler(articles(), {
      input: ({ query }) => query,
      resources: async ({ headers }) => ({ user: { name: headers.get("name") } }),
      respond: ({ exit, data }) => new Response(`${exit}: ${data.reason}`),
    });
    const response = await handler(
      new Request("http://127.0.0.1/?slug=x", { headers: { name: "Bo" } }),
    );
    assert.equal(await response.text(), "missing: Nothing for Bo");
  });
});

describe("the resources that a run brings", () => {
  const needing = (names, code, resources, more = "") =>
    single("{}", "[:map [:got {:optional true} :any]]", code, {
      more: `:requires [${names}] ${more}`,
      resources,
    });

  it("reach that run alone, and stay the caller's", async () => {
    const [log, gate] = [[], latch()];
    const defined = (name) => ({
      open: () => (log.push(`open ${name}`), name),
      close: () => log.push(`close ${name}`),
    });
    const code = async ({ db, mail }) => (await gate.opened, { got: `${db} ${mail}` });
    const main = needing(":db :mail", code, { db: defined("db"), mail: defined("mail") });
    const runs = ["one", "two"].map((db) => main.run({}, { resources: { db, unused: 1 } }));
    gate.open();
    assert.deepEqual(
      (await Promise.all(runs)).map(({ data }) => data.got),
      ["one mail", "two mail"],
    );
    await main.close();
    assert.deepEqual(log, ["open mail", "close mail"]);
    assert.equal((await main.run({})).data.got, "db mail");
    assert.equal((await main.run({}, { resources: { db: null } })).data.got, "null mail");
    assert.equal((await main.run({}, { resources: { db: undefined } })).data.got, "db mail");
  });

  it("are missed before anything opens, and a halted run then stays halted", async () => {
    const unopened = needing(":db :user", assert.fail, { db: { open: assert.fail } });
    const { error, trace } = await unopened.run({}, { resources: { usr: user } });
    assert.deepEqual([error.kind, trace], ["resource", []]);
    assert.match(error.message, /"user", which :start needs, is not supplied.*Is "usr"/);

    const main = workflow(
      `:cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")}
               :who ${cell("who", "{}", "{:got :string}", ":requires [:user]")}} :pipeline [:start :who]`,
      { ask: nothing, who: ({ user }) => ({ got: user }) },
    );
    const { id } = await main.run({}, { resources: { user: "Ada" } });
    assert.equal((await main.resume(id, { ok: true })).resumable, true);
    assert.equal(
      (await main.resume(id, { ok: true }, { resources: { user: "Bo" } })).data.got,
      "Bo",
    );
  });

  it("may be needed by what lives for the run, and not by what outlives it", async () => {
    const code = ({ repo }) => ({ got: repo });
    const repo = { needs: ["db"], open: ({ db }) => `repo on ${db}` };
    const given = { resources: { db: "tx" } };
    const short = needing(":repo", code, { repo: { ...repo, lifetime: "run" } });
    assert.equal((await short.run({}, given)).data.got, "repo on tx");
    const long = needing(":repo", code, { repo, db: { open: () => "pool" } });
    assert.match((await long.run({}, given)).error.message, /"repo" would outlive "db"/);
    assert.throws(() => needing(":repo", code, { repo }), /"db", which "repo" needs/);
  });

  it("keep half a step out of the caller's transaction", async () => {
    const debit = ({ db }) => (db.push("debit"), throwing("Declined")());
    const handled = (db) => needing(":db", debit, { db }, ":on-error :end");
    const savepoint = (rows) => {
      const { length } = rows;
      return () => rows.splice(length);
    };
    const rows = ["earlier"];
    const undone = await handled({ savepoint }).run({}, { resources: { db: rows } });
    assert.deepEqual([undone.status, rows], ["completed", ["earlier"]]);
    const close = (_db, outcome) => assert.fail(outcome);
    const replaced = handled({ lifetime: "run", open: assert.fail, close });
    const { error } = await replaced.run({}, { resources: { db: [] } });
    assert.match(error.message, /the resource "db" .* So roll it back\.$/);
  });
});
