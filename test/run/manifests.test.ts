import assert from "node:assert/strict";
import Ajv from "ajv";
import { parse } from "yaml";
import { toDot } from "../../src/graph/dot.js";
import { pictureOf } from "../../src/graph/picture.js";
import { viewModelOf } from "../../src/graph/view-model.js";
import { completionsAt } from "../../src/lsp/completion.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { renameAt } from "../../src/lsp/rename.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { manifestJsonSchema } from "../../src/manifest/json-schema.js";
import { editorWith } from "../lsp/editor.js";
import { converted, digestsIn, TOUR } from "../spellings/support.js";
import { catalogOf, checkFiles, checkManifest, MAIN, summaryOf } from "../support/manifests.js";

const WHOLE = String.raw`{:id :main
 :schema {:input {:topic :string :mood [:enum :calm :loud] :user {:name :string}}}
 :concurrency 2
 :triggers {:daily {:type :schedule :cron "*/5 7 * * MON" :timezone "Asia/Tokyo" :catch-up true
                    :input {:topic "news" :mood :calm :user {:name "A"}}}
            :hook {:type :webhook :secret-env "S" :max-bytes 10 :input {:mood :loud}
                   :schema {:topic :string :user {:name :string}}}
            :start {:type :manual :doc "By hand"}}
 :cells {:start {:id :t/write :model "m" :attempts 2 :max-tokens 99
                 :schema {:input {:topic :string :user {:name :string}} :output {:text :string}}
                 :prompt "Write \"on\" {{topic}}:\n  # for {{user.name}}, as {{{{x}}\n"}
         :save {:id :t/save :schema {:input {:text :string}} :prompt "Save {{text}}"
                :agent {:verify "test -f 'a b'" :timeout-ms 5}}}
 :pipeline [:start :save]}`;

describe("checking prompts", () => {
  it("marks the very key of a variable that names nothing, past escapes", () => {
    const [top, inner] = checkManifest(String.raw`
      {:cells {:start {:id :t/a :schema {:input {:topic :string :user {:name :string}}}
        :prompt "\"On\"\n{{topc}} for {{ user.nmae }} {{topic.x}} {{a b}}"}}
      ;;                   ^^^^ unknown-variable
      ;;                                      ^^^^ unknown-variable
      ;;                                                      ^ unknown-variable
      ;;                                                          ^^^^^^^ bad-value
       :pipeline [:start]}`);
    assert.match(top.message, /\{\{topc\}\} names nothing.*Did you mean :topic\?/);
    assert.match(inner.message, /\{\{user\}\} has :name\. Did you mean :name\?/);
  });

  it("does so in YAML's blocks and in JSON", () => {
    checkFiles({
      "workflows/a.yaml": `pipeline: [start]
cells:
  start:
    id: t/a
    schema: { input: { topic: string } }
    prompt: >-
      A first line,

      and one on {{topc}}.
#                  ^^^^ unknown-variable`,
    });
    checkFiles({
      "contracts/a.json": String.raw`[{"id": "t/a", "schema": {"input": {"topic": "string"}},
        "prompt": "\u00e9\t{{topc}}"}]
        //                   ^^^^ unknown-variable`,
    });
  });

  const PATHS = {
    "[:map [:a {:optional true} :int]]|a": ["unproven-variable"],
    "{:a [:maybe :int]}|a": [],
    "{:a [:maybe {:b :int}]}|a.b": ["unproven-variable"],
    "{:a [:maybe {:b :int}]}|a.c": ["unknown-variable"],
    "{:a [:or {:b :int} {:b :string}]}|a.b": [],
    "{:a [:vector {:min 1} {:b :int}]}|a.0.b": [],
    "{:a [:vector {:min 1} :int]}|a.1": ["unproven-variable"],
    "{:a [:vector :int]}|a.length": ["unknown-variable"],
    "{:a [:tuple :int]}|a.1": ["unknown-variable"],
    "{:a map?}|a.b.c": ["unproven-variable"],
    "{}|constructor": ["unknown-variable"],
  };
  for (const [situation, codes] of Object.entries(PATHS)) {
    const [input, path] = situation.split("|");
    it(`follows {{${path}}} into ${input}`, () => {
      const cell = `{:id :t/a :schema {:input ${input}} :prompt "{{${path}}}"}`;
      const found = summaryOf(`{:cells {:start ${cell}} :pipeline [:start]}`);
      assert.deepEqual(
        found.map((it) => it.split(" ")[0]),
        codes,
      );
    });
  }

  it("refuses terms that cannot hold, and asks for no declaration of the ready-made model", () => {
    const manifest = `
      {:cells {:start {:id :t/a :schema {} :attempts 2}
      ;;                                             ^ bad-value
               :b {:id :t/b :schema {} :prompt "Hi" :attempts 0.5 :requires [:fast :db]}
      ;;                                                      ^^^ bad-value
      ;;                                                                     ^^^^^ undeclared-resource
      ;;                                                                           ^^^ bad-value
               :c {:id :t/c :schema {:input {:f :string}} :prompt "Hi" :agent {:verify "cat {{f}}"}}
      ;;                                                                               ^^^^^^^^^^^ data-in-command
               :d {:id :t/d :schema {} :prompt "Hi" :agent {:verify "docker ps -f '{{.ID}}'"}}
               :e {:id :t/e :schema {} :prompt "Hi" :agent {}}}
      ;;                                                   ^ bad-value
       :input-schema {:f :string} :pipeline [:start :b :c :d :e]}`;
    checkManifest(manifest, {}, { facts: { declaredResources: new Set() } });
  });

  it("holds a prompt to the contract that it inherits, and its input to the data's flow", () => {
    const contracts = {
      "contracts/a.edn": "[{:id :t/a :requires [:db] :schema {:input {:n :int}}}]",
    };
    const text = `{:input-schema {} :cells {:start {:id :t/a :prompt "{{m}}"}} :pipeline [:start]}`;
    assert.deepEqual(summaryOf(text, contracts).sort(), [
      "missing-key start n",
      "unknown-variable start m",
    ]);
    const { cell } = catalogOf(text, contracts).workflowIn(MAIN).steps.get("start");
    assert.deepEqual(
      cell.requires.map(({ name }) => name),
      ["model"],
    );
  });
});

