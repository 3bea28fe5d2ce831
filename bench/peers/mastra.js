// Mastra has no edges that go anywhere: a step that turns an order down calls the rest, and bails.
import { createStep, createWorkflow } from "@mastra/core/workflows";
import * as z from "zod";
import { order, stepsOf, TRANSITION } from "./steps.js";

const REFUSAL = ["refuse", "send"];
const REFUND = ["giveUpShipping", "payBack", "bookRefund", "release", ...REFUSAL];
const on = (label, names) => (data) => data[TRANSITION] === label && names;

/** Each step of a placed order, with the way out that it may take. */
const STEPS = {
  start: on("unknown", []),
  lookUp: undefined,
  price: on("unknown", REFUSAL),
  applyCoupon: on("refused", REFUSAL),
  quoteTax: undefined,
  quoteShipping: undefined,
  quoteRisk: undefined,
  addUp: ({ risk }) => risk >= 80 && ["flag", ...REFUSAL],
  reserve: on("short", REFUSAL),
  charge: on("declined", ["release", ...REFUSAL]),
  bookPayment: undefined,
  ship: on("threw", REFUND),
  record: undefined,
  confirm: undefined,
  send: undefined,
};

export default function placeOrder(cells, resources) {
  const { ship, ...others } = stepsOf(cells, resources);
  const steps = { ...others, ship: (data) => ship(data).catch(() => ({ [TRANSITION]: "threw" })) };
  const after = async (name, data) => ({ ...data, ...(await steps[name](data)) });
  // Each step validates by itself, so Mastra is spared a second look.
  const schemas = { inputSchema: z.any(), outputSchema: z.any() };
  const options = { validateInputs: false };
  const workflow = createWorkflow({ id: "place-order", ...schemas, options });
  for (const [id, wayOut] of Object.entries(STEPS)) {
    const execute = async ({ inputData, bail }) => {
      let data = await after(id, inputData);
      const rest = wayOut?.(data);
      if (!rest) return data;
      for (const name of rest) data = await after(name, data);
      return bail(data);
    };
    workflow.then(createStep({ id, ...schemas, execute }));
  }
  workflow.commit();
  return async (input) => {
    const run = await workflow.createRun();
    return (await run.start({ inputData: order.parse(input) })).result.status;
  };
}
