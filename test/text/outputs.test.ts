import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { runInNewContext } from "node:vm";
import { parse } from "@babel/parser";
import { toolServerOf } from "../../src/agents/program.js";
import { settingFor } from "../../src/agents/settings.js";
import { COMMANDS } from "../../src/commands/all.js";
import { asLabel, withoutLinks } from "../../src/extension/text.js";
import { runShellCommand } from "../../src/gate/runners/shell-command.js";
import { cellBranch } from "../../src/git/branch-names.js";
import { withoutReferences } from "../../src/git/references.js";
import { bodyOf } from "../../src/github/pull-request/body.js";
import { pictureOf } from "../../src/graph/picture.js";
import { exampleSchema } from "../../src/journal/cycle.js";
import { completionsAt } from "../../src/lsp/completion.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { lensesIn } from "../../src/lsp/lenses.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { nodesIn } from "../../src/project/source/syntax-tree.js";
import { withoutControls } from "../../src/syntax/words.js";
import { idWord } from "../../src/system/shell-word.js";
import { editorWith } from "../lsp/editor.js";
import { takeAllTheWay } from "../support/awkward-journey.js";
import {
  AWKWARD,
  AWKWARD_IDS,
  awkwardFiles,
  CONTROLS,
  EVERYTHING,
  idOf,
  SPELLINGS,
  WORKFLOW_ID,
} from "../support/awkward.js";
import { outcomeOf } from "../support/in-process.js";
import { eventually, project, scratchFolder } from "../support/project.js";

const odd = (spelling = "edn", more = {}) =>
  project({ ...awkwardFiles(spelling), ...more }, { git: false });

async function dataOf(where, name, input) {
  const { data, error, findings = [] } = await outcomeOf(where, name, input);
  assert.deepEqual([error, findings], [undefined, []]);
  return data;
}

