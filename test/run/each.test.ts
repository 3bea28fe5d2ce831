import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeRun } from "../../src/commands/shared/run-report.js";
import { abridgedReport } from "../../src/run/abridge.js";
import { outcomeOf } from "../support/in-process.js";
import { LINES } from "../support/lines.js";
import { project } from "../support/project.js";

describe("a list in a run from the command line", () => {
  it("shows the item that failed, and replays that one or any other", async () => {
    const files = {
      ...LINES,
      "package.json": '{ "type": "module" }',
      "src/cells/line/price.ts": `export default async (_, { line }) => {
        if (line.count === 20) await new Promise((_, no) => setTimeout(no, 20, new Error("too many")));
        return { cents: line.count * 100 } };`,
      "src/cells/order/sum.ts": "export default () => ({ total: 0 });",
    };
    const made = project(files, { git: false });
    const lines = Array.from({ length: 30 }, (_, count) => ({ count }));
    const data = JSON.stringify({ lines, currency: "usd" });
    const { data: report } = await outcomeOf(made, "run", { workflow: "order", data });
    assert.match(describeRun(report), /✓ start\[9\].*\n {2}✗ start\[20\].*\n {2}… 19 more items/);
    assert.equal(report.blame.id, "line/price");
    const replay = async (cell) => (await outcomeOf(made, "replay", { run: "last", cell })).data;
    assert.deepEqual((await replay("line/price")).input.line, { count: 20 });
    assert.deepEqual((await replay("start[3]")).output, { cents: 300 });
  });

  it("runs only the item that was cut off again, after its resume is killed", async () => {
    const files = {
      "package.json": '{ "type": "module" }',
      "workflows/mail.yaml": `input-schema: { ns: "int[]" }
cells:
  start: { id: ask, schema: {}, resume: {} }
  all: { id: send, each: { of: ns, as: n, into: sent }, schema: { input: { n: int } } }
pipeline: [start, all]`,
      "src/cells/ask.ts": "export default () => ({});",
      "src/cells/send.ts": `import { appendFileSync, readFileSync } from "node:fs";
        export default (_, { n }) => {
          appendFileSync("sent.txt", String(n));
          if (readFileSync("sent.txt", "utf8") === "012") process.kill(process.pid, "SIGKILL") };`,
    };
    const made = project(files, { git: false });
    const { id } = (await outcomeOf(made, "run", { workflow: "mail", data: '{"ns":[0,1,2,3]}' }))
      .data;
    await made.cli(["resume", id]);
    const { data } = await outcomeOf(made, "resume", { id });
    assert.deepEqual([data.status, data.cutOff[0].path], ["completed", ["all", "2"]]);
    assert.equal(readFileSync(join(made.root, "sent.txt"), "utf8"), "01223");
  });

  it("leaves room in a short report for the steps before it", () => {
    const step = (path, steps) => ({
      cell: path[0],
      path,
      status: "completed",
      ms: 0,
      changes: {},
      steps,
    });
    const items = Array.from({ length: 10_000 }, (_, n) => step(["all", `${n}`]));
    const report = { id: "1", workflow: "w", status: "completed", data: {} };
    const short = abridgedReport(
      { ...report, trace: [step(["start"]), step(["all"], items)] },
      30_000,
    );
    assert.deepEqual(
      short.trace.map(({ steps }) => steps?.length),
      [undefined, 100],
    );
    assert.match(describeRun(short), /… 9,990 more items/);
  });
});
