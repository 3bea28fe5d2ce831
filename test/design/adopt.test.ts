import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { namesThatLeadOutside } from "../../src/design/adopt/outside.js";
import { project } from "../support/project.js";

const SOURCE = "src/articles/queries.ts";
const QUERIES = `import { db, type Db } from "../db.js";

export interface Article { slug: string; views: number }

/**
 * The most read first.
 * @param least - the fewest views
 */
export function popular(articles: Article[], least: number, { limit = 3 }: { limit?: number } = {}) {
  return articles.filter((it) => it.views >= least).slice(0, limit);
}
export const find = async (db: Db, slug: string) => (slug === "" ? null : db.find(slug));
export async function viewsOf(slug: string) {
  return (await db.find(slug))?.views ?? 0;
}
export const first = (...names: string[]) => names[0].toUpperCase();
export const each = (list: number[], visit: (n: number) => void) => list.forEach(visit);
export const unrelated = () => Date.now() + 1;
`;
const FILES = {
  "package.json": '{ "type": "module" }',
  "mycelium.json": "{}",
  [SOURCE]: QUERIES,
  "src/db.ts": `import { appendFileSync } from "node:fs";
import type { Article } from "./articles/queries.js";
export interface Db { find(slug: string): Promise<Article | null> }
export const db: Db = {
  async find(slug) {
    appendFileSync(new URL("../touched", import.meta.url), slug);
    return { slug, views: 7 };
  },
};
`,
};
const FAKES = `export const fakes = {
  db: () => ({ find: async (slug) => (slug === "news" ? { slug, views: 2 } : null) }),
};
`;

describe("adopt", function () {
  this.timeout(180_000);

  it("infers contracts that the gate judges, and leaves the file and the real database alone", async () => {
    const where = project(FILES);
    const cells = {};
    for (const name of ["popular", "find", "viewsOf", "first"]) {
      const { data, error } = await where.json(["adopt", `${SOURCE}#${name}`]);
      assert.equal(error, undefined);
      cells[name] = parse(where.read(data.manifest));
    }
    assert.deepEqual(cells.popular.schemas, { Article: { $from: `${SOURCE}#Article` } });
    assert.deepEqual(cells.popular.cells.start, {
      id: "articles/popular",
      doc: "The most read first.",
      impl: `${SOURCE}#popular`,
      args: ["articles", "least", { limit: "limit" }],
      returns: "result",
      schema: {
        input: {
          articles: "Article[]",
          least: 'number & Doc<"the fewest views">',
          "limit?": "number",
        },
        output: { result: "Article[]" },
      },
    });
    const { requires, schema } = cells.find.cells.start;
    assert.deepEqual([requires, schema.output], [["db"], { article: "Article | null" }]);
    assert.deepEqual(cells.viewsOf.cells.start.fakes, ["db"]);

    where.write({ "test/resources.ts": FAKES });
    const verdicts = (await where.json(["test"])).data.cells;
    const of = (name) => verdicts.find(({ id }) => id === `articles/${name}`);
    assert.deepEqual(
      ["popular", "find", "views-of"].map((name) => of(name).failure),
      [undefined, undefined, undefined],
    );
    assert.deepEqual(
      [of("first").failure.check, of("first").failure.input],
      ["throws", "{ names: [] }"],
    );
    // Two of `??`, two of the 0 and one of `find`. The rest of the file has none.
    assert.equal(of("views-of").evidence.mutants, 5);
    assert.deepEqual([where.read(SOURCE), where.has("touched")], [QUERIES, false]);

    const { stdout } = await where.cli(["run", "views-of", "--data", '{"slug":"a"}']);
    assert.match(stdout, /result"?: 7/);
  });

  it("says why a function can have no contract, and writes nothing", async () => {
    const where = project(FILES);
    for (const [wish, expected] of [
      [`${SOURCE}#each`, /its parameter visit is .* which JSON cannot hold/],
      [`${SOURCE}#fnid`, /no export fnid\. Did you mean .*#find\?/],
      ["../other.ts#find", /outside the project/],
    ]) {
      const { status, error } = await where.json(["adopt", wish]);
      assert.equal(status, 2);
      assert.match(error.message, expected);
    }
    assert.equal(where.git("status", "--short"), "");
  });

  it("finds what leads outside, however it is imported", () => {
    const { root, write } = project(
      {
        "db/client.ts": `import { drizzle } from "drizzle-orm/node-postgres";\nconst made = drizzle("");\nexport { made as orm };`,
        "db/tables.ts": `import { pgTable } from "drizzle-orm/pg-core";\nexport const users = pgTable("users", {});`,
        "db/index.ts": `export * from "./client.js";\nexport { users } from "./tables.js";`,
        "users.ts": `import { orm } from "./db/index.js";\nexport const load = () => orm.select();\nexport const tidy = (s) => s.trim();`,
        "db/package.json": '{ "exports": "./index.ts" }',
        "node_modules/@shop/.keep": "",
        "odd.ts": `export { a } from "doorbell";\nexport const b = globalThis.bell, c = () => import("doorbell");\nexport const d = 1;\nexport * from "doorbell";`,
        "old.cjs": `exports.send = require("doorbell").ring;`,
      },
      { git: false },
    );
    symlinkSync("../../db", join(root, "node_modules/@shop/db"));
    for (const [code, expected] of [
      [
        `import { sql } from "drizzle-orm"; import { orm, users } from "./db/index.js"; export const f = () => orm.select(sql).from(users);`,
        ["orm"],
      ],
      [`import { load, tidy } from "./users.js"; export const f = () => tidy(load());`, ["load"]],
      [`import * as all from "./users.js"; export const f = () => all.load();`, ["all"]],
      [
        `import pg from "pg"; const main = new pg.Pool(); const ask = () => main.query(); export const f = () => ask();`,
        ["main"],
      ],
      [
        `import { rm } from "node:fs/promises"; export const f = (p) => rm(p).then(() => fetch(p));`,
        ["rm", "fetch"],
      ],
      [`import { Pool } from "pg"; export const f = (db: Pool) => db.query();`, []],
      [`import { ring } from "doorbell"; export const f = () => ring();`, ["ring"]],
      [
        `import { Bell } from "doorbell"; const front = new Bell(); export const f = () => front.ring();`,
        ["front"],
      ],
      [
        `import { open } from "doorbell"; let it; export function start() { it = open(); } export const f = () => it.ring();`,
        ["it"],
      ],
      [
        `import { z } from "zod"; import { RingError } from "doorbell"; export const f = () => new RingError(z.int());`,
        [],
      ],
      [
        `import { orm, users } from "@shop/db"; export const f = () => orm.select().from(users);`,
        ["orm"],
      ],
      [
        `import { a, b, c, d, e } from "./odd.js"; export const f = () => [a, b, c(), d, e];`,
        ["a", "b", "c", "e"],
      ],
      [`import { send } from "./old.cjs"; export const f = () => send();`, ["send"]],
    ]) {
      write({ "f.ts": code });
      assert.deepEqual(namesThatLeadOutside(join(root, "f.ts"), "f"), expected, code);
    }
  });
});
