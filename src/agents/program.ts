import { sep } from "node:path";
import type * as z from "zod";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { supervise, type Program } from "../system/processes/supervise.js";
import type { Assignment, Follower } from "./agent.js";

/** What every agent's process has in common. */
export function programOf(assignment: Assignment, command: string, args?: string[]): Program {
  const { context, folder, env, brief, signal } = assignment;
  const sandbox = context.project.settings.sandbox.agent;
  return { command, args, cwd: folder, env, input: brief, signal, sandbox };
}

const KEPT_COMPLAINTS = 5;

/**
 * Runs a program that writes one JSON event a line. Lines of any other shape are passed over.
 * Gives its last words on stderr, which explain an end that no event does.
 */
export async function followEvents<Event>(
  program: Program,
  schema: z.ZodType<Event>,
  onEvent: (event: Event) => void,
): Promise<string> {
  let complaints: string[] = [];
  const { status } = await supervise({
    ...program,
    onLine(line, stream) {
      if (stream === "stdout") {
        const event = schema.safeParse(tryParseJson(line)).data;
        if (event !== undefined) onEvent(event);
      } else if (line.trim() !== "" && !/^\s+at /.test(line)) {
        complaints = [...complaints, line.trim()].slice(-KEPT_COMPLAINTS);
      }
    },
  });
  return complaints.join(" ") || `exit status ${status ?? "none"}`;
}

/** A file's name as the brief gives it. */
export function fromFolder({ folder }: Follower, path: string): string {
  return path.replace(folder + sep, "");
}

/** An error that this one conversation brought about, and that another cell would not meet. */
export function isContextFull(message: string): boolean {
  return /prompt is too long|context.(window|length)|token count.*exceeds/i.test(message);
}

export const CONTEXT_FULL = "The agent's context was full.";
