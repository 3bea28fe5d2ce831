// The built-in agent as a worker. It can only read, write its own files and run its tests.
import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import type { BetaMessage, BetaStopReason } from "@anthropic-ai/sdk/resources/beta";
import * as z from "zod";
import type { Usage } from "../../journal/events.js";
import { sumOf } from "../../journal/usage.js";
import { fileIn } from "../../system/file-names.js";
import { readText, replaceText } from "../../system/text-file.js";
import {
  CONTEXT_FULL,
  isContextFull,
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  type Assignment,
  type Turn,
} from "../agent.js";
import { post } from "../mailbox.js";
import { ASK, NOTE } from "../worker-tools.js";
import { inputSchemaOf, MOST_TOKENS_A_REPLY, type Api } from "./api.js";
import { usageOfReply } from "./prices.js";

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
  max_tokens: { remark: "The agent's reply was cut off at its length limit." },
  schema_enforcement_failed: { remark: "The model's call of a tool was malformed." },
  refusal: { remark: "The model declined the task." },
  model_context_window_exceeded: { remark: CONTEXT_FULL },
  server_timeout: { unavailable: "The Anthropic API timed out in mid-reply: launch again later." },
};

export async function work(
  assignment: Assignment,
  { client, sdk }: Api,
  model: string,
): Promise<Turn> {
  const { brief, allowance, signal, say, meter } = assignment;
  const runner = client.beta.messages.toolRunner(
    {
      model,
      system: SYSTEM,
      messages: [{ role: "user", content: brief }],
      tools: toolsFor(assignment),
      max_tokens: MOST_TOKENS_A_REPLY,
      max_iterations: allowance.turns,
      cache_control: { type: "ephemeral" },
      stream: true,
      // The conversation holds the user's code, so it is not stored on the server.
      thread: false,
    },
    { signal },
  );

  const replies: Usage[] = [];
  let last: BetaMessage | undefined;
  try {
    for await (const stream of runner) {
      stream.on("contentBlock", (block) => block.type === "text" && say(block.text));
      const turn = replies.length;
      stream.on("streamEvent", (_, { usage }) => {
        replies[turn] = { turns: 1, ...usageOfReply(model, usage) };
      });
      // A reply that breaks off is paid for too.
      last = await stream.finalMessage().finally(() => replies[turn] && meter(sumOf(replies)));
      const used = sumOf(replies);
      if (
        last.stop_reason === "tool_use" &&
        (used.costUsd ?? 0) >= (allowance.costUsd ?? Infinity)
      ) {
        await runner.generateToolResponse();
        return { remark: OUT_OF_MONEY };
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof sdk.AnthropicError)) throw error;
    if (isContextFull(error.message)) return { remark: CONTEXT_FULL };
    return { unavailable: describeApiError(error, sdk, model) };
  }
  // The API may add a reason that this release does not know.
  const reason = last?.stop_reason ?? "end_turn";
  return reason in ENDINGS ? ENDINGS[reason] : { remark: `The model stopped early (${reason}).` };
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
  const { folder, files, runTests, mailbox, signal, say } = assignment;
  const reads = "Reads a text file of the project.";
  const writes = "Replaces the whole text of a file that your brief gives you.";
  const tests = "Runs the brief's test command: the contract's checks and your tests.";
  return [
    tool("read_file", reads, z.object({ path }), (input) => {
      say(`Read ${input.path}`);
      return read(assignment, resolve(folder, input.path));
    }),
    tool("write_file", writes, z.object({ path, content: z.string() }), (input) => {
      const target = resolve(folder, input.path);
      if (!files.includes(fileIn(folder, target))) {
        throw new Error(`You may write only ${files.join(" and ")}.`);
      }
      say(`Write ${input.path}`);
      replaceText(target, input.content);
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

function read({ folder, whyHidden }: Assignment, target: string): string {
  if (!existsSync(target)) throw new Error("There is no such file.");
  const real = realpathSync(target);
  if (!real.startsWith(folder + sep)) throw new Error("That file lies outside the project.");
  const why = whyHidden(fileIn(folder, real));
  if (why !== undefined) throw new Error(why);
  const text = readText(real);
  if (text === undefined) throw new Error("That is a folder.");
  return text.length > LONGEST_READ
    ? `${text.slice(0, LONGEST_READ)}\n[The rest is cut.]`
    : text || "[Empty.]";
}
