// What each release promised. Its folder holds its public names, and files that it wrote.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import packageJson from "../../package.json" with { type: "json" };
import { publicSurface } from "../../scripts/surface.js";
import { eventSchema } from "../../src/journal/events.js";
import { project, REPOSITORY } from "../support/project.js";

const RELEASES = join(REPOSITORY, "test/fixtures/releases");
const JOURNAL = ".git/mycelium/journal.jsonl";

/** A project as that release left it. What git would not keep for us lies in folders of other names. */
function projectOf(release) {
  const where = project({}, { from: join(RELEASES, release, "project") });
  cpSync(join(RELEASES, release, "git"), where.path(".git/mycelium"), { recursive: true });
  cpSync(join(RELEASES, release, "state"), where.path(".mycelium"), { recursive: true });
  return where;
}

const haltedRunIn = (where) => readdirSync(where.path(".mycelium/runs"))[0].replace(".json", "");

for (const release of readdirSync(RELEASES)) {
  describe(`what ${release} promised`, () => {
    let where;
    before(() => (where = projectOf(release)));

    it("every public name is still there", () => {
      const now = new Set(publicSurface());
      const then = readFileSync(join(RELEASES, release, "surface.txt"), "utf8")
        .trim()
        .split(/\r?\n/);
      assert.deepEqual(
        then.filter((name) => !now.has(name)),
        [],
      );
    });

    it("its manifests and settings are read, and its verified cells are not stale", async () => {
      const { data, warnings } = await where.json(["status"]);
      const states = data.workflows.flatMap(({ file, errors, cells }) =>
        cells.map(({ id, state, files }) => `${file} ${errors} ${id} ${state} ${files.test}`),
      );
      assert.deepEqual(
        [warnings, states],
        [
          undefined,
          [
            "workflows/approval.yaml 0 order/approve passing spec/order/approve.test.ts",
            "workflows/post.json 0 post/fee passing spec/post/fee.test.ts",
            "workflows/shop.edn 0 order/total passing spec/order/total.test.ts",
            "workflows/shop.edn 0 order/label failing spec/order/label.test.ts",
          ],
        ],
      );
    });

    it("its journal is read, to the last field", async () => {
      for (const line of where.read(JOURNAL).split(/\r?\n/).filter(Boolean)) {
        const event = JSON.parse(line);
        assert.deepEqual({ ...eventSchema.parse(event), version: 1, at: event.at }, event);
      }
      const { text } = (await where.json(["brief", "order/total"])).data;
      assert.match(text, /Is a tie rounded up\?[^]*To even\./);
    });

    it("its halted run is in the history, and resumes", async () => {
      const id = haltedRunIn(where);
      assert.equal((await where.json(["history", id])).data.report.status, "halted");
      const { data } = await where.json(["resume", id, "--data", '{"approved": true}']);
      assert.deepEqual(
        [data.status, data.data],
        ["completed", { total: 250, note: "250 is due", approved: true }],
      );
    });

    it("its proposal can be accepted", async () => {
      assert.equal((await where.json(["accept", "1"])).ok, true);
      assert.match(where.read("workflows/shop.edn"), /:order\/tax/);
    });
  });
}

describe("a file from a later release", () => {
  const later = (text) => text.replace(/("version": ?|mycelium\/format"?:? )1/, "$1999");

  it("is refused by name, and left as it is", async () => {
    const where = projectOf(packageJson.version);
    const id = haltedRunIn(where);
    const uses = [
      ["workflows/shop.edn", ["work", "shop", "--agent", "me", "--commit"], /shop\.edn/],
      [
        "workflows/approval.yaml",
        ["convert", "workflows/approval.yaml", "--to", "edn", "--write"],
        /approval\.yaml/,
      ],
      ["mycelium.json", ["init"], /mycelium\.json/],
      [JOURNAL, ["test"], /journal\.jsonl/],
      [`.mycelium/runs/${id}.json`, ["resume", id], new RegExp(id)],
      [".git/mycelium/proposals/1.json", ["decline", "1"], /1\.json/],
    ];
    for (const [file, args, name] of uses) {
      const text = where.read(file);
      where.write({ [file]: later(text) });
      const { ok, error, findings } = await where.json(args);
      const refusal = JSON.stringify(error ?? findings);
      assert.equal(ok, false, file);
      assert.match(refusal, /newer-format.*Update Mycelium.* 999/, file);
      assert.match(refusal, name);
      assert.equal(where.read(file), later(text));
      where.write({ [file]: text });
    }
  });
});
