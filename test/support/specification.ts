// A small specification, and what a conductor might make of it.
import { say, use } from "./mock-anthropic.js";

export const SPEC = `# Till

## Tax

The tax is a tenth of the prices of the lines, and it is rounded to the
nearest cent, with a half going up.

### Examples

Lines of 100 and 200 bear a tax of 30.

## Shipping

Orders of about 5000 or more ship free. Others pay 500.

### Examples

An order of 300 pays 500.

## Returns

Goods may come back within thirty days.
`;

export const TILL = "workflows/till.yaml";
export const TILL_TEXT = `cells:
  start:
    id: till/tax
    doc: Works out the tax.
    context: [SPEC.md#tax]
    schema: { input: { lines: "int[]" }, output: { tax: int } }
    ensures: [output.tax >= 0]
  ship:
    id: till/ship
    doc: Prices the shipping.
    context: [SPEC.md#shipping]
    schema: { input: { lines: "int[]" }, output: { shipping: int } }
pipeline: [start, ship]
scenarios:
  - { name: two lines, input: { lines: [100, 200] }, output: { tax: 30, shipping: 500 } }
`;

export const ROUNDING = {
  cell: "till/tax",
  section: "SPEC.md#tax",
  question: "Is tax rounded on each line, or once?",
  input: { lines: [105, 105] },
  readings: [
    { means: "On each line", output: { tax: 22 } },
    { means: "Once, on the sum", output: { tax: 21 } },
  ],
};

export const THRESHOLD = {
  cell: "till/ship",
  section: "SPEC.md#shipping",
  question: "Does an order of 4999 ship free?",
  input: { lines: [4999] },
  readings: [
    { means: "Yes", output: { shipping: 0 } },
    { means: "No", output: { shipping: 500 } },
  ],
};

export const createTill = (text = TILL_TEXT) => ["create_manifest", { file: TILL, text }];
export const listing = (...decisions) => ["list_decisions", { decisions }];
export const tillReplies = () => [
  use(createTill(), listing(ROUNDING, THRESHOLD)),
  say("I left two decisions to you."),
];
