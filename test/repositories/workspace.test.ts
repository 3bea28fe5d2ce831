// Follows docs/workspace.md to the letter, in a workspace that has the real tools.
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { blocksOf } from "../docs/pages.js";
import { reader } from "../docs/reader.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";
import { installed, REGISTRY_ENVIRONMENT } from "./tools.js";

const json = (value) => JSON.stringify(value, null, 2);
const packageOf = (name, rest) => json({ name, private: true, type: "module", ...rest });

/** What the page takes for granted. */
const WORKSPACE = {
  ".gitignore": "node_modules\nmycelium.local.json\n",
  "pnpm-workspace.yaml": "packages: [packages/*]\n",
  "package.json": packageOf("shop", {
    scripts: { prepare: "husky" },
    devDependencies: {
      "@biomejs/biome": "2.6.12",
      "@commitlint/cli": "20.5.3",
      "@commitlint/config-conventional": "20.5.3",
      "@types/node": "20.19.43",
      husky: "9.1.7",
      typescript: "7.1.2",
    },
  }),
  "biome.json": json({
    vcs: { enabled: true, clientKind: "git", useIgnoreFile: true },
    formatter: { indentStyle: "space", lineWidth: 100 },
  }),
  "tsconfig.json": json({
    compilerOptions: {
      module: "nodenext",
      types: ["node"],
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      verbatimModuleSyntax: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      noUnusedLocals: true,
    },
  }),
  ".commitlintrc.json": json({ extends: ["@commitlint/config-conventional"] }),
  ".husky/pre-commit": "pnpm biome check --error-on-warnings\npnpm tsc\n",
  ".husky/commit-msg": 'pnpm commitlint --edit "$1"\n',
  "packages/db/package.json": packageOf("@shop/db", {
    exports: "./src/index.ts",
    dependencies: {
      "@libsql/client": "0.18.0",
      "drizzle-orm": "0.45.4",
      "drizzle-zod": "0.8.3",
      zod: "4.6.7",
    },
    devDependencies: { "drizzle-kit": "0.31.11" },
  }),
  "packages/db/src/index.ts": `import { fileURLToPath } from "node:url";
import { drizzle } from "drizzle-orm/libsql";
import { migrate } from "drizzle-orm/libsql/migrator";

export * from "./schema.js";
export type Db = Awaited<ReturnType<typeof openDb>>;

export async function openDb(url: string) {
  const db = drizzle(url);
  await migrate(db, { migrationsFolder: fileURLToPath(new URL("../drizzle", import.meta.url)) });
  return db;
}
`,
  "packages/api/package.json": packageOf("@shop/api", {
    scripts: { test: "vitest run" },
    dependencies: {
      "@hono/node-server": "2.2.0",
      "@shop/db": "workspace:*",
      "drizzle-orm": "0.45.4",
      hono: "5.0.6",
    },
    devDependencies: { vitest: "5.1.2" },
  }),
};

/** The agent's answer. It keeps the scaffold's test, which has the manifest's example, and indents as Biome would not. */
const MOVE = `import { tasks } from "@shop/db";
import { eq } from "drizzle-orm";
import type { Handler } from "./move.move.contract.js";

export const move: Handler = async ({ db }, { task, delay }) => {
  if (delay.due <= task.due) return { task };
  await db.update(tasks).set(delay).where(eq(tasks.id, task.id));
  return { task: { ...task, ...delay } };
};
`;

describe("a feature in a pnpm workspace", () => {
  it("goes from init to a route that serves, as the manual says", () => {
    const where = project(WORKSPACE, { git: false });
    const answers = scratchFolder("answers");
    writeFiles(answers, { "move.ts": MOVE.replaceAll("  ", "\t") });
    const agentCommand = `cp '${answers}/move.ts' "$MYCELIUM_CELL_FILE"`;
    where.write({ "packages/api/mycelium.local.json": json({ agentCommand }) });
    const pnpm = join(installed({ pnpm: "10.34.10" }), ".bin");
    const env = {
      ...REGISTRY_ENVIRONMENT,
      PATH: [pnpm, process.env.PATH].join(delimiter),
      ANTHROPIC_BASE_URL: where.env.ANTHROPIC_BASE_URL,
      GIT_CONFIG_GLOBAL: join(where.env.HOME, ".gitconfig"),
      XDG_STATE_HOME: scratchFolder("state"),
    };
    const you = reader({ folder: where.root, env });
    const succeeds = (command) => {
      const { printed, status } = you.type(command);
      assert.equal(status, 0, `$ ${command}\n${printed}`);
      return printed;
    };
    const [schema, query, ...steps] = blocksOf("docs/workspace.md");
    for (const block of [schema, query]) you.follow(block);
    succeeds("git init && pnpm install --prefer-offline");
    succeeds("pnpm -F db exec drizzle-kit generate --dialect sqlite --schema src/schema.ts");
    succeeds("pnpm biome check --write && git add -A && git commit -m 'feat: start'");

    for (const block of steps) you.follow(block, where.root);

    succeeds("pnpm vitest run && cd ../.. && pnpm biome check --error-on-warnings && pnpm tsc");
    succeeds("pnpm commitlint --from $(git rev-list --max-parents=0 HEAD)");
    assert.equal(succeeds("git status --porcelain"), "");
    assert.equal(where.read(query.file), query.code);
    assert.equal(where.read("packages/api/src/tasks/move.ts"), MOVE);
  }).timeout(1_800_000);
});
