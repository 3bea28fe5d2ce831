import assert from "node:assert/strict";
import { Layouts } from "../../src/extension/layout/layouts.js";
import { LayoutThread } from "../../src/extension/layout/thread.js";
import { Arrangement } from "../../src/graph/arrangement.js";
import { Parts } from "../../src/graph/parts.js";
import { measureWith, rulerOf } from "../../src/graph/ruler.js";
import { sketchOf } from "../../src/graph/sketch.js";
import { estimateWidth } from "../../src/graph/text.js";
import { CHECKOUT, ORDER, viewModelFrom } from "../support/pictures.js";

describe("the extension's layouts", () => {
  const thread = new LayoutThread();
  const ruler = rulerOf(() => 7);
  const sketchFor = (viewModel, isNarrow = false) =>
    sketchOf(new Arrangement(new Parts(viewModel)), measureWith(ruler, estimateWidth), isNarrow);
  const [order, checkout] = [viewModelFrom(ORDER), viewModelFrom(...CHECKOUT)];
  const sketch = sketchFor(order);
  const guessers = new Set();
  after(() => thread.dispose());

  function pageIn(place, stored = new Map()) {
    const memory = { get: (key) => stored.get(key), update: (key, it) => stored.set(key, it) };
    const answers = [];
    const layouts = new Layouts({ thread, memory, guessers }, place, (answer) =>
      answers.push(answer),
    );
    return { layouts, answers, stored };
  }

  it("go on after one that is given up and one that fails, and are remembered", async () => {
    const [unwanted, { signal }] = [new AbortController(), new AbortController()];
    const asked = [
      thread.layOut({ ...sketch, isMap: true }, unwanted.signal),
      thread.layOut({ ...sketch, shapes: null }, signal),
      thread.layOut(sketch, signal),
    ];
    unwanted.abort();
    const [givenUp, failed, { value: layout }] = await Promise.allSettled(asked);
    assert.deepEqual([givenUp.reason.name, failed.reason.name], ["AbortError", "TypeError"]);
    assert.ok(layout.boxes.some(({ node, y }) => node === "pay" && y > 0));
    assert.equal(await thread.layOut(structuredClone(sketch), signal), layout);
  });

  it("answer only a page's newest request, and that once, on the same warm thread", async () => {
    const { layouts, answers } = pageIn("panel");
    const worker = thread.start();
    const first = layouts.grant({ sketch: sketchFor(order, true), ruler });
    await new Promise(setImmediate);
    const newest = { sketch: sketchFor(checkout), ruler };
    await Promise.all([first, layouts.grant(newest), layouts.grant(newest)]);
    assert.deepEqual(
      answers.map(({ shape }) => shape),
      [JSON.stringify(newest.sketch)],
    );
    assert.equal(thread.start(), worker);
  });

  it("are foreseen in the font and at the width that such a page last had", async () => {
    const { layouts, answers, stored } = pageIn("sidebar");
    await layouts.foresee(order);
    assert.deepEqual(answers, []);
    await layouts.grant({ sketch: sketchFor(order, true), ruler });

    const [sidebar, panel] = [pageIn("sidebar", stored), pageIn("panel", stored)];
    await Promise.all([sidebar.layouts.foresee(checkout), panel.layouts.foresee(checkout)]);
    assert.equal(sidebar.answers[0].shape, JSON.stringify(sketchFor(checkout, true)));
    assert.deepEqual(panel.answers, []);
  });

  it("are not given up for a guess", async () => {
    const { layouts, answers } = pageIn("panel");
    const asked = sketchFor(checkout, true);
    await Promise.all([
      layouts.grant({ sketch: { ...asked, isMap: true }, ruler }),
      layouts.foresee(order),
    ]);
    assert.deepEqual(
      answers.map(({ layout }) => layout.isMap),
      [true],
    );
  });

  it("are given up where they are for no page, once a page asks", async () => {
    const [page, guesser] = [pageIn("panel"), pageIn("panel")];
    guessers.add(guesser.layouts);
    const guess = guesser.layouts.grant({ sketch: sketchFor(checkout), ruler });
    await Promise.all([guess, page.layouts.grant({ sketch, ruler })]);
    assert.deepEqual([guesser.answers.length, page.answers.length], [0, 1]);
  });

  it("measure a text with an unusual letter whole", () => {
    const measure = measureWith(ruler, (text) => 100 + text.length);
    assert.deepEqual([measure("a → b", "title"), measure("ne\u0301e", "title")], [35, 104]);
  });
});
