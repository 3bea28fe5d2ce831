import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { catalogOf, cell, checkManifest, MAIN, summaryOf } from "../support/manifests.js";

const uses = (id, next = cell()) =>
  `{:input-schema {} :cells {:start ${id} :next ${next}} :edges {:start :next :next :end}}`;
const CONTRACTS = { "contracts/a.edn": '[{:id :a/get :doc "Gets" :schema {:output {:a :int}}}]' };
const defining = (output) =>
  `{:cells {:start {:id :a/get :schema {:output ${output}}}} :edges {:start :end}}`;

describe("fragments", () => {
  const host = (use) => `
    {:input-schema {} :fragments {:auth {:ref "fragments/auth.edn" :as :start ${use}}}
     :cells {:home ${cell("{:user :int}")}} :edges {:home :end}}`;
  const fragment = (edge = ":_exit/ok") => ({
    "fragments/auth.edn": `
      {:entry :parse :exits [:ok :denied]
       :cells {:parse ${cell()} :find ${cell("{}", "{:user :int}", ":on-error :_exit/denied")}}
       :edges {:parse :find :find ${edge}}}`,
  });
  const WIRED = ":exits {:ok :home :denied :error}";

  it("join the host, with the entry renamed", () => {
    const { steps, problems } = catalogOf(host(WIRED), fragment()).workflowIn(MAIN);
    assert.deepEqual(
      [...steps.values()].map((it) => [it.name, it.fragment, it.edges[0].target.name]),
      [
        ["home", undefined, "end"],
        ["start", "auth", "find"],
        ["find", "auth", "home"],
      ],
    );
    assert.deepEqual(problems, []);
  });

  it("show their findings in their own file", () => {
    checkManifest(host(WIRED), {
      "fragments/auth.edn": `
        {:entry :parse :exits [:ok :denied] :edges {:parse :_exit/ok}
         :cells {:parse {:id :p :schema {:input {:token :int} :output {:user :int}}}}}
         ;;                                      ^^^^^^ missing-key via start`,
    });
  });

  it("are checked on their own with no input assumed", () => {
    const others = {
      "fragments/f.edn": `
        {:entry :a :exits [:ok] :edges {:a :b :b :_exit/ok}
         :cells {:a ${cell("{:given :int}", "{:x :string}")}
                 :b {:id :b :schema {:input {:x :int :other :int}}}}}
         ;;                                  ^^ type-mismatch via a > b`,
    };
    checkManifest("", others, { file: "fragments/f.edn" });
  });

  for (const [situation, text, others, expected] of [
    ["a missing file", host(WIRED), {}, ["bad-fragment"]],
    [
      "a file that cannot be read",
      host(WIRED),
      { "fragments/auth.edn": "{:entry :a :cells {" },
      ["syntax"],
    ],
    ["an exit that leads nowhere", host(":exits {:ok :home}"), fragment(), ["bad-fragment"]],
    ["the only way on, not wired", host(":exits {:denied :error}"), fragment(), ["bad-fragment"]],
    [
      "a misspelt exit in the host",
      host(":exits {:ok :home :deneid :error}"),
      fragment(),
      ["bad-fragment"],
    ],
    ["an undeclared exit in the fragment", host(WIRED), fragment(":_exit/fine"), ["bad-fragment"]],
    [
      "a failure exit without the key",
      host(":exits {:ok :end :denied :home}"),
      fragment(),
      ["missing-key home user"],
    ],
    [
      "a file outside the project",
      host(WIRED).replace("fragments/", "../"),
      { "../auth.edn": "{}" },
      ["bad-fragment"],
    ],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(text, others), expected));
  }
});

