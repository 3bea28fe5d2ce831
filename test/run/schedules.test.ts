import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { nextTime } from "../../src/manifest/schedule.js";
import { ticksOf } from "../../src/run/flows/clock.js";
import { takeSlot } from "../../src/run/flows/slots.js";
import { keepRun, summariesIn } from "../../src/run/history.js";
import { identityOf } from "../../src/system/processes/identity.js";
import { eventually, scratchFolder, writeFiles } from "../support/project.js";

const short = (time) => new Date(time).toISOString().slice(5, 16);

describe("a schedule", () => {
  function timesOf(cron, from, count) {
    let time = Date.parse(from);
    return Array.from({ length: count }, () =>
      short((time = nextTime({ cron, timezone: "Europe/Berlin" }, time))),
    );
  }

  it("keeps to its zone's clock across daylight saving", () => {
    assert.deepEqual(timesOf("30 7 * * *", "2027-03-27T00:00Z", 2), ["03-27T06:30", "03-28T05:30"]);
    // 02:30 does not exist on 28 March, and comes twice on 31 October.
    assert.deepEqual(timesOf("30 2 * * *", "2027-03-27T12:00Z", 2), ["03-28T01:00", "03-29T00:30"]);
    assert.deepEqual(timesOf("30 2,14 * * *", "2027-10-30T23:00Z", 2), [
      "10-31T00:30",
      "10-31T13:30",
    ]);
    assert.deepEqual(timesOf("30 * * * *", "2027-10-31T00:00Z", 2), ["10-31T00:30", "10-31T01:30"]);
  });

  /** Serves from one time to another, on a clock that jumps. `asleep` is a stretch that it jumps over. */
  async function ticks(trigger, folder, from, to, asleep = []) {
    const at = (time) => Date.parse(`2027-01-01T${time}Z`);
    let now = at(from);
    const stop = new AbortController();
    const sleep = async (ms) => {
      now = now + ms >= at(asleep[0]) ? Math.max(now + ms, at(asleep[1])) : now + ms;
      if (now > at(to)) stop.abort();
    };
    const seen = [];
    const hourly = {
      name: "hourly",
      cron: "0 * * * *",
      timezone: "UTC",
      catchesUp: false,
      ...trigger,
    };
    for await (const tick of ticksOf(hourly, folder, stop.signal, { now: () => now, sleep })) {
      if (tick.missedSince) seen.push(`missed ${short(tick.missedSince).slice(6)}`);
      if (tick.isDue) seen.push(short(now).slice(6));
    }
    return seen;
  }

  it("is due once at each time, over a restart too", async () => {
    const folder = scratchFolder();
    assert.deepEqual(await ticks({}, folder, "00:30", "02:00"), ["01:00", "02:00"]);
    assert.deepEqual(await ticks({}, folder, "02:00:05", "02:59"), []);
    assert.deepEqual(await ticks({}, folder, "03:00:30", "03:30"), ["03:00"]);
  });

  it("tells of what was missed, and makes up for it with one run only if asked", async () => {
    for (const [catchesUp, runs] of [
      [false, ["05:00"]],
      [true, ["04:30", "05:00"]],
    ]) {
      const folder = scratchFolder();
      await ticks({ catchesUp }, folder, "00:30", "00:40");
      assert.deepEqual(await ticks({ catchesUp }, folder, "04:30", "05:10"), [
        "missed 01:00",
        ...runs,
      ]);
      const slept = await ticks({ catchesUp }, scratchFolder(), "00:30", "05:10", [
        "00:45",
        "04:30",
      ]);
      assert.deepEqual(slept, ["missed 01:00", ...runs]);
      assert.deepEqual(await ticks({ catchesUp, cron: "15 * * * *" }, folder, "09:00", "09:20"), [
        "09:15",
      ]);
    }
  });
});

describe("a flow's slots", () => {
  it("go to no more takers than there are", async () => {
    const folder = scratchFolder();
    const slots = await Promise.all([1, 2, 3].map(() => takeSlot(folder, 2)));
    assert.deepEqual(slots.map(Boolean), [true, true, false]);
    slots[0].leave();
    assert.ok(await takeSlot(folder, 2));
  });

  it("are held while the run's process lives, even once its launcher has died", async () => {
    const folder = scratchFolder();
    const host = spawn("sleep", ["60"]);
    const dead = { pid: process.pid, birth: "another boot/1" };
    writeFiles(folder, { "old.json": JSON.stringify([dead, identityOf(host.pid)]) });
    assert.equal(await takeSlot(folder, 1), undefined);
    host.kill();
    await once(host, "exit");
    await eventually(() => takeSlot(folder, 1), "the slot to be free");
  });
});

describe("the history", () => {
  it("keeps 50 runs of each workflow, whatever else is busy", () => {
    const root = scratchFolder();
    let serial = 0;
    const keep = (workflow, status) =>
      keepRun(root, {
        id: `r${++serial}`,
        workflow,
        status,
        startedAt: new Date(serial * 1000).toISOString(),
      });
    keep("rare", "completed");
    for (let count = 0; count < 52; count++) keep("busy", "completed");
    for (let count = 0; count < 52; count++) keep("busy", "skipped");
    writeFiles(root, { ".mycelium/history/summaries/torn.json": "{" });
    const ids = summariesIn(root).map(({ id }) => id);
    assert.deepEqual([ids.length, ids[0], ...ids.slice(-2)], [101, "r105", "r4", "r1"]);
  });
});
