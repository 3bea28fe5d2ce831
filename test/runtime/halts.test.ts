import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileStore, memoryStore } from "../../src/runtime/index.js";
import { scratchFolder } from "../support/project.js";
import { cell, nothing, route, single, throwing, workflow } from "./workflows.js";

const ASK = cell("ask", "{}", "{:question :string}", ":resume {:approved :boolean}");
const approval = (pay = "{:question :string}") => `
  :cells {:start ${ASK} :pay ${cell("pay", pay, "{:paid :boolean}")}}
  :edges {:start {:yes :pay :default :error} :pay :end}
  :dispatches {:start [[:yes :approved]]}`;
const cells = { ask: () => ({ question: "Pay?" }), pay: () => ({ paid: true }) };
const halting = () => ({ "mycelium/halt": "later" });

describe("halt and resume", () => {
  it("waits for the :resume data, routes on it, and does not run the cell again", async () => {
    const store = memoryStore();
    const halted = await workflow(approval(), cells, { store }).run({});
    assert.deepEqual([halted.status, halted.data], ["halted", { question: "Pay?" }]);
    assert.deepEqual(halted.waiting[0].keys, ["approved"]);
    const later = workflow(approval(), { ...cells, ask: assert.fail }, { store });
    const run = await later.resume(halted.id, { approved: true });
    assert.deepEqual([run.id, route(run)], [halted.id, "start:yes pay"]);
    assert.deepEqual(run.data, { question: "Pay?", approved: true, paid: true });
    await assert.rejects(later.resume(halted.id, { approved: true }), { code: "unknown-run" });
  });

  it("refuses bad resume input, and stays halted", async () => {
    const flow = workflow(approval(), cells);
    const { id } = await flow.run({});
    await assert.rejects(flow.resume(id, { approved: "y" }), {
      code: "bad-input",
      message: /:approved is "y"/,
    });
    await assert.rejects(flow.resume(id, { approved: true, paid: true }), /:paid is not declared/);
    assert.equal((await flow.resume(id, { approved: false })).error.kind, "error-edge");
  });

  it("goes on along the edge after mycelium/halt", async () => {
    const flow = workflow(`:cells {:start ${cell("a")}} :edges {:start {:l :error :r :end}}`, {
      a: () => ({ ...halting(), "mycelium/transition": "r" }),
    });
    const { id, waiting, data } = await flow.run({});
    assert.deepEqual([waiting[0].reason, data], ["later", {}]);
    assert.equal(route(await flow.resume(id)), "start:r");
  });

  it("runs the cell again after an edge to :halt, with what the resume adds", async () => {
    const flow = workflow(
      `:cells {:start ${cell("a", "[:map [:code {:optional true} :int]]")}} :edges {:start {:wait :halt :go :end}}`,
      { a: (_, { code }) => ({ "mycelium/transition": code ? "go" : "wait" }) },
    );
    const { id } = await flow.run({});
    assert.equal((await flow.resume(id)).status, "halted");
    await assert.rejects(flow.resume(id, { code: "x" }), { code: "bad-input" });
    assert.equal(route(await flow.resume(id, { code: 1 })), "start:wait start:wait start:go");
  });

  it("halts inside a workflow inside a join, and keeps what the other member gave", async () => {
    let calls = 0;
    const flow = workflow(
      `:cells {:start ${cell("start")} :count ${cell("count", "{}", "{:calls :int}")} :sub :child}
       :joins {:both {:cells [:sub :count]}} :edges {:start :both :both {:done :end :failure :error}}`,
      { ...cells, start: nothing, count: () => ({ calls: ++calls }) },
      { others: { child: `:schema {:input {} :output {:paid :boolean}} ${approval()}` } },
    );
    const { id, waiting } = await flow.run({});
    assert.deepEqual(waiting[0].path, ["both", "sub", "start"]);
    const run = await flow.resume(id, { approved: true });
    assert.deepEqual([run.data, route(run)], [{ paid: true, calls: 1 }, "start both:done"]);
    assert.equal(route({ trace: run.trace[1].steps[0].steps }), "start:yes pay");
  });

  it("says why a saved run does not fit a manifest that changed", async () => {
    const store = memoryStore();
    const { id } = await workflow(approval(), cells, { store }).run({});
    const stricter = workflow(
      `:input-schema {:iban :string} ${approval("{:iban :string}")}`,
      cells,
      { store },
    );
    await assert.rejects(stricter.resume(id, { approved: true }), {
      code: "changed-workflow",
      message: /:pay could not take its input: :iban is missing/,
    });
    const looser = workflow(approval("{}"), cells, { store });
    assert.equal((await looser.resume(id, { approved: true })).status, "completed");
  });

  it("refuses, by key, a value that JSON would not keep", async () => {
    const result = { ...halting(), when: { at: new Date() }, n: NaN, fine: [1] };
    const { error } = await single("{}", "{:when :any :n :any :fine :any}", () => result).run({});
    assert.deepEqual([error.kind, error.keys], ["not-saved", ["when", "n"]]);
    assert.match(error.message, /:when holds an instance of Date/);
  });

  it("stays halted where the resume is cancelled before it begins", async () => {
    const flow = single("{}", "{}", halting);
    const { id } = await flow.run({});
    assert.equal(
      (await flow.resume(id, {}, { signal: AbortSignal.abort() })).error.kind,
      "cancelled",
    );
    assert.equal((await flow.resume(id)).status, "completed");
  });

  it("stays halted where a resource does not open for the resume", async () => {
    const opens = [nothing, throwing("down"), nothing];
    const resources = { db: { lifetime: "run", open: () => opens.shift()() } };
    const flow = single("{}", "{}", halting, { more: ":requires [:db]", resources });
    const { id } = await flow.run({});
    assert.equal((await flow.resume(id)).error.kind, "resource");
    assert.equal((await flow.resume(id)).status, "completed");
  });
});

