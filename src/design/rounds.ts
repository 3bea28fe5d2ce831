// One message's work: the conductor edits, the checker answers, and so on until nothing is found.
import { labelOf, OUT_OF_TURNS, type Turn } from "../agents/agent.js";
import type { Designer } from "../agents/choose.js";
import type { Allowance, Usage } from "../journal/events.js";
import { dollars } from "../journal/usage.js";
import { factsOf } from "../project/facts.js";
import type { Project } from "../project/project.js";
import { faultOfSpecification } from "../project/specifications.js";
import { LONGEST_TIMER_MS } from "../runtime/local/timer.js";
import { readWorkflowStatuses } from "../status/status.js";
import { counted, messageOf } from "../syntax/words.js";
import { briefOf, type Brief } from "./brief.js";
import { carryPicks, withPicks } from "./decisions/pick.js";
import { inDraftFolder } from "./draft-folder.js";
import { Draft, manifestsOf } from "./draft.js";
import { carriedOver } from "./patch.js";
import { draftedIn, type GivenSpecification, type Proposal } from "./proposal.js";
import { reviewOf } from "./review.js";
import { digestOfSpecification } from "./specification.js";
import type { Proposals } from "./store.js";
import { callTool, MOST_READ, TOOLS } from "./tools.js";
import { Transcript, type Audience } from "./transcript.js";

const STOP_WATCH_MS = 100;
const MOST_FAULTS = 20;
/** In dollars. Less than this buys no reply. */
const LEAST = 1e-4;

const MORE_TO_READ =
  "That round had no room for the rest of the specification. Go on with the sections that no cell covers.";

export interface Conversation extends Audience {
  readonly project: Project;
  readonly proposals: Proposals;
  readonly designer: Designer;
  readonly signal: AbortSignal;
  readonly rounds: number;
  /** The most that all of its rounds may cost. */
  readonly dollars?: number;
}

/** Has the conductor answer a further message on an open proposal or, with none, go on. */
export function converse(
  conversation: Conversation,
  id: number,
  { message, specs = [] }: { message?: string; specs?: readonly GivenSpecification[] },
): Promise<Proposal> {
  const { proposals } = conversation;
  return proposals.holding(id, async (proposal, { ticket }) => {
    const transcript = new Transcript(proposal, proposals, conversation);
    proposal.isAnswered = false;
    if (message !== undefined) transcript.hear(message);
    const added = specs.filter(({ file }) => !proposal.specs.some((known) => known.file === file));
    proposal.specs.push(...added);
    const cancelled = new AbortController();
    const watch = setInterval(() => {
      if (proposals.journal.read().isStopped(ticket)) cancelled.abort();
    }, STOP_WATCH_MS);
    const signal = AbortSignal.any([conversation.signal, cancelled.signal]);
    const stopped = await runRounds({ ...conversation, signal }, proposal, transcript)
      .catch((error: unknown) => {
        if (signal.aborted) return "The reply was cancelled.";
        transcript.note(`The reply failed: ${messageOf(error)}`);
        throw error;
      })
      .finally(() => clearInterval(watch));
    proposal.isAnswered = stopped === undefined;
    if (stopped === undefined) transcript.save();
    else transcript.note(stopped);
    return proposal;
  });
}

/**
 * Gives the reason where the conductor was stopped short. The proposal takes only what a round has
 * finished: one that is cancelled leaves it as it was.
 */
