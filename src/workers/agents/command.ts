import { supervise } from "../../project/processes/supervise.js";
import type { Agent } from "./agent.js";
import { programOf } from "./program.js";

/** EX_TEMPFAIL, by which a command says that it could not work and that the cell is not to blame. */
const UNAVAILABLE = 75;

/** Any shell command. It gets the brief on stdin. */
export function commandAgent(command: string): Agent {
  return {
    name: "command",
    reports: [],
    async work(assignment) {
      const program = programOf(assignment, command);
      const { status, output } = await supervise({ ...program, onLine: assignment.say });
      if (status === 0) return {};
      if (status === UNAVAILABLE) {
        const lastWords = output.trim().split("\n").at(-1) ?? "";
        return { unavailable: `The agent's command could not work. ${lastWords}`.trim() };
      }
      return {
        remark:
          status === null ? "The agent was killed." : `The agent exited with status ${status}.`,
      };
    },
  };
}
