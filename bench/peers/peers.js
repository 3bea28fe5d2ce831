// The benchmark's ten validated steps, as each peer's own documentation would have them.
import { END, START, StateGraph } from "@langchain/langgraph";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { assign, createActor, createMachine, toPromise } from "xstate";
import * as z from "zod";

const counter = z.object({ n: z.int() });
const validatedAdd = (data) => counter.parse({ n: counter.parse(data).n + 1 });

function xstate(names) {
  const states = names.map((name, at) => {
    const entry = assign(({ context }) => validatedAdd(context));
    return [name, { entry, always: names[at + 1] ?? "done" }];
  });
  const machine = createMachine({
    initial: names[0],
    context: { n: 0 },
    states: { ...Object.fromEntries(states), done: { type: "final" } },
    output: ({ context }) => context.n,
  });
  return () => toPromise(createActor(machine).start());
}

/** Mastra validates a step's input itself, but not its output. */
function mastra(names) {
  const schemas = { inputSchema: counter, outputSchema: counter };
  const execute = async ({ inputData }) => counter.parse({ n: inputData.n + 1 });
  const workflow = createWorkflow({ id: "bench", ...schemas, options: { validateInputs: true } });
  for (const id of names) workflow.then(createStep({ id, ...schemas, execute }));
  workflow.commit();
  return async () => (await (await workflow.createRun()).start({ inputData: { n: 0 } })).result.n;
}

function langGraph(names) {
  const graph = new StateGraph(counter);
  for (const name of names) graph.addNode(name, validatedAdd);
  [START, ...names].forEach((name, at) => graph.addEdge(name, names[at] ?? END));
  const compiled = graph.compile();
  return async () => (await compiled.invoke({ n: 0 })).n;
}

export function peersOf(steps) {
  const names = Array.from({ length: steps }, (_, at) => `step${at}`);
  return { XState: xstate(names), Mastra: mastra(names), LangGraph: langGraph(names) };
}
