// An async cell is an invoked promise, and any other an `assign`.
import { assign, createActor, createMachine, fromPromise, toPromise } from "xstate";
import { order, stepsOf, TRANSITION } from "./steps.js";

export default function placeOrder(cells, resources) {
  const steps = stepsOf(cells, resources);
  const actions = assign(({ event }) => event.output);
  const invoked = (name, target, [label, otherwise] = [], onError) => {
    const guard = ({ event }) => event.output[TRANSITION] === label;
    const onDone = [...(label ? [{ guard, target: otherwise, actions }] : []), { target, actions }];
    const src = fromPromise(({ input }) => steps[name](input));
    return {
      invoke: { src, input: ({ context }) => context, onDone, ...(onError && { onError }) },
    };
  };
  const assigned = (names, always) => {
    return { entry: names.map((name) => assign(({ context }) => steps[name](context))), always };
  };
  const machine = createMachine({
    initial: "start",
    context: ({ input }) => order.parse(input),
    output: ({ context }) => context.status,
    states: {
      start: invoked("start", "lookUp", ["unknown", "end"]),
      lookUp: invoked("lookUp", "price"),
      price: assigned(
        ["price"],
        [
          { guard: ({ context }) => context[TRANSITION] === "unknown", target: "refuse" },
          { target: "applyCoupon" },
        ],
      ),
      applyCoupon: invoked("applyCoupon", "quote", ["refused", "refuse"]),
      quote: assigned(
        ["quoteTax", "quoteShipping", "quoteRisk", "addUp"],
        [{ guard: ({ context }) => context.risk >= 80, target: "flag" }, { target: "reserve" }],
      ),
      flag: invoked("flag", "refuse"),
      reserve: invoked("reserve", "charge", ["short", "refuse"]),
      charge: invoked("charge", "bookPayment", ["declined", "release"]),
      bookPayment: invoked("bookPayment", "ship"),
      ship: invoked("ship", "record", [], "giveUpShipping"),
      record: invoked("record", "confirm"),
      confirm: assigned(["confirm"], "send"),
      giveUpShipping: assigned(["giveUpShipping"], "payBack"),
      payBack: invoked("payBack", "bookRefund"),
      bookRefund: invoked("bookRefund", "release"),
      release: invoked("release", "refuse"),
      refuse: assigned(["refuse"], "send"),
      send: invoked("send", "end"),
      end: { type: "final" },
    },
  });
  return (input) => toPromise(createActor(machine, { input }).start());
}
