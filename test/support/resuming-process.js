// Resumes a run on the built library, and signals itself at one of the moments that it passes.
// Arguments: a folder, the kind of store, and for a resume the run's id, the moment and the signal.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { compile, fileStore } from "../../dist/library/index.js";

const [folder, kind, id, moment, signal] = process.argv.slice(2);
const log = (line) => appendFileSync(join(folder, "log"), `${line}\n`);

let left = Number(moment);
/** A kill that is a little late falls wherever the process has got to, as in a write. */
function pass() {
  if (--left !== 0) return;
  log("signalled");
  if (signal === "late") setTimeout(() => process.kill(process.pid, "SIGKILL"), 1);
  else process.kill(process.pid, signal);
}

const cell = (name, input = {}, output = {}, more = {}) => ({
  id: `t/${name}`,
  doc: "A cell",
  schema: { input, output },
  ...more,
});
const requires = ["db"];
const main = {
  id: "main",
  "input-schema": { n: "int" },
  cells: {
    start: cell("ask", {}, {}, { resume: { ok: "boolean" } }),
    debit: cell("debit", {}, {}, { requires }),
    pay: cell("pay", {}, { receipt: "int" }),
    parcels: "parcels",
    mail: cell("mail", { receipt: "int" }),
    credit: cell("credit", {}, {}, { requires }),
  },
  joins: { both: { cells: ["parcels", "mail"] } },
  edges: {
    start: "debit",
    debit: "pay",
    pay: "both",
    both: { done: "credit", failure: "error" },
    credit: "end",
  },
};
const parcels = {
  id: "parcels",
  schema: { input: { n: "int" }, output: { n: "int" } },
  cells: { start: cell("ship", { n: "int" }, { n: "int" }) },
  edges: { start: { again: "start", default: "end" } },
  dispatches: { start: { again: "data.n < 3" } },
};

const effect =
  (name, output = () => ({})) =>
  async ({ db }, data) => {
    pass();
    await delay(1);
    if (db) db.push(name);
    else log(`effect ${name}${data.n ?? ""}`);
    pass();
    return output(data);
  };
const cells = {
  "t/ask": () => ({}),
  "t/debit": effect("debit"),
  "t/pay": effect("pay", () => ({ receipt: 7 })),
  "t/ship": effect("ship", ({ n }) => ({ n: n + 1 })),
  "t/mail": effect("mail"),
  "t/credit": effect("credit"),
};
const db = {
  lifetime: "run",
  open: () => [],
  close(writes, outcome) {
    pass();
    if (outcome !== "failed" && writes.length > 0) log(`commit ${writes.join()}`);
    pass();
  },
};

const files = fileStore(join(folder, "runs"));
const passing = Object.entries(files).map(([name, method]) => [
  name,
  async (...given) => (pass(), await method(...given).finally(pass)),
]);
const store = { ...Object.fromEntries(passing), ...(kind === "plain" && { append: undefined }) };
const manifests = Object.fromEntries(
  [main, parcels].map((it) => [`workflows/${it.id}.json`, JSON.stringify(it)]),
);
const flow = compile("main", { manifests, cells, resources: { db }, store });

const stop = new AbortController();
process.on("SIGTERM", () => stop.abort());
const onStep = ({ id: step, status, changes }) => {
  if (status === "completed" && step?.startsWith("t/")) {
    log(`finished ${step.slice(2)}${changes.n ? changes.n - 1 : ""}`);
  }
  pass();
};
const result = await (id
  ? flow.resume(id, { ok: true }, { signal: stop.signal, onStep }).catch(({ code }) => ({ code }))
  : flow.run({ n: 0 }));
console.log(JSON.stringify(result));
