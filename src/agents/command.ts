import { supervise, type Program } from "../system/processes/supervise.js";
import type { Agent, Follower, Turn } from "./agent.js";
import { programOf } from "./program.js";

/** EX_TEMPFAIL, by which a command says that it could not work and that the cell is not to blame. */
const UNAVAILABLE = 75;

/** Any shell command. It gets the brief on stdin. */
export function commandAgent(command: string): Agent {
  return {
    name: "command",
    reports: [],
    work: (assignment) => followCommand(programOf(assignment, command), assignment),
  };
}

export async function followCommand(run: Program, { say }: Follower): Promise<Turn> {
  const { status, output } = await supervise({ ...run, onLine: say });
  if (status === 0) return {};
  if (status === UNAVAILABLE) {
    const lastWords = output.trim().split("\n").at(-1) ?? "";
    return { unavailable: `The agent's command could not work. ${lastWords}`.trim() };
  }
  return {
    remark: status === null ? "The agent was killed." : `The agent exited with status ${status}.`,
  };
}
