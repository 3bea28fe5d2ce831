// A project with many small cells, each a workflow of its own, judged in this process.
import { runChecks } from "../../src/gate/gate.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { project } from "./project.js";

export const FAKES = `export const fakes = {
  db: (fixture) => {
    const stock = new Map([["mug", 10], ["pen", 3]]);
    return Object.freeze({
      stockOf: async (sku) => {
        if (fixture === "down") throw new Error("The db is down.");
        return stock.get(sku) ?? 0;
      },
      setStock: async (sku, count) => void stock.set(sku, count),
      log: (line) => void line,
      update: (row) => new (class {
        [Symbol.toStringTag] = String.name;
        where() { return this; }
        then(resolve) { resolve(row); }
      })(),
      connect: async () => ({ save: async (row) => void row }),
      transaction: (work) => work({ save: async (row) => void row }),
    });
  },
};`;

export const SHIPPING = {
  doc: "599 cents, and free from a subtotal of 10000.",
  schema: { input: { subtotal: "int & Min<0>" }, output: { shipping: "int & Min<0>" } },
  examples: [{ input: { subtotal: 2500 }, output: { shipping: 599 } }],
};
export const SHIP = "({ shipping: data.subtotal >= 10000 ? 0 : 599 })";

export const RESERVE = {
  doc: "Takes the quantity out of the stock.",
  requires: ["db"],
  schema: {
    input: { sku: "string", quantity: "int & Min<1>" },
    output: { "per-transition": { reserved: { left: "int" }, short: {} } },
  },
  examples: [{ input: { sku: "mug", quantity: 2 }, transition: "reserved", output: { left: 8 } }],
};
export const reserving = (write = "await db.setStock(data.sku, stock - data.quantity);") => `{
  const stock = await db.stockOf(data.sku);
  if (stock < data.quantity) return { "mycelium/transition": "short" };
  ${write}
  return { "mycelium/transition": "reserved", left: stock - data.quantity };
}`;

/** One cell with this contract. `body` is that of an async arrow function of `({ db }, data)`. */
export function cellWith(contract, body, { top = "", files = {} } = {}) {
  const labels = Object.keys(contract.schema.output["per-transition"] ?? {});
  const edges = labels.length > 0 ? Object.fromEntries(labels.map((it) => [it, "end"])) : "end";
  const manifest = {
    id: "one",
    cells: { start: { id: "cell", ...contract } },
    edges: { start: edges },
  };
  const where = project(
    {
      "workflows/one.json": JSON.stringify(manifest),
      "src/cells/cell.ts": `${top}\nconst cell = async ({ db }, data) => ${body};\nexport default cell;\n`,
      "test/cells/cell.test.ts": "",
      "test/resources.ts": FAKES,
      ...files,
    },
    { git: false },
  );
  const around = surroundingsOf(openProject(where.root));
  const cell = cellsOfProject(around.project).get("cell");
  const signal = new AbortController().signal;
  return { cell, around, folder: where.root, env: where.env, signal, stage: "whole" };
}

/** The verdict of these checks alone. */
export function judged(submission, ...checks) {
  return runChecks(submission, checks);
}
