import assert from "node:assert/strict";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseYaml } from "yaml";
import packageJson from "../../package.json" with { type: "json" };
import { programOf } from "../../src/cli/program.js";
import { COMMANDS } from "../../src/commands/all.js";
import { parseInput } from "../../src/commands/execute.js";
import { MESSAGE_COMMANDS } from "../../src/commands/worker-tools.js";
import { readPlan } from "../../src/gate/checks/plan.js";
import { planFileOf } from "../../src/project/cell-files.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { checkPaths } from "../../src/project/check-paths.js";
import { openProject } from "../../src/project/project.js";
import { readSettings } from "../../src/project/settings.js";
import { project } from "../support/project.js";
import { blocksOf, PAGES, patched, PLAYED_PARTS } from "./pages.js";

// The findings' examples are faulty on purpose, and test/analysis/docs.test.ts runs each.
const BLOCKS = PAGES.flatMap((page) => blocksOf(page)).filter(
  ({ page, language }) => page !== "docs/findings.md" || language === "sh",
);
const SAVED = new Set(
  PLAYED_PARTS.flatMap(({ blocks }) => blocks.filter(({ file }) => file).map(({ place }) => place)),
);
/** Without the files that played.test.ts saves and uses. */
const blocksIn = (...languages) =>
  BLOCKS.filter(({ language, place }) => languages.includes(language) && !SAVED.has(place));

/** A YAML block as a manifest: it is one, or it is a workflow's triggers, a schema or a cell. */
function wholeYaml(code) {
  const part = parseYaml(code);
  if (part.cells) return code;
  const plain = (schema) => ({ id: "some/cell", doc: "Any.", schema });
  const [cell, rest] = part.triggers
    ? [plain({ input: { limit: "int" } }), part]
    : [part.input ? plain(part) : Object.values(part)[0], {}];
  const labels = Object.keys(cell.schema.output?.["per-transition"] ?? {});
  const edge = labels.length > 0 ? Object.fromEntries(labels.map((it) => [it, "end"])) : "end";
  return JSON.stringify({ ...rest, cells: { start: cell }, edges: { start: edge } });
}

/** An EDN block as a manifest: it is one, or it is a name and its cell. */
function wholeEdn(code) {
  return code.replace(/^:[\w-]+\s([^]*)/, "{:cells {:start $1} :edges {:start :end}}");
}

/** What a block of scenarios, samples, schemas or examples needs around it. Undefined for any other block. */
function withItsWorkflows(code) {
  const { cells, scenarios, samples, schemas, examples } = parseYaml(code);
  const workflow = (id, cell, rest = {}) =>
    JSON.stringify({ id, cells: { start: { id, ...cell } }, edges: { start: "end" }, ...rest });
  const rows = "Array<{ sku: string; price: int }>";
  if (cells) return undefined;
  if (samples) return { "contracts/samples.yaml": code, "mycelium.json": "{}" };
  if (schemas) return { "contracts/types.yaml": code, "mycelium.json": "{}" };
  if (examples) {
    const schema = { input: { "coupon?": "string", rows }, output: { rows } };
    return {
      "workflows/main.yaml": workflow("main", { schema, examples }),
      "contracts/samples.yaml": BLOCKS.find((it) => it.code.startsWith("# contracts/samples.yaml"))
        .code,
    };
  }
  const order = { "order-id": "string" };
  const returns = {
    cells: {
      start: { id: "ask", schema: { input: order } },
      approve: {
        id: "approve",
        schema: { output: { status: "string" } },
        resume: { approved: "boolean" },
      },
    },
    edges: { start: "approve", approve: "end" },
  };
  return (
    scenarios && {
      "workflows/place.yaml": workflow("place-order", {
        schema: { input: { sku: "string" }, output: order },
      }),
      "workflows/return.yaml": workflow("return-order", {}, { ...returns, scenarios }),
    }
  );
}

