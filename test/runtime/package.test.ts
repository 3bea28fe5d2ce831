import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import ts from "typescript";
import { project, REPOSITORY } from "../support/project.js";

const MANIFEST = `; A \`comment\` with \${x} and */
{:cells {:start {:id :t/greet :doc "Greets" :requires [:clock] :resume {:ok :boolean}
                 :schema {:input {:name :string} :output {:text :string}}}}
 :pipeline [:start]}`;

const APP = `import { compile, memoryStore } from "mycelium";
import { cells, manifests } from "./workflows.bundle.js";
import type { Workflow } from "./workflows/hello.contract.js";
import { resources } from "./resources.js";

const hello = compile<Workflow>("hello", { manifests, cells, resources, store: memoryStore() });
export async function greet(name: string): Promise<string> {
  const result = await hello.resume((await hello.run({ name })).id, { ok: true });
  return result.status === "completed" ? result.data.text : result.status;
}
`;

const MISUSE = `${APP}
export async function misuse() {
  // @ts-expect-error the input
  const result = await hello.run({ name: 1 });
  // @ts-expect-error the output
  if (result.status === "completed") result.data.text.toFixed();
  // @ts-expect-error the resume's input
  await hello.resume("id", { ok: "yes" });
  // @ts-expect-error the id
  compile<Workflow>("other", { manifests, cells, resources });
  // @ts-expect-error no resources
  compile<Workflow>("hello", { manifests, cells });
  // @ts-expect-error a resource of another type
  compile<Workflow>("hello", { manifests, cells, resources: { clock: { open: () => "noon" } } });
}
import { anthropicModel, codingAgent } from "mycelium/models";
compile("untyped", { manifests, cells, resources: { model: anthropicModel(), agent: codingAgent() } });
// @ts-expect-error no such agent
codingAgent({ agent: "other" });
declare const tracer: import(${JSON.stringify(join(REPOSITORY, "node_modules/@opentelemetry/api/build/src/index.js"))}).Tracer;
compile("untyped", { manifests, cells, tracer }).run({ anything: 1 });
`;

const ROUTE = `import { compile, fetchHandler, type CompiledWorkflow } from "mycelium";
import { resources } from "./resources.js";
import type { Input, Output, Workflow } from "./workflows/lookup.contract.js";

const code = { manifests: {}, cells: {} };
const lookup = compile<Workflow, "clock">("lookup", code);
const clock = { hour: 9 };
export async function route() {
  const result = await lookup.run({}, { resources: { clock } });
  if (result.exit === "found") result.data.row.toFixed();
  // @ts-expect-error another exit's output
  if (result.exit === "missing") result.data.row;
  // @ts-expect-error no such exit
  if (result.exit === "gone") return;
  // @ts-expect-error a resource that is given nowhere
  await lookup.run({});
  // @ts-expect-error nor to a resume
  await lookup.resume("id", {});
  // @ts-expect-error nor to the handler
  fetchHandler(lookup);
  // @ts-expect-error a resource of another type
  await lookup.run({}, { resources: { clock: "noon" } });
  // @ts-expect-error a misspelt one
  await compile<Workflow>("lookup", { ...code, resources }).run({}, { resources: { clok: clock } });
}
fetchHandler(lookup, {
  resources: async () => ({ clock }),
  respond: (result) => (result.exit === "missing" ? new Response(result.data.why) : undefined),
});
export const plain: CompiledWorkflow<Input, Output> = compile<Workflow>("lookup", { ...code, resources });
`;

