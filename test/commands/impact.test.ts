import assert from "node:assert/strict";
import { diff } from "../../src/commands/diff.js";
import { execute } from "../../src/commands/execute.js";
import { explain } from "../../src/commands/explain.js";
import { where } from "../../src/commands/where.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { project, scratchFolder } from "../support/project.js";

const FILES = {
  "SPEC.md": "# Tax\nTen per cent.\n# Other\nNothing.\n",
  "app/contracts/user.edn": `[{:id :user/find :doc "Finds" :schema {:input {:id :int} :output {:email :string}}}]`,
  "app/parts/tax.edn": `{:entry :in :exits [:ok] :edges {:in :_exit/ok}
    :cells {:in {:id :order/tax :context ["../SPEC.md#tax"] :schema {:output {:tax :int}}}}}`,
  "app/workflows/order.edn": `{:schema {:input {:id :int} :output {:tax :int}}
    :fragments {:tax {:ref "parts/tax.edn" :as :tax :exits {:ok :hide}}}
    :cells {:start :user/find
            :send {:id :mail/send :doc "Sends" :schema {:input {:email :string}}}
            :hide {:id :mail/hide :schema {:output {:email :nil}}}
            :log {:id :mail/log :schema {:input {:email :any}}}}
    :edges {:start {:far :send :default :tax} :send :tax :hide :log :log :end}
    :dispatches {:start [[:far #(seq (:email %))]]}}`,
  "app/workflows/shop.edn": `{:cells {:start :order :bill {:id :shop/bill :schema {:input {:tax :int}}}} :pipeline [:start :bill]}`,
};

async function answerOf(command, input, cwd = scratchFolder()) {
  const result = await execute(command, input, { cwd });
  return {
    ...result,
    text: result.error?.message ?? command.describe(command.data.parse(result.data)),
  };
}

describe("mycelium diff", () => {
  const { path, write } = project(FILES);
  const digests = () =>
    new Map([...cellsOfProject(openProject(path("app")))].map(([id, it]) => [id, it.digest]));
  const committed = digests();
  const after = (file, from, to) => {
    assert.ok(FILES[file].includes(from));
    write({ ...FILES, [file]: FILES[file].replace(from, to) });
    return answerOf(diff, {}, path("app"));
  };

  for (const [change, file, from, to, expected] of [
    ["layout", "app/contracts/user.edn", "{:id :int}", "[:map [:id int?]] ; same\n", []],
    ["a doc", "app/workflows/order.edn", '"Sends"', '"Posts"', ["mail/send doc"]],
    ["a predicate", "app/workflows/order.edn", "(seq ", "(empty? ", ["user/find outcomes"]],
    ["a quoted section", "SPEC.md", "Ten", "Twelve", ["order/tax quotes"]],
    ["another section", "SPEC.md", "Nothing", "More", []],
    [
      "a fragment",
      "app/parts/tax.edn",
      ":schema",
      ":requires [:db] :schema",
      ["order/tax requires"],
    ],
  ]) {
    it(`builds again what the digest makes stale, after a change of ${change}`, async () => {
      const { ok, data } = await after(file, from, to);
      const stale = [...digests()].filter(([id, digest]) => committed.get(id) !== digest);
      assert.deepEqual(
        data.changes.map(({ id, parts }) => `${id} ${parts}`),
        expected,
      );
      assert.deepEqual([ok, data.rebuild], [true, stale.map(([id]) => id)]);
    });
  }

  it("says which change breaks which reader", async () => {
    const { ok, text, findings } = await after(
      "app/contracts/user.edn",
      ":email :string",
      ":email [:vector :string]",
    );
    assert.deepEqual([ok, findings.map(({ file }) => file)], [false, ["workflows/order.edn"]]);
    assert.equal(
      text,
      `Contracts since HEAD:
  changed user/find (outcomes)
            output: email: :string → [:vector :string]
Readers that break:
  send in order: type-mismatch on email, through the change to user/find
Cells to build again:
  user/find`,
    );
  });

  it("counts another brand as a break", async () => {
    const text = `{:cells {:start {:id :a/give :schema {:output {:n [:int {:brand "Cents"}]}}}
      :take {:id :a/take :schema {:input {:n [:int {:brand "Cents"}]}}}} :pipeline [:start :take]}`;
    const branded = project({ "workflows/a.edn": text });
    branded.write({ "workflows/a.edn": text.replace("Cents", "Dollars") });
    assert.deepEqual((await answerOf(diff, {}, branded.root)).data.breaks, [
      { workflow: "a", reader: "take", key: "n", code: "brand-mismatch", causes: ["a/give"] },
    ]);
  });

  it("follows a workflow's output into those that use it", async () => {
    const { data } = await after("app/workflows/order.edn", ":output {:tax :int}", ":output {}");
    assert.deepEqual(data.breaks, [
      { workflow: "shop", reader: "bill", key: "tax", code: "missing-key", causes: ["order"] },
    ]);
    assert.deepEqual(data.rebuild, []);
  });

  it("lists a renamed cell as one added and one removed", async () => {
    const { data } = await after("app/workflows/order.edn", ":mail/log", ":mail/note");
    assert.deepEqual(
      data.changes.map(({ change, id }) => `${change} ${id}`),
      ["removed mail/log", "added mail/note"],
    );
  });

  it("refuses a half-typed manifest, and a ref that git does not know", async () => {
    assert.match(
      (await after("app/workflows/shop.edn", "}}}}", "")).text,
      /^Correct workflows.shop/,
    );
    for (const ref of ["nowhere", "--all"]) {
      assert.match((await answerOf(diff, { ref }, path("app"))).text, /^Git knows no branch/);
    }
  });

  it("spells schemas as the manifest now does", async () => {
    const converted = project({
      "workflows/a.edn":
        "{:cells {:start {:id :a :schema {:output {:m :int :n :int}}}} :pipeline [:start]}",
    });
    converted.git("mv", "workflows/a.edn", "workflows/a.yaml");
    converted.write({
      "workflows/a.yaml":
        "cells: { start: { id: a, schema: { output: { m: int, n: int | null } } } }\npipeline: [start]",
    });
    const { data } = await answerOf(diff, {}, converted.root);
    assert.deepEqual(data.changes[0].keys, [
      { side: "output", key: "n", before: "int", after: "int | null" },
    ]);
  });

  it("reads the commit with the settings that it had", async () => {
    const moved = project({
      "mycelium.json": '{"paths": {"workflows": "flows/all"}}',
      "flows/all/a.edn": "{:cells {:start {:id :a :schema {}}} :pipeline [:start]}",
    });
    moved.git("mv", "flows/all", "workflows");
    moved.write({ "mycelium.json": "{}" });
    assert.equal(
      (await answerOf(diff, {}, moved.root)).text,
      "No contract has changed since HEAD.",
    );
  });
});

