// What a cell costs from launch to merge, with an agent that takes no time, and what a launcher costs that only waits.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Journal } from "../src/journal/journal.js";
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { shellWord } from "../src/system/shell-word.js";
import { CELLS_A_COPY, CLI, Copies, COPIES, type Timing } from "./support/copies.js";
import { report } from "./support/figures.js";

/** Those of `place-order`, with its three helpers. */
const ORDER_CELLS = 26;
const MOST_COPIES = 8;
const WAIT_SECONDS = 20;
/** Loaded into the launcher, so that it tells its CPU time when it is asked. */
const METER = `data:text/javascript,process.on("message", () => process.send(process.cpuUsage()))`;

/** From a cold start: no worktree, clean checkout or type checker is there beforehand. */
function costOfACell(copies: number): Promise<Timing> {
  return withScratchFolder((home) => {
    const answers = join(home, "answers");
    const project = new Copies(home, copies, { answers, isOrdersOnly: true });
    const agent = `for f in "$MYCELIUM_CELL_FILE" "$MYCELIUM_TEST_FILE"; do cp ${shellWord(answers)}/"$f" "$f"; done`;
    const all = project.mycelium("work", "--jobs=2", "--attempts=1", `--agent-command=${agent}`);
    const cells = copies * ORDER_CELLS;
    const cost = { seconds: all.seconds / cells, cpuSeconds: all.cpuSeconds / cells };
    report({ name: `${cells} cells: a cell`, value: cost.seconds, unit: "s" });
    report({ name: `${cells} cells: a cell, CPU`, value: cost.cpuSeconds, unit: "s" });
    return Promise.resolve(cost);
  });
}

/** The share of a core that a launcher takes while two agents do nothing, and all other cells are queued. */
function costOfWaiting(): Promise<number> {
  return withScratchFolder(async (home) => {
    const { root, env } = new Copies(home, COPIES, { answers: join(home, "answers") });
    const words = ["--import", METER, CLI, "work", "--jobs=2", "--agent-command=sleep 900"];
    const launcher = spawn(process.execPath, words, {
      cwd: root,
      env,
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const cpuSeconds = async (): Promise<number> => {
      launcher.send("");
      const [{ user, system }] = (await once(launcher, "message")) as [NodeJS.CpuUsage];
      return (user + system) / 1e6;
    };
    try {
      await new Journal(join(root, ".git/mycelium/journal.jsonl")).until((ledger) => {
        const phases = ledger.allJobs().map(({ phase }) => phase);
        const isAllThere = phases.length === COPIES * (CELLS_A_COPY - 3);
        return isAllThere && phases.filter((phase) => phase === "agent").length === 2;
      }, AbortSignal.timeout(900_000));
      // V8 collects the garbage of the start once the process has fallen quiet.
      await delay(WAIT_SECONDS * 1000);
      const before = await cpuSeconds();
      await delay(WAIT_SECONDS * 1000);
      return ((await cpuSeconds()) - before) / WAIT_SECONDS;
    } finally {
      launcher.disconnect();
      launcher.kill("SIGINT");
      await once(launcher, "exit");
    }
  });
}

const [few, many] = [await costOfACell(1), await costOfACell(MOST_COPIES)];
const name = `a cell among ${MOST_COPIES * ORDER_CELLS}, over one among ${ORDER_CELLS}`;
report({ name, value: many.seconds / few.seconds, unit: "×", atMost: 1 });
report({ name: `${name}, CPU`, value: many.cpuSeconds / few.cpuSeconds, unit: "×", atMost: 1 });
report({
  name: "a launcher that only waits, of a core",
  value: 100 * (await costOfWaiting()),
  unit: "%",
  atMost: 0.5,
});
