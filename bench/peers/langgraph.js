// A node for each step, and no checkpointer.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { order, stepsOf, TRANSITION } from "./steps.js";

const ADDED = `customer reason found items subtotal discount tax shipping risk total payment-id
  tracking status message refund refund-id refund-status`.split(/\s+/);
const QUOTES = ["quoteTax", "quoteShipping", "quoteRisk"];

export default function placeOrder(cells, resources) {
  const { ship, ...steps } = stepsOf(cells, resources);
  const keys = [...Object.keys(order.shape), ...ADDED, TRANSITION];
  const state = Annotation.Root(Object.fromEntries(keys.map((key) => [key, Annotation()])));
  const unless = (label, otherwise, next) => (data) =>
    data[TRANSITION] === label ? otherwise : next;
  const graph = new StateGraph(state)
    .addNode({ ...steps, ship: (data) => ship(data).catch(() => ({ [TRANSITION]: "threw" })) })
    .addEdge(START, "start")
    .addConditionalEdges("start", unless("unknown", END, "lookUp"))
    .addEdge("lookUp", "price")
    .addConditionalEdges("price", unless("unknown", "refuse", "applyCoupon"))
    .addConditionalEdges("applyCoupon", unless("refused", "refuse", QUOTES))
    .addEdge(QUOTES, "addUp")
    .addConditionalEdges("addUp", ({ risk }) => (risk >= 80 ? "flag" : "reserve"))
    .addEdge("flag", "refuse")
    .addConditionalEdges("reserve", unless("short", "refuse", "charge"))
    .addConditionalEdges("charge", unless("declined", "release", "bookPayment"))
    .addEdge("bookPayment", "ship")
    .addConditionalEdges("ship", unless("threw", "giveUpShipping", "record"))
    .addEdge("record", "confirm")
    .addEdge("confirm", "send")
    .addEdge("giveUpShipping", "payBack")
    .addEdge("payBack", "bookRefund")
    .addEdge("bookRefund", "release")
    .addEdge("release", "refuse")
    .addEdge("refuse", "send")
    .addEdge("send", END)
    .compile();
  return async (input) => (await graph.invoke(order.parse(input))).status;
}
