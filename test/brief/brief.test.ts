import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { resourceSection } from "../../src/brief/code-sections.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { typeOfValues } from "../../src/schema/literal.js";
import { project } from "../support/project.js";
import { shop, TOTAL_ANSWER } from "../support/shop.js";

const manifest = (context = '"SPEC.md#tax-rules"') => `
{:id :checkout
 :doc "Runs :order/secret-neighbour after the tax."
 :cells
 {:start {:id :order/tax
          :doc "Works out the tax."
          :requires [:rates] :uses ["src/lib/money.ts"] :context [${context}]
          :schema {:input {:state [:string {:min 2 :max 2}] :subtotal :double}
                   :output {:taxed [:map [:tax :double] [:status :keyword]]
                            :exempt [:map [:status :keyword]]}}}
  :neighbour {:id :order/secret-neighbour :requires [:mail] :schema {:input {} :output {}}}}
 :edges {:start {:taxed :neighbour :exempt :end} :neighbour :end}
 :dispatches {:start [[:taxed (fn [d] (= :taxable (:status d)))] [:exempt (constantly true)]]}}`;

const FILES = {
  "workflows/checkout.edn": manifest(),
  "SPEC.md":
    "# Shop\n## Tax rules\nRound half up.\n```\n# not a heading\n```\n### Food\nIs exempt.\n## Shipping\nIs free.\n",
  "src/resources.ts": `
    import type { Rate } from "./rates.js";
    export interface Resources { rates: RateTable; mail: Mailer }
    interface RateTable { rateOf(state: string): Promise<Rate> }
    interface Mailer { send(): void }`,
  "src/rates.ts": "export type Rate = { percent: number };\nexport type Unused = string;",
  "test/resources.ts": `const PERCENT = 8;
    export const fakes = { rates: () => ({ rateOf: async () => ({ percent: PERCENT }) }), mail: () => ({ send() {} }) };`,
  "src/lib/money.ts": `type Cents = number;
    /** Rounds half up. */
    export function toCents(amount: number): Cents { return hidden(amount); }
    export const format = (cents: Cents): string => String(hidden(cents));
    function hidden(n: number): number { return n; }`,
};

describe("a brief", () => {
  let text;
  before(async () => {
    text = (await project(FILES).json(["brief", "order/tax"])).data.text;
  });

  it("has the purpose, the contract and its limits, the two files and the rules", () => {
    assert.match(text, /> Works out the tax\./);
    assert.match(text, /type Input = \{ state: string; subtotal: number \};/);
    assert.match(text, /`state` has 2 characters\./);
    assert.match(text, /`src\/cells\/order\/tax\.ts`[^]*`test\/cells\/order\/tax\.test\.ts`/);
    assert.match(text, /## Rules/);
  });

  it("shows what fakes return, however the file comes by it", () => {
    const where = project(
      {
        ...FILES,
        "test/resources.ts": `import * as seed from "./seed.js";
          import listed from "./rates.json" with { type: "json" };
          const table = new Map();
          table.set("NY", 4.25);
          const shared = { rates: () => ({ rateOf: (state) => table.get(state) ?? listed[state] ?? seed.USUAL }) };
          export const fakes = { ...shared };`,
        "test/seed.ts": "export const USUAL = 6.5;",
        "test/rates.json": '{ "CA": 7.75 }',
      },
      { git: false },
    );
    const opened = openProject(where.root);
    const shown = resourceSection(cellsOfProject(opened).get("order/tax"), surroundingsOf(opened));
    for (const part of [
      'table.set("NY", 4.25)',
      "USUAL = 6.5",
      '"CA": 7.75',
      '"../../resources.js"',
    ])
      assert.ok(shown.includes(part), `${part} in ${shown}`);
  });

  it("types params so that every use of the cell fits", () => {
    const uses = [
      { limits: { meals: 1 }, tags: ["a", 2] },
      { limits: { meals: 2 }, "a-b": null },
    ];
    assert.equal(
      typeOfValues(uses),
      '{ limits: { meals: number }; tags?: Array<string | number>; "a-b"?: null }',
    );
    assert.equal(typeOfValues([{}]), "Record<string, unknown>");
  });

  it("says what decides each outcome", () => {
    assert.match(
      text,
      /`taxed`, when `\(fn \[d\] \(= :taxable \(:status d\)\)\)`: returns `tax`, `status`/,
    );
  });

  it("has sample data that takes each outcome, for a template that asks", async () => {
    const own = { "mycelium.json": '{ "briefs": { "worker": "w.md" } }', "w.md": "{{sample}}" };
    const { text } = (await project({ ...FILES, ...own }).json(["brief", "order/tax"])).data;
    assert.match(text, /\/\/ Input\n\{ state: "CA", subtotal: 49\.9 \}/);
    assert.match(text, /for "taxed"\n\{ tax: 4\.5, status: "taxable" \}/);
    assert.match(text, /for "exempt"\n\{ status: "(active|pending)" \}/);
  });

  it("has the types and fakes of its own resources, and of no other", () => {
    assert.match(
      text,
      /rateOf\(state: string\): Promise<Rate>[^]*type Rate = \{ percent: number \}/,
    );
    assert.match(text, /const PERCENT = 8/);
    assert.doesNotMatch(text, /Mailer|mail|Unused/);
  });

  it("has the signatures of shared code, without the bodies", () => {
    assert.match(text, /Rounds half up\. \*\/\nexport function toCents\(amount: number\): Cents;/);
    assert.match(text, /type Cents = number/);
    assert.doesNotMatch(text, /hidden/);
  });

  it("quotes the named section of its context, with the sections below it", () => {
    assert.match(text, /````text\n## Tax rules\nRound half up\.[^]*Is exempt\.\n````/);
    assert.doesNotMatch(text, /Is free/);
  });

  it("names no other cell, and is the same in any copy of the project", async () => {
    assert.doesNotMatch(text, /neighbour/);
    assert.equal((await project(FILES).cli(["brief", ":order/tax"])).stdout, text);
  });

  it("gives a test command that works as it stands", async () => {
    const where = shop(TOTAL_ANSWER);
    const { data } = await where.json(["brief", "order/total"]);
    const [, command] = /```sh\n(.*)\n```/.exec(data.text);
    const run = spawnSync(command, {
      shell: true,
      cwd: where.root,
      env: where.env,
      encoding: "utf8",
    });
    assert.match(run.stdout, /✓ order\/total[^]*Checks passed: keys, files, .*contract, .*tests/);
  });

  for (const [context, message] of [
    ['"SPEC.md#taxes"', /SPEC\.md has no heading "taxes"/],
    ['"MISSING.md"', /there is no file MISSING\.md/],
    ['"link.md"', /link\.md lies outside the repository/],
  ]) {
    it(`is refused for the context ${context}`, async () => {
      const where = project({
        ...FILES,
        "workflows/checkout.edn": manifest(context),
        "../private.md": "x",
      });
      symlinkSync("../private.md", where.path("link.md"));
      const { status, error } = await where.json(["brief", "order/tax"]);
      assert.equal(status, 2);
      assert.match(error.message, message);
    });
  }
});
