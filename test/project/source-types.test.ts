import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { quickFixesIn } from "../../src/lsp/quick-fixes.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { contractSections } from "../../src/project/contract/text.js";
import { openProject } from "../../src/project/project.js";
import { compile, fileStore, readManifests } from "../../src/runtime/index.js";
import { bundleOf } from "../../src/scaffold/bundle.js";
import { editorWith } from "../lsp/editor.js";
import { outcomeOf } from "../support/in-process.js";
import { project, writeFiles } from "../support/project.js";
import { errorsOf, linkPackages, typeOf, workflowNaming } from "../support/source-types.js";

const STORED = "contracts/source-types.json";
const TASK = `import type { Owner } from "./index.js";
export enum State { Open = "open", Done = "done" }
export interface Task {
  /** When it was made. */
  at: Date;
  state: State;
  owner: Owner | null;
  parts?: Task[];
}
export interface Note { text: string }
export const unrelated = 1;
`;
const CODE = {
  "src/task.ts": TASK,
  "src/index.ts": 'export * from "./owner.js";\n',
  "src/owner.ts":
    'export type Owner = { id: string & { __brand: "id" }; kind: "a" | "b" };\nexport type Other = 1;\n',
};
const WORKFLOW = `id: main
schemas:
  Task: { $from: "src/task.ts#Task" }
input-schema: { task: Task }
cells:
  start:
    id: task/ask
    doc: Waits for an answer.
    schema:
      input: { task: Task }
      output: { copies: 'From<"src/task.ts#Task">[]', asked: instant }
    ensures: ["output.copies[0].at === input.task.at"]
    resume: { due: Date }
  note:
    id: task/note
    doc: Notes the year.
    schema:
      input: { copies: "Task[]", due: Date }
      output: { year: int }
  other:
    id: task/other
    doc: Writes a note.
    schema:
      input: {}
      output: { $from: "src/task.ts#Note" }
pipeline: [start, note, other]
`;

