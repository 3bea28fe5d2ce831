import type { AgentTerms, Prompt } from "../../manifest/workflow.js";
import { inQuotes } from "../../syntax/spelling.js";
import { fillTemplate } from "../../syntax/template.js";
import { type Data, own } from "../data.js";
import { verdictAlone } from "../judge.js";
import { after } from "../local/timer.js";
import { TurnedAway } from "../steps/call.js";
import { Context } from "../steps/context.js";
import type { CellPlan } from "../steps/plan.js";
import type { CellContext } from "../types.js";
import { formatOf, readReply } from "./format.js";
import type { Agent, AgentRequest, Model, ModelRequest, Reply, ReplyUsage } from "./types.js";

/** One call of a cell that has a prompt. */
interface Call {
  readonly plan: CellPlan;
  readonly prompt: Prompt;
  readonly format: string | undefined;
  /** With the prompt filled in. */
  readonly request: AgentRequest;
}

/** `fault` goes on from "The reply". */
type Judged = { readonly result: Data; readonly changes: Data } | Rejection;

interface Rejection {
  readonly fault: string;
  readonly keys?: readonly string[];
}

/** The end of a command's output is where it says what failed. */
const MOST_OUTPUT_SHOWN = 4000;

/** What a cell with a prompt does in place of code. Gives a result that meets its contract. */
export async function answer(
  plan: CellPlan,
  prompt: Prompt,
  resources: Data,
  input: Data,
  context: CellContext,
): Promise<Data> {
  const { id: cell, requires } = plan.step.cell;
  const name = requires[0]?.name ?? "";
  const resource = own(resources, name) as Partial<Model & Agent> | null | undefined;
  for (const method of prompt.agent ? (["work", "verify"] as const) : (["reply"] as const)) {
    if (typeof resource?.[method] === "function") continue;
    throw new TypeError(
      `the resource ${inQuotes(name)} cannot answer a prompt: it has no ${method}()`,
    );
  }
  const meter = Context.meterOf(context);
  const onUsage = ({ inputTokens, outputTokens, costUsd }: ReplyUsage): void => {
    const unpriced = costUsd === undefined ? 1 : undefined;
    meter?.({ turns: 1, inputTokens, outputTokens, costUsd, unpriced });
  };
  const { signal } = context;
  const text = fillTemplate(prompt.text, input);
  const request = { cell, input, model: prompt.model, prompt: text, signal, onUsage };
  const call = { plan, prompt, format: formatOf(plan.step), request };
  if (!prompt.agent) return askModel(resource as Model, call);
  return askAgentInTime(resource as Agent, prompt.agent, call);
}

function askModel(model: Model, call: Call): Promise<Data> {
  const { prompt: content, ...request } = call.request;
  const system = `A program reads your reply. Write nothing but ${call.format ?? "{}"}`;
  let messages: ModelRequest["messages"] = [{ role: "user", content }];
  return untilAccepted(call, async () => {
    const { maxTokens } = call.prompt;
    const reply = await model.reply({ ...request, system, messages, maxTokens });
    const judged = judge(reply, call);
    if ("fault" in judged) {
      messages = [
        ...messages,
        // The API refuses a message that is empty.
        { role: "assistant", content: reply.text.trim() || "(nothing)" },
        { role: "user", content: `That reply ${judged.fault}.\n\nWrite the whole object again.` },
      ];
    }
    return judged;
  });
}

async function askAgentInTime(agent: Agent, terms: AgentTerms, call: Call): Promise<Data> {
  const limit = new AbortController();
  const signal = AbortSignal.any([call.request.signal, limit.signal]);
  let stopTimer: (() => void) | undefined;
  // An agent need not heed the signal, and the limit must hold all the same.
  const timeIsUp = new Promise<never>((_resolve, reject) => {
    stopTimer = after(terms.timeoutMs, () => {
      const message = `ran out of the ${terms.timeoutMs} ms that its agent has`;
      reject(new TurnedAway({ kind: "timeout", message }));
      limit.abort();
    });
  });
  const request = { ...call.request, signal };
  try {
    return await Promise.race([timeIsUp, askAgent(agent, terms, { ...call, request })]);
  } finally {
    stopTimer?.();
  }
}

function askAgent(agent: Agent, { verify }: AgentTerms, call: Call): Promise<Data> {
  const { request, format } = call;
  const { cell, input, signal } = request;
  const command = verify.name;
  const task = [
    request.prompt,
    `When you have finished, this command is run, and must pass: ${command}`,
    ...(format === undefined ? [] : [`End your last message with ${format}`]),
  ];
  return untilAccepted(call, async (last) => {
    const again = last && `An earlier attempt's edits are still there. Its reply ${last.fault}`;
    const prompt = [...task, ...(again ? [again] : [])].join("\n\n");
    const judged = judge(await agent.work({ ...request, prompt }), call);
    if ("fault" in judged) return judged;
    const outcome = await agent.verify({ cell, input, signal, command, output: judged.changes });
    if (outcome.passed) return judged;
    const output = outcome.output.trim().slice(-MOST_OUTPUT_SHOWN);
    return { fault: `came with work that fails \`${command}\`${output && `:\n${output}`}` };
  });
}

async function untilAccepted(
  { prompt: { attempts }, request: { signal } }: Call,
  attempt: (last: Rejection | undefined) => Promise<Judged>,
): Promise<Data> {
  let last: Rejection | undefined;
  for (let made = 0; made < attempts; made++) {
    signal.throwIfAborted();
    const judged = await attempt(last);
    if ("result" in judged) return judged.result;
    last = judged;
  }
  const which = attempts === 1 ? "its one attempt, which" : `${attempts} attempts. The last`;
  const message = `got no reply that it could use in ${which} ${last?.fault ?? ""}`;
  throw new TurnedAway({ kind: "cell-output", message, keys: last?.keys ?? [] });
}

function judge({ text, ending }: Reply, { plan, format, request }: Call): Judged {
  if (ending === "refused") {
    const message = `was declined by the model${text.trim() && `: ${text.trim().slice(0, 500)}`}`;
    throw new TurnedAway({ kind: "cell-output", message });
  }
  if (ending === "cut-off") return { fault: "was cut off at the length limit: it must be shorter" };
  const reading = format === undefined ? { result: {} } : readReply(text);
  if ("fault" in reading) return reading;
  const verdict = verdictAlone(plan.step, plan.contract, request.input, reading.result);
  if (verdict.ok) return { result: reading.result, changes: verdict.changes };
  return { fault: verdict.message, keys: verdict.keys };
}
