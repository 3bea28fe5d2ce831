import assert from "node:assert/strict";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { outcomeOf } from "../support/in-process.js";
import { eventually, project } from "../support/project.js";
import { scriptedAgent, statesIn } from "../support/shop.js";
import { NOTHING, plan, scriptedTeam } from "../support/team.js";
import { typeErrorsIn } from "../support/type-errors.js";

const SMALL = "int & Min<0> & Max<999>";
const MONEY = `- id: money/double
  doc: Twice the amount.
  impl: src/money.ts#double
  args: [amount]
  returns: doubled
  schema: { input: { amount: ${SMALL} }, output: { doubled: int } }
  ensures: [output.doubled >= input.amount]
- id: money/label
  doc: Twice the amount, after a dollar sign.
  impl: src/money.ts#label
  args: [amount]
  returns: text
  uses: [money/double]
  schema: { input: { amount: ${SMALL} }, output: { text: string } }
`;
const cell = (id, uses, output) =>
  `{ id: ${id}, uses: [${uses}], schema: { input: { price: ${SMALL} }, output: { ${output} } } }`;
const total = (uses = "money/double") => cell("order/total", uses, "total: int");
const shopWith = (uses) => `cells:
  start: ${total(uses)}
  tag: ${cell("order/tag", "money/label", "tag: string")}
pipeline: [start, tag]
`;
const shop = (files = {}, options = {}) =>
  project(
    {
      "package.json": '{"type":"module"}',
      "contracts/money.yaml": MONEY,
      "workflows/shop.yaml": shopWith(),
      ...files,
    },
    options,
  );
const NESTED = {
  "workflows/shop.yaml": `cells:\n  start: ${total()}\n  tag: tagging\npipeline: [start, tag]\n`,
  "workflows/tagging.yaml": `cells:\n  start: ${cell("order/tag", "money/label", "tag: string")}\npipeline: [start]\n`,
  "workflows/quote.yaml": `cells:\n  start: ${cell("quote/total", "money/double", "total: int")}\npipeline: [start]\n`,
};

const testOf = (clause, from, call, expected) => `import assert from "node:assert/strict";
import { it } from "node:test";
import ${clause} from "../../../src/${from}.js";
it("works", () => assert.deepEqual(${call}, ${expected}));
`;
const userOf = (id, name, key, expected) => ({
  [`src/cells/${id}.ts`]: `import { ${name} } from "../../money.js";\nexport default (_, { price }) => ({ ${key}: ${name}(price) });\n`,
  [`test/cells/${id}.test.ts`]: testOf(
    "cell",
    `cells/${id}`,
    "cell({}, { price: 7 })",
    `{ ${key}: ${expected} }`,
  ),
});
const answersFor = (factor) => ({
  "money/double": `export const double = (amount) => amount * ${factor};`,
  "money/label": 'export const label = (amount) => "$" + double(amount);',
  "test/cells/money/double.test.ts": testOf("{ double }", "money", "double(7)", 7 * factor),
  "test/cells/money/label.test.ts": testOf("{ label }", "money", "label(7)", `"$${7 * factor}"`),
  ...userOf("order/total", "double", "total", 7 * factor),
  ...userOf("quote/total", "double", "total", 7 * factor),
  ...userOf("order/tag", "label", "tag", `"$${7 * factor}"`),
});

/** In the script, `fill` writes the cell. `started` gives the cells that the agent was started on. */
function agentThat(script = "fill", factor = 2) {
  const fill = `import fs from "node:fs";
const { MYCELIUM_CELL: id, MYCELIUM_TEST_FILE: test, NOTES } = process.env;
const answer = (file) => fs.readFileSync(NOTES + "/answers/" + file, "utf8");
fs.writeFileSync(test, answer(test));
const [group, name] = id.split("/");
const old = new RegExp("export const " + name + "(:[^]*?\\\\n};| =.*)");
if (group !== "money") fs.writeFileSync("src/cells/" + id + ".ts", answer("src/cells/" + id + ".ts"));
else fs.writeFileSync("src/money.ts", fs.readFileSync("src/money.ts", "utf8").replace(old, () => answer(id)));`;
  const agent = scriptedAgent(
    `fill() { NOTES="$NOTES" '${process.execPath}' "$NOTES/answers/fill.mjs"; }\necho $MYCELIUM_CELL >> "$NOTES/started"\n${script}`,
    { "fill.mjs": fill, ...answersFor(factor) },
  );
  return { ...agent, started: () => (agent.note("started") ?? "").split("\n").filter(Boolean) };
}

async function says(status, where, ...args) {
  const ended = await where.cli(args);
  assert.equal(ended.status, status, ended.stdout + ended.stderr);
  return ended.stdout + ended.stderr;
}

async function allPass(where) {
  const states = await statesIn(where);
  assert.deepEqual([...new Set(Object.values(states))], ["passing"], JSON.stringify(states));
}