describe("a schema from the project's own types", () => {
  let files;
  const fresh = (more = {}) => project({ ...files, ...more }, { git: false });
  const digestsOf = ({ root }) =>
    [...cellsOfProject(openProject(root)).values()].map((it) => it.digest);

  before(async () => {
    const where = project({ ...CODE, "workflows/main.yaml": WORKFLOW }, { git: false });
    assert.match(errorsOf(where)[0], /src\/task.ts#Task has not been read .* Run "mycelium types"/);
    assert.equal((await outcomeOf(where, "scaffold")).findings, undefined);
    const names = [
      ...Object.keys(CODE),
      "workflows/main.yaml",
      STORED,
      "src/cells/task/ask.contract.ts",
      "src/cells/task/other.contract.ts",
    ];
    files = Object.fromEntries(names.map((file) => [file, where.read(file)]));
  });

  it("is read by scaffold, imported by the contracts, and written out in the brief", () => {
    const where = fresh();
    assert.deepEqual(errorsOf(where), []);
    assert.deepEqual(typeOf(where, "src/task.ts#Task"), [
      '{ at: Date; state: "open" | "done"; owner: { id: string; kind: "a" | "b" } | null; parts?: Task[] }',
    ]);
    assert.match(
      files["src/cells/task/ask.contract.ts"],
      /^import type \{ Task \} from "..\/..\/task.js";$/m,
    );
    assert.match(files["src/cells/task/other.contract.ts"], /text: Note\["text"\]/);
    const cell = cellsOfProject(openProject(where.root)).get("task/ask");
    assert.match(contractSections(cell), /When it was made\. \*\/\n +at: Date;/);
    assert.match(bundleOf(openProject(where.root), []), /"contracts\/source-types.json"/);
  });

  for (const [what, file, from, to] of [
    ["a comment", "src/task.ts", "was made", "began"],
    ["the layout", "src/owner.ts", '"a" | "b"', "\r\n | ('a')\r\n | 'b',"],
    ["another export", "src/task.ts", "unrelated = 1", "unrelated = 2"],
    ["another export of an import", "src/owner.ts", "Other = 1", "Other = 2"],
    ["another line of a barrel", "src/index.ts", "\n", '\nexport * from "./more.js";'],
  ]) {
    it(`is not stale after a change to ${what}`, () => {
      assert.ok(files[file].includes(from));
      assert.deepEqual(errorsOf(fresh({ [file]: files[file].replace(from, to) })), []);
    });
  }

  it("is stale after a change behind an import, and then makes its own cells stale", async () => {
    const where = fresh({ "src/owner.ts": files["src/owner.ts"].replace('"b"', '"c"') });
    const before = digestsOf(where);
    const stale = 'src/owner.ts has changed since src/task.ts#Task was read. Run "mycelium types".';
    assert.deepEqual(errorsOf(where), [stale, stale]);
    assert.equal((await outcomeOf(where, "test")).findings[0].message, stale);
    where.write({ "src/task.ts": TASK.replace("{ text", "{\n/** A new comment. */ text") });
    await outcomeOf(where, "types");
    assert.deepEqual(errorsOf(where), []);
    assert.match(where.read(STORED), /A new comment/);
    assert.deepEqual(
      digestsOf(where).map((it, at) => it === before[at]),
      [false, false, true],
    );
    rmSync(where.path("src/index.ts"));
    assert.match(errorsOf(where)[0], /^src\/index.ts is gone/);
    assert.match(
      (await outcomeOf(where, "types")).findings[0].message,
      /type of owner cannot be found/,
    );
  });

  it("keeps its meaning in EDN and JSON, and back", async () => {
    const where = fresh();
    const before = digestsOf(where);
    for (const to of ["edn", "json", "yaml"]) {
      assert.equal((await outcomeOf(where, "convert", { to, write: true })).error, undefined);
      assert.equal(where.read(`workflows/main.${to}`).match(/src\/task.ts#/g).length, 3);
      assert.deepEqual([errorsOf(where), digestsOf(where)], [[], before]);
    }
  });

  it("mends a merge conflict, and leaves a later or a foreign file alone", async () => {
    const where = fresh({ [STORED]: `<<<<<<< HEAD\n${files[STORED]}` });
    assert.match(errorsOf(where)[0], /is damaged/);
    await outcomeOf(where, "types");
    assert.equal(where.read(STORED), files[STORED]);
    for (const [text, code] of [
      ['{"mycelium/source-types":2}', "newer-format"],
      ["[]", "file-in-the-way"],
    ]) {
      where.write({ [STORED]: text });
      assert.equal((await outcomeOf(where, "types")).error.code, code);
      assert.equal(where.read(STORED), text);
    }
  });

  it("gives cells and callers Dates, through a halt", async () => {
    const where = fresh();
    const cells = {
      "task/ask": (_, data) => ({
        ...data,
        copies: [{ ...data.task, parts: [data.task] }],
        asked: data.task.at,
      }),
      "task/note": (_, { copies, due }) => ({
        year: due.getUTCFullYear() - copies[0].parts[0].at.getUTCFullYear(),
      }),
      "task/other": () => ({ text: "Done." }),
    };
    const flow = () =>
      compile("main", {
        manifests: readManifests(where.root),
        cells,
        store: fileStore(where.path("runs")),
      });
    const task = { at: new Date("2020-01-02T03:04:05Z"), state: "open", owner: null };
    for (const at of [task.at, "2020-01-02T04:04:05+01:00"]) {
      const halted = await flow().run({ task: { ...task, at } });
      assert.equal(halted.status, "halted", halted.error?.message);
      const { data } = await flow().resume(halted.id, { due: new Date("2030-06-01") });
      assert.deepEqual(
        [data.year, data.copies[0].at, data.asked],
        [10, task.at, task.at.toISOString()],
      );
    }
    const row = Object.create(
      Object.create({
        get at() {
          return task.at;
        },
      }),
    );
    const byGetter = await flow().run({ task: Object.assign(row, { state: "open", owner: null }) });
    assert.equal(byGetter.data.task.at, task.at.toISOString());
    const { error } = await flow().run({ task: { ...task, at: new Date("never") } });
    assert.equal(error.kind, "workflow-input");
  });

  it("is described, found, completed and kept fresh in the editor", () => {
    const editor = editorWith(files);
    editor.open.learnFacts();
    const cursor = editor.at("main", "task.ts#Ta|sk");
    assert.match(hoverAt(cursor).contents.value, /at: Date;/);
    const [{ uri, range }] = definitionAt(cursor);
    assert.deepEqual(
      [uri.endsWith("src/task.ts"), range.start],
      [true, { line: 2, character: 17 }],
    );
    const labelsAt = (at) => completionsAt(at).map(({ label }) => label);
    assert.deepEqual(labelsAt(cursor), ["State", "Task", "Note", "unrelated"]);
    assert.deepEqual(labelsAt(editor.at("main", "src/|task")), [
      "cells/",
      "index.ts",
      "owner.ts",
      "task.ts",
    ]);

    assert.deepEqual(editor.findings(), []);
    writeFiles(editor.root, { "src/task.ts": TASK.replace("text: string", "text: number") });
    assert.ok(editor.workspace.notice([`${editor.root}/src/task.ts`]));
    assert.deepEqual(editor.findings(), ["stale-type"]);
    const [fix] = quickFixesIn(editor.file("main"), editor.open.analyze().findings[0].range, true);
    assert.equal(fix.command.command, "mycelium.types");
    writeFiles(editor.root, { [STORED]: "" });
    editor.workspace.notice([`${editor.root}/${STORED}`]);
    assert.ok(editor.findings().includes("unread-type"));
    assert.deepEqual(labelsAt(editor.change("main", '{ $from: "src/task.ts#Note" }', "{ $f| }")), [
      "$from",
    ]);
  });
});

describe("a schema from a validator", () => {
  const zod = (from) => `import { z } from "${from}";
export const s = z.object({
  at: z.coerce.date(),
  done: z.boolean().default(false),
  id: z.string().uuid(),
  loose: z.object({ a: z.number().int().min(1) }).passthrough(),
  size: z.string().transform((text) => text.length),
  strict: z.object({ a: z.string().refine((text) => text !== "") }).strict().optional(),
});`;
  const NOTES = [
    "at: a coercion",
    "done: a default",
    "size: a transform",
    "strict.a: a refinement",
  ];
  const GIVES =
    "{ at: Date; done: boolean; id: uuid; loose: Open<{ a: int & Min<1> }>; size: number; strict?: Closed<{ a: string }> }";
  const TAKES = GIVES.replace("done", "done?").replace("size: number", "size: string");

  it("is the same from zod 3, zod 4 and valibot, and each failure is named", async function () {
    this.timeout(120_000);
    const sides = ["four", "three", "valibot"].flatMap((it) => [`${it}.ts#s`, `${it}.ts#s.input`]);
    const faults = {
      "ends.ts#s": /ended the process. No DATABASE_URL/,
      "plain.ts#table": /no zod, valibot or other Standard Schema/,
      "plain.ts#Pages": /exports no Pages. Did you mean Page\?/,
      "plain.ts#Page": /Page is generic/,
      "gone.ts#Task": /There is no file gone.ts/,
    };
    const where = project(
      {
        ...workflowNaming(...Object.keys(faults), ...sides),
        "four.ts": zod("zod"),
        "three.ts": zod("zod/v3"),
        "valibot.ts": `import * as v from "valibot";
export const s = v.object({
  at: v.date(),
  done: v.optional(v.boolean(), false),
  id: v.pipe(v.string(), v.uuid()),
  loose: v.looseObject({ a: v.pipe(v.number(), v.integer(), v.minValue(1)) }),
  size: v.pipe(v.string(), v.transform((text) => text.length)),
  strict: v.optional(v.strictObject({ a: v.pipe(v.string(), v.check((text) => text !== "")) })),
});`,
        "ends.ts": 'console.error("No DATABASE_URL"); process.exit(1); export const s = {};',
        "plain.ts": "export const table = {}; export type Page<T> = T[];",
      },
      { git: false },
    );
    linkPackages(where, "zod", "valibot");
    const { findings } = await outcomeOf(where, "types");
    assert.equal(findings.length, 5);
    Object.values(faults).forEach((pattern, at) => assert.match(findings[at].message, pattern));
    assert.deepEqual(typeOf(where, "four.ts#s"), [GIVES, ...NOTES]);
    assert.deepEqual(typeOf(where, "three.ts#s"), [GIVES, ...NOTES]);
    assert.deepEqual(typeOf(where, "valibot.ts#s"), [GIVES, ...NOTES.slice(1)]);
    for (const reference of sides.filter((it) => it.endsWith("input"))) {
      assert.equal(typeOf(where, reference)[0], TAKES);
    }
  });
});
