import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { loaderArguments } from "../../src/system/loader/arguments.js";
import { project, REPOSITORY } from "../support/project.js";

const MOCHA = join(REPOSITORY, "node_modules/mocha/bin/mocha.js");

function node(files, ...args) {
  const { root, env } = project(files, { git: false, name: "it's a prøject #1" });
  const options = { cwd: root, env, encoding: "utf8" as const };
  const ended = spawnSync(process.execPath, [...loaderArguments(), ...args], options);
  return { ...ended, output: ended.stdout + ended.stderr };
}

const SOURCES = {
  "src/money.ts": `export enum Unit { Cent = 1 }
    export interface Money { cents: number }
    export default (money: Money): number => money.cents * Unit.Cent;`,
  "src/lib/index.ts": `export * from "./tax"; export { Unit as Coin } from "../money.js";`,
  "src/lib/tax.ts": `export const rate: number = 7;`,
  "src/limits.json": `{ "most": 3 }`,
  "src/throws.ts": `interface Gone {\n  a: 1;\n}\nexport function fail(): never {\n  throw new Error("x");\n}`,
};

const IMPORTS = `
  import assert from "node:assert/strict";
  import cents, { Money } from "./src/money.js";
  import { rate, Coin } from "./src/lib";
  import { rate as aliased } from "@/lib/tax.js";
  import limits from "./src/limits.json";
  import { fail } from "./src/throws";
  import { memoryStore } from "mycelium";
  function check(): void {
    assert.equal(typeof memoryStore().claim, "function");
    const money: Money = { cents: 5 };
    assert.deepEqual([cents(money), rate, Coin.Cent, aliased, limits.most], [5, 7, 1, 7, 3]);
    assert.throws(fail, (error: Error) => /throws\\.ts:5:/.test(error.stack!));
    console.log("all resolved");
  }`;

const KINDS = {
  "an ES module project": { type: "module", module: "nodenext" },
  "a CommonJS project": { type: "commonjs", module: "nodenext" },
  "a project that does not say": {},
};

const DECORATED = {
  standard: {
    options: {},
    source: `const doubled = (method: any) => function (this: any) { return 2 * method.call(this); };
      const plusOne = () => (value: number) => value + 1;
      export class Till {
        fail(): never {
          throw new Error(\`two
lines\`);
        }
        @plusOne cents = 20;
        @doubled
        total(): number { return this.cents; }
        failLater(): void {
          console.log(1,
            this.fail());
        }
      }`,
  },
  legacy: {
    options: { experimentalDecorators: true, emitDecoratorMetadata: true, target: "es2020" },
    source: `let seen = 0; Reflect.metadata = (key, type) => () => { if (type === Number) seen += 10; };
      const counted = () => void (seen += 11), read = (to, key) => { Object.defineProperty(to, key, { get: () => seen }); };
      @counted export class Till {
        fail(@counted _why?: string): never {
          throw new Error(\`two
lines\`);
        }
        @read cents: number;
        @Reflect.metadata("unit", Number)
        total() { return this.cents; }
        failLater(): void {
          console.log(1,
            this.fail());
        }
      }`,
  },
};

