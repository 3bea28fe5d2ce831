// Kills launchers at seeded moments, and checks what the next one makes of what is left.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { CLI, eventually } from "./project.js";
import {
  branchesOf,
  isAlive,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  TOTAL,
  TOTAL_ANSWER,
} from "./shop.js";

const JOURNAL = ".git/mycelium/journal.jsonl";
/** What the journal shows as work goes on, in that order. */
const STAGES = ["queued", "preparing", "agent", "gate", "verdict", "merging", "merging"];

/** Each edit is a line that later workers keep. The first at order/label is a wrong answer. */
const SCRIPT = `sleep 100 & echo $$ $! >> "$NOTES/pids"
draft="$NOTES/draft-$$"
cp "$NOTES/answers/$MYCELIUM_TEST_FILE" "$MYCELIUM_TEST_FILE"
cp "$NOTES/answers/$MYCELIUM_CELL_FILE" "$draft"
[ $MYCELIUM_CELL = order/total ] || [ -e "$NOTES/erred" ] || echo "export default () => 7;" > "$draft"
while read -r line; do case $line in "// edit"*) echo "$line" >> "$draft";; esac; done < "$MYCELIUM_CELL_FILE"
echo "// edit $$." >> "$draft"
mv "$draft" "$MYCELIUM_CELL_FILE"
echo "// edit $$." >> "$NOTES/edits"
[ $MYCELIUM_CELL = order/total ] || touch "$NOTES/erred"
sleep 0.2`;

/** So many kills for one project, in the order of their stages. The first tears the journal. */
export function momentsFrom(seed, kills) {
  const moment = fc.record({
    stage: fc.nat(STAGES.length - 1),
    lateMs: fc.nat(250),
    withGit: fc.boolean(),
    tears: fc.boolean(),
  });
  return fc
    .sample(fc.noBias(moment), { seed, numRuns: kills })
    .sort((one, other) => one.stage - other.stage)
    .map((one, index) => ({ ...one, tears: one.tears || index === 0 }));
}

/** Gives how many of the kills met a launcher that was still running. */
export async function crashAndRecover(moments) {
  const where = shop();
  const agent = scriptedAgent(SCRIPT);
  const agentsHaveEnded = () =>
    eventually(() => !agent.note("pids")?.split(/\s+/).some(isAlive), "the agents to end");
  let kills = 0;
  for (const moment of moments) {
    if (!(await launchAndKill(where, agent, moment))) break;
    kills++;
    if (moment.tears)
      appendFileSync(where.path(JOURNAL), '{"version":1,"type":"ended","cell":"ord');
    await agentsHaveEnded();
  }

  const { status, stdout, stderr } = await where.cli(["work", ...agent.flags]);
  assert.equal(status, 0, `${JSON.stringify(moments)}\n${stderr}${stdout}`);
  await agentsHaveEnded();
  assert.deepEqual(where.git("log", "--format=%s", "main..mycelium/shop").split("\n").sort(), [
    "feat: write the cell order/label",
    "feat: write the cell order/total",
  ]);
  const merged = [TOTAL, LABEL].map(({ source }) => where.git("show", `mycelium/shop:${source}`));
  assert.ok(merged[0].startsWith(TOTAL_ANSWER[TOTAL.source]), merged[0]);
  assert.ok(merged[1].startsWith(LABEL_ANSWER[LABEL.source]), merged[1]);
  for (const edit of agent.note("edits").split("\n")) {
    assert.ok(merged.join("\n").includes(edit), `${edit} is lost`);
  }
  assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
  assert.equal(where.git("worktree", "list").split("\n").length, 1);
  assert.deepEqual(readdirSync(`${agent.note("folder").replace(/(\/[^/]+){2}$/, "")}`), []);
  assert.deepEqual(
    readdirSync(where.path(".git"), { recursive: true }).filter((file) =>
      /\.lock$|^worktrees./.test(file),
    ),
    [],
  );
  assert.equal(where.git("status", "--porcelain"), "");
  return kills;
}

/** With `withGit`, the kill takes the launcher's whole group, and so any git in mid-step. */
async function launchAndKill(where, agent, { stage, lateMs, withGit }) {
  const journal = () => (where.has(JOURNAL) ? where.read(JOURNAL) : "");
  const before = journal().length;
  const options = { cwd: where.root, env: where.env, stdio: "ignore", detached: true };
  const child = spawn(process.execPath, [CLI, "work", ...agent.flags], options);
  const ended = once(child, "exit");
  // A launcher that carries on from an earlier one may skip the stage.
  const marks = new RegExp(`"(type|phase)":"(${STAGES.slice(stage).join("|")})"`);
  const isDue = () => child.exitCode !== null || marks.test(journal().slice(before));
  await eventually(isDue, STAGES[stage], 120_000);
  await delay(lateMs);
  if (child.exitCode === null) process.kill(withGit ? -child.pid : child.pid, "SIGKILL");
  const [status, signal] = await ended;
  assert.ok(
    signal === "SIGKILL" || status === 0,
    `The launcher failed:\n${journal().slice(before)}`,
  );
  return signal === "SIGKILL";
}
