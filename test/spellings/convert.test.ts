import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import fc from "fast-check";
import { parse } from "yaml";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { manifestJsonSchema } from "../../src/manifest/json-schema.js";
import { manifestsOnDisk } from "../../src/project/manifest-files.js";
import { openProject } from "../../src/project/project.js";
import { project, REPOSITORY } from "../support/project.js";
import { chain, converted, digestsIn, TOUR } from "./support.js";

const isManifest = new Ajv({ strict: false }).compile(manifestJsonSchema());

/** Takes a project through every spelling. Nothing may change but the comments that JSON lacks. */
function assertSurvivesTour(original, root = ".") {
  const expected = digestsIn(original, root);
  assert.ok(expected.length > 0);
  let manifests = original;
  for (const to of TOUR) {
    const step = converted(manifests, to);
    const losses = step.losses.filter(({ of }) => of !== "comment" || to !== "json");
    assert.deepEqual(
      losses.map(({ message }) => message),
      [],
      step.rewrites[0]?.text,
    );
    assert.deepEqual(digestsIn(step.manifests, root), expected, step.rewrites[0]?.text);
    for (const { text } of to === "edn" ? [] : step.rewrites) {
      assert.ok(isManifest(parse(text)), JSON.stringify(isManifest.errors));
    }
    manifests = step.manifests;
  }
}

const EVERYTHING = {
  "workflows/main.edn": `;; The top.
{:id :main :doc "Two\\nlines" :team/owner "ops"
 :schemas {:user/Tree [:map [:kids [:vector [:ref :user/Tree]]]]}
 :cells {:start :t/shared ; Beside.
         :a {:id :t/a :params {:ratio 1.0 :country "no"} :on-error :error
             :schema {:input {:tree :user/Tree} :output [:map [:ok? :boolean] [:tags [:set :keyword]]]}
             :examples [{:input {:tree {:kids []}} :output {:tags #{:x}}}]}
         ;; Above.
         :b {:id :t/b :schema {:output {:found {:n :int} :lost {:why [:enum :gone]}}}}
         :c {:id :t/c :schema {:output [:map [:found [:map [:n :int]]]]}}
         :d {:id :t/d :schema {} :resume {:approved :boolean}}}
 :joins {:both {:cells [:d] :strategy :sequential :merge-fn my.app/merge}}
 :fragments {:tail {:ref "fragments/tail.edn" :as :tail :exits {:done :end}}}
 :edges {:start :a :a {:ok :b :default :error :timeout :error} :b {:found :c :lost :error}
         :c {:found :both} :both {:done :tail}}
 :dispatches {:a [[:ok #(:ok? %)]]}
 :timeouts {:a 100}
 :resilience {:b {:retry {:max-attempts 2}}}
 :transforms {:b {:input {:fn :f :schema {:output {:m :int}}}}}
 :error-groups {:all {:cells [:b] :on-error :error}}
 :interceptors [{:id :log :scope {:id-match "t/*"} :pre (fn [d] d)}]
 :constraints [{:type :must-precede :cell :a :before :b}]
 :regions {:front [:start :a]}}`,
  "fragments/tail.edn": `{:entry :in :exits [:done] :cells {:in {:id :t/in :schema {}}} :edges {:in :_exit/done}}`,
  "contracts/shared.edn": `[{:id :t/shared :schema {:output {:tree [:schema {:registry {:T [:map [:kids [:vector [:ref :T]]]]}} :T]}}}]`,
};

