// The steps of place-order for the peers: the same cells, under the same schemas, in zod.
// Left out, to the peers' gain: the trace, the coupon's `ensures`, and the charge's retry and time limit.
import * as z from "zod";

const text = z.string();
const cents = z.int().min(0);
const country = z.enum(["DE", "FR", "US"]);
const customer = z.object({
  name: text,
  email: text,
  country,
  member: z.boolean(),
  pastOrders: z.int().min(0),
});
const line = z.object({ sku: text, quantity: z.int().min(1) });
const item = line.extend({ price: cents, grams: z.int().min(0) });
const items = z.array(item);
const refund = z.object({ reference: text, "payment-id": text, amount: cents });
const message = z.object({ subject: text, text });
const id = { "order-id": text };
const goods = { subtotal: cents, discount: cents };
const payment = { ...id, "payment-id": text, total: cents };
const addressee = { ...id, customer: customer.pick({ name: true }) };
const because = (reason) => ({ reason: z.literal(reason) });
const reason = z.enum([
  "unknown-product",
  "bad-coupon",
  "not-accepted",
  "out-of-stock",
  "card-declined",
  "payment-failed",
  "cannot-ship",
]);

export const TRANSITION = "mycelium/transition";

export const order = z.compile(
  z.object({
    ...id,
    "customer-id": text,
    lines: z.array(line).min(1),
    "ship-to": country,
    card: text,
    coupon: text.optional(),
  }),
);

const either = (outcomes) =>
  z.discriminatedUnion(
    TRANSITION,
    Object.entries(outcomes).map(([label, keys]) =>
      z.object({ [TRANSITION]: z.literal(label), ...keys }),
    ),
  );

/** Each step's cell, input and output. */
const CONTRACTS = {
  start: [
    "customer/load",
    { "customer-id": text },
    either({ found: { customer }, unknown: because("unknown-customer") }),
  ],
  lookUp: ["line/look-up", { line }, { item: item.nullable() }],
  price: [
    "order/price",
    { found: z.array(item.nullable()) },
    either({ priced: { items, subtotal: cents }, unknown: because("unknown-product") }),
  ],
  applyCoupon: [
    "order/apply-coupon",
    { subtotal: cents, coupon: text.optional() },
    either({ applied: { discount: cents }, refused: because("bad-coupon") }),
  ],
  quoteTax: ["quote/tax", { ...goods, "ship-to": country }, { tax: cents }],
  quoteShipping: [
    "quote/shipping",
    { items, "ship-to": country, customer: customer.pick({ member: true }) },
    { shipping: cents },
  ],
  quoteRisk: [
    "quote/risk",
    {
      subtotal: cents,
      "ship-to": country,
      customer: customer.pick({ country: true, pastOrders: true }),
    },
    { risk: z.int().min(0).max(100) },
  ],
  addUp: ["order/total", { ...goods, tax: cents, shipping: cents }, { total: cents }],
  flag: ["support/flag-order", { ...id, risk: z.int() }, because("not-accepted")],
  reserve: [
    "stock/reserve",
    { ...id, items: z.array(line) },
    either({ reserved: {}, short: because("out-of-stock") }),
  ],
  charge: [
    "payment/charge",
    { ...id, card: text, total: cents },
    either({ paid: { "payment-id": text }, declined: because("card-declined") }),
  ],
  bookPayment: ["ledger/book-payment", { "payment-id": text, total: cents }, {}],
  ship: ["shipping/book", { ...id, "ship-to": country }, { tracking: text }],
  record: ["order/record", { ...payment, "customer-id": text, items, shipping: cents }, {}],
  confirm: [
    "order/confirm",
    { ...addressee, total: cents, tracking: text },
    { status: z.literal("placed"), message },
  ],
  giveUpShipping: ["order/give-up-shipping", payment, { ...because("cannot-ship"), refund }],
  payBack: ["payment/refund", { refund }, { "refund-id": text }],
  bookRefund: [
    "ledger/book-refund",
    { refund, "refund-id": text },
    { "refund-status": z.literal("made") },
  ],
  release: ["stock/release", id, {}],
  refuse: [
    "order/refuse",
    {
      ...addressee,
      refund: refund.pick({ amount: true }).optional(),
      "refund-status": z.enum(["made", "owed"]).optional(),
      reason,
    },
    { status: z.literal("refused"), message },
  ],
  send: ["mail/send", { customer: customer.pick({ email: true }), message }, {}],
};

/** By name: a function from the run's data to the step's changes. It is async only where its cell is. */
export function stepsOf(cells, resources) {
  const context = { signal: new AbortController().signal, params: {} };
  const compiled = (schema) => z.compile(schema instanceof z.ZodType ? schema : z.object(schema));
  const steps = Object.entries(CONTRACTS).map(([name, [cellId, ...schemas]]) => {
    const [cell, [input, output]] = [cells[cellId], schemas.map(compiled)];
    const step = (data) => {
      const result = cell(resources, input.parse(data), context);
      return result instanceof Promise ? result.then(output.parse) : output.parse(result);
    };
    return [name, step];
  });
  const { lookUp, ...others } = Object.fromEntries(steps);
  return {
    ...others,
    // One step for all lines costs each peer less than its own way to fan out.
    async lookUp({ lines }) {
      const results = await Promise.all(lines.map((line) => lookUp({ line })));
      return { found: results.map(({ item }) => item) };
    },
  };
}
