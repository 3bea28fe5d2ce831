import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { uncommittedInputs } from "../../src/build/inputs.js";
import { showHiddenImports } from "../../src/gate/hidden-imports.js";
import { requireRepository } from "../../src/git/repository.js";
import { buildContextOf } from "../../src/project/build-context.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { outcomeOf } from "../support/in-process.js";
import { project, REPOSITORY, scratchFolder } from "../support/project.js";
import { scriptedAgent, statesIn } from "../support/shop.js";
import { phasesIn } from "../support/team.js";
import { typeErrorsIn } from "../support/type-errors.js";

const SOURCE = "src/orders/prices.ts";
const MINE = `// Prices.
const CURRENCY = "$";

/** Mine, and it reads the clock. */
export function stamp(): string {
  return CURRENCY + Date.now();
}
`;
const total = `{ id: order/total, impl: "${SOURCE}#total", args: [price, quantity], returns: total,
    schema: { input: { price: int & Max<999> & Min<0>, quantity: int & Max<9> & Min<0> }, output: { total: int } } }`;
const label = `{ id: order/label, impl: "${SOURCE}#label",
    schema: { input: { total: int }, output: { label: string } } }`;
const SHOP = `cells:\n  start: ${total}\n  label: ${label}\npipeline: [start, label]\n`;
const shop = (files = {}) =>
  project({
    "package.json": '{"type":"module"}',
    "workflows/shop.yaml": SHOP,
    [SOURCE]: MINE,
    ...files,
  });

const testOf = (name, call, expected) => `import assert from "node:assert/strict";
import { it } from "node:test";
import { ${name} } from "../../../src/orders/prices.js";
it("works", async () => assert.deepEqual(await ${call}, ${expected}));
`;

/** In the script, `fill` writes the cell in place of its stub, with an import and a helper. */
function agentThat(script = "fill") {
  const fill = `import fs from "node:fs";
const name = process.env.MYCELIUM_CELL.split("/")[1];
const code = {
  total: "const times = (a, b) => a * b;\\n\\nexport const total = (price, quantity) => times(price, quantity);",
  label: "export const label = (_, { total }) => ({ label: format('%s%d', CURRENCY, total) });",
}[name];
const stub = new RegExp("export const " + name + ":[^]*?\\n};");
const top = name === "label" ? 'import { format } from "node:util";' : 'import { EOL } from "node:os";';
const text = fs.readFileSync("${SOURCE}", "utf8");
if (stub.test(text)) fs.writeFileSync("${SOURCE}", text.replace(stub, code).replace("import", top + "\\nimport"));`;
  return scriptedAgent(
    `fill() { '${process.execPath}' "$NOTES/answers/fill.mjs"; cp "$NOTES/answers/$MYCELIUM_TEST_FILE" "$MYCELIUM_TEST_FILE"; }\n${script}`,
    {
      "fill.mjs": fill,
      "test/cells/order/total.test.ts": testOf("total", "total(7, 6)", "42"),
      "test/cells/order/label.test.ts": testOf(
        "label",
        "label({}, { total: 4 })",
        '{ label: "$4" }',
      ),
    },
  );
}

const BOTH_PASS = { "order/total": "passing", "order/label": "passing" };
const VANDAL = `fill; [ $MYCELIUM_ATTEMPT = 2 ] || { grep -v Date.now ${SOURCE} > x; mv x ${SOURCE}; }`;

const replacing = (old, text) =>
  `'${process.execPath}' -e 'fs.writeFileSync("${SOURCE}", fs.readFileSync("${SOURCE}", "utf8").replace("${old}", "${text}"))'`;

