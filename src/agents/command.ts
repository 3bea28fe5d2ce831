import { stripVTControlCharacters } from "node:util";
import { withoutKeys } from "../system/keys.js";
import { supervise, type Program } from "../system/processes/supervise.js";
import type { AgentKind, Follower, Turn } from "./agent.js";
import { startOf } from "./program.js";

/** EX_TEMPFAIL, by which a command says that it could not work and that the cell is not to blame. */
const UNAVAILABLE = 75;

/** By these a shell says that it cannot run a program, or cannot find it. The last is Windows's. */
const NOT_STARTED = [126, 127, 9009];
/** How shells, interpreters and parsers of flags complain of a command line. */
const COMPLAINT =
  /not found|not recognized|no such file|can(no|')t (open|find module)|no module named|missing script|syntax error|unexpected (eof|argument)|(unknown|unrecognized|invalid|illegal|bad) (option|flag|argument|command)|^usage:/i;
const LONGEST_WORDS = 300;

/** Any shell command. It gets the brief on stdin. */
export const command: AgentKind<"command"> = {
  name: "command",
  title: "Command",
  description: "The shell command in `#mycelium.agentCommand#`.",
  needsCommand: true,
  isScript: true,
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
  const lines = stripVTControlCharacters(output)
    .trim()
    .split(/\s*[\r\n]\s*/);
  const complaint = lines.findLast((line) => COMPLAINT.test(line));
  const lastWords = lines.at(-1) ?? "";
  if (status === UNAVAILABLE)
    return { unavailable: `The agent's command could not work. ${lastWords}`.trim() };
  const words = withoutKeys(complaint ?? lastWords, program.env).slice(0, LONGEST_WORDS);
  const ending = status === null ? "was killed" : `exited with status ${status}`;
  const remark = `The agent ${ending}.${words && ` It said: ${words}`}`;
  if (status === null || (complaint === undefined && !NOT_STARTED.includes(status)))
    return { remark };
  const advice =
    'Correct --agent-command, or "agentCommand" in the settings. It runs in the cell\'s folder, so give a script of yours by its full path.';
  return { remark, setUpFault: `The agent's command did not start: ${words || ending}\n${advice}` };
}