describe("converting", () => {
  for (const name of readdirSync(join(REPOSITORY, "examples"), { withFileTypes: true })) {
    if (!name.isDirectory()) continue;
    it(`keeps the meaning of the ${name.name} example, and makes no cell stale`, () => {
      const { root, folders } = openProject(join(REPOSITORY, "examples", name.name));
      assertSurvivesTour(manifestsOnDisk(root, folders), root);
    });
  }

  it("keeps every part of the language", () => assertSurvivesTour(manifestsInMemory(EVERYTHING)));

  it("keeps comments at their keys, and quotes what older YAML would misread", () => {
    const yaml = converted(manifestsInMemory(EVERYTHING), "yaml");
    const text = yaml.manifests.read("workflows/main.yaml");
    assert.match(text, /^# The top\.\n[^]*# Beside\.\n {2}start: [^]*# Above\.\n {2}b:/);
    assert.match(text, /ratio: 1\.0, country: 'no'/);
    const edn = converted(yaml.manifests, "edn").manifests.read("workflows/main.edn");
    assert.match(edn, /^;; The top\.\n[^]*:tags #\{:x\}[^]*;; Above\.\n +:b /);
  });

  it("keeps any schema, and any text in a key, a doc or an example", () => {
    const awkward = [
      "no",
      "null",
      "010",
      "<<",
      "$closed",
      "ok?",
      '"q"',
      "a: b",
      "#x",
      "__proto__",
      "“x”",
      "type",
      "properties",
      "per-transition",
      "*/",
      "\u001b[0m",
      "a\r\nb",
      " ",
      "\u2028",
      "length",
    ];
    const text = fc
      .oneof(fc.constantFrom(...awkward), fc.string({ unit: "grapheme", minLength: 1 }))
      .map((it) => JSON.stringify(it));
    const joined = (part, minLength) =>
      fc.array(part, { minLength, maxLength: 3 }).map((it) => it.join(" "));
    const value = fc.oneof(text, fc.constantFrom(":k", ":a/b", "1", "-2.5", "3.0", "true", "#{1}"));
    const { map } = fc.letrec((tie) => ({
      map: fc
        .tuple(
          fc.constantFrom("", "{:closed true}"),
          fc.uniqueArray(
            fc.tuple(
              text,
              fc.oneof(
                fc.constantFrom("", "{:optional true}"),
                text.map((it) => `{:doc ${it}}`),
              ),
              tie("schema"),
            ),
            { maxLength: 3, selector: ([key]) => key },
          ),
        )
        .map(
          ([closed, entries]) =>
            `[:map ${closed} ${entries.map((it) => `[${it.join(" ")}]`).join(" ")}]`,
        ),
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          ...':any :some :nil :keyword :symbol :uuid inst? pos-int? pos? :double :Line :a-b [:string{:min,1}] [:fn,odd?] [:re,"^a"] [:int{:max,##Inf}]'.split(
            " ",
          ),
        ),
        joined(value, 1).map((it) => `[:enum ${it}]`),
        fc
          .tuple(
            fc.constantFrom(
              ":maybe",
              ":not",
              ":vector",
              ":set {:min 1}",
              ":sequential",
              ":map-of :keyword",
            ),
            tie("schema"),
          )
          .map((it) => `[${it.join(" ")}]`),
        fc
          .tuple(fc.constantFrom(":or", ":and", ":tuple"), joined(tie("schema"), 1))
          .map((it) => `[${it.join(" ")}]`),
        tie("map").map((it) => `[:multi {:dispatch :k} [:a ${it}]]`),
        tie("map"),
      ),
    }));
    const property = fc.property(map, text, value, (output, words, datum) => {
      const manifest = `{:schemas {:Line {:n :int} :a-b :string} :pipeline [:start]
        :cells {:start {:id :t/a :doc ${words} :params {${words} ${datum}}
                        :schema {:input {:x :any} :output ${output}} :examples [{:input {:x ${datum}}}]}}}`;
      assertSurvivesTour(manifestsInMemory({ "workflows/main.edn": manifest }));
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
  });

  const edn = (schema, more = "") => ({
    "workflows/main.edn": `{:cells {:start {:id :t/a :schema {:input {:x ${schema}}}}} :edges {:start {:a :end}} ${more}}`,
  });
  const LOSSES = [
    ["comment", /this file has 1/, "json", edn(":int", "; Why.\n")],
    ["annotation", /:default/, "yaml", edn("[:int {:min 1 :default 1}]")],
    ["annotation", /:title/, "edn", chain({ $jsonSchema: { title: "X" } }, "unknown")],
    [
      "meaning",
      /cannot say this/,
      "yaml",
      edn(":int", ":dispatches {:start [[:a #(odd? (:x %))]]}"),
    ],
    [
      "meaning",
      /cannot say this/,
      "yaml",
      edn(":any", ":dispatches {:start [[:a #(= #{1 2} (:x %))]]}"),
    ],
    ["meaning", /cannot say this/, "edn", chain("string", "string", 'data.x.includes("@")')],
    ["meaning", /cannot say this/, "edn", chain({ length: "int" }, "object", "data.x.length > 1")],
    ["meaning", /a new same-in-json/, "edn", chain({ a: "int" }, "Record<string, int>")],
  ];
  for (const [of, message, to, texts] of LOSSES) {
    it(`names a loss of ${of} on the way to ${to}: ${message}`, () => {
      const { losses } = converted(manifestsInMemory(texts), to);
      assert.deepEqual(
        losses.map((it) => it.of),
        [of],
      );
      assert.match(losses[0].message, message);
    });
  }
});

describe("mycelium convert", () => {
  it("prints unless asked to write, and neither loses nor overwrites unasked", async () => {
    const user = project({ ...EVERYTHING, "fragments/tail.yaml": "mine: 1" }, { git: false });
    const printed = await user.cli(["convert", "main", "--to", "yaml"]);
    assert.equal(parse(printed.stdout).id, "main");

    const lossy = await user.json(["convert", "--to", "json", "--write"]);
    assert.deepEqual(
      [lossy.status, lossy.data.action, user.has("workflows/main.json")],
      [1, "held-back", false],
    );

    const command = ["convert", "fragments", "--to", "yaml", "--write"];
    assert.equal((await user.json(command)).error.code, "file-in-the-way");
    assert.equal(user.read("fragments/tail.yaml"), "mine: 1");

    assert.equal((await user.json([...command, "--overwrite"])).status, 0);
    assert.equal(user.has("fragments/tail.edn"), false);
    assert.equal(
      user.read("workflows/main.edn"),
      EVERYTHING["workflows/main.edn"].replace("tail.edn", "tail.yaml"),
    );
  });
});

describe("the shipped JSON Schemas", () => {
  it("know the keys that the readers know", () => {
    const text = "{:colour 1 :cells {:start {:id :a :schema {} :colour 1}}}";
    const [{ problems }] = new Catalog(manifestsInMemory({ "workflows/a.edn": text })).workflows();
    const { workflow, cell } = manifestJsonSchema().definitions;
    assert.deepEqual(
      problems.map(({ message }) => message.split("The keys here are ")[1].match(/[\w?-]+/g)),
      [workflow, cell].map(({ properties }) => Object.keys(properties)),
    );
  });

  it("are where the extension says, refuse slips, and leave other tools' files alone", () => {
    const read = (file) => JSON.parse(readFileSync(join(REPOSITORY, file), "utf8"));
    const urls = read("package.json").contributes.jsonValidation.map(({ url }) => url);
    const strict = ["dist/schemas/settings.json", "dist/schemas/manifest.json"];
    const [settingsHints, hints, settings, manifest] = [...urls, ...strict].map((url) => {
      return new Ajv({ strict: false }).compile(read(url));
    });
    assert.deepEqual(
      [{ jobs: 2, paths: {} }, { jbos: 2 }, { jobs: 0 }].map((it) => settings(it)),
      [true, false, false],
    );
    assert.equal(manifest({ cells: { start: { id: "a", requirs: [] } } }), false);
    assert.equal(manifest([{ id: "a", schema: { input: { n: [] } } }]), false);
    // In the editor, slips are the language server's to report.
    assert.equal(settingsHints({ jbos: 2, jobs: 0 }), true);
    assert.equal(hints({ cells: { start: { id: 1, requirs: [], schema: { input: [] } } } }), true);
    assert.equal(manifest({ name: "CI", jobs: {} }), true);
  });
});

describe("converting the marks of a map", () => {
  it("keeps a map open, and a rest", () => {
    const text = `{:id :main :pipeline [:start]
      :schema {:input [:map {:open true} [:o [:map [:rows [:vector [:map {:open true} [:n :int]]]]]]]}
      :cells {:start {:id :t/a :doc "A cell" :schema {
        :input {:o [:map [:rows [:vector [:map [:n :int]]]]]}
        :output {:a [:map {:rest-of :o} [:n :int]] :b [:vector [:map {:rest-of [:o :rows]}]]
                 :c [:map {:rest-of [:o :rows]} [:n :int]] :d [:vector [:map {:closed false} [:n :int]]]}}}}}`;
    assertSurvivesTour(manifestsInMemory({ "workflows/main.edn": text }));
  });
});
