import assert from "node:assert/strict";
import { LayoutThread } from "../../src/extension/views/layout-thread.js";
import { Arrangement } from "../../src/graph/arrangement.js";
import { sketchOf } from "../../src/graph/sketch.js";
import { estimateWidth } from "../../src/graph/text.js";
import { ORDER, pictureFrom } from "../support/pictures.js";

describe("the extension's layouts", () => {
  const thread = new LayoutThread();
  const sketch = sketchOf(Arrangement.whole(pictureFrom(ORDER)), estimateWidth, false);
  const { signal } = new AbortController();
  after(() => thread.dispose());

  it("go on after one that is given up and one that fails", async () => {
    const unwanted = new AbortController();
    const asked = [
      thread.layOut({ ...sketch, isMap: true }, unwanted.signal),
      thread.layOut({ ...sketch, shapes: null }, signal),
      thread.layOut(sketch, signal),
    ];
    await new Promise(setImmediate);
    unwanted.abort();
    const [givenUp, failed, { value: layout }] = await Promise.allSettled(asked);
    assert.deepEqual([givenUp.reason.name, failed.reason.name], ["AbortError", "TypeError"]);
    assert.ok(layout.boxes.some(({ node, y }) => node === "pay" && y > 0));
  });

  it("stay on the same warm thread where one is given up after its answer", async () => {
    const [worker, answered] = [thread.start(), new AbortController()];
    await thread.layOut(sketch, answered.signal);
    answered.abort();
    await thread.layOut(sketch, signal);
    assert.equal(thread.start(), worker);
  });
});