/** The arguments that a shell would give to the program. */
function wordsOf(command) {
  const script = `mycelium() { printf '%s\\0' "$@"; }; ${command}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

/** Every string and name in the code, as the compiler reads it. */
function textsIn(code) {
  const { program } = parse(code, { sourceType: "module", plugins: ["typescript"] });
  return nodesIn(program).map((node) => node.name ?? node.value);
}

/** Markdown without its code, its escaped signs and its quotations. */
const proseOf = (markdown) =>
  markdown
    .replace(/^(`{3,})\w*\n[^]*?\n\1$/gm, "")
    .replace(/^>[^\n]*/gm, "")
    .replace(/\\.|(`+).+?(?<!`)\1(?!`)/g, "");

describe("awkward text", () => {
  it("means the same in every spelling, and after each conversion", async () => {
    const briefOf = async (where) =>
      (await dataOf(where, "brief", { cell: `:${WORKFLOW_ID}` })).text.replace(
        /odd\.(edn|yaml|json)/,
        "",
      );
    const expected = await briefOf(odd());
    for (const [from, to] of [
      ["edn", "yaml"],
      ["yaml", "json"],
      ["json", "edn"],
    ]) {
      const where = odd(from);
      await dataOf(where, "check");
      assert.deepEqual(await briefOf(where), expected);
      const { losses } = await dataOf(where, "convert", { to, write: true });
      assert.ok(where.has(`workflows/odd.${to}`), JSON.stringify(losses));
      assert.deepEqual(await briefOf(where), expected);
    }
  });

  it("is refused in an id where no command could name it", async () => {
    for (const id of [CONTROLS, "a\nb", "a\0", "\ud800", ":a"]) {
      const cell = (name) => ({ id: name, schema: { input: {}, output: {} } });
      const workflow = (name, start) => ({ id: name, cells: { start }, edges: { start: "end" } });
      const files = {
        "workflows/a.json": workflow(id, cell("plain")),
        "workflows/b.json": workflow("b", cell(id)),
        "contracts/c.json": [cell(`${id}c`)],
      };
      const texts = Object.entries(files).map(([file, value]) => [file, JSON.stringify(value)]);
      const { findings } = await outcomeOf(
        project(Object.fromEntries(texts), { git: false }),
        "check",
      );
      assert.deepEqual(findings.map(({ file }) => file).sort(), Object.keys(files).sort());
      for (const { message } of findings) assert.match(message, /^An id is typed in commands/);
    }
  });

  it("is the same text in all generated code", async () => {
    const where = odd();
    const { files } = await dataOf(where, "scaffold");
    const bundle = await dataOf(where, "bundle");
    const { template } = (await dataOf(where, "plan", { workflow: `:${WORKFLOW_ID}` })).integration;
    for (const { file, cell, role } of [...files, bundle]) {
      const texts = textsIn(where.read(file));
      const own = AWKWARD.filter((text) => cell === undefined || idOf(text) === cell);
      const wanted = role === "source" ? [`${cell} is not written yet.`] : role ? own : AWKWARD_IDS;
      for (const text of wanted) assert.ok(texts.includes(text), `${file} lacks ${text}`);
    }
    const input = /workflow\.run\(([^]*?\n {4}\})\);/.exec(template)[1];
    assert.deepEqual(Object.keys(runInNewContext(`(${input})`)), AWKWARD);
  });

  it("reaches a command as the argument that it was", async () => {
    const where = odd();
    const commandsIn = (text) =>
      [
        ...text.matchAll(
          /^- (`+) ?(?:mycelium|node \S+) (work .*?) ?\1 gives|^(?:mycelium|node \S+) (test .*)$/gm,
        ),
      ].map(([, , work, test]) => wordsOf(`mycelium ${work ?? test}`));
    for (const id of AWKWARD_IDS) {
      const [word] = wordsOf(`mycelium ${idWord(id)}`);
      assert.equal(word, id.startsWith("-") ? `:${id}` : id);
      const { text } = await dataOf(where, "brief", { cell: word });
      assert.deepEqual(commandsIn(text), [["test", word]]);
      const region = await dataOf(where, "brief", { region: word });
      assert.deepEqual(commandsIn(region.text), [["work", word, "--workflow", `:${WORKFLOW_ID}`]]);
    }
    const conductor = await dataOf(where, "brief", { cell: `:${WORKFLOW_ID}` });
    assert.deepEqual(commandsIn(conductor.text), [["work", `:${WORKFLOW_ID}`]]);
    const { next } = await outcomeOf(where, "status");
    assert.deepEqual(wordsOf(next.at(-1).command), ["work", `:${WORKFLOW_ID}`]);
  });

  it("gives branch names that git takes, and that differ", () => {
    const branches = AWKWARD_IDS.map((id) =>
      cellBranch({ branchPrefix: "mycelium/" }, [WORKFLOW_ID], id),
    );
    assert.equal(new Set(branches).size, AWKWARD_IDS.length);
    for (const branch of branches) assert.match(branch, /^mycelium\/\w[\w-]*\.\w[\w-]*$/);
  });

  it("is no markup in a brief", async () => {
    const where = odd();
    const cells = AWKWARD.map(idOf).flatMap((id) => [
      { cell: `:${id}` },
      { cell: `:${id}`, role: "tester" },
    ]);
    for (const input of [...cells, { cell: `:${WORKFLOW_ID}` }, { region: CONTROLS }]) {
      const { text } = await dataOf(where, "brief", input);
      assert.doesNotMatch(proseOf(text), /<|`|::error|\$/);
    }
  });

  for (const spelling of Object.keys(SPELLINGS)) {
    it(`is no link or icon in a hover, a lens or a completion, in ${spelling}`, () => {
      const editor = editorWith(awkwardFiles(spelling));
      const { steps } = editor.workflow(WORKFLOW_ID);
      const file = editor.file("odd");
      const places = [...steps.values()].flatMap(({ span, cell }) => [
        span,
        ...cell.input.entries.map((it) => it.span),
      ]);
      for (const { start } of places) {
        const { value } = hoverAt({ ...file, offset: start + 1 }).contents;
        assert.doesNotMatch(proseOf(value), /[<[`$]|::/);
      }
      for (const { command } of lensesIn(file, true))
        assert.doesNotMatch(command.title, /(?<!\\)\$\(alert/);

      const [{ target }] = steps.get("start").edges;
      const [text, { start, end }] = [editor.text("odd"), target.span];
      const blank = spelling === "edn" ? ":x" : spelling === "json" ? '"x"' : "x";
      editor.type("odd", text.slice(0, start) + blank + text.slice(end));
      const items = completionsAt({ ...editor.file("odd"), offset: start + 1 }, false);
      for (const { label } of items) assert.doesNotMatch(label, /(?<!\\)\$\(/);
      const typed = editor.text("odd");
      const targets = items.map(({ textEdit }) => {
        editor.type("odd", typed);
        editor.apply({ changes: { [`file://${editor.root}/${file.file}`]: [textEdit] } });
        return editor.workflow(WORKFLOW_ID)?.steps.get("start")?.edges[0]?.target.name;
      });
      assert.deepEqual(
        AWKWARD.filter((name) => !targets.includes(name)),
        [],
      );
    });
  }

  it("stays within its finding, in SARIF, in an annotation and on a terminal", async () => {
    const where = odd("json");
    const manifest = JSON.parse(where.read("workflows/odd.json"));
    where.write({ "workflows/odd.json": JSON.stringify({ ...manifest, "input-schema": {} }) });
    const check = COMMANDS.find(({ name }) => name === "check");
    const printed = async (format) =>
      withoutControls(check.describe((await outcomeOf(where, "check", { format })).data));
    const { findings } = await outcomeOf(where, "check");
    assert.deepEqual([...new Set(findings.flatMap(({ key }) => key ?? []))], AWKWARD);
    for (const { key, message } of findings)
      assert.ok(message.includes(key ?? "") || message.includes(JSON.stringify(key)), message);
    const lines = (await printed("github")).split("\n");
    assert.equal(lines.length, findings.length);
    for (const line of lines)
      assert.match(line, /^::error file=workflows\/odd.json,[\w=,-]+::\P{Cc}+$/u);
    const { results } = JSON.parse(await printed("sarif")).runs[0];
    assert.equal(results.length, findings.length);
    for (const { message } of results)
      assert.doesNotMatch(message.text.replace(/\{\{|\}\}/g, ""), /[{}]|\]\(/);
    for (const flags of [[], ["--json"]]) {
      assert.doesNotMatch((await where.cli(["check", ...flags])).stdout, /[^\P{Cc}\n]/u);
    }
  });

  it("reaches another language's verify command as data", async () => {
    const verify = `printf '%s\\0' "$MYCELIUM_CELL" >> seen && test -f "$MYCELIUM_TEST_FILE"`;
    const language = { name: "Go", source: "{{path}}.go", test: "{{path}}_test.go", verify };
    const where = odd("edn", { "mycelium.json": JSON.stringify({ language }) });
    await dataOf(where, "scaffold");
    const around = { project: openProject(where.root) };
    const cells = cellsOfProject(around.project);
    const checkout = {
      around,
      folder: where.root,
      env: where.env,
      signal: new AbortController().signal,
    };
    for (const id of AWKWARD_IDS) {
      assert.deepEqual(await runShellCommand({ ...checkout, cell: cells.get(id) }, verify, 60), {});
    }
    assert.deepEqual(where.read("seen").split("\0"), [...AWKWARD_IDS, ""]);
  });

  it("is no link, icon or reference in a notification, a row or a commit's message", () => {
    assert.doesNotMatch(withoutLinks(EVERYTHING), /\]\(/);
    assert.doesNotMatch(asLabel(EVERYTHING), /\$\(|[\p{Cc}\u2028]/u);
    assert.equal(
      withoutReferences("Fixes #1, a/b#2, GH-3, b/issues/4 @team, not a@b.c or #a").replaceAll(
        "\u200b",
        "_",
      ),
      "Fixes #_1, a/b#_2, GH-_3, b/issues/_4 @_team, not a@b.c or #a",
    );
  });

  it("reaches a worker's tools, with nothing in it for an agent to expand", async () => {
    const [, , id] = AWKWARD_IDS;
    const { args, env } = toolServerOf({ cell: id, mailbox: scratchFolder(), env: {} });
    assert.doesNotMatch(args.at(-1), /\$/);
    const { child, output, ended } = odd().start(args.slice(1), { env });
    const params = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    };
    child.stdin.write(
      `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`,
    );
    await eventually(() => output.stdout.endsWith("\n"), "the server's answer");
    child.stdin.end();
    assert.ok(JSON.parse((await ended).stdout).result.instructions.includes(`cell ${id}.`));
  });

  it("names a cell in the settings", () => {
    const perCell = Object.fromEntries(AWKWARD_IDS.map((id) => [id, { model: id }]));
    const { settings } = openProject(
      odd("edn", { "mycelium.json": JSON.stringify({ perCell }) }).root,
    );
    assert.deepEqual(
      AWKWARD_IDS.map((id) => settingFor(settings, id, "model")),
      AWKWARD_IDS,
    );
  });

  it("is only code in a pull request's body", () => {
    const project = openProject(odd().root);
    const [workflow] = project.catalog.workflows();
    const verification = { kind: "failing", failure: { summary: EVERYTHING } };
    const cells = [...cellsOfProject(project).values()].map((cell) => ({ cell, verification }));
    const account = { commit: "abc", workflow, picture: pictureOf(workflow), changes: [], cells };
    const body = bodyOf(account, []);
    assert.doesNotMatch(proseOf(body).split("\n").slice(1, -1).join("\n"), /[<@`$]|#\d/);
    assert.equal(bodyOf(account, [], `Mine\n${body}\ntoo`), `Mine\n${body}\ntoo`);
  });

  it("keeps its keys in an architect's examples", () => {
    const input = Object.fromEntries(AWKWARD.map((text) => [text, { [text]: 1 }]));
    assert.deepEqual(exampleSchema.parse({ input }), { input });
  });

  it("comes through workers, a landing, a run and its halt", () =>
    takeAllTheWay("edn", ["__proto__"]));
});