describe("helpers", function () {
  this.timeout(600_000);

  it("has findings for what a cell cannot use", async () => {
    const where = shop({ "src/plain.ts": "", NOTICE: "" }, { git: false });
    const first = (more) => MONEY.replace("  args:", `  ${more}\n  args:`);
    for (const [uses, money, expected] of [
      ["money/double, ./src/money.ts, src/plain.ts, NOTICE", MONEY, /^$/],
      ["src/other.ts", MONEY, /^missing-file [^\n]*$/],
      ["money/duoble", MONEY, /^unknown-helper .*Did you mean money\/double\?$/],
      ["order/tag", MONEY, /^unknown-helper .*move its contract to contracts/],
      ["", first("uses: [money/label]"), /helper-cycle .*label.* > .*double.* > .*label/],
      ["", first("uses: [money/double]"), /^helper-cycle [^\n]*$/],
      ["", first("uses: [nothing]"), /^unknown-helper [^\n]*$/],
      ["", first("requires: [db]"), /^bad-helper .*is called with "db"/],
      ["", first("fakes: [db]"), /^bad-helper .*would reach the real one/],
      ["", first("examples: [{ input: { amount: x } }]"), /^bad-example [^\n]*$/],
      ["", MONEY.replace(/ {2}impl[^]*?doubled\n/, ""), /^bad-helper .*no plain function/],
      ["", MONEY.replace("#label", "#double"), /^shared-impl/],
    ]) {
      where.write({ "workflows/shop.yaml": shopWith(uses), "contracts/money.yaml": money });
      const { findings } = await outcomeOf(where, "check");
      const found = findings.map(({ code, message }) => `${code} ${message}`).join("\n");
      assert.match(found, expected, uses + money);
    }
  });

  it("changes a user's digest with what it is told, in any spelling, and with nothing else", async () => {
    const where = shop({}, { git: false });
    const digest = () => cellsOfProject(openProject(where.root)).get("order/total").digest;
    const before = digest();
    for (const [from, to, isSame] of [
      [
        "  ensures",
        "  examples: [{ input: { amount: 1 }, output: { doubled: 2 } }]\n  ensures",
        true,
      ],
      ["after a dollar", "after a euro", true],
      ["Twice the amount.", "Thrice the amount.", false],
      [">= input.amount", ">= 0", false],
      ["#double", "#twice", false],
      ["doubled: int", "doubled: number", false],
      ["", "", true],
    ]) {
      where.write({ "contracts/money.yaml": MONEY.replace(from, to) });
      assert.equal(digest() === before, isSame, to);
    }
    for (const to of ["json", "edn", "yaml"]) {
      const outcome = await outcomeOf(where, "convert", { to, write: true });
      assert.ok(where.has(`contracts/money.${to}`), JSON.stringify(outcome.data.losses));
      assert.equal(digest(), before, to);
    }
  });

  it("tells a user of its helper before there is code, and scaffolds a function that it can call", async () => {
    const where = shop({ "workflows/shop.yaml": shopWith("src/money.ts") }, { git: false });
    const brief = JSON.stringify((await outcomeOf(where, "brief", { cell: "order/total" })).data);
    assert.match(
      brief,
      /function double\(amount: number\): number;.*Twice the amount\..*output.doubled >= input.amount/,
    );
    assert.match(brief, /import \{ label \} from \\"..\/..\/money.js/);
    await outcomeOf(where, "scaffold");
    assert.match(where.read("src/money.ts"), /double: DoubleHandler = \(_amount\)/);
    where.write({
      "src/a.ts": 'import { label } from "./money.js";\nexport const a: string = label(1);',
    });
    assert.equal(typeErrorsIn(where), "");
    const { ready, integration } = (await outcomeOf(where, "plan", { workflow: "shop" })).data;
    assert.deepEqual(ready, ["money/double"]);
    assert.doesNotMatch(JSON.stringify(integration), /money\.js/);
    await outcomeOf(where, "bundle");
    assert.doesNotMatch(where.read("src/workflows.bundle.ts"), /^import .*money/m);
    const [{ cells }] = (await outcomeOf(where, "status")).data.workflows;
    assert.deepEqual(
      cells.map(({ id, waitsFor }) => [id, waitsFor]),
      [
        ["money/double", undefined],
        ["money/label", "money/double"],
        ["order/total", "money/double"],
        ["order/tag", "money/double"],
      ],
    );
  });

  it("hands a helper to a worker when a scenario's wrong value came through it", async () => {
    const scenario = "scenarios: [{ name: seven, input: { price: 7 }, output: { total: 14 } }]\n";
    const where = shop({
      "workflows/shop.yaml": `cells:\n  start: ${total()}\npipeline: [start]\n${scenario}`,
    });
    const wrong = agentThat("fill", 3);
    const failed = await says(1, where, "work", ...wrong.flags);
    assert.match(failed, /total must be 14, but is 21\.[^]*order\/total[^]*money\/double/);
    const right = agentThat(
      'case $MYCELIUM_CELL in money/*) fill;; *) grep -q "\\* 3" src/money.ts || fill;; esac',
    );
    await says(0, where, "work", "shop", "--scenario", "seven", ...right.flags);
    assert.deepEqual(right.started(), ["order/total", "money/double", "order/total"]);
    await allPass(where);
  });

  it("refuses a helper that is async, and a call of one that is not named", async () => {
    const answers = answersFor(2);
    const money = `${answers["money/double"]}\n${answers["money/label"]}\n`;
    const where = shop({}, { git: false });
    const user = "src/cells/order/total.ts";
    const UNNAMED = /uses label of src\/money.ts, which is the helper money\/label/;
    for (const [target, files, expected] of [
      ["order/total", { "src/money.ts": "" }, /money.ts#double is not written yet/],
      ["order/total", { [user]: answers[user].replaceAll("double", "label") }, UNNAMED],
      [
        "order/total",
        { [user]: 'import * as m from "../../money.js";\nexport default () => m.label(1);' },
        UNNAMED,
      ],
      ["money/double", { "src/money.ts": money.replace("* 2", "* label.length") }, UNNAMED],
      ["money/double", { "src/money.ts": money.replace("= (", "= async (") }, /It is async/],
      [
        "money/double",
        { "src/money.ts": money.replace("amount * 2", "Promise.resolve(amount * 2)") },
        /It returns a promise/,
      ],
    ]) {
      where.write({ ...answers, "src/money.ts": money, ...files });
      const { data } = await outcomeOf(where, "test", { target });
      const { summary, detail } = data.cells[0].failure;
      assert.match(`${summary} ${detail}`, expected);
    }
  });

  it("builds each helper once and first, for two workflows and a sub-workflow", async () => {
    const [where, agent] = [shop(NESTED), agentThat()];
    await says(0, where, "work", ...agent.flags);
    const started = agent.started();
    assert.equal(started.length, 5, started.join());
    assert.equal(started[0], "money/double");
    await says(0, where, "land", "shop");
    await says(0, where, "land", "quote");
    await allPass(where);
    assert.match(await says(0, where, "run", "shop", "--data", '{"price":3}'), /\$6/);
    await says(0, where, "verify");
  });

  it("pays no agent for the users of a helper that fails, is held or is with another launcher", async () => {
    const where = shop();
    const idle = agentThat("true");
    const failed = await says(1, where, "work", "--attempts", "1", ...idle.flags);
    assert.match(
      failed,
      /money\/label, order\/total, order\/tag: It waits for the helper money\/double/,
    );
    assert.deepEqual(idle.started(), ["money/double"]);

    const slow = agentThat("await_file go; fill");
    const other = where.start(["work", "money/double", "--review", ...slow.flags]);
    const agent = agentThat();
    try {
      await eventually(() => slow.started().length > 0, "the helper's worker", 120_000);
      assert.match(
        await says(1, where, "work", ...agent.flags),
        /helper money\/double. Another launcher/,
      );
    } finally {
      slow.release("go");
      await other.ended;
    }
    assert.match(
      await says(1, where, "work", ...agent.flags),
      /helper money\/double.*your approval/,
    );
    assert.deepEqual(agent.started(), []);
    await says(0, where, "approve", "money/double");
    await says(0, where, "work", "order/tag", ...agent.flags);
    assert.deepEqual(agent.started(), ["money/label", "order/tag"]);
  });

  it("takes a helper through the test-first cycle, and then its user", async () => {
    const where = shop({
      "workflows/shop.yaml": `cells:\n  start: ${total()}\npipeline: [start]\n`,
    });
    const answers = answersFor(2);
    const write = (variable, text) => `cat > "$MYCELIUM_${variable}_FILE" <<'END'\n${text}\nEND\n`;
    const cycle = (id, input, output, code) => [
      plan({ title: "works", examples: [{ input, output }] }),
      write("TEST", answers[`test/cells/${id}.test.ts`]),
      write("CELL", code),
      NOTHING,
    ];
    const team = scriptedTeam(
      ...cycle("money/double", { amount: 7 }, { doubled: 14 }, answers["money/double"]),
      ...cycle("order/total", { price: 7 }, { total: 14 }, answers["src/cells/order/total.ts"]),
    );
    await says(0, where, "work", ...team.flags);
    await allPass(where);
    assert.match(team.brief(7), /^# Be the coder[^]*function double\(amount: number\)/);
  });

  it("builds in place, and after a change has only those users written again that then fail", async () => {
    const where = shop();
    await says(0, where, "work", "--in-place", ...agentThat().flags);
    await allPass(where);
    where.commit({ "src/money.ts": where.read("src/money.ts").replace("* 2", "+ amount") });
    const idle = agentThat("true");
    await says(0, where, "work", ...idle.flags);
    assert.deepEqual(idle.started(), []);

    const agent = agentThat("fill", 3);
    await says(0, where, "work", "money/double", "--change", "Triple it.", ...agent.flags);
    assert.match(
      await says(0, where, "approve", "money/double"),
      /order\/total: It fails with its helpers/,
    );
    assert.deepEqual(agent.started(), ["money/double"]);
    assert.match(await says(1, where, "land"), /Nothing was landed[^]*order\/total/);
    await says(0, where, "work", ...agent.flags);
    await says(0, where, "land");
    await allPass(where);
    assert.match(await says(0, where, "run", "shop", "--data", '{"price":3}'), /\$9/);
  });
});
