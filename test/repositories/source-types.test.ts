import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { project } from "../support/project.js";
import { errorsOf, typeOf, workflowNaming } from "../support/source-types.js";
import { install } from "./tools.js";

const LIBRARIES = {
  zod: "4",
  "drizzle-orm": "latest",
  "drizzle-zod": "latest",
  "@types/node": "20",
};

const SCHEMA = `import { integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { createInsertSchema } from "drizzle-zod";
export const tasks = pgTable("tasks", {
  id: integer().primaryKey(),
  state: text({ enum: ["open", "done"] }).notNull(),
  due: timestamp().notNull(),
  doneAt: timestamp(),
});
export type Task = typeof tasks.$inferSelect;
export const newTask = createInsertSchema(tasks).pick({ due: true });
`;
const WORKFLOW = `id: tasks
schemas:
  Task: { $from: "../db/src/schema.ts#Task" }
  NewTask: { $from: "@shop/db#newTask" }
input-schema: { draft: NewTask }
cells:
  start:
    id: tasks/create
    doc: Makes the open task 1, which is due when the draft is.
    schema:
      input: { draft: NewTask }
      output: { task: Task }
    ensures: [output.task.due === input.draft.due]
    examples:
      - input: { draft: { due: "2030-01-02T03:04:05Z" } }
        output: { task: { id: 1, state: open, due: "2030-01-02T03:04:05Z", doneAt: null } }
pipeline: [start]
`;
const CELL = `import type { Handler } from "./create.contract.js";
const create: Handler = (_resources, { draft }) => ({
  task: { id: 1, state: "open", due: new Date(draft.due.getTime()), doneAt: null },
});
export default create;
`;

describe("contracts from the project's own types", function () {
  this.timeout(600_000);

  for (const typescript of ["5", "6", "7"]) {
    it(`take a drizzle row of a sibling package from work to a run, on TypeScript ${typescript}`, async () => {
      const compilerOptions = {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: "nodenext",
        types: ["node"],
      };
      const where = project({
        ".gitignore": "node_modules\n.mycelium\n",
        "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
        "packages/db/package.json": JSON.stringify({
          name: "@shop/db",
          type: "module",
          exports: "./src/schema.ts",
        }),
        "packages/db/src/schema.ts": SCHEMA,
        "packages/api/package.json": JSON.stringify({
          name: "api",
          type: "module",
          dependencies: { "@shop/db": "*" },
        }),
        "packages/api/tsconfig.json": JSON.stringify({ compilerOptions }),
        "packages/api/workflows/tasks.yaml": WORKFLOW,
        "agent.mjs": `import { writeFileSync } from "node:fs";\nwriteFileSync(process.env.MYCELIUM_CELL_FILE, ${JSON.stringify(CELL)});`,
      });
      install(where, { ...LIBRARIES, typescript });
      mkdirSync(where.path("node_modules/@shop"));
      symlinkSync("../../packages/db", where.path("node_modules/@shop/db"));
      const cwd = where.path("packages/api");
      const succeeds = async (...args) => {
        const result = await where.json(args, { cwd });
        assert.equal(result.status, 0, JSON.stringify(result, null, 2));
        return result.data;
      };

      await succeeds("scaffold");
      assert.match(
        where.read("packages/api/src/cells/tasks/create.contract.ts"),
        /import type \{ Task, newTask \} from "@shop\/db";/,
      );
      await succeeds("work", "--commit", "--agent-command", `node ${where.path("agent.mjs")}`);
      await succeeds("land");
      const tsc = spawnSync(process.execPath, [where.path("node_modules/typescript/bin/tsc")], {
        cwd,
        encoding: "utf8",
      });
      assert.deepEqual([tsc.stdout, tsc.status], ["", 0]);
      const run = await succeeds("run", "tasks", "--data", '{"draft":{"due":"2031-01-01"}}');
      assert.equal(run.data.task.due, "2031-01-01T00:00:00.000Z");

      where.write({ "packages/db/src/schema.ts": SCHEMA.replace("doneAt", "closedAt") });
      assert.match(errorsOf({ root: cwd })[0], /^..\/db\/src\/schema.ts has changed/);
    });
  }

  it("come from zod 3.25, zod mini, @hono/zod-openapi and ArkType", async () => {
    const object = (z) => `${z}.object({ at: ${z}.date(), id: ${z}.uuid() })`;
    const where = project(
      {
        ...workflowNaming(...["old", "mini", "open", "ark"].map((name) => `schemas.ts#${name}`)),
        "schemas.ts": `import { z as o } from "@hono/zod-openapi";
import { type } from "arktype";
import * as m from "zod/mini";
import { z } from "old-zod";
export const old = z.object({ at: z.date(), id: z.string().uuid() });
export const mini = ${object("m")};
export const open = ${object("o")}.openapi("Task", { example: { at: new Date(), id: "1" } });
export const ark = type({ at: "Date", id: "string.uuid" });`,
      },
      { git: false },
    );
    install(where, {
      zod: "4",
      "old-zod": "npm:zod@3.25",
      "@hono/zod-openapi": "latest",
      hono: "latest",
      arktype: "2",
    });
    assert.deepEqual((await where.json(["types"])).findings, []);
    for (const name of ["old", "mini", "open", "ark"]) {
      assert.deepEqual(typeOf(where, `schemas.ts#${name}`), ["{ at: Date; id: uuid }"], name);
    }
  });
});
