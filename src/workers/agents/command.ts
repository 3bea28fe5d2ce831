import { supervise } from "../../project/processes/supervise.js";
import type { Agent } from "./agent.js";

/** Any shell command. It gets the brief on stdin. */
export function commandAgent(command: string): Agent {
  return {
    name: "command",
    async work({ folder, env, brief, signal, say }) {
      const { status } = await supervise({
        command,
        cwd: folder,
        env,
        input: brief,
        signal,
        onLine: say,
      });
      if (status === 0) return {};
      return {
        remark:
          status === null ? "The agent was killed." : `The agent exited with status ${status}.`,
      };
    },
  };
}
