import assert from "node:assert/strict";
import { eventually, project } from "../support/project.js";

const manifest = (edges = "{:start :split :split :end}") => `; Splits a bill.
{:cells {:start {:id :t/count :doc "Counts" :schema {:input {:bill :int} :output {:people :int}}}
         :split {:id :t/split :doc "Splits" :requires [:db]
                 :schema {:input {:bill :int :people :int} :output {:each :int}}}}
 :edges ${edges}}`;
const SPLIT = "src/cells/t/split.ts";
const split = (each) => ({ [SPLIT]: `export default ({ db }, data) => ({ each: ${each} });` });

const bills = (more = {}) =>
  project(
    {
      "package.json": '{ "type": "module" }',
      "workflows/bill.edn": manifest(),
      "in.json": '{ "bill": 10, "secret": 1 }',
      "src/cells/t/count.ts": "export default () => ({ people: 4 });",
      "src/resources.ts": `export const resources = {
        db: { lifetime: "run", open: () => ({ tip: 2 }), close: (_, how) => console.log("db", how) } };`,
      "test/resources.ts": "export const fakes = { db: (fixture) => ({ tip: fixture ? 6 : 0 }) };",
      ...split("data.bill / data.people"),
      ...more,
    },
    { git: false },
  );
const RUN = ["run", "bill", "--input", "in.json"];

describe("mycelium replay", () => {
  it("goes from a failed run to its brief, to the mended cell, to an example", async () => {
    const made = bills();
    const { data, next } = await made.json(RUN);
    assert.equal(data.blame.id, "t/split");
    assert.match(data.blame.brief, /:each is 2.5[^]*bill: 10, people: 4[^]*each: 2.5/);
    assert.equal(made.read(data.blame.briefFile), data.blame.brief);

    made.write(split("(data.bill + db.tip) / data.people"));
    const { status, stdout, stderr } = await made.cli([
      ...next[1].command.split(" ").slice(1),
      "--live",
    ]);
    assert.equal(status, 0);
    assert.match(stdout, /"people": 4[^]*It returned \{\s+"each": 3/);
    assert.match(stderr, /db failed/);

    const saved = await made.json(["replay", "last", "split", "--save", "--fixture", "rich"]);
    assert.deepEqual(saved.data.example, { file: "workflows/bill.edn", action: "added" });
    assert.match(
      made.read("workflows/bill.edn").replace(/\s+/g, " "),
      /^; Splits.*:examples \[\{:input \{:bill 10 :people 4\} :fixture :rich :output \{:each 4\}\}\]/,
    );
    const refused = await made.json(["replay", data.id.slice(0, 8), "nobody"]);
    assert.match(refused.error.message, /did not call nobody. It called: t\/count, t\/split/);
  });
});

describe("mycelium run --watch", () => {
  it("outlives a broken manifest, and resumes a halted run with the new code", async () => {
    const made = bills({
      ...split("1"),
      "src/cells/t/count.ts": `export default () => ({ people: 4, "mycelium/halt": true });`,
    });
    const { child, output, ended } = made.start(["--json", ...RUN, "--watch"]);
    const seen = (pattern) => eventually(() => pattern.exec(output.stderr), String(pattern));
    try {
      const [, id] = await seen(/Halted as run (\S+)\.[^]*Watching/);
      made.write({ "workflows/bill.edn": manifest("{:start :split :split :nowhere}") });
      await seen(/unknown-target[^]*Watching/);
      made.write({ ...split("7"), "workflows/bill.edn": manifest() });
      await seen(/Completed[^]*Watching/);
      child.kill("SIGINT");
      const { data } = JSON.parse((await ended).stdout);
      assert.deepEqual([data.id, data.data.each], [id, 7]);
    } finally {
      child.kill();
    }
  });
});
