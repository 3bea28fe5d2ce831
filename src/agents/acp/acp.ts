// Any program that speaks the Agent Client Protocol, as a worker, the designer or an agent cell.
import type { Usage } from "../../journal/events.js";
import type { AgentRequest, Reply } from "../../runtime/prompts/types.js";
import { withoutKeys } from "../../system/keys.js";
import type { AgentKind } from "../agent.js";
import { paidFor } from "../models/paid-for.js";
import { startOf, toolServerOf } from "../program.js";
import { rightsInFolder, rightsOfWorker } from "../rights.js";
import type { Ending, Session } from "./session.js";

export const acp: AgentKind<"acp"> = {
  name: "acp",
  title: "Agent Client Protocol",
  description: "Any program that speaks it, as `#mycelium.agentCommand#` starts it.",
  needsCommand: true,
  mayTellNoCost: true,
  find({ use, model, agentCommand: command }) {
    if (command === undefined) {
      const advice =
        'The agent "acp" needs the command that starts its program: give --agent-command "gemini --acp" or the like';
      return { code: "no-agent", advice };
    }
    return {
      model,
      reports: use === "work" ? ["turns", "costUsd"] : ["turns"],
      work: (assignment) =>
        hold({
          program: { ...startOf(assignment), command },
          model,
          follower: assignment,
          rights: rightsOfWorker(assignment),
          worker: { cell: assignment.cell, server: toolServerOf(assignment) },
          mostDollars: assignment.allowance.costUsd,
        }),
      design: ({ inFolder }) =>
        inFolder((start, follower) =>
          hold({
            program: { ...start, command },
            model,
            follower,
            rights: rightsInFolder(start.cwd),
          }),
        ),
      async tryOut(start) {
        const { name, unavailable } = await hold({ ...unseenIn({ ...start, command }), model });
        if (unavailable === undefined) return `${name} opens a session`;
        throw new Error(withoutKeys(unavailable, start.env));
      },
    };
  },
};

export async function answerCell(
  program: Omit<Session["program"], "signal">,
  { prompt, model, signal, onUsage }: AgentRequest,
): Promise<Reply> {
  let usage: Usage = {};
  // These programs take a prompt that starts with a slash for a command of their own.
  const input = `Your task:\n\n${prompt}`;
  const session = unseenIn(
    { ...program, input, signal },
    (more) => (usage = { ...usage, ...more }),
  );
  const { text, unavailable, remark } = await paidFor(hold({ ...session, model }), signal, () => {
    const { inputTokens, outputTokens, costUsd } = usage;
    onUsage({ inputTokens, outputTokens, costUsd });
  });
  const why = unavailable ?? remark;
  if (why === undefined) return { text };
  throw new Error(withoutKeys(why, program.env));
}

/** A session in the program's folder, of which no log is kept. */
function unseenIn(
  program: Session["program"],
  meter: (usage: Usage) => void = () => undefined,
): Session {
  const follower = { folder: program.cwd, say: () => undefined, meter };
  return { program, follower, rights: rightsInFolder(program.cwd) };
}

/** The one place that loads the SDK. */
async function hold(session: Session): Promise<Ending> {
  const { holdSession } = await import("./session.js");
  return holdSession(session);
}
