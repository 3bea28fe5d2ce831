import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Draft } from "../../src/design/draft.js";
import { linkDependencies } from "../../src/gate/link-dependencies.js";
import { openProject } from "../../src/project/project.js";
import { outcomeOf } from "../support/in-process.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";

const SECRET = "TheSecret";
const OUTSIDE = {
  "notes.md": SECRET,
  "types.ts": `export type ${SECRET} = string;`,
  "part.edn": `{:entry :a :exits [:out] :edges {:a :_exit/out}
                :cells {:a {:id :${SECRET} :schema {:input {} :output {}}}}}`,
};
const workflowWith = (more = "", id = ":shop/one") =>
  `{:cells {:start {:id ${id} :schema {:input {} :output {}} ${more}}} :edges {:start :end}}`;

/** A project beside a folder of other files. Each link leads to a path from that folder. */
function beside(files = {}, links = {}) {
  const where = project(
    { "workflows/shop.edn": workflowWith(), ".git/part.edn": OUTSIDE["part.edn"], ...files },
    { git: false },
  );
  const outside = join(where.root, "../outside");
  writeFiles(outside, OUTSIDE);
  for (const [file, target] of Object.entries(links)) {
    const path = where.path(file);
    rmSync(path, { recursive: true, force: true });
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(relative(dirname(path), join(outside, target)), path);
  }
  /** Whatever the command answers, it has shown nothing from outside and written nothing there. */
  async function run(name, input = {}) {
    const result = await outcomeOf(where, name, input);
    assert.doesNotMatch(JSON.stringify(result), new RegExp(SECRET));
    const now = readdirSync(outside).map((file) => [
      file,
      readFileSync(join(outside, file), "utf8"),
    ]);
    assert.deepEqual(Object.fromEntries(now), OUTSIDE);
    return result;
  }
  return { ...where, outside, run };
}

const waysTo = (file, outside) => [
  `../outside/${file}`,
  `docs/../../outside/${file}`,
  `..\\outside\\${file}`,
  join(outside, file),
  `C:\\${file}`,
  `C:${file}`,
  `\\\\host\\share\\${file}`,
  `.git/${file}`,
  `${file}\0`,
];
const settings = (value) => ({ "mycelium.json": JSON.stringify(value) });

