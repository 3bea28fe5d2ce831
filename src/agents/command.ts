import { supervise, type Program } from "../system/processes/supervise.js";
import type { AgentKind, Follower, Turn } from "./agent.js";
import { startOf } from "./program.js";

/** EX_TEMPFAIL, by which a command says that it could not work and that the cell is not to blame. */
const UNAVAILABLE = 75;

/** Any shell command. It gets the brief on stdin. */
export const command: AgentKind<"command"> = {
  name: "command",
  title: "Command",
  description: "The shell command in `#mycelium.agentCommand#`.",
  needsCommand: true,
  find({ use, agentCommand: line }) {
    if (line === undefined) {
      const who = use === "design" ? "conductor" : "agent";
      return { code: "no-agent", advice: `No command is set for the ${who}: give --agent-command` };
    }
    return {
      reports: [],
      work: (assignment) => run({ ...startOf(assignment), command: line }, assignment),
      design: ({ inFolder }) =>
        inFolder((start, follower) => run({ ...start, command: line }, follower)),
    };
  },
};

async function run(program: Program, { say }: Follower): Promise<Turn> {
  const { status, output } = await supervise({ ...program, onLine: say });
  if (status === 0) return {};
  if (status === UNAVAILABLE) {
    const lastWords = output.trim().split("\n").at(-1) ?? "";
    return { unavailable: `The agent's command could not work. ${lastWords}`.trim() };
  }
  return {
    remark: status === null ? "The agent was killed." : `The agent exited with status ${status}.`,
  };
}
