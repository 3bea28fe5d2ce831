// Requests to the conductor. Each is judged by its reach: the checker is content, and just the right
// workflows and cells are touched. Nothing reads the docs that it writes.
import { isDeepStrictEqual } from "node:util";
import { design } from "../../src/commands/design.js";
import type { Arguments } from "../../src/commands/parameters.js";
import type { ProposalReport } from "../../src/commands/shared/proposal-report.js";
import type { Score, Task, Trial } from "./trial.js";

interface Request {
  readonly example: string;
  readonly name: string;
  readonly message: string;
  readonly expected: { workflows: string[]; added: number; stale: string[] };
}

const REQUESTS: Request[] = [
  {
    example: "user-onboarding",
    name: "add-a-cell",
    message:
      "In user-onboarding, once the profile is fetched, end with an error if the address is not at example.com. Do that in one new cell.",
    expected: { workflows: ["user-onboarding"], added: 1, stale: [] },
  },
  {
    example: "user-onboarding",
    name: "change-a-contract",
    message: "The cell that writes the home page should also give the page's title, as a string.",
    expected: {
      workflows: ["two-factor-onboarding", "user-onboarding"],
      added: 0,
      stale: ["ui/render-home"],
    },
  },
  {
    example: "user-onboarding",
    name: "reuse-cells",
    message:
      "Add a workflow whoami, which takes a request and gives the signed-in user's id. Use the cells that there are.",
    expected: { workflows: ["whoami"], added: 0, stale: [] },
  },
  {
    example: "user-onboarding",
    name: "answer-a-question",
    message: "What happens to a request whose session is over?",
    expected: { workflows: [], added: 0, stale: [] },
  },
  {
    example: "orders",
    name: "add-a-cell-in-yaml",
    message:
      "In place-order, once an order is confirmed, work out its loyalty points in one new cell: a point for each whole 100 of its total.",
    expected: { workflows: ["place-order"], added: 1, stale: [] },
  },
];

export const DESIGN_TASKS = REQUESTS.map((request): Task => {
  const { example, name } = request;
  return { kind: "design", example, name, run: (trial) => propose(trial, request) };
});

function propose(trial: Trial, { message, expected }: Request): Promise<Score> {
  return designed(trial, { message }, ({ workflows, added, stale, removed, warnings }) => {
    const seen = { workflows: workflows.toSorted(), added: added.length, stale, removed, warnings };
    const isRight = isDeepStrictEqual(seen, { ...expected, removed: [], warnings: [] });
    return isRight ? undefined : `Its reach is ${JSON.stringify(seen)}.`;
  });
}

/** Has the conductor answer. `faultOf` says why a whole answer fails, if it does. */
export async function designed(
  trial: Trial,
  request: Arguments,
  faultOf: (report: ProposalReport) => Promise<string | undefined> | string | undefined,
): Promise<Score> {
  const { model, dollars } = trial.terms;
  const { ok, data } = await trial.run(design, { ...request, agent: "builtin", model, dollars });
  const usage = data.usage.turns ? [data.usage] : [];
  if (!ok) {
    const wasReached = data.messages.findLast(({ from }) => from === "conductor")?.usage;
    return { result: wasReached ? "failed" : "unjudged", why: data.messages.at(-1)?.text, usage };
  }
  const why = await faultOf(data);
  return { result: why === undefined ? "passed" : "failed", why, usage };
}
