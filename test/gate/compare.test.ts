import assert from "node:assert/strict";
import { compareCells } from "../../src/gate/behaviour/compare.js";
import { cellWith, RESERVE, reserving, SHIP, SHIPPING } from "../support/cells.js";

async function differenceOf(terms, first, second) {
  const one = cellWith(terms, first);
  return (await compareCells(one, { ...one, folder: cellWith(terms, second).folder })).difference;
}

describe("two versions of a cell", () => {
  it("differ at a boundary that only one of them has, with an example for each", async () => {
    const { input, readings } = await differenceOf(
      SHIPPING,
      SHIP,
      SHIP.replace("(", "(data.subtotal === 777 ? { shipping: 1 } : "),
    );
    assert.deepEqual(input, { subtotal: 777 });
    assert.deepEqual(
      readings.map(({ example }) => example.output.shipping),
      [599, 1],
    );
  });

  it("are not compared where one ends its process on the other's input, and it is named", async () => {
    const one = cellWith(
      SHIPPING,
      SHIP.replace("(", "(btoa(String(data.subtotal)) === `Nzc3Nzc=` ? process.exit(1) : "),
    );
    const { folder } = cellWith(
      SHIPPING,
      SHIP.replace("(", "(data.subtotal === 77777 ? { shipping: 0 } : "),
    );
    const { crash } = await compareCells(one, { ...one, folder });
    assert.deepEqual([crash.isFirst, crash.failure.input], [true, "{ subtotal: 77777 }"]);
  });

  it("differ in a write", async () => {
    const { readings } = await differenceOf(
      RESERVE,
      reserving(),
      reserving("await db.setStock(data.sku, stock);"),
    );
    assert.deepEqual(
      readings.map(({ example }) => example.calls[0].args),
      [
        ["mug", 8],
        ["mug", 10],
      ],
    );
  });

  it("differ where one swallows the failure of a resource", async () => {
    const swallowing = reserving(
      "await db.setStock(data.sku, stock - data.quantity).catch(() => {});",
    );
    const { shown, readings } = await differenceOf(RESERVE, reserving(), swallowing);
    assert.match(shown, /where db\.setStock fails/);
    assert.match(readings[0].words, /^throws/);
  });

  it("are not compared where the fakes lack what one of them calls", async () => {
    const one = cellWith({ ...RESERVE, examples: [] }, reserving());
    const { folder } = cellWith(RESERVE, reserving().replace("stockOf", "countOf"));
    assert.deepEqual(await compareCells(one, { ...one, folder }), { inputs: 0 });
  });

  it("are free in their reads and in the wording of a message, unless an example gives it", async () => {
    const terms = {
      requires: ["db"],
      schema: { input: { name: "string" }, output: { message: "string" } },
    };
    const first =
      "{ db.log(`Saw ${data.name} here`); return { message: `Hello, ${data.name}!` }; }";
    const second =
      "{ await db.stockOf('mug'); db.log('A visit'); return { message: `Hello, ${data.name.trim()}!` }; }";
    assert.equal(await differenceOf(terms, first, second), undefined);
    const examples = [{ input: { name: "Sam" }, output: { message: "Hello, Sam!" } }];
    assert.match((await differenceOf({ ...terms, examples }, first, second)).input.name, /^\s|\s$/);
  });
});
