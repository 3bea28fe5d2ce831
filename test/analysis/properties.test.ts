import assert from "node:assert/strict";
import fc from "fast-check";
import { checkFile } from "../../src/analysis/check.js";
import { catalogOf, cell, MAIN } from "../support/manifests.js";

const RUNS = 1000 * Number(process.env.PROPERTY_EFFORT ?? 1);

describe("the analysis, beside a walk of every run", () => {
  const TYPES = {
    "[:= :x]": [":x"],
    "[:enum :x :y]": [":x", ":y"],
    "[:maybe [:= :y]]": [":y", "nil"],
  };
  const TESTS = {
    "(:K %)": (value) => value !== undefined && value !== "nil",
    "(= :x (:K %))": (value) => value === ":x",
    "(contains? % :K)": (value) => value !== undefined,
  };
  const KEYS = ["a", "b"];
  const NAMES = ["start", "c1", "c2", "c3", "c4"];
  const entry = fc.record({ type: fc.constantFrom(...Object.keys(TYPES)), optional: fc.boolean() });
  const keys = fc.record({ a: entry, b: entry }, { requiredKeys: [] });
  const target = fc.constantFrom(...NAMES, "end");
  const step = fc.record({
    input: keys,
    output: keys,
    yes: target,
    no: target,
    onError: fc.option(target, { freq: 2 }),
    test: fc.option(
      fc.record({ key: fc.constantFrom(...KEYS), form: fc.constantFrom(...Object.keys(TESTS)) }),
    ),
  });

  const schemaText = (entries) =>
    `[:map ${Object.entries(entries)
      .map(([key, { type, optional }]) => `[:${key} {:optional ${optional}} ${type}]`)
      .join(" ")}]`;

  function textOf(steps) {
    const table = (row) => steps.map((it, n) => row(it, `:${NAMES[n]}`)).join("\n");
    const handler = ({ onError }) => (onError ? `:on-error :${onError}` : "");
    return `{:cells {${table((it, name) => `${name} ${cell(schemaText(it.input), schemaText(it.output), handler(it))}`)}}
             :edges {${table((it, name) => `${name} {:yes :${it.yes} :default :${it.no}}`)}}
             :dispatches {${table(({ test }, name) => (test ? `${name} [[:yes #${test.form.replace("K", test.key)}]]` : ""))}}}`;
  }

  /** Follows the keys' real values down every path, and notes the shortest that shows each fault. */
  function walk(steps) {
    const faults = {};
    const mapsAfter = (entries, map) => {
      const [as, bs] = KEYS.map((key) => {
        const entry = entries[key];
        return entry ? [...TYPES[entry.type], ...(entry.optional ? [map[key]] : [])] : [map[key]];
      });
      return as.flatMap((a) => bs.map((b) => ({ a, b })));
    };
    const visits = new Map();
    const visit = (name, map, length) => {
      const identity = `${name} ${map.a} ${map.b}`;
      if (name !== "end" && !visits.has(identity)) visits.set(identity, { name, map, length });
    };
    for (const map of mapsAfter(steps[0].input, {})) visit("start", map, 1);
    for (const { name, map, length } of visits.values()) {
      const { input, output, onError, test, yes, no } = steps[NAMES.indexOf(name)];
      for (const [key, { type, optional }] of Object.entries(input)) {
        const isAbsent = map[key] === undefined;
        if (isAbsent ? optional : TYPES[type].includes(map[key])) continue;
        faults[`${isAbsent ? "missing-key" : "type-mismatch"} ${name} ${key}`] ??= length;
      }
      if (onError) visit(onError, map, length + 1);
      for (const next of mapsAfter(output, map)) {
        const holds = test ? TESTS[test.form](next[test.key]) : undefined;
        if (holds !== false) visit(yes, next, length + 1);
        if (holds !== true) visit(no, next, length + 1);
      }
    }
    return faults;
  }

  it("finds the same faults, by paths as short", () => {
    let compared = 0;
    const agrees = (steps) => {
      const walked = walk(steps);
      // The walk knows what a predicate on one key says of the other, and so may find less.
      const isExact = steps.every(({ test }) => !test);
      const found = Object.fromEntries(
        checkFile(catalogOf(textOf(steps)), MAIN)
          .filter(({ code }) => code === "missing-key" || code === "type-mismatch")
          .map(({ code, cell, key, path }) => [`${code} ${cell} ${key}`, path.length]),
      );
      compared += Object.keys(walked).length;
      if (isExact) assert.deepEqual(found, walked);
      for (const [fault, length] of Object.entries(walked))
        assert.ok(found[fault] <= length, fault);
    };
    const graphs = fc.array(step, { minLength: NAMES.length, maxLength: NAMES.length });
    const withoutTests = graphs.map((steps) => steps.map((it) => ({ ...it, test: null })));
    fc.assert(fc.property(fc.oneof(graphs, withoutTests), agrees), { seed: 3, numRuns: RUNS });
    assert.ok(compared > RUNS / 2);
  });
});

describe("mutated text", () => {
  const WHOLE = `{:id :whole :doc "Uses every part"
 :schemas {:tree [:map [:kids [:vector [:ref :tree]]]] :both [:merge :tree {:n [:int {:min 1}]}]}
 :schema {:input {:tree :tree} :output {:n :int}}
 :fragments {:f {:as :start :exits {:ok :pick}
                 :fragment {:entry :in :exits [:ok] :cells {:in {:id :w/in :schema {}}} :edges {:in :_exit/ok}}}}
 :cells {:pick {:id :w/pick :requires [:db] :params {:x 1} :on-error :error
                :schema {:input {:tree :tree} :output {:yes {:s [:re #"^a+$"]} :no :both}}
                :examples [{:input {:tree {:kids []}} :output {:s "a"} :transition :yes}]}
         :a {:id :w/a :schema {:output [:map [:n [:enum 1 2]]]}}
         :b {:id :w/b :schema {:output {:m [:multi {:dispatch :t} [:x {:t :keyword}]]}}}}
 :joins {:ab {:cells [:a :b] :optional [:b] :timeout-ms 5}}
 :edges {:pick {:yes :ab :no :end} :ab {:done :end :failure :error}}
 :dispatches {:pick [[:yes #(and (:s %) (> (count (get-in % [:s])) 0))] [:no (fn [d] true)]]}
 :resilience {:pick {:retry {:max-attempts 2}}}
 :transforms {:pick {:input {:fn :f :schema {:input {} :output {:z :int}}}}}
 :interceptors [{:id :log :scope {:cells [:a]} :pre :log}]
 :constraints [{:type :must-precede :cell :pick :before :a}]
 :regions {:r [:a :b]}}`;
  const check = (text) => {
    const catalog = catalogOf(text);
    return { findings: checkFile(catalog, MAIN), workflow: catalog.workflowIn(MAIN) };
  };

  it("starts from a manifest with no findings", () => assert.deepEqual(check(WHOLE).findings, []));

  it("gives one syntax finding wherever the typing stops", () => {
    for (let end = 0; end < WHOLE.length; end++) {
      const { findings, workflow } = check(WHOLE.slice(0, end));
      assert.deepEqual(
        findings.map(({ code }) => code),
        ["syntax"],
        WHOLE.slice(0, end),
      );
      assert.equal(workflow.complete, false);
    }
  });

  it("never throws, and says one thing of what it cannot read", () => {
    const tokens = WHOLE.match(/\s+|[()[\]{}]|[^\s()[\]{}]+/g);
    const piece = fc.constantFrom(
      "",
      "",
      "nil",
      "{}",
      "[]",
      "#_",
      "\\",
      '"',
      "“",
      "^",
      "#",
      "1e999",
      ":__proto__",
      ":whole",
      ...tokens,
    );
    const edits = fc.array(fc.tuple(fc.nat(tokens.length - 1), piece), {
      minLength: 1,
      maxLength: 3,
    });
    const survives = (changes) => {
      const text = changes.reduce((all, [at, token]) => all.with(at, token), tokens).join("");
      const { findings, workflow } = check(text);
      if (workflow?.complete === false) assert.equal(findings.length, 1);
      for (const { range, message } of findings) {
        assert.ok(range.end.line < text.split("\n").length && range.start.character >= 0);
        assert.doesNotMatch(message, /undefined|\[object/);
      }
    };
    fc.assert(fc.property(edits, survives), { seed: 4, numRuns: RUNS * 2 });
  });
});