describe("mycelium where", () => {
  const { path } = project(FILES, { git: false });
  const find = async (name) => {
    const [{ producers, readers, workflows }] = (await answerOf(where, { name }, path("app"))).data
      .matches;
    const brief = (uses) =>
      uses.map((it) => `${it.workflow} ${it.step ?? "itself"} ${it.role} ${it.key}`);
    return [brief(producers), brief(readers), workflows];
  };

  it("lists all who give or read a key", async () => {
    assert.deepEqual(await find(":tax"), [
      ["order tax gives tax", "shop start gives tax"],
      ["order itself reads tax", "shop bill reads tax"],
      ["order", "shop"],
    ]);
  });

  it("lists a cell's neighbours, and no reader that gets another's value", async () => {
    assert.deepEqual(await find("user/find"), [
      ["order itself gives id"],
      ["order start tests email", "order send reads email"],
      ["order", "shop"],
    ]);
  });

  it("names a near miss", async () => {
    assert.match(
      (await answerOf(where, { name: "emial" }, path("app"))).text,
      /Did you mean email\?/,
    );
  });
});

describe("mycelium explain", () => {
  const inEdn = project(FILES, { git: false }).path("app");

  it("shows an example with what check says of it", async () => {
    const { text } = await answerOf(explain, { code: "type-mismatch" }, inEdn);
    assert.match(
      text,
      /^type-mismatch \(error\): .*\[:maybe :string\].*It may give \{:email nil\}/s,
    );
  });

  it("lists the codes, and names a near miss", async () => {
    assert.match((await answerOf(explain, {}, inEdn)).text, /^cycle +info +A run can come back/m);
    assert.match(
      (await answerOf(explain, { code: "missing-keys" }, inEdn)).text,
      /Did you mean missing-key\?/,
    );
    assert.match(
      (await answerOf(explain, { code: "constructor" }, inEdn)).text,
      /^No finding has the code/,
    );
  });
});
