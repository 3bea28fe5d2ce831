// The built-in agent as a worker. It can only read, write its own files and run its tests.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import type { BetaMessageParam, BetaStopReason } from "@anthropic-ai/sdk/resources/beta";
import * as z from "zod";
import type { Usage } from "../../journal/events.js";
import { sumOf } from "../../journal/usage.js";
import { readText, replaceText } from "../../system/text-file.js";
import {
  CONTEXT_FULL,
  CUT_OFF,
  DECLINED,
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  remarkOn,
  type Assignment,
  type Turn,
} from "../agent.js";
import { post } from "../mailbox.js";
import { rightsOfWorker } from "../rights.js";
import { ASK, NOTE } from "../worker-tools.js";
import { inputSchemaOf, MOST_TOKENS_A_REPLY, retryingMidReply, type Api } from "./api.js";
import { chargeFor, priceOf } from "./prices.js";

const SYSTEM = `You work on one cell of an application from its brief, with the tools that you are given.
Read the cell's files, write those that are yours, and call run_tests in place of the brief's test command.
Mend what it reports until it passes, then stop with the closing words that the brief asks for.`;

/** What it means where a conversation's last reply stopped for this reason. */
const ENDINGS: Record<BetaStopReason, Turn> = {
  end_turn: {},
  stop_sequence: {},
  // The runner goes on after these three, for as long as it has turns.
  tool_use: { remark: OUT_OF_TURNS },
  pause_turn: { remark: OUT_OF_TURNS },
  compaction: { remark: OUT_OF_TURNS },
  max_tokens: { remark: CUT_OFF },
  schema_enforcement_failed: { remark: "The model's call of a tool was malformed." },
  refusal: { remark: DECLINED },
  model_context_window_exceeded: { remark: CONTEXT_FULL },
  server_timeout: { unavailable: "The Anthropic API timed out in mid-reply: launch again later." },
};

export async function work(
  assignment: Assignment,
  { client, sdk }: Api,
  model: string,
): Promise<Turn> {
  const { brief, allowance, signal, say, meter } = assignment;
  if (!priceOf(model)) say(`The price of ${model} is not known, so it is counted at the highest.`);
  const tools = toolsFor(assignment);
  const replies: Usage[] = [];
  let messages: BetaMessageParam[] = [{ role: "user", content: brief }];
  let turns = 0;

  /** Goes on from the last reply that came whole. */
  async function converse(): Promise<Turn> {
    const runner = client.beta.messages.toolRunner(
      {
        model,
        system: SYSTEM,
        messages,
        tools,
        max_tokens: MOST_TOKENS_A_REPLY,
        max_iterations: allowance.turns && allowance.turns - turns,
        cache_control: { type: "ephemeral" },
        stream: true,
        // The conversation holds the user's code, so it is not stored on the server.
        thread: false,
      },
      { signal },
    );
    let reason: BetaStopReason = "end_turn";
    for await (const stream of runner) {
      messages = [...runner.params.messages];
      const reply = replies.length;
      stream.on("contentBlock", (block) => block.type === "text" && say(block.text));
      stream.on("streamEvent", (_, { usage }) => (replies[reply] = chargeFor(model, usage)));
      // A reply that breaks off is paid for too.
      const count = (): void => replies[reply] && meter({ ...sumOf(replies), turns: turns + 1 });
      reason = (await stream.finalMessage().finally(count)).stop_reason ?? "end_turn";
      turns++;
      const isSpent = (sumOf(replies).costUsd ?? 0) >= (allowance.costUsd ?? Infinity);
      if (reason === "tool_use" && isSpent) {
        await runner.generateToolResponse();
        return { remark: OUT_OF_MONEY };
      }
    }
    // The API may add a reason that this release does not know.
    return reason in ENDINGS ? ENDINGS[reason] : { remark: `The model stopped early (${reason}).` };
  }

  try {
    return await retryingMidReply(sdk, signal, converse, () => turns);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof sdk.AnthropicError)) throw error;
    const remark = remarkOn(error.message);
    return remark === undefined ? { unavailable: describeApiError(error, sdk, model) } : { remark };
  }
}

function describeApiError(error: Error, sdk: Api["sdk"], model: string): string {
  if (error instanceof sdk.AuthenticationError) {
    return "The Anthropic API refused the key: set a valid one, and launch again.";
  }
  if (error instanceof sdk.NotFoundError) {
    return `The Anthropic API has no model "${model}": choose another in the model setting.`;
  }
  if (error instanceof sdk.RateLimitError) {
    return "The Anthropic API's rate limit was reached: launch again later, or with fewer jobs.";
  }
  return `The Anthropic API did not answer as it should: ${error.message}`;
}

const LONGEST_READ = 60_000;
const path = z.string().describe("From the project's folder.");

/** All that the built-in agent can do. An error thrown here goes back to the model as the answer. */
function toolsFor(assignment: Assignment): BetaRunnableTool[] {
  const { folder, runTests, mailbox, signal, say } = assignment;
  const reads = "Reads a text file of the project.";
  const writes = "Replaces the whole text of a file that your brief gives you.";
  const tests = "Runs the brief's test command: the contract's checks and your tests.";
  return [
    tool("read_file", reads, z.object({ path }), (input) => {
      say(`Read ${input.path}`);
      return read(assignment, resolve(folder, input.path));
    }),
    tool("write_file", writes, z.object({ path, content: z.string() }), (input) => {
      const why = rightsOfWorker(assignment).whyNotWrite(input.path);
      if (why !== undefined) throw new Error(why);
      say(`Write ${input.path}`);
      replaceText(resolve(folder, input.path), input.content);
      return "Written.";
    }),
    tool("run_tests", tests, z.object({}), async () => {
      const { summary, report } = await runTests();
      say(`Test: ${summary}`);
      return report;
    }),
    tool("ask", `${ASK.summary}.`, ASK.input, async (question) => {
      return (await post(mailbox, question, signal)).answer ?? "";
    }),
    tool("note", `${NOTE.summary}.`, NOTE.input, async (note) => {
      await post(mailbox, note, signal);
      return "Noted.";
    }),
  ];
}

/** The SDK has a helper for this, but importing it would load the SDK. */
function tool<Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  run: (input: z.output<Input>) => string | Promise<string>,
): BetaRunnableTool {
  const parse = (given: unknown): z.output<Input> => input.parse(given);
  return { type: "custom", name, description, input_schema: inputSchemaOf(input), parse, run };
}

function read(assignment: Assignment, target: string): string {
  if (!existsSync(target)) throw new Error("There is no such file.");
  const why = rightsOfWorker(assignment).whyNotRead(target);
  if (why !== undefined) throw new Error(why);
  const text = readText(target);
  if (text === undefined) throw new Error("That is a folder.");
  return text.length > LONGEST_READ
    ? `${text.slice(0, LONGEST_READ)}\n[The rest is cut.]`
    : text || "[Empty.]";
}
