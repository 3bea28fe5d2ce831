// What a cell costs from launch to merge, with an agent that takes no time, in a large repository.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../scripts/steps.js";
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { replaceText } from "../src/system/text-file.js";
import { report } from "./support/figures.js";

const FILES = 20_000;
const FILES_A_FOLDER = 50;

const AGENT = `name=\${MYCELIUM_CELL#*/}
cat > "$MYCELIUM_CELL_FILE" <<END
import type { Handler } from "./$name.contract.js";
const cell: Handler = (_resources, { count }) => ({ count: count + 1 });
export default cell;
END
cat > "$MYCELIUM_TEST_FILE" <<END
import assert from "node:assert/strict";
import { it } from "node:test";
import cell from "../../../src/cells/big/$name.js";
it("counts", () => assert.deepEqual(cell({}, { count: 70 }), { count: 71 }));
END`;

function manifestOf(size: number): string {
  const names = Array.from({ length: size }, (_, index) => (index === 0 ? "start" : `c${index}`));
  const cells = names.map(
    (name) => `:${name} {:id :big/${name} :schema {:input {:count :int} :output {:count :int}}}`,
  );
  return `{:id :big :cells {${cells.join("\n")}} :pipeline [:${names.join(" :")}]}`;
}

/** From a cold start: no worktree, clean checkout or type checker is there beforehand. */
function secondsACell(size: number): Promise<number> {
  return withScratchFolder((folder) => {
    const root = join(folder, "project");
    for (let n = 0; n < FILES; n++) {
      replaceText(
        join(root, `src/legacy/m${Math.floor(n / FILES_A_FOLDER)}/f${n}.ts`),
        `export const n = ${n};\n`,
      );
    }
    replaceText(join(root, "workflows/big.edn"), manifestOf(size));
    replaceText(
      join(root, "tsconfig.json"),
      '{ "compilerOptions": { "strict": true, "module": "preserve", "lib": ["es2023"] } }',
    );
    replaceText(join(root, ".gitignore"), "node_modules\n");
    replaceText(
      join(folder, ".gitconfig"),
      "[user]\nname = Bench\nemail = bench@example.test\n[gc]\nauto = 0\n",
    );
    mkdirSync(join(root, "node_modules"));
    symlinkSync(
      join(REPOSITORY, "node_modules/typescript"),
      join(root, "node_modules/typescript"),
      "junction",
    );

    const options = {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: folder },
      stdio: "pipe",
    } as const;
    for (const args of [["init"], ["add", "-A"], ["commit", "-qm", "Start"], ["gc", "-q"]])
      execFileSync("git", args, options);
    const startedAt = performance.now();
    execFileSync(
      process.execPath,
      [
        join(REPOSITORY, "dist/cli.js"),
        "work",
        "--jobs=2",
        "--attempts=1",
        `--agent-command=${AGENT}`,
      ],
      options,
    );
    return Promise.resolve((performance.now() - startedAt) / 1000 / size);
  });
}

const few = await secondsACell(10);
report({ name: "10 cells, two jobs, 20,000 files: a cell", value: few, unit: "s" });
const many = await secondsACell(100);
report({ name: "100 cells: a cell", value: many, unit: "s", atMost: 1 });
report({ name: "a cell among 100, against one among 10", value: many / few, unit: "×", atMost: 1 });