describe("a manifest in the docs has no errors:", () => {
  // That page's manifest needs its workspace, in which test/repositories checks it.
  const blocks = blocksIn("clojure", "edn", "yaml").filter(
    ({ page }) => page !== "docs/workspace.md",
  );
  for (const { place, language, code, file } of blocks) {
    it(place, async () => {
      const mends = blocksIn("diff").filter((diff) => file && diff.file === file);
      const text = mends.reduce((text, diff) => patched(text, diff.code), code);
      const isContracts = language === "yaml" && Array.isArray(parseYaml(text).cells);
      const files = isContracts
        ? { "contracts/main.yaml": text, "mycelium.json": "{}" }
        : language === "yaml"
          ? (withItsWorkflows(text) ?? { "workflows/main.yaml": wholeYaml(text) })
          : { "workflows/main.edn": wholeEdn(text) };
      const checked = await checkPaths([], project(files, { git: false }).root);
      assert.equal(
        checked.files.length,
        Object.keys(files).filter((it) => it.includes("/")).length,
      );
      // The code that a `$from` names is not on the page.
      const errors = checked.findings.filter(
        ({ severity, code }) => severity === "error" && code !== "unread-type",
      );
      assert.deepEqual(errors, []);
    });
  }
});

/** An architect's plan, read for the cell that the page has in mind. */
function planOfPostage(code) {
  const cell = "{:id :postage :schema {:input {:total :int} :output {:fee :int}}}";
  const where = project({ "workflows/main.edn": wholeEdn(`:start ${cell}`) }, { git: false });
  const postage = cellsOfProject(openProject(where.root)).get("postage");
  where.write({ [planFileOf(postage)]: code });
  return readPlan(postage, where.root);
}

describe("JSON in the docs is read as settings, a plan or a key binding:", () => {
  for (const { place, code } of blocksIn("json", "jsonc")) {
    it(place, () => {
      const { key, command, behaviours } = parseJson(code);
      if (key) assert.ok(packageJson.contributes.commands.some((it) => it.command === command));
      else if (behaviours) assert.deepEqual(planOfPostage(code).failure, undefined);
      else readSettings(project({ "mycelium.json": code }, { git: false }).root);
    });
  }
});

describe("a command line", () => {
  const commands = [...COMMANDS, ...MESSAGE_COMMANDS];

  /** Each call of `mycelium` in some lines of shell, up to a pipe, a redirection or a comment. */
  function callsIn(lines) {
    const call =
      /(?:^|\$ |&& |\| |\(|=\S+ )(mycelium(?: +(?:'[^']*'|"[^"]*"|<[a-z ]+>|[^\s'"#|&;<>)])+)*)(?![\w/.:-])/gm;
    return [...lines.replaceAll("\\\n", "").matchAll(call)].map(([, text]) => text);
  }

  function wordsOf(call) {
    const words = call.match(/(?:'[^']*'|"[^"]*"|<[a-z ]+>|\S)+/g).slice(1);
    return words.map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
  }

  async function parse(call) {
    const program = programOf(commands, async (command, input) => {
      delete input.background;
      parseInput(command, input);
    });
    for (const other of program.commands.slice(commands.length)) other.action(() => undefined);
    const words = wordsOf(call).filter((word) => word !== "--json");
    await program.parseAsync(words.length > 0 ? words : ["status"], { from: "user" });
  }

  const parses = (call) => parse(call).catch((error) => assert.fail(`${call}: ${error.message}`));

  it("is refused by this test where the program would refuse it", async () => {
    for (const call of ["mycelium wrok", "mycelium work --jbos 2", "mycelium wait --seconds -1"])
      await assert.rejects(parse(call));
  });

  it("parses, in each command's examples", async () => {
    for (const example of commands.flatMap(({ examples }) => examples)) {
      assert.ok(callsIn(example).length > 0, `${example} has no call.`);
      for (const call of callsIn(example)) await parses(call);
    }
  });

  for (const page of PAGES) {
    const lines = BLOCKS.filter((block) => block.page === page).flatMap(({ language, code }) =>
      ["sh", "bash"].includes(language) ? code : (code.match(/^\$ .*/gm) ?? []),
    );
    const calls = callsIn(lines.join("\n"));
    if (calls.length > 0)
      it(`parses, in ${page}`, async () => {
        for (const call of calls) await parses(call);
      });
  }
});

describe("the manual", () => {
  it("has no block in a language that nobody has decided how to test", () => {
    const tested = ["clojure", "edn", "yaml", "json", "jsonc", "sh", "bash", "console", "diff"];
    // Output, and excerpts of a user's own code or templates.
    const shownOnly = ["", "text", "md", "ts", "js"];
    const others = BLOCKS.filter(({ language }) => ![...tested, ...shownOnly].includes(language));
    assert.deepEqual(others, []);
  });
});