async function runRounds(
  conversation: Conversation,
  proposal: Proposal,
  transcript: Transcript,
): Promise<string | undefined> {
  const { project, proposals, designer, rounds, dollars: limit } = conversation;
  const [facts, workflows] = [factsOf(project), await readWorkflowStatuses(project)];
  const { carried, conflicting } = carriedOver(draftedIn(proposal), manifestsOf(project));
  const specs = stillReadable(project, proposal, transcript);
  const draft = new Draft(project, carried, { ...proposal, specs });
  const situation = { proposal, draft, facts, workflows, ledger: proposals.journal.read() };
  let owed = conflicting;
  let left = designer.reports.includes("costUsd") ? limit : undefined;

  for (let round = 1; ; round++) {
    const earlier = JSON.stringify(draft.edits());
    const brief = briefOf({ ...situation, conflicting: owed });
    const allowance = { turns: project.settings.attemptTurns, costUsd: left };
    const { turn, usage } = await runRound(conversation, transcript, { draft, brief, allowance });
    if (turn.unavailable !== undefined) return turn.unavailable;

    const edits = draft.edits();
    const { decisions, lost } = carryPicks(draft, proposal.decisions);
    draft.questions = decisions;
    const review = reviewOf(draft, facts);
    const { effects, faults } = review;
    // An edit that was not made again stays, as outdated, so that it is not dropped unseen.
    owed = owed.filter(({ file }) => !edits.some((edit) => edit.file === file));
    const decided = withPicks(draft, decisions, facts, review);
    Object.assign(proposal, decided, {
      specs,
      edits: [...decided.edits.filter(({ file }) => !owed.some((it) => it.file === file)), ...owed],
      drafted: decided.drafted && [...decided.drafted, ...owed],
    });
    transcript.save();
    for (const { question } of lost) {
      transcript.note(`The pick on "${question}" no longer fits its cell, and is dropped.`);
    }
    // A conductor that was told of a warning, and left it, has answered.
    const hasAnswered = round > 1 && JSON.stringify(edits) === earlier;
    const open = hasAnswered ? effects.errors : faults;
    if (open.length === 0 && turn.remark === undefined) return undefined;

    if (turn.remark !== undefined) transcript.note(turn.remark);
    if (open.length > 0) transcript.note(describeFaults(open));
    // An agent that was ended before it told its cost may have spent all that it was allowed.
    if (left !== undefined) left -= usage?.costUsd ?? left;
    if (left !== undefined && left < LEAST) {
      return `The limit of ${dollars(limit ?? 0)} is spent: go on with a further message, or raise --dollars.`;
    }
    if (round < rounds) continue;
    if (turn.remark === undefined && effects.errors.length === 0) return undefined;
    return `The conductor did not finish in ${counted(rounds, "round")}: go on with a further message.`;
  }
}

/** The proposal's specifications as they are now. One may have been moved since. */
function stillReadable(
  { root }: Project,
  { specs }: Proposal,
  transcript: Transcript,
): GivenSpecification[] {
  return specs.flatMap(({ file }) => {
    const fault = faultOfSpecification(root, file);
    if (fault === undefined) return { file, digest: digestOfSpecification(root, file) };
    transcript.note(`A specification is left out, since ${fault}.`);
    return [];
  });
}

async function runRound(
  { project: { root, settings }, designer, env, signal }: Conversation,
  transcript: Transcript,
  task: { draft: Draft; brief: Brief; allowance: Allowance },
): Promise<{ turn: Turn; usage?: Usage }> {
  const spent = new AbortController();
  const timer = setTimeout(
    () => spent.abort("The conductor ran out of time: raise attemptMinutes."),
    Math.min(settings.attemptMinutes * 60_000, LONGEST_TIMER_MS),
  );
  const meter = (usage: Usage): void => {
    transcript.meter(usage);
    if ((usage.turns ?? 0) > settings.attemptTurns) spent.abort(OUT_OF_TURNS);
  };
  const { write, say } = transcript;
  const round = {
    ...task,
    env,
    write,
    say,
    meter,
    signal: AbortSignal.any([signal, spent.signal]),
  };
  const tools = { draft: task.draft, asked: 0 };
  transcript.beginReply(labelOf(designer));
  let turn: Turn;
  let usage: Usage | undefined;
  try {
    turn = await designer.design({
      ...round,
      root,
      tools: TOOLS,
      callTool(name, input) {
        const answer = callTool(tools, name, input);
        say(answer.line);
        return answer;
      },
      inFolder: (work) => inDraftFolder({ ...round, sandbox: settings.sandbox.agent }, work),
    });
  } catch (error) {
    if (!spent.signal.aborted) throw error;
    turn = { unavailable: String(spent.signal.reason) };
  } finally {
    clearTimeout(timer);
    usage = transcript.endReply();
  }
  if (tools.asked > MOST_READ) turn = { remark: MORE_TO_READ, ...turn };
  return { turn, usage };
}

function describeFaults(faults: readonly string[]): string {
  const more = faults.length > MOST_FAULTS ? [`…and ${faults.length - MOST_FAULTS} more.`] : [];
  return ["The checker sends this back:", ...faults.slice(0, MOST_FAULTS), ...more].join("\n");
}