describe("paths stay inside the repository", () => {
  it("in a fragment's :ref", async () => {
    const where = beside({}, { "part.edn": "part.edn", linked: "." });
    for (const ref of [...waysTo("part.edn", where.outside), "part.edn", "linked/part.edn"]) {
      const use = `{:ref ${JSON.stringify(ref)} :as :start :exits {:out :end}}`;
      where.write({ "workflows/shop.edn": `{:id :shop :fragments {:part ${use}}}` });
      const { findings } = await where.run("check");
      assert.deepEqual(
        findings.map(({ code }) => code),
        ["bad-fragment"],
        ref,
      );
      assert.match(findings[0].message, /stays inside the project/);
    }
  });

  it("in :uses and :context", async () => {
    const where = beside(
      { ".git/types.ts": OUTSIDE["types.ts"] },
      { "types.ts": "types.ts", linked: "." },
    );
    for (const key of ["uses", "context"]) {
      for (const file of [...waysTo("types.ts", where.outside), "types.ts", "linked/types.ts"]) {
        where.write({ "workflows/shop.edn": workflowWith(`:${key} [${JSON.stringify(file)}]`) });
        const { error } = await where.run("brief", { cell: "shop/one" });
        assert.match(
          error.message,
          new RegExp(`"${key}", but .* (lies outside|is no path)|no file \\.\\.\\\\`),
        );
      }
    }
  });

  it("in what shared code imports", async () => {
    const shared = `export * from "../outside/types.js"; export * from "./linked.js";
      export * from "./near.js";`;
    const where = beside(
      {
        "workflows/shop.edn": workflowWith(`:uses ["shared.ts"]`),
        "shared.ts": shared,
        "lib/near.ts": "export type Near = 1;",
      },
      { "linked.ts": "types.ts", "near.ts": "../project/lib/near.ts" },
    );
    assert.match(JSON.stringify(await where.run("brief", { cell: "shop/one" })), /type Near = 1/);
  });

  const paths = "workflows fragments contracts cells tests workflowTests resources fakes".split(
    " ",
  );
  const language = { name: "Go", source: "{{path}}.go", test: "{{path}}_test.go", verify: "true" };
  const SETTINGS = [
    ...paths.map((key) => (path) => ({ paths: { [key]: path } })),
    (path) => ({ include: [path] }),
    (path) => ({ briefs: { worker: path } }),
    (path) => ({ language: { ...language, templates: { source: path } } }),
    (path) => ({ language: { ...language, source: path } }),
    (path) => ({ language: { ...language, test: path } }),
  ];

  it("as a setting writes them", async () => {
    const where = beside();
    for (const setting of [...SETTINGS, (path) => ({ copy: [path] })]) {
      for (const path of [...waysTo("notes.md", where.outside), "a/.GIT/hooks"]) {
        where.write(settings(setting(path)));
        assert.equal((await where.run("scaffold")).error?.code, "bad-settings", path);
      }
    }
  });

  it("where a setting leads through a link, even one to nothing yet", async () => {
    const links = { file: "notes.md", folder: ".", dangling: "new", hooks: "../project/.git" };
    const where = beside({}, links);
    for (const setting of SETTINGS) {
      for (const path of [...Object.keys(links), "folder/new/deeper"]) {
        where.write(settings(setting(path)));
        const { error } = await where.run("scaffold");
        assert.equal(error?.code, "outside-repository", JSON.stringify(setting(path)));
        assert.ok(error.message.startsWith(path), error.message);
      }
    }
  });

  it("where scaffolds go", async () => {
    for (const link of ["src", "src/cells/shop", "src/workflows", "test/cells/shop"]) {
      const { error } = await beside({}, { [link]: "." }).run("scaffold");
      assert.equal(error?.code, "outside-repository", link);
    }
    const byId = beside({
      "workflows/shop.edn": workflowWith("", ":../outside/one"),
      ...settings({ language: { ...language, source: "{{id}}.go" } }),
    });
    assert.equal((await byId.run("scaffold")).error?.code, "outside-repository");
  });

  it("for a linked manifest, which gets a finding and reaches no conductor", async () => {
    const where = beside({}, { "fragments/part.edn": "part.edn" });
    const [{ file, message }] = (await where.run("check")).findings;
    assert.equal(file, "fragments/part.edn");
    assert.match(message, /outside the repository/);
    assert.equal((await where.run("read", { file })).error.code, "usage");
    const draft = new Draft(openProject(where.root));
    assert.deepEqual(draft.files(), ["workflows/shop.edn"]);
    assert.throws(() => draft.write(file, OUTSIDE["part.edn"]), /in the way/);
  });

  it("for the lessons, and the files that init adds to", async () => {
    const where = beside({}, { "LESSONS.md": "notes.md", ".gitignore": "notes.md" });
    assert.match((await where.run("brief", { cell: "shop/one" })).error.message, /^LESSONS.md/);
    assert.match((await where.run("init")).error.message, /^.gitignore leads outside/);
    const shared = beside({ "deps.edn": "{}" }, { "AGENTS.md": "notes.md" });
    const { data } = await shared.run("init");
    assert.equal(data.files.find(({ file }) => file === "AGENTS.md").action, "kept");
  });

  it("for the types that init lends a new project", async () => {
    const where = beside({}, { node_modules: "." });
    await where.run("init");
    assert.ok(where.has("tsconfig.json"));
  });

  it("under copy, at any depth", () => {
    function copied(links) {
      const { root } = beside({ "local/a": "near", ...settings({ copy: ["local"] }) }, links);
      const tree = scratchFolder("tree");
      linkDependencies({ project: openProject(root), repository: { top: root, prefix: "" } }, tree);
      return readFileSync(join(tree, "local/deep/b"), "utf8");
    }
    assert.equal(copied({ "local/deep/b": "../project/local/a" }), "near");
    assert.throws(() => copied({ "local/deep/b": "notes.md" }), /local\/deep\/b leads outside/);
    assert.throws(() => copied({ local: "." }), /local leads outside/);
  });
});
