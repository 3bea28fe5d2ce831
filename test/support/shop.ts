// A project of two cells, with answers for them and an agent that follows a script.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { project, scratchFolder, writeFiles } from "./project.js";

export const SHOP = `
{:id :shop
 :cells
 {:start {:id :order/total
          :doc "Multiplies the price by the quantity."
          :schema {:input {:price :int :quantity :int} :output {:total :int}}}
  :label {:id :order/label
          :doc "Words the total."
          :schema {:input {:total :int} :output {:label :string}}}}
 :edges {:start :label, :label :end}}`;

export const TOTAL = { source: "src/cells/order/total.ts", test: "test/cells/order/total.test.ts" };
export const LABEL = { source: "src/cells/order/label.ts", test: "test/cells/order/label.test.ts" };

export const cellOf = (body) => `export default (resources, data) => ${body};\n`;

export function testOf(name, input, expected) {
  return `import assert from "node:assert/strict";
import { it } from "node:test";
import cell from "../../../src/cells/order/${name}.js";
it("works", async () => {
  assert.deepEqual(await cell({}, ${JSON.stringify(input)}), ${JSON.stringify(expected)});
});
`;
}

export const TOTAL_ANSWER = {
  [TOTAL.source]: cellOf("({ total: data.price * data.quantity })"),
  [TOTAL.test]: testOf("total", { price: 7, quantity: 6 }, { total: 42 }),
};
export const LABEL_ANSWER = {
  [LABEL.source]: cellOf("({ label: `Total: ${data.total}` })"),
  [LABEL.test]: testOf("label", { total: 42 }, { label: "Total: 42" }),
};

export function shop(files = {}, options = {}) {
  return project({ "workflows/shop.edn": SHOP, ...files }, options);
}

/**
 * A shell script for --agent-command. In it, `answer` writes the cell's right files, `$NOTES` is a
 * folder outside the project, and `await_file name` waits for a file there.
 */
export function scriptedAgent(script = "answer", answers = {}) {
  const folder = scratchFolder("agent");
  writeFiles(join(folder, "answers"), { ...TOTAL_ANSWER, ...LABEL_ANSWER, ...answers });
  writeFiles(folder, {
    "agent.sh": `NOTES='${folder}'
answer() {
  cp "$NOTES/answers/$MYCELIUM_CELL_FILE" "$MYCELIUM_CELL_FILE"
  cp "$NOTES/answers/$MYCELIUM_TEST_FILE" "$MYCELIUM_TEST_FILE"
}
await_file() { until [ -e "$NOTES/$1" ]; do sleep 0.05; done; }
echo "$MYCELIUM_CELL $MYCELIUM_ATTEMPT" >> "$NOTES/calls"
cat > "$NOTES/brief-$MYCELIUM_ATTEMPT"
pwd > "$NOTES/folder"
${script}
`,
  });
  const note = (name) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8").trim() : undefined;
  return {
    flags: ["--agent-command", `sh '${folder}/agent.sh'`],
    note,
    calls: () => note("calls")?.split("\n").sort() ?? [],
    release: (name) => writeFiles(folder, { [name]: "" }),
  };
}

/** Each cell's state, as `{ "order/total": "passing" }`, from the first workflow or the named one. */
export async function statesIn(where, ...workflow) {
  const { data } = await where.json(["status", ...workflow]);
  return Object.fromEntries(data.workflows[0].cells.map(({ id, state }) => [id, state]));
}

export function branchesOf(where) {
  return where.git("branch", "--format=%(refname:short)").split("\n");
}

export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return !(existsSync("/proc") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}