describe("checking triggers", () => {
  it("proves that each gives what the workflow takes", () => {
    const findings = checkManifest(`
      {:cells {:start {:id :t/a :schema {:input {:limit [:int {:min 1}]}}}} :pipeline [:start]
       :triggers {:a {:type :schedule :cron "@daily"}
      ;;          ^^ bad-trigger
                  :b {:type :schedule :cron "@daily" :input {:limit 0}}
      ;;                                                     ^^^^^^ bad-trigger
                  :c {:type :schedule :cron "@daily" :input {:limt 1}}
      ;;                                                     ^^^^^ bad-trigger
                  :d {:type :webhook :secret-env "S" :schema {:limit :string}}
      ;;                                                      ^^^^^^ bad-trigger
                  :e {:type :webhook :secret-env "S" :schema {:limit :int}}
      ;;                                                      ^^^^^^ unproven-trigger
                  :f {:type :webhook :secret-env "S" :schema [:map [:limit {:optional true} pos-int?]]}
      ;;                                                            ^^^^^^ bad-trigger
                  :g {:type :webhook :secret-env "S" :schema {:limit pos-int?}}
                  :h {:type :webhook :secret-env "S"}
                  :i {:type :manual}}}`);
    assert.match(findings[2].message, /Did you mean :limit\?/);
  });

  it("refuses a bad schedule, and a secret in the manifest without quoting it", () => {
    const findings = checkManifest(`
      {:cells {:start {:id :t/a :schema {}}} :pipeline [:start]
       :triggers {:a {:type :schedule :cron "61 * * * *" :timezone "Mars/Olympus"}
      ;;                                    ^^^^^^^^^^^^ bad-schedule
      ;;                                                           ^^^^^^^^^^^^^^ bad-schedule
                  :b {:type :schedule :cron "0 0 30 2 *"}
      ;;                                    ^^^^^^^^^^^^ bad-schedule
                  :c {:type :schedule :cron "2030-01-01T00:00:00"}
      ;;                                    ^^^^^^^^^^^^^^^^^^^^^ bad-schedule
                  :d {:type :schedule :cron ""}
      ;;                                    ^^ bad-schedule
                  :e {:type :webhook :secret-env "hunter2" :cron "@daily"}}}
      ;;                                         ^^^^^^^^^ bad-value
      ;;                                                         ^^^^^^^^ bad-value`);
    assert.doesNotMatch(JSON.stringify(findings), /hunter2/);
  });
});

describe("prompts and triggers", () => {
  it("mean the same in every spelling, and meet the JSON Schema", () => {
    checkManifest(WHOLE);
    const isManifest = new Ajv({ strict: false }).compile(manifestJsonSchema());
    let manifests = manifestsInMemory({ [MAIN]: WHOLE });
    const expected = digestsIn(manifests);
    for (const to of TOUR) {
      const step = converted(manifests, to);
      assert.deepEqual(
        step.losses.map(({ message }) => message),
        [],
      );
      assert.deepEqual(digestsIn(step.manifests), expected);
      if (to !== "edn") assert.ok(isManifest(parse(step.rewrites[0].text)));
      ({ manifests } = step);
    }
  });

  it("are drawn, but not the triggers of a workflow that is used as a cell", () => {
    const outer = "{:cells {:start :main} :edges {:start {:success :end :failure :error}}}";
    const catalog = catalogOf(WHOLE, { "workflows/outer.edn": outer });
    const picture = pictureOf(catalog.workflowIn(MAIN));
    assert.deepEqual(
      picture.nodes.map(({ name, when, prompt }) => `${name}: ${when ?? prompt}`).slice(0, 5),
      [
        "on daily: */5 7 * * MON (Asia/Tokyo)",
        "on hook: webhook",
        "on start: by hand",
        "start: prompt",
        "save: agent",
      ],
    );
    assert.match(toDot(picture), /"on hook" -> "start"/);
    const [inner] = viewModelOf(catalog.workflowIn("workflows/outer.edn")).inner;
    assert.deepEqual([inner.picture.nodes.length, inner.picture.edges.length], [3, 2]);
  });

  it("are known to completion, hover and rename", () => {
    const editor = editorWith({ [MAIN]: WHOLE });
    const labels = (marked) => completionsAt(editor.at(MAIN, marked)).map(({ label }) => label);
    assert.deepEqual(labels("{{to|pic}}"), ["topic", "user"]);
    assert.deepEqual(labels("{{user.n|ame}}"), ["user.name"]);
    assert.deepEqual(labels(":type :man|ual"), [":schedule", ":webhook", ":manual"]);
    assert.match(hoverAt(editor.at(MAIN, "{{te|xt}}")).contents.value, /Made by\n- `:start`/);
    assert.match(hoverAt(editor.at(MAIN, ":t/sa|ve")).contents.value, /^agent cell[^]*test -f/);
    editor.apply(renameAt(editor.at(MAIN, "{{to|pic}}"), "subject"));
    assert.equal(editor.text(MAIN), WHOLE.replaceAll("topic", "subject"));
  });
});
