// What Mycelium generates, under the real formatters and linters.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { project } from "../support/project.js";
import { scriptedAgent } from "../support/shop.js";
import { install } from "./tools.js";

const ORDER = `id: order
cells:
  start:
    id: order/total
    doc: "Multiplies the price\\u00a0by the quantity, as in \`\${price}\`."
    requires: [db]
    params: { rate: 2, names: ["\${a}"] }
    schema:
      input:
        price: int
        quantity: int
        user-id?: string | null
        tags?: (string | int)[]
        extra?: Record<string, int>
        anything?: object
      output: { total: int }
    examples:
      - { input: { price: 7, quantity: 6 }, fixture: empty, output: { total: 42 } }
  label:
    id: order/label
    doc: Words the total.
    schema:
      input: { total: int }
      output: { label: string }
edges: { start: label, label: end }
`;

const CONTRACT = "src/cells/order/total.contract.ts";

const ESLINT = `import js from "@eslint/js";
import ts from "typescript-eslint";

export default [js.configs.recommended, ...ts.configs.recommended];
`;

const TOOLS = {
  "ESLint and Prettier": {
    packages: {
      eslint: "9.39.5",
      "@eslint/js": "9.39.5",
      "typescript-eslint": "8.77.0",
      typescript: "6.0.3",
      prettier: "3.10.3",
    },
    files: { "eslint.config.js": ESLINT, ".prettierrc": "semi: false\nsingleQuote: true\n" },
    format: ["prettier --write ."],
    check: ["eslint --max-warnings=0 .", "prettier --check ."],
    otherStyle: {
      "eslint.config.js": ESLINT.replace("];", ", ...ts.configs.stylistic];"),
      ".prettierrc": "useTabs: true\nprintWidth: 40\nquoteProps: consistent\n",
    },
    fix: ["eslint --fix .", "prettier --write ."],
  },
  Biome: {
    packages: { "@biomejs/biome": "2.6.12" },
    files: { "biome.json": "{}" },
    format: ["biome check --write ."],
    check: ["biome check --error-on-warnings ."],
    otherStyle: {
      "biome.json": JSON.stringify({
        formatter: { lineWidth: 40, indentStyle: "space", lineEnding: "crlf" },
        javascript: { formatter: { quoteStyle: "single", semicolons: "asNeeded" } },
        assist: { actions: { source: { useSortedKeys: "on" } } },
      }),
    },
    fix: ["biome check --write src test"],
  },
};

for (const [name, tool] of Object.entries(TOOLS)) {
  describe(`generated files under ${name}`, () => {
    const projectWithTool = (files) => {
      const manifest = JSON.stringify({ type: "module", devDependencies: tool.packages });
      const where = project({
        "package.json": manifest,
        "package-lock.json": "{}",
        ".gitignore": "node_modules\n",
        ...tool.files,
        ...files,
      });
      install(where, tool.packages);
      const run = (lines) => {
        for (const line of lines) {
          const options = { cwd: where.root, env: where.env, encoding: "utf8" };
          const ran = spawnSync("sh", ["-c", `node_modules/.bin/${line}`], options);
          assert.equal(ran.status, 0, `${line}\n${ran.stdout}${ran.stderr}`);
        }
      };
      const mycelium = async (...words) => {
        const { status, stdout, stderr } = await where.cli(words);
        assert.equal(status, 0, stdout + stderr);
      };
      run(tool.format);
      return { where, run, mycelium };
    };

    it("pass as they are written, and are stale only after a real edit", async () => {
      const { where, run, mycelium } = projectWithTool({ "workflows/order.yaml": ORDER });
      await mycelium("init", "--ci");
      await mycelium("scaffold");
      await mycelium("bundle");
      run(tool.check);

      where.write(tool.otherStyle);
      const before = where.read(CONTRACT);
      run(tool.fix);
      assert.notEqual(where.read(CONTRACT), before);
      const codes = async () => (await where.json(["verify"])).findings.map(({ code }) => code);
      assert.deepEqual(await codes(), ["unwritten-cell", "unwritten-cell"]);
      where.write({ [CONTRACT]: where.read(CONTRACT).replace(": number", "?: number") });
      assert.equal((await codes())[0], "stale-contract");
    });

    it("pass as init, work and land write them", async () => {
      const { where, run, mycelium } = projectWithTool({});
      await mycelium("init", "--format", "json");
      run(tool.check);
      where.commit({ "src/app.ts": 'import "./workflows.bundle.js";\n' });
      const agent = scriptedAgent('cp "$NOTES/answers/$MYCELIUM_CELL_FILE" "$MYCELIUM_CELL_FILE"', {
        "src/cells/greeting/read-name.ts": `export default (_: unknown, { form }: { form: { name: string } }) =>
  form.name.trim() ? { "mycelium/transition": "named" as const, name: form.name.trim() } : { "mycelium/transition": "missing" as const };\n`,
        "src/cells/greeting/greet.ts":
          "export default (_: unknown, { name }: { name: string }) => ({ message: `Hello, ${name}!` });\n",
      });
      await mycelium("work", "greeting", "--attempts", "1", ...agent.flags);
      await mycelium("land");
      await mycelium("verify");
      run(tool.format);
      assert.deepEqual(where.git("diff", "--name-only", "--", ":!src/app.ts").split("\n"), [
        "src/cells/greeting/greet.ts",
        "src/cells/greeting/read-name.ts",
      ]);
    });
  });
}