describe("the TypeScript loader", () => {
  for (const [kind, { options, source }] of Object.entries(DECORATED)) {
    for (const type of ["module", "commonjs"]) {
      it(`compiles ${kind} decorators in a ${type} package, and keeps the lines`, () => {
        const files = {
          "package.json": JSON.stringify({ type }),
          "tsconfig.json": JSON.stringify({ compilerOptions: options }),
          "till.ts": source,
          "main.mjs": `import { Till } from "./till.js";
            console.log(new Till().total());
            try { new Till().failLater(); } catch ({ message, stack }) {
              console.log(message, ...stack.match(/till\\.ts:\\d+/g));
            }`,
        };
        assert.equal(node(files, "main.mjs").output, "42\ntwo\nlines till.ts:5 till.ts:13\n");
      });
    }
  }

  it("loads TypeScript's own compiler for no tag in a comment or a string", () => {
    const main = `// @param\nconst mail: string = \`a\n@b\`;
      console.log(Object.keys(require.cache).filter((file) => /(compiler|decorators)\\.cjs$/.test(file)).length);`;
    assert.equal(node({ "main.ts": main }, "main.ts").output, "1\n");
  });

  for (const [kind, { type, module }] of Object.entries<Record<string, string>>(KINDS)) {
    const files = {
      ...SOURCES,
      "package.json": JSON.stringify({ type }),
      "tsconfig.json": JSON.stringify({
        compilerOptions: { module, paths: { "@/*": ["./src/*"] } },
      }),
    };

    it(`runs node:test in ${kind}`, () => {
      const test = `${IMPORTS}\nimport { it } from "node:test"; it("works", check);`;
      const { status, output } = node({ ...files, "a.test.ts": test }, "--test", "a.test.ts");
      assert.match(output, /all resolved/);
      assert.equal(status, 0, output);
    });

    it(`runs Mocha in ${kind}`, () => {
      const test = `${IMPORTS}\nit("works", check);`;
      const { status, output } = node({ ...files, "a.test.ts": test }, MOCHA, "a.test.ts");
      assert.match(output, /all resolved[^]*1 passing/);
      assert.equal(status, 0, output);
    });

    it(`gives an ES module the default and named exports of a file in ${kind}`, () => {
      const main = `const { default: cents } = await import("./src/money.ts");
        const { rate, Coin } = await import("./src/lib/index.ts");
        console.log(cents({ cents: 2 }), rate, Coin.Cent);`;
      assert.equal(node({ ...files, "main.mjs": main }, "main.mjs").output, "2 7 1\n");
    });
  }

  it("keeps require, __dirname and the named imports of CommonJS packages in a CommonJS project", () => {
    const files = {
      "package.json": `{ "type": "commonjs" }`,
      "node_modules/old/index.js": `module.exports = Object.fromEntries([["answer", 42]]);`,
      "main.ts": `import { answer } from "old";
        console.log(answer as number, typeof __dirname, require.main === module);`,
    };
    assert.equal(node(files, "main.ts").output, "42 string true\n");
  });

  for (const type of ["module", "commonjs"]) {
    it(`follows a ${type} package's imports, and the paths of a referenced tsconfig`, () => {
      const files = {
        ...SOURCES,
        "package.json": JSON.stringify({ type, imports: { "#lib/*": "./src/lib/*.js" } }),
        "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
        "tsconfig.app.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
        "main.ts":
          'import { rate } from "#lib/tax"; import cents from "@/money.js"; console.log(cents({ cents: rate }));',
      };
      assert.equal(node(files, "main.ts").output, "7\n");
    });
  }

  it("prefers the project's own mycelium package", () => {
    const files = {
      "node_modules/mycelium/index.js": `exports.whose = "theirs";`,
      "main.ts": `import { whose } from "mycelium"; console.log(whose);`,
    };
    assert.equal(node(files, "main.ts").output, "theirs\n");
  });

  it("names the file and the line of a syntax error", () => {
    const { status, output } = node(
      { "main.ts": `export default () => {\n  1 * ;\n};` },
      "main.ts",
    );
    assert.equal(status, 1);
    assert.match(output, /main\.ts:2:7: Expression expected/);
    assert.doesNotMatch(output, /compiler\.cjs/);
  });

  it("names the line of a syntax error beside a decorator", () => {
    const { status, output } = node({ "main.ts": `@sealed class A {}\nconst b = ;` }, "main.ts");
    assert.equal(status, 1);
    assert.match(output, /main\.ts:2:11: Expression expected/);
  });

  it("runs with a warning where tsconfig.json extends a package that is not installed", () => {
    const files = {
      "tsconfig.json": `{ "extends": "gone" }`,
      "main.ts": `export {}; console.log(1);`,
    };
    const { stdout, stderr } = node(files, "main.ts");
    assert.equal(stdout, "1\n");
    assert.match(stderr, /tsconfig\.json is ignored: .*gone/);
  });
});
