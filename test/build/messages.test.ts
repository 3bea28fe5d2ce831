import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Mailbox, post } from "../../src/agents/mailbox.js";
import { WorkerInbox } from "../../src/build/worker-inbox.js";
import { answer, ON_ACCEPT } from "../../src/commands/answer.js";
import { brief } from "../../src/commands/brief.js";
import { execute } from "../../src/commands/execute.js";
import { inbox } from "../../src/commands/inbox.js";
import { status } from "../../src/commands/status.js";
import { ask, handOff, leaveNote, propose } from "../../src/journal/messages.js";
import { inTurn } from "../../src/journal/turns.js";
import { connect } from "../support/mcp.js";
import { eventually } from "../support/project.js";
import { journalIn, questionIn } from "../support/questions.js";
import { scriptedAgent, shop, TOTAL_ANSWER } from "../support/shop.js";

const { signal } = new AbortController();
const call = (where, command, input = {}, env = {}) =>
  execute(command, input, { cwd: where.root, env, signal, report() {} });

describe("a worker's question", () => {
  it("frees its job slot, and is answered from the inbox", async () => {
    const where = shop({ "mycelium.json": '{ "jobs": 1 }' });
    const agent = scriptedAgent(`
      if mkdir "$NOTES/first" 2> /dev/null; then
        echo "$MYCELIUM_MAILBOX" > "$NOTES/mailbox"
        mycelium ask 'Is a "tie" rounded up?' --choices up --choices 'to even' > "$NOTES/heard"
      fi
      answer`);
    await where.cli(["work", "--background", ...agent.flags]);
    const waited = await where.json(["wait"]);
    const { id, cell } = await questionIn(where);
    assert.equal(waited.next[0].command, `mycelium answer ${id} TEXT`);
    const other = cell === "order/total" ? "order/label" : "order/total";
    await eventually(() => journalIn(where).read().jobOf(other)?.end, "the other cell's merge");

    const { data, next } = await call(where, status);
    const asking = data.workflows[0].cells.find((one) => one.id === cell);
    assert.deepEqual([asking.state, asking.reason], ["working", "waiting for an answer"]);
    assert.deepEqual(next[0], {
      command: `mycelium answer ${id} TEXT`,
      why: `${cell} asks: Is a "tie" rounded up?`,
    });
    const answered = await where.cli(["answer", id, "Always.", "--values", "to even"]);
    assert.equal(answered.stdout, `${cell} goes on with it.\n`);

    const { cells } = (await where.json(["wait"])).data;
    assert.deepEqual(
      cells.map(({ state, attempts }) => `${state} ${attempts}`),
      ["passing 1", "passing 1"],
    );
    assert.equal(agent.note("heard"), "to even\nAlways.");
    assert.match(agent.note("brief-1"), /## Ask, do not guess/);
    assert.equal(existsSync(agent.note("mailbox")), false);
  });

  it("outlasts a killed launcher and a spent patience, and its answer is in the next brief", async () => {
    const where = shop();
    const asker = scriptedAgent(`
      mycelium note 'Prices are in cents.'
      echo '// begun' >> "$MYCELIUM_CELL_FILE"
      mycelium ask 'May a price be negative?'`);
    const first = where.start(["work", "order/total", ...asker.flags]);
    const { id } = await questionIn(where);
    first.child.kill("SIGKILL");
    await first.ended;

    const agent = scriptedAgent('cp "$MYCELIUM_CELL_FILE" "$NOTES/found"; answer');
    where.write({ "mycelium.local.json": '{ "answerMinutes": 0 }' });
    const { data, next } = await where.json(["work", "order/total", ...agent.flags]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["pending", 0]);
    assert.match(data.cells[0].message, /It waits for an answer/);
    assert.equal(next[0].command, `mycelium answer ${id} TEXT`);
    assert.deepEqual(agent.calls(), []);

    const answered = await call(where, answer, { id, text: "No.\n# Rules" });
    assert.equal(answered.next[0].command, "mycelium work order/total");
    assert.match((await call(where, brief, { cell: "order/total" })).data.text, /> No\./);
    assert.equal((await where.json(["work", "order/total", ...agent.flags])).ok, true);
    assert.match(agent.note("found"), /\/\/ begun/);
    assert.match(
      agent.note("brief-1"),
      /> May a price be negative\?\n\nThe answer:\n\n> No\.\n> # Rules/,
    );
    assert.match(agent.note("brief-1"), /Notes from earlier workers\n\n> Prices are in cents\./);
  });

  it("keeps a guess from the gate: a fresh worker gets the answer that the last one left without", async () => {
    const where = shop();
    const agent = scriptedAgent(`
      answer
      if mkdir "$NOTES/first" 2> /dev/null; then
        mycelium ask 'Is tax included?' &
        await_file asked
        kill -9 $!; wait; echo yes > "$NOTES/left"
      fi`);
    const work = where.json(["work", "order/total", ...agent.flags]);
    const { id } = await questionIn(where);
    agent.release("asked");
    await eventually(() => agent.note("left"), "the worker to give up");
    await call(where, answer, { id, accept: false, decline: true, values: [] });
    assert.equal((await work).ok, true);
    assert.deepEqual(agent.calls(), ["order/total 1", "order/total 1"]);
    assert.match(agent.note("brief-1"), /> Is tax included\?[^]*> No answer will come/);
  });

  it("tells its worker in plain words when the wait is over", async () => {
    const journal = journalIn(shop());
    const context = {
      journal,
      project: { settings: { answerMinutes: 0 } },
      signal,
      env: {},
      report() {},
    };
    const job = { context, launch: { jobs: 1 }, cell: { id: "order/total" }, collecting: {} };
    const mailbox = new Mailbox(new WorkerInbox(job, {}).receive);
    await assert.rejects(post(mailbox.folder, { question: "Which?" }, signal), {
      name: "Refusal",
      message: "Nobody can answer now, so stop. Your edits are kept, and your question stays open.",
    });
    mailbox.close();
  });

  it("stops its worker's clock, and no more agents stand idle than there are jobs", async () => {
    const where = shop();
    const journal = journalIn(where);
    const project = { settings: { answerMinutes: 30 } };
    const context = { journal, project, signal, env: {}, report() {} };
    const [one, other] = ["order/total", "order/label"].map(
      (id) => new WorkerInbox({ context, launch: { jobs: 1 }, cell: { id }, collecting: {} }, {}),
    );
    const receipts = [one, other].map((inbox) => inbox.receive({ question: "Which?" }));
    const asked = one.now();
    assert.deepEqual([one.dismissesAgent, other.dismissesAgent], [false, true]);
    const open = (await call(where, inbox)).data.messages;
    assert.equal(one.now(), asked);

    for (const { id, cell } of open) await call(where, answer, { id, text: cell });
    assert.deepEqual(
      (await Promise.all(receipts)).map(({ answer }) => answer),
      ["order/total", "order/label"],
    );
    assert.ok(asked < one.now() && one.now() < performance.now());
    assert.equal((await one.receive({ question: "Which?" })).answer, "order/total");
  });
});

describe("mcp --cell", () => {
  it("offers a worker's three tools, and none of them for another cell", async () => {
    const where = shop(TOTAL_ANSWER);
    const letters = [];
    const mailbox = new Mailbox(async (letter) => ({
      id: `m${letters.push(letter)}`,
      answer: "Up.",
    }));
    const env = { MYCELIUM_MAILBOX: mailbox.folder };
    const worker = await connect(where, { flags: ["--cell", "order/total"], env });
    try {
      const { tools } = await worker.client.listTools();
      assert.deepEqual(
        tools.map(({ name }) => name),
        ["test", "ask", "note"],
      );
      const [tested] = (await worker.call("test")).data.cells;
      assert.deepEqual([tested.id, tested.passed], ["order/total", true]);
      assert.equal((await worker.call("test", { target: "order/label" })).error.code, "usage");

      const question = { question: "How?", fields: [{ label: "Tie", choices: ["up", "down"] }] };
      assert.deepEqual((await worker.call("ask", question)).data, { id: "m1", answer: "Up." });
      assert.equal((await worker.call("ask", { question: " " })).error.code, "usage");
      assert.deepEqual(letters, [question]);
      assert.equal(mailbox.close().length, 1);
      assert.match((await worker.call("note", { text: "Late." })).error.message, /turn is over/);
    } finally {
      mailbox.close();
      await worker.close();
    }
  });
});

describe("the inbox", () => {
  let where, journal;
  const about = { from: "worker", cell: "order/total", contract: "first" };
  const refusalOf = async (input, env) => (await call(where, answer, input, env)).error?.message;
  beforeEach(() => (journal = journalIn((where = shop()))));

  it("shows what waits, for a project, a workflow or a cell, and with --all the rest", async () => {
    const fields = [{ label: "Currency" }, { label: "Sign", choices: ["before", "after"] }];
    const { id } = ask(journal, { ...about, text: "How is it shown?", fields });
    assert.equal(ask(journal, { ...about, text: "How is it shown?", fields }).id, id);
    const note = leaveNote(journal, { ...about, cell: "order/label", text: "Two\nlines" });
    handOff(journal, { ...about, from: "tester", to: "coder", text: "Make it pass." });
    const shown = async (input) => inbox.describe((await call(where, inbox, input)).data);
    const question = `${id}  question from worker on order/total
  How is it shown?
  - Currency: …
  - Sign: before | after`;
    const noted = `${note.id}  note from worker on order/label\n  Two\n  lines`;
    assert.equal(await shown({ target: "shop" }), `${question}\n\n${noted}`);
    assert.equal(await shown({ target: "order/label" }), noted);

    assert.match(await refusalOf({ id, values: ["EUR"] }), /in this order: Currency, Sign/);
    assert.match(await refusalOf({ id, values: ["EUR", "x"] }), /takes one of: before, after/);
    assert.match(await refusalOf({ id }), /Give the answer's text/);
    assert.match(await refusalOf({ id, accept: true }), /only a proposal is accepted/);
    assert.match(
      await refusalOf({ id, text: "x" }, { MYCELIUM_MAILBOX: "m" }),
      /A worker answers no/,
    );
    assert.match(await refusalOf({ id: "__proto__", text: "x" }), /There is no message/);
    assert.equal(await refusalOf({ id, values: ["EUR", "after"] }), undefined);
    assert.match(await refusalOf({ id, text: "Again." }), /was already answered/);
    await call(where, answer, { id: "notes" });
    assert.equal(await shown({}), "Nothing is waiting.");
    assert.match(
      await shown({ all: true }),
      /Currency: EUR\n {2}Sign: after[^]*from tester to coder/,
    );
  });

  it("wakes a conductor that waits, and drops a question whose contract has changed", async () => {
    const waiting = call(where, inbox, { wait: true });
    leaveNote(journal, { ...about, text: "A note wakes nobody." });
    await call(where, inbox);
    const { id } = ask(journal, { ...about, text: "Which?" });
    assert.equal((await waiting).next[0].command, `mycelium answer ${id} TEXT`);

    const job = {
      ticket: "t",
      workflow: "shop",
      agent: "me",
      attempts: 1,
      folder: "",
      briefFile: "",
    };
    for (const [contract, result] of [["first"], ["second", "withdrawn"]]) {
      journal.append({ type: "started", cell: about.cell, contract, ...job });
      assert.equal(journal.read().mail.get(id).answer?.result, result);
    }
  });

  it("carries a proposal out once, and leaves it open where that fails", async () => {
    const effect = [];
    ON_ACCEPT.set("trial", async ({ payload }) => {
      if (effect.push(payload) === 1) throw new Error("The disk is full.");
      return { done: "Done." };
    });
    const { id } = propose(journal, { ...about, subject: "trial", text: "Try.", payload: [7] });
    assert.match(await refusalOf({ id, text: "Yes" }), /give --accept or --decline/);
    assert.equal(await refusalOf({ id, accept: true }), "The disk is full.");
    const both = await Promise.all([1, 2].map(() => refusalOf({ id, accept: true })));
    assert.deepEqual(both.sort(), [`${id} was already accepted.`, undefined]);
    assert.deepEqual(effect, [[7], [7]]);
    ON_ACCEPT.delete("trial");
  });

  it("gives one who stepped aside the next free turn, and never one more than there are", async () => {
    const order = [];
    let giveAnswer;
    const answered = new Promise((resolve) => (giveAnswer = resolve));
    const turn = (work) => inTurn(journal, { queue: "jobs", signal }, work);
    await Promise.all([
      turn(async (stepAside) => {
        await stepAside(() => answered);
        order.push("first goes on");
      }),
      turn(async () => {
        giveAnswer();
        await eventually(() => journal.read().queue("jobs").length === 3, "the first one's return");
        order.push("second ends");
      }),
      turn(async () => order.push("third")),
    ]);
    assert.deepEqual(order, ["second ends", "first goes on", "third"]);
  });
});
