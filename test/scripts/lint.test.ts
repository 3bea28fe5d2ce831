import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import packageJson from "../../package.json" with { type: "json" };
import { REPOSITORY, scratchFolder, writeFiles } from "../support/project.js";

describe("the linter", () => {
  const eslint = new ESLint({
    cwd: REPOSITORY,
    overrideConfig: tseslint.configs.disableTypeChecked,
  });

  async function rulesBrokenBy(folder, text) {
    const [{ messages }] = await eslint.lintText(text, { filePath: `src/${folder}/planted.ts` });
    return messages.map(({ ruleId }) => ruleId);
  }

  it("refuses an import from a later layer, in every folder", async () => {
    for (const folder of readdirSync(join(REPOSITORY, "src"))) {
      const text = `export type { T } from "../${folder === "cli" ? "extension" : "cli"}/a.js";`;
      assert.deepEqual(await rulesBrokenBy(folder, text), ["no-restricted-imports"], folder);
    }
    assert.deepEqual(await rulesBrokenBy("git", `await import("../gate/a.js");`), [
      "no-restricted-syntax",
    ]);
    assert.deepEqual(await rulesBrokenBy("gate", `export * from "../git/a.js";`), []);
  });

  it("refuses an import cycle, even one of types", () => {
    const cwd = scratchFolder("a cycle");
    writeFiles(cwd, {
      "src/gate/a.ts": `import { b } from "./b.js"; export type A = typeof b;`,
      "src/gate/b.ts": `import type { A } from "./a.js"; export const b: A[] = [];`,
      "tsconfig.json": `{ "compilerOptions": { "module": "nodenext" } }`,
    });
    const PATH = [join(REPOSITORY, "node_modules/.bin"), process.env.PATH].join(delimiter);
    const options = { cwd, shell: true, env: { ...process.env, PATH }, encoding: "utf8" as const };
    const { status, stdout } = spawnSync(packageJson.scripts["lint:cycles"], options);
    assert.match(stdout, /gate.[ab]\.ts.* -> .*gate.[ab]\.ts/);
    assert.equal(status, 1);
    assert.match(packageJson.scripts.lint, /^npm run lint:cycles && eslint \./);
  });
});
