import * as z from "zod";
import type { Program } from "../system/processes/supervise.js";
import type { Agent, Follower, Turn } from "./agent.js";
import { geminiHomeFor } from "./gemini-home.js";
import { CONTEXT_FULL, followEvents, fromFolder, isContextFull, programOf } from "./program.js";

const resultSchema = z.object({
  type: z.literal("result"),
  status: z.string(),
  error: z.object({ type: z.string().optional(), message: z.string() }).optional(),
  stats: z.object({ input_tokens: z.int(), output_tokens: z.int() }).optional(),
});

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    tool_name: z.string(),
    parameters: z.object({ file_path: z.string(), command: z.string() }).partial().catch({}),
  }),
  z.object({ type: z.literal("tool_result") }),
  resultSchema,
]);

/** It may edit files and run the brief's test command. Nobody is there to allow anything else. */
const ARGUMENTS = [
  ...["--output-format=stream-json", "--skip-trust", "--approval-mode=auto_edit"],
  "--allowed-tools=run_shell_command(mycelium test)",
];

export function geminiAgent(program: string, model: string | undefined): Agent {
  const args = [...ARGUMENTS, ...(model === undefined ? [] : [`--model=${model}`])];
  return {
    name: "gemini",
    model,
    reports: ["turns"],
    work(assignment) {
      const env = { ...assignment.env, GEMINI_CLI_HOME: geminiHomeFor(assignment) };
      return followGemini({ ...programOf(assignment, program, args), env }, assignment);
    },
  };
}

export async function followGemini(run: Program, follower: Follower): Promise<Turn> {
  const { say, meter } = follower;
  let [turns, isReplying, text] = [0, false, ""];
  let turn: Turn | undefined;
  const lastWords = await followEvents(run, eventSchema, (event) => {
    const wasReplying = isReplying;
    isReplying = event.type === "message" || event.type === "tool_use";
    if (isReplying && !wasReplying) meter({ turns: ++turns });
    // Text comes in pieces. A key that is split between two would not be blanked.
    if (event.type === "message") {
      text += event.content;
      return;
    }
    say(text);
    text = "";
    if (event.type === "tool_use") {
      const { file_path, command = "" } = event.parameters;
      say(`${event.tool_name} ${fromFolder(follower, file_path ?? command)}`);
    } else if (event.type === "result") {
      meter({
        inputTokens: event.stats?.input_tokens,
        outputTokens: event.stats?.output_tokens,
      });
      turn = turnOf(event);
    }
  });
  return turn ?? { unavailable: `Gemini CLI ended without a result: ${lastWords}` };
}

function turnOf({ status, error }: z.output<typeof resultSchema>): Turn {
  if (status === "success") return {};
  if (!error || /TurnLimited|ToolExecution/.test(error.type ?? "")) {
    return { remark: `The agent stopped early. ${error?.message ?? ""}`.trim() };
  }
  if (isContextFull(error.message)) return { remark: CONTEXT_FULL };
  return { unavailable: `Gemini CLI could not reach its model: ${error.message}` };
}