describe("the library, installed from its tarball", function () {
  this.timeout(120_000);
  let app;
  const node = (...args) => execFileSync(process.execPath, args, { cwd: app.root }).toString();

  before(async () => {
    const files = {
      "package.json": '{ "name": "app", "type": "module" }',
      "workflows/hello.edn": MANIFEST,
      "src/resources.ts": `export interface Resources { clock: { hour: number } }
        export const resources = { clock: { open: async () => ({ hour: 9 }) } };`,
      "src/cells/t/greet.ts": `import type { Handler } from "./greet.contract.js";
        const greet: Handler = ({ clock }, { name }) => ({ text: name + " at " + clock.hour });
        export default greet;`,
      "workflows/lookup.edn": `{:schema {:output [:per-transition {:found {:row :int} :missing {:why :string}}]}
        :cells {:start {:id :t/look :requires [:clock] :schema {:output {:row :int :why :string}}}}
        :edges {:start {:yes :end/found :no :end/missing}}}`,
      "src/route.ts": ROUTE,
      "src/app.ts": APP,
      "src/misuse.ts": MISUSE,
      "src/common.cts": `import { compile } from "mycelium";
        // @ts-expect-error no options
        compile("hello");`,
    };
    app = project(files, { git: false });
    for (const command of ["scaffold", "bundle"]) assert.ok((await app.json([command])).ok);
    const [{ command }] = (await app.json(["library"])).next;
    execFileSync("sh", ["-c", `${command} --offline --no-audit --no-update-notifier`], {
      cwd: app.root,
      env: app.env,
    });
  });

  it("loads as an ES module and as CommonJS, and brings nothing else", () => {
    const names = "console.log(Object.keys(library).sort().join())";
    const esm = node("--input-type=module", "-e", `import * as library from "mycelium"; ${names}`);
    assert.match(esm, /compile,defineCells/);
    assert.equal(node("-e", `const library = require("mycelium"); ${names}`), esm);
    assert.deepEqual(
      readdirSync(app.path("node_modules")).filter((name) => !name.startsWith(".")),
      ["mycelium"],
    );
    const sources = readdirSync(join(REPOSITORY, "dist/library"))
      .filter((file) => file.endsWith(".map"))
      .flatMap((file) => JSON.parse(readFileSync(join(REPOSITORY, "dist/library", file))).sources);
    const folders = sources.flatMap((file) => /^\W+src\/(\w+)/.exec(file)?.[1] ?? []);
    const layers = [...new Set(folders)].sort();
    assert.deepEqual(layers, ["analysis", "manifest", "runtime", "schema", "syntax"]);
  });

  it("starts from a bundle with its main file alone, and reads no manifest", async () => {
    await build({
      entryPoints: [app.path("src/app.ts")],
      outfile: app.path("app.cjs"),
      bundle: true,
      format: "cjs",
      external: ["mycelium"],
    });
    const script = `const loaded = () => Object.keys(require.cache).map((it) => path.basename(it));
      const { greet } = require("./app.cjs");
      console.log(loaded().join());
      greet("Ada").then((text) => console.log(text, loaded().includes("reader.cjs")));`;
    assert.equal(node("-e", script), "app.cjs,index.cjs,runtime.cjs\nAda at 9 false\n");
  });

  it("stays one library where the cache of modules is emptied, as by Jest's resetModules", () => {
    const script = `const { compile, CompileError } = require("mycelium");
      for (const file in require.cache) delete require.cache[file];
      try { compile("none", { manifests: {}, cells: {} }); }
      catch (error) { console.log(error instanceof CompileError); }`;
    assert.equal(node("-e", script), "true\n");
  });

  it("has a model that asks for its SDK only when it opens", () => {
    const script = `import { anthropicModel } from "mycelium/models";
      await anthropicModel({ apiKey: "none" }).open().catch(({ message }) => console.log(message));`;
    assert.match(node("--input-type=module", "-e", script), /^install @anthropic-ai\/sdk/);
  });

  it("has tsc check a workflow's id, input, output, exits, resume and resources", () => {
    const program = ts.createProgram(
      ["misuse.ts", "route.ts", "common.cts"].map((file) => app.path(`src/${file}`)),
      {
        strict: true,
        module: ts.ModuleKind.NodeNext,
        target: ts.ScriptTarget.ES2023,
        skipDefaultLibCheck: true,
        types: [],
      },
    );
    const problems = ts.getPreEmitDiagnostics(program).map(({ file, messageText }) => {
      return `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
    });
    assert.deepEqual(problems, []);
  });

  it("runs from a bundle, where there are no files and no Node", async () => {
    rmSync(app.path("workflows"), { recursive: true });
    const { outputFiles } = await build({
      entryPoints: [app.path("src/app.ts")],
      bundle: true,
      platform: "browser",
      globalName: "app",
      write: false,
    });
    const web = {
      crypto,
      performance,
      setTimeout,
      clearTimeout,
      TextEncoder,
      TextDecoder,
      AbortController,
    };
    assert.equal(
      await runInNewContext(`${outputFiles[0].text}; app.greet("Ada")`, web),
      "Ada at 9",
    );
  });
});
