import {
  allHandlersFinished,
  CancellationScope,
  condition,
  defineQuery,
  defineSignal,
  defineUpdate,
  log,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import type { ResumeError } from "../../errors.js";
import type { ResumeRequest } from "../../halts/admission.js";
import type { Pause, Position } from "../../steps/result.js";
import type { RunResult } from "../../types.js";
import {
  CALL_OFF_SIGNAL,
  notHalted,
  POSITION_QUERY,
  REPORT_QUERY,
  REST_UPDATE,
  RESUME_SIGNAL,
  type Answer,
  type Report,
  type Rest,
} from "../protocol.js";

/** A client asks for its answer straight after its signal, so only the latest are needed. */
const MOST_ANSWERS = 100;
const LONGEST_ANSWER = 500;

interface Letter extends ResumeRequest {
  readonly token: unknown;
}

/** Whether a run with this result takes a resume. */
export function isWaiting(result: RunResult | undefined): boolean {
  return result?.status === "halted" || (result?.status === "failed" && !!result.resumable);
}

/** A run's dealings with its callers: it takes their resumes, and tells them where the run stands. */
export class Mailbox {
  /** Those that came while the run was halted, and have no answer yet. */
  readonly requests: Letter[] = [];
  private result: RunResult | undefined;
  private position: Position | undefined;
  private isMoving = false;
  private readonly calledOff = new Set<unknown>();

  constructor(
    public answers: readonly Answer[],
    /** The token of the resume that was last taken. */
    public taken?: string,
  ) {}

  /** Signals that came before are delivered at once, so a halted run first says that it is. */
  open(): void {
    setHandler(defineSignal<unknown[]>(RESUME_SIGNAL), (input, token, at) => {
      const request = { input: input ?? {}, token, at: stepNamedBy(at) };
      if (isWaiting(this.result)) this.requests.push(request);
      else this.answer(request, notHalted(workflowInfo().workflowId));
    });
    setHandler(
      defineSignal<[unknown?]>(CALL_OFF_SIGNAL),
      (token) => void this.calledOff.add(token),
    );
    setHandler(defineQuery<Report>(REPORT_QUERY), () => this.report());
    setHandler(defineQuery<Position | undefined>(POSITION_QUERY), () => this.position);
    setHandler(defineUpdate<Rest, [string?]>(REST_UPDATE), async (token) => {
      // A handler is cancelled with the run, but its caller is owed the result.
      await CancellationScope.nonCancellable(() =>
        condition(() => this.isMoving || this.hasNewsFor(token)),
      );
      if (this.isMoving) return "moving";
      return !this.result || isWaiting(this.result) ? "waiting" : "ended";
    });
  }

  /** Whether the caller of the resume that was last taken has called it off. */
  get isCalledOff(): boolean {
    return this.taken !== undefined && this.calledOff.has(this.taken);
  }

  report(): Report {
    return { result: this.result, answers: this.answers };
  }

  /** Undefined says that the run is under way. Unless it is halted, waiting resumes come too late. */
  show(result: RunResult | undefined, waitsAt?: Position): void {
    this.result = result;
    this.position = waitsAt && withoutData(waitsAt);
    if (isWaiting(result)) return;
    for (const request of this.requests.splice(0))
      this.answer(request, notHalted(workflowInfo().workflowId));
  }

  answer({ token }: Letter, error?: ResumeError): void {
    const refusal = error && { code: error.code, message: error.message.slice(0, LONGEST_ANSWER) };
    // A signal from elsewhere has no token, and its sender learns of a refusal only here.
    if (refusal) log.warn(refusal.message);
    const isOurs = typeof token === "string" && token.length <= LONGEST_ANSWER;
    if (!refusal) this.taken = isOurs ? token : undefined;
    if (!isOurs) return;
    this.answers = [...this.answers, { token, refusal }].slice(-MOST_ANSWERS);
  }

  /** Lets every waiting caller go. False where a resume came meanwhile, which would be lost. */
  async prepareToMove(): Promise<boolean> {
    this.isMoving = true;
    await condition(allHandlersFinished);
    this.isMoving = this.requests.length === 0;
    return this.isMoving;
  }

  private hasNewsFor(token: string | undefined): boolean {
    if (this.answers.some((answer) => answer.token === token && answer.refusal)) return true;
    return this.result !== undefined && this.requests.length === 0;
  }
}

/** Just enough to tell which steps wait. */
function withoutData({ at, pause }: Position): Position {
  const bare = (whole?: Pause): Pause | undefined => {
    if (whole?.kind === "workflow") return { ...whole, position: withoutData(whole.position) };
    if (!whole || whole.kind === "cell") return whole && { kind: "cell", result: {} };
    const members = whole.members.map(({ entry, pause: own }) => {
      return { entry: { ...entry, changes: {}, steps: undefined }, pause: bare(own) };
    });
    return { kind: whole.kind, members };
  };
  return { at, data: {}, trace: [], pause: bare(pause) };
}

/** A signal may hold any JSON. What is no name or path names no step, and so is refused. */
function stepNamedBy(at: unknown): ResumeRequest["at"] {
  if (at === undefined || at === null) return undefined;
  const isPath =
    Array.isArray(at) && at.every((name) => ["string", "number"].includes(typeof name));
  if (isPath) return at.map(String);
  return typeof at === "string" ? at : JSON.stringify(at);
}