async function succeeds(where, ...args) {
  const { status, stdout, stderr } = await where.cli(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

describe("impl", function () {
  this.timeout(180_000);

  it("keeps a plain function's contract when another workflow dispatches on its result", async () => {
    const where = shop();
    await outcomeOf(where, "scaffold");
    const digest = () => cellsOfProject(openProject(where.root)).get("order/total").digest;
    const before = digest();
    where.write({
      "workflows/sort.yaml": `cells: { start: order/total }
edges: { start: { large: end, small: end } }
dispatches: { start: { large: data.total > 9, small: data.total <= 9 } }`,
    });
    assert.deepEqual((await outcomeOf(where, "check")).findings, []);
    assert.equal(digest(), before);
  });

  it("takes its contract file along when the function is renamed or moved", async () => {
    const where = shop();
    await outcomeOf(where, "scaffold");
    const rename = (text) => text.replace(/(#|const )label/, "$1caption");
    where.write({
      "workflows/shop.yaml": rename(SHOP).replace(`${SOURCE}#total`, "src/sums/total.ts#total"),
      [SOURCE]: rename(where.read(SOURCE)).replace(
        /export const total[^]*?\n};|^import.*total.contract.*/gm,
        "",
      ),
    });
    await outcomeOf(where, "scaffold");
    assert.deepEqual(readdirSync(where.path("src/orders")), [
      "prices.caption.contract.ts",
      "prices.ts",
    ]);
    assert.match(where.read(SOURCE), /from ".\/prices.caption.contract.js"/);
    assert.ok(where.has("src/sums/total.total.contract.ts"));
  });

  it("may name a file that uses the bundle as it loads, whichever is loaded first", async () => {
    const where = shop({
      [SOURCE]: `import { cells } from "../workflows.bundle.js";
export const ids = Object.keys(cells);
export const total = (price, quantity) => price * quantity;
export const label = () => ({ label: ids.join() });`,
      "main.ts": `import { cells } from "./src/workflows.bundle.js";
console.log((await cells["order/label"]()).label);`,
    });
    await outcomeOf(where, "bundle");
    const printed = execFileSync(process.execPath, ["--import", "tsx", where.path("main.ts")]);
    assert.equal(printed.toString(), "order/total,order/label\n");
  });

  it("has findings for what cannot be a cell's function", async () => {
    const where = project(
      {
        "src/a.ts": `export function find() {}\nexport default find;\nfunction hidden() {}\nexport const n = 1;\nexport { b } from "./b.js";`,
      },
      { git: false },
    );
    symlinkSync(scratchFolder(), where.path("src/out"));
    for (const [more, expected] of [
      ["impl: ./src\\a.ts#find", /^$/],
      ["impl: src/new/file.ts", /^$/],
      ["impl: ../a.ts", /^bad-impl .*outside the project/],
      ["impl: src/out/a.ts", /^bad-impl .*outside the project/],
      ["impl: /src/a.ts", /^bad-impl .*no path from the project's root/],
      ["impl: src/a#find", /^bad-impl .*no \.ts, .* file/],
      ["impl: src/resources.ts#open", /^bad-impl .*judged with/],
      ["impl: src/a.ts#", /^bad-value/],
      ["impl: src/a.ts#fnid", /^missing-export .*Did you mean src\/a.ts#find\?/],
      ["impl: src/a.ts#hidden", /^bad-impl .*does not export it/],
      ["impl: src/a.ts#n", /^bad-impl .*no function/],
      ["impl: src/a.ts#b", /^bad-impl .*only passes b on/],
      ["impl: src/cells/b.ts#x", /^shared-impl .*is the file of b/],
      ["impl: src/a.ts#find, args: [slgu]", /^bad-impl .*Did you mean "slug"/],
      ["impl: src/a.ts#find, returns: row", /^bad-impl .*no key of the cell's output/],
      ["impl: src/a.ts#find, fakes: [db]", /^bad-impl .*neither imports nor declares db/],
      ["args: [slug]", /^bad-impl .*name that function/],
      [
        "impl: src/a.ts#find }\n  c: { id: c, schema: {}, impl: src/a.ts",
        /^shared-impl c is this function too/,
      ],
    ]) {
      const steps = more.includes("id: c") ? "start, b, c" : "start, b";
      where.write({
        "workflows/w.yaml": `cells:\n  b: { id: b, schema: {} }\n  start: { id: a, schema: { input: { slug: string } }, ${more} }\npipeline: [${steps}]\n`,
      });
      const { findings } = await outcomeOf(where, "check");
      assert.match(
        findings.map(({ code, message }) => `${code} ${message}`).join("\n"),
        expected,
        more,
      );
    }
  });

  it("scaffolds beside what is there, in types that check, and then changes nothing", async () => {
    const where = shop();
    await outcomeOf(where, "scaffold");
    const text = where.read(SOURCE);
    assert.ok(text.includes(MINE.slice(MINE.indexOf("/**"))), text);
    assert.match(text, /export const total: TotalHandler = \(\)[^]*export const label/);
    assert.ok(where.has("src/orders/prices.total.contract.ts"));
    assert.equal(typeErrorsIn(where), "");
    await outcomeOf(where, "scaffold");
    assert.equal(where.read(SOURCE), text);
  });

  it("has two cells of one file built, undoes what else a worker did there, and runs them", async () => {
    const [where, agent] = [shop(), agentThat(VANDAL)];
    await succeeds(where, "work", "--commit", ...agent.flags);
    assert.match(agent.note("brief-2"), /not the cell's: it changed, moved or removed stamp/);
    where.commit({
      [SOURCE]: `import "node:path";\n${where.read(SOURCE).replace("CURRENCY + ", "'' + ")}`,
    });
    await succeeds(where, "land");
    assert.match(where.read(SOURCE), /node:path[^]*'' \+ Date.now/);
    where.write({ [SOURCE]: `${where.read(SOURCE)}export const later = 1;\n` });
    assert.deepEqual(await statesIn(where), BOTH_PASS);
    assert.match(await succeeds(where, "run", "shop", "--data", '{"price":2,"quantity":3}'), /\$6/);
    await outcomeOf(where, "bundle");
    assert.match(
      where.read("src/workflows.bundle.ts"),
      /import \{ total as cell0 \} from ".\/orders\/prices.js"/,
    );
  });

  it("keeps the cell that was merged while another of its file waited for approval", async () => {
    const [where, agent] = [shop(), agentThat()];
    await where.cli(["work", "order/total", "--review", "--commit", ...agent.flags]);
    await succeeds(where, "work", "order/label", "--commit", ...agent.flags);
    const pending = (await where.json(["status"])).data.workflows[0].cells.filter(
      (it) => it.awaitsLanding,
    );
    assert.deepEqual(
      pending.map(({ id }) => id),
      ["order/label"],
    );
    await succeeds(where, "approve", "order/total");
    await succeeds(where, "land");
    assert.deepEqual([await statesIn(where), agent.calls().length], [BOTH_PASS, 2]);
  });

  it("goes by the user's version of a cell whose file waits to be landed for another", async () => {
    const where = shop({ [SOURCE]: `${MINE}export const total = (a, b) => a * b;\n` });
    await succeeds(where, "work", "--commit", ...agentThat().flags);
    where.commit({ [SOURCE]: where.read(SOURCE).replace("a * b", "a / b") });
    assert.deepEqual(await statesIn(where), { ...BOTH_PASS, "order/total": "pending" });
  });

  it("leaves the user's own change of a shared file out of --commit", async () => {
    const where = shop();
    const theirs = async (text) => {
      where.write({ [SOURCE]: text });
      const context = buildContextOf(
        openProject(where.root),
        await requireRepository(where.root),
        {},
      );
      return (await uncommittedInputs(context, [...context.cells.values()])).theirs;
    };
    const written = "export const total = (price, quantity) => price * quantity;\n";
    assert.deepEqual(await theirs(MINE + written), []);
    assert.deepEqual(await theirs(MINE.replace("$", "€") + written), [SOURCE]);
  });

  it("shows a worker another cell's file once it imports that, as the gate allows", async () => {
    const other = "src/labels/label.ts";
    const where = shop({
      "workflows/shop.yaml": SHOP.replace(`${SOURCE}#label`, `${other}#label`),
      [SOURCE]: `import { ONE } from "../labels/label.js";\nexport const total = () => ONE;`,
      [other]: "export const ONE = 1;",
    });
    where.git("update-index", "--skip-worktree", other);
    rmSync(where.path(other));
    const opened = openProject(where.root);
    await showHiddenImports(opened, [cellsOfProject(opened).get("order/total")]);
    assert.equal(where.read(other), "export const ONE = 1;");
  });

  it("undoes no edit in place, but puts back a file that a worker overwrote", async () => {
    const where = shop();
    const work = (cell, script) =>
      succeeds(where, "work", cell, "--in-place", ...agentThat(script).flags);
    const said = await work("order/label", `fill; ${replacing("Date.now", "performance.now")}`);
    assert.match(where.read(SOURCE), /CURRENCY \+ performance.now[^]*format\(/);
    assert.match(readFileSync(/is kept in (.*)/.exec(said)[1], "utf8"), /Date.now/);

    const alone = "export const total = (price, quantity) => price * quantity;";
    assert.match(await work("order/total", `fill; echo '${alone}' > ${SOURCE}`), /is put back/);
    assert.match(where.read(SOURCE), /performance.now[^]*format\([^]*price \* quantity/);
    assert.deepEqual(await statesIn(where), BOTH_PASS);
  });

  it("lets no edit of the file's other code help a cell to pass in place", async () => {
    const where = shop({ [SOURCE]: MINE.replace('"$"', '"€"') });
    const agent = agentThat(`fill; ${replacing("€", "$")}`);
    const { data } = await where.json([
      "work",
      "order/label",
      "--in-place",
      "--attempts=2",
      ...agent.flags,
    ]);
    assert.equal(data.cells[0].state, "failing");
    assert.match(agent.note("brief-2"), /€4/);
  });

  it("has a function built test-first, beside the user's code", async () => {
    const behaviours = [
      { title: "works", examples: [{ input: { price: 7, quantity: 6 }, output: { total: 42 } }] },
    ];
    const agent = agentThat(`case $MYCELIUM_ROLE in
      architect) echo '${JSON.stringify({ behaviours })}' > "$MYCELIUM_PLAN_FILE";;
      tester) cp "$NOTES/answers/$MYCELIUM_TEST_FILE" "$MYCELIUM_TEST_FILE";;
      coder) fill;;
    esac`);
    const where = shop();
    await succeeds(where, "work", "order/total", "--tdd", "--commit", ...agent.flags);
    assert.deepEqual(phasesIn(where), ["[PLAN] List 1 behaviour", "[RED] works", "[GREEN] works"]);
    assert.match(where.git("show", `mycelium/shop:${SOURCE}`), /Date.now[^]*times\(price/);
  });

  it("is judged under Jest, with a fake for what its file imports", async () => {
    const where = project({
      ".gitignore": "node_modules",
      "package.json": '{ "scripts": { "test": "jest" } }',
      "jest.config.js": 'module.exports = { preset: "ts-jest" };',
      "tsconfig.json": '{ "compilerOptions": { "isolatedModules": true, "module": "commonjs" } }',
      "test/resources.ts": "export const fakes = { rates: () => ({ of: () => 2 }) };",
      "src/orders/rates.ts":
        'throw new Error("It is real.");\nexport const rates = { of: () => 3 };',
      "src/orders/tax.ts":
        'import { rates } from "./rates";\nexport const tax = (total: number) => total * rates.of();',
      [SOURCE]: MINE,
      "workflows/shop.yaml": `cells:
  start: ${total.replace(/ \}$/, ", examples: [{ input: { price: 7, quantity: 6 }, output: { total: 42 } }] }")}
  tax: { id: order/tax, impl: "src/orders/tax.ts#tax", args: [total], returns: tax, fakes: [rates],
    schema: { input: { total: int }, output: { tax: number } }, examples: [{ input: { total: 4 }, output: { tax: 8 } }] }
pipeline: [start, tax]`,
    });
    symlinkSync(join(REPOSITORY, "node_modules"), where.path("node_modules"));
    await outcomeOf(where, "scaffold");
    const written = "export const total: TotalHandler = (price, quantity) => price * quantity;";
    where.write({ [SOURCE]: where.read(SOURCE).replace(/export const total[^]*?\n};/, written) });
    assert.match(where.read("test/cells/order/total.test.ts"), /@jest\/globals/);
    assert.match(await succeeds(where, "test"), /2\/2 cells pass/);
  });

  it("shows a second worker the file without the first's code", async () => {
    const agent = agentThat(`cp ${SOURCE} "$NOTES/seen-$MYCELIUM_ROLE"; fill`);
    const said = await succeeds(
      shop(),
      "work",
      "order/total",
      "--cross-check",
      "--commit",
      ...agent.flags,
    );
    assert.match(said, /the second worker agrees/);
    assert.match(agent.note("seen-second"), /function stamp[^]*order\/total is not written yet/);
    assert.doesNotMatch(agent.note("seen-second"), /times/);
  });

  it("refuses a change that breaks the user's own test of the file", async () => {
    const theirs = testOf("total", "total(2, 3)", "5").replace("../../../src/orders", ".");
    const where = shop({
      [SOURCE]: `${MINE}export const total = (a, b) => a + b;\n`,
      "src/orders/prices.test.ts": theirs,
    });
    const agent = agentThat(
      `mkdir -p test/cells/order; fill; grep -v 'a + b' ${SOURCE} > x; echo 'export const total = (a, b) => a * b;' >> x; mv x ${SOURCE}`,
    );
    const flags = ["--change", "Multiply.", "--attempts", "1", "--commit", ...agent.flags];
    const { stdout } = await where.cli(["work", "order/total", ...flags]);
    assert.match(
      stdout,
      /It breaks a test that is not the cell's.*"works" in src\/orders\/prices.test.ts/,
    );
  });
});
