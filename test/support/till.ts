// A workflow that runs another, whose runs can go wrong and halt. Its cells are written.
const CHECKOUT = `id: checkout
doc: |
  Prices a cart.
  Takes the money.
schema:
  input: { cart: int, note: string, password: string }
  output: { receipt: string }
cells:
  start:
    id: till/add-up
    doc: Adds up the cart.
    schema: { input: { cart: int }, output: { total: int, note: string } }
  discount:
    id: till/discount
    doc: |
      Takes 150 off.
      Asks for no coupon.
    schema: { input: { total: int }, output: { total: int } }
  tax:
    id: till/tax
    doc: Works out the tax.
    schema: { input: { total: int }, output: { tax: int } }
    given: [input.total >= 0]
  review:
    id: till/review
    doc: Waits for a clerk.
    schema: { input: { clerk?: string, note: string } }
  pay: payment
edges:
  start: discount
  discount: tax
  tax: review
  review: { seen: pay, default: halt }
  pay: { success: end, failure: error }
dispatches: { review: { seen: data.clerk != null && data.tax >= 0 } }
`;

const PAYMENT = `id: payment
doc: Takes the money.
schema: { input: { total: int }, output: { receipt: string } }
cells:
  start:
    id: till/hold
    doc: Holds the money.
    schema: { input: { total: int }, output: { hold: string } }
  charge:
    id: till/charge
    doc: Takes what is held.
    schema: { input: { hold: string, total: int }, output: { receipt: string } }
edges:
  start: charge
  charge: end
`;

const RESULTS = {
  "add-up": '{ total: data.cart, note: "added up" }',
  discount: "{ total: data.total - 150 }",
  tax: "{ tax: Math.round(data.total / 10) }",
  review: "{}",
  hold: '{ hold: "h-1" }',
  charge: '{ receipt: "r-1" }',
};

export const TILL = {
  "workflows/checkout.yaml": CHECKOUT,
  "workflows/payment.yaml": PAYMENT,
  ...Object.fromEntries(
    Object.entries(RESULTS).map(([name, result]) => [
      `src/cells/till/${name}.ts`,
      `export default (_resources, data) => (${result});\n`,
    ]),
  ),
};

async function started(where, args, input) {
  where.write({ "input.json": JSON.stringify(input) });
  return (await where.json([...args, "--input", "input.json"])).data;
}

/** With a cart under 150 it fails, and with any other it halts. */
export const runTill = (where, cart) =>
  started(where, ["run", "checkout"], { cart, note: "first", password: "open sesame" });

export const resumeTill = (where, { id }, input) => started(where, ["resume", id], input);
