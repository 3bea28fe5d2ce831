// Kills the resumes of one run, and checks what the last one makes of what is left.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileStore } from "../../src/runtime/halts/file-store.js";
import { readHaltedRun } from "../../src/runtime/halts/halted-run.js";
import { settled } from "../../src/runtime/halts/notes.js";
import { REPOSITORY, scratchFolder } from "./project.js";

const SCRIPT = join(REPOSITORY, "test/support/resuming-process.js");
const EFFECTS = {
  pay: "pay",
  mail: "both mail",
  ship0: "both parcels start",
  ship1: "both parcels start",
  ship2: "both parcels start",
};

/** `kills` are `[moment, signal]`. Gives how many of them came before the run's end. */
export async function killAndResume(store, kills) {
  const folder = scratchFolder();
  const inProcess = async (...args) => {
    const child = spawn(process.execPath, [SCRIPT, folder, store, ...args.map(String)], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
    assert.ok(!status, "the process failed");
    return output ? JSON.parse(output) : {};
  };
  const { id } = await inProcess();
  const isSaved = () => readdirSync(join(folder, "runs")).includes(`${id}.json`);
  const named = new Set();
  let result;
  for (const kill of [...kills, []]) {
    if (!isSaved()) break;
    // What the killed process would have told its caller, the store tells the next.
    for (const { path } of await cutOffIn(folder, id)) named.add(path.join(" "));
    result = await inProcess(id, ...kill);
    assert.equal(result.code, undefined, "a resume was refused");
    if (result.status === "completed") {
      assert.deepEqual(result.data, { n: 3, ok: true, receipt: 7 });
      assert.deepEqual(new Set((result.cutOff ?? []).map(({ path }) => path.join(" "))), named);
    }
  }
  assert.equal(isSaved(), false, `the run did not end: ${result.error?.message}`);

  const log = readFileSync(join(folder, "log"), "utf8").split("\n");
  const story = `${JSON.stringify(kills)}: ${log.join("; ")}`;
  const count = (line) => log.filter((it) => it === line).length;
  for (const [name, path] of Object.entries(EFFECTS)) {
    const [last, finished] = [log.lastIndexOf(`effect ${name}`), log.indexOf(`finished ${name}`)];
    assert.ok(last >= 0, `${name} never ran. ${story}`);
    assert.ok(finished < 0 || last < finished, `${name} ran after it had finished. ${story}`);
    assert.ok(count(`effect ${name}`) === 1 || named.has(path), `${name} is not named. ${story}`);
  }
  const commits = log.filter((line) => line.startsWith("commit"));
  assert.deepEqual(new Set(commits), new Set(["commit debit,credit"]), story);
  assert.ok(commits.length === 1 || named.has("debit"), `a commit is not named. ${story}`);
  return count("signalled");
}

async function cutOffIn(folder, id) {
  const { unfinished } = readHaltedRun(id, await fileStore(join(folder, "runs")).load(id));
  return unfinished ? settled(unfinished).cutOff : [];
}
