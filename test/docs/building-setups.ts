// What the pages on building, trusting and adopting take for granted.
import assert from "node:assert/strict";
import { blocksOf, filesOf, patched } from "./pages.js";

const [order, draft] = blocksOf("docs/build.md");
const ORDER = { [order.file]: order.code };
const TOTAL = "src/cells/order/total.ts";

const POSTAGE = `cells:
  start:
    id: post/fee
    doc: Postage is 5, and free from around 100.
    schema:
      input: { total: int & Min<0> }
      output: { fee: int }
    examples:
      - { input: { total: 20 }, output: { fee: 5 } }
      - { input: { total: 200 }, output: { fee: 0 } }
pipeline: [start]
`;

const TWO_READINGS = `[ "$MYCELIUM_ROLE" = second ] && over='>' || over='>='
echo "export default (_, { total }) => ({ fee: total $over 100 ? 0 : 5 });" > "$MYCELIUM_CELL_FILE"`;

async function commitScaffolded(where, files) {
  where.write(files);
  assert.equal((await where.json(["scaffold"])).status, 0);
  where.commit();
}

export const BUILDING_SETUPS = {
  "docs/build.md#cells": (where) => where.write(ORDER),
  "docs/build.md#lessons": (where) => where.write(ORDER),
  "docs/adopting.md#other-languages": (where) => where.write(ORDER),

  async "docs/build.md#messages"(where) {
    where.commit({ ...ORDER, "mycelium.json": '{ "answerMinutes": 0 }' });
    const ask = 'mycelium ask "Is a negative price a refund?" --choices yes --choices no';
    await where.json(["work", "--commit", "--agent-command", ask]);
  },

  "docs/trust.md#evidence"(where) {
    const files = filesOf("docs/trust.md", "the-gate");
    const mend = blocksOf("docs/trust.md", "the-gate").find(({ language }) => language === "diff");
    return commitScaffolded(where, { ...files, [TOTAL]: patched(files[TOTAL], mend.code) });
  },

  "docs/trust.md#the-cross-check": (where) =>
    commitScaffolded(where, {
      "workflows/post.yaml": POSTAGE,
      "mycelium.json": JSON.stringify({ agentCommand: TWO_READINGS }),
    }),

  "docs/adopting.md#ci-and-teammates": (where) =>
    commitScaffolded(where, { ...ORDER, [TOTAL]: draft.code }),
};