for (const [name, makeStore] of Object.entries({
  memory: memoryStore,
  file: () => fileStore(scratchFolder()),
})) {
  describe(`the ${name} store`, () => {
    it("lets one of many resumes at once win", async () => {
      const flow = single("{}", "{}", halting, { store: makeStore() });
      const { id } = await flow.run({});
      const resumes = await Promise.allSettled(Array.from({ length: 8 }, () => flow.resume(id)));
      const losers = resumes.filter(({ status }) => status === "rejected");
      assert.deepEqual(
        losers.map(({ reason }) => reason.name),
        Array(7).fill("ResumeError"),
      );
    });

    it("grants no claim on a revision that is not the latest", async () => {
      const store = makeStore();
      const run = { version: 1, id: "r", workflow: "w", revision: 1, position: {} };
      await store.save(run);
      assert.equal(await store.claim("r", 1), true);
      await store.save({ ...run, revision: 2 });
      assert.deepEqual([await store.claim("r", 1), await store.claim("r", 2)], [false, true]);
      await store.remove("r");
      assert.deepEqual([await store.load("r"), await store.claim("r", 2)], [undefined, false]);
    });
  });
}

describe("a halted run's file", () => {
  it("is gone once the run has ended", async () => {
    const folder = join(scratchFolder(), "runs");
    const flow = single("{}", "{}", halting, { store: fileStore(folder) });
    await flow.resume((await flow.run({})).id);
    assert.deepEqual(readdirSync(folder), [".gitignore"]);
  });

  it("is refused when it is damaged, newer or outside the folder", async () => {
    const folder = scratchFolder();
    const flow = single("{}", "{}", halting, { store: fileStore(folder) });
    for (const [text, code] of [
      ["{", "unreadable"],
      ["null", "unreadable"],
      [`{"version":1}`, "unreadable"],
      [`{"version":3}`, "newer-format"],
    ]) {
      writeFileSync(join(folder, "r.json"), text);
      await assert.rejects(flow.resume("r"), { code });
    }
    await assert.rejects(flow.resume("../folder/r"), { code: "unknown-run" });
  });
});
