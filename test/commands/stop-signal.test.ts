import assert from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as tick } from "node:timers/promises";
import { stopController } from "../../src/cli/stop-signal.js";

describe("the signal that stops a command", () => {
  it("can be waited on by any number of cells, without a warning from Node", async () => {
    const controller = stopController();
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
      process.off(name, process.listeners(name).at(-1));
    const warnings = [];
    const note = ({ name }) => warnings.push(name);
    process.on("warning", note);
    const waits = Array.from({ length: 23 }, () => once(controller.signal, "abort"));
    await tick();
    process.off("warning", note);
    controller.abort();
    assert.deepEqual([(await Promise.all(waits)).length, warnings], [23, []]);
  });
});