describe("ids", () => {
  const NEEDS_A = cell("{:a :int}");
  const child = (extra = "") => `
    {:cells {:start ${cell("{}", "{:a :int}")} :more ${cell("{}", "{:b :int}")}}
     :edges {:start {:x :more :y :end} :more :end} ${extra}}`;
  const parent = (edges) =>
    `{:cells {:start :child :next ${cell("{:a :int :b :int}")}} :edges {:start ${edges} :next :end}}`;

  for (const [situation, text, others, expected] of [
    ["a cell in contracts/", uses(":a/get", NEEDS_A), CONTRACTS, []],
    [
      "a cell in another workflow",
      uses(":a/get", NEEDS_A),
      { "workflows/b.edn": defining("{:a :int}") },
      [],
    ],
    [
      ":inherit prefers contracts/",
      uses("{:id :a/get :schema :inherit}", NEEDS_A),
      { ...CONTRACTS, "workflows/b.edn": defining("{}") },
      [],
    ],
    [
      "two contracts, and none in contracts/",
      uses(":a/get", NEEDS_A),
      { "workflows/b.edn": defining("{}"), "workflows/c.edn": defining("{:a :int}") },
      ["ambiguous-id start"],
    ],
    [
      "an unknown id, and nothing after it",
      uses(":a/gte", NEEDS_A),
      CONTRACTS,
      ["unknown-id start"],
    ],
    [
      "a contract file that cannot be read",
      uses(":a/get"),
      { "contracts/a.edn": "[{:id :a/get :schema {" },
      ["broken-reference start"],
    ],
    ["one id with two contracts", defining("{}"), CONTRACTS, ["contract-conflict start"]],
    [
      "two workflows with one id",
      uses(cell()),
      { "workflows/x/main.edn": uses(cell()) },
      ["duplicate-id"],
    ],
    [
      "a workflow adds what all its paths add",
      parent("{:success :next}"),
      { "workflows/child.edn": child() },
      ["missing-key next b"],
    ],
    [
      "or only what it declares",
      parent("{:success :next}"),
      { "workflows/child.edn": child(":schema {:output {:b :int}}") },
      ["missing-key next a"],
    ],
    [
      "and nothing when it fails",
      parent("{:success :end :failure :next}"),
      { "workflows/child.edn": child() },
      ["missing-key next a", "missing-key next b"],
    ],
    ["a workflow that contains itself", uses(":main"), {}, ["recursive-workflow start"]],
    [
      "even through another",
      uses(":other"),
      { "workflows/other.edn": uses(":main") },
      ["recursive-workflow start"],
    ],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(text, others), expected));
  }

  it("checks a contract file", () => {
    const others = {
      "contracts/a.edn": `
        [{:id :a :schema {:input {:x :intt}}}
         ;;                          ^^^^^ bad-schema
             {:schema {}}]
         ;;  ^ bad-value`,
    };
    checkManifest("", others, { file: "contracts/a.edn" });
  });

  it("refuses workflows nested past the limit", () => {
    const chain = Array.from({ length: 300 }, (_, n) => [
      `workflows/w${n}.edn`,
      uses(n < 299 ? `:w${n + 1}` : cell()),
    ]);
    assert.deepEqual(summaryOf(uses(":w0"), Object.fromEntries(chain)), ["limit start"]);
  });
});

describe("the catalog", () => {
  function changing(texts) {
    const reads = [];
    const catalog = new Catalog({
      base: "",
      list: (kind) => Object.keys(texts).filter((file) => file.startsWith(kind) && texts[file]),
      read: (file) => reads.push(file) && texts[file],
    });
    const change = (file, text) => {
      texts[file] = text;
      catalog.forget(file);
    };
    const codes = () => checkFile(catalog, MAIN).map(({ code }) => code);
    return { catalog, reads, change, codes };
  }

  it("reads again only what depends on a change", () => {
    const { catalog, reads, change } = changing({
      ...CONTRACTS,
      [MAIN]: uses(":mid"),
      "workflows/mid.edn": uses(":a/get"),
      "workflows/apart.edn": uses(cell()),
    });
    const before = catalog.workflows();
    reads.length = 0;
    change("contracts/a.edn", "[{:id :a/get :schema {}}]");
    assert.deepEqual(
      catalog.workflows().map((it, n) => it === before[n]),
      [false, false, true],
    );
    assert.deepEqual(reads, ["contracts/a.edn"]);
    assert.deepEqual(
      catalog.contracts().map(({ id, doc }) => [id, doc]),
      [["a/get", ""]],
    );
  });

  it("notices a file that appears, changes and goes", () => {
    const { change, codes } = changing({ [MAIN]: uses(":a/get", cell("{:a :int}")) });
    assert.deepEqual(codes(), ["unknown-id"]);
    change("workflows/b.edn", defining("{}"));
    assert.deepEqual(codes(), ["missing-key"]);
    change("contracts/a.edn", CONTRACTS["contracts/a.edn"]);
    assert.deepEqual(codes(), []);
    change("contracts/a.edn", undefined);
    assert.deepEqual(codes(), ["missing-key"]);
  });
});

describe("the index of ids", () => {
  it("keeps an id's definitions in the order of their files, through edits", () => {
    const defining = (id) => `{:cells {:start {:id :${id} :schema {}}} :pipeline [:start]}`;
    const texts = { "workflows/a.edn": defining("x"), "workflows/b.edn": defining("x") };
    const catalog = new Catalog({ ...manifestsInMemory(texts), read: (file) => texts[file] });
    const filesAfter = (id) => {
      texts["workflows/a.edn"] = defining(id);
      catalog.forget("workflows/a.edn");
      return ["x", "y"].map((it) =>
        catalog
          .definitionsOf(it)
          .map(({ document }) => document.id.name)
          .join(),
      );
    };
    assert.deepEqual(["x", "y", "x"].map(filesAfter), [
      ["a,b", ""],
      ["b", "a"],
      ["a,b", ""],
    ]);
  });
});
