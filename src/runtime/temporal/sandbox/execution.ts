import { condition, continueAsNew, workflowInfo } from "@temporalio/workflow";
import { START } from "../../../manifest/workflow.js";
import { datePathsIn } from "../../../schema/date-paths.js";
import { ResumeError } from "../../errors.js";
import { admitResume } from "../../halts/admission.js";
import { onceEach, settled, type Note, type Unfinished } from "../../halts/notes.js";
import { isResumable, Progress, withStepsNamed } from "../../halts/progress.js";
import { misfitAhead } from "../../halts/remaining-steps.js";
import { awaitStrays, changed, waitsAt } from "../../halts/waiting.js";
import { Masker } from "../../secrets/masker.js";
import type { Keeper, Run } from "../../steps/engine.js";
import { admitInput } from "../../steps/input.js";
import { Interruption, type Reason } from "../../steps/interruption.js";
import { withResultDates } from "../../steps/result-dates.js";
import { interrupted, placeIn, summaryOf, type Position } from "../../steps/result.js";
import { perform } from "../../steps/step.js";
import { addStray, straysIn } from "../../steps/strays.js";
import { completion, walk, type Ending } from "../../steps/walk.js";
import type { Failure, Place, RunResult, Usage } from "../../types.js";
import type { Answer, Program, StartOptions } from "../protocol.js";
import { TemporalEngine } from "./engine.js";
import { isWaiting, type Mailbox } from "./mailbox.js";
import { overflowBy, Pacer } from "./pacer.js";
import { loadProgram, unservedIn, type Loaded } from "./program.js";
import { positionWithin, resultWithin } from "./results.js";

/** Where a run stands between two walks. */
interface Standing {
  readonly position: Position;
  /** Present from a resume until the next halt. */
  readonly unfinished?: Unfinished;
  /** Present while the run waits because that resume has failed. */
  readonly failure?: Failure;
}

/** What a run takes along to a new history. */
export interface CarriedOver extends Standing {
  readonly program: Program;
  readonly isHalted: boolean;
  readonly stepsTaken: number;
  readonly answers: readonly Answer[];
  readonly taken?: string;
  readonly cutOff?: readonly Place[];
  readonly usage?: Usage;
}

/** The part of a run that one history holds. */
export class Execution {
  private readonly id = workflowInfo().workflowId;
  private readonly pacer = new Pacer();
  private stepsTaken = 0;
  /** The cells that were lost with a worker, since the run began or went on from a halt. */
  private cutOff: readonly Place[] = [];
  private usage: Usage | undefined;
  private masker: Masker;

  constructor(
    private loaded: Loaded,
    private readonly options: StartOptions,
    private readonly mailbox: Mailbox,
    private readonly interruption: Interruption,
  ) {
    this.masker = new Masker(loaded.plan.secrets);
  }

  async begin(input: unknown): Promise<RunResult> {
    const { data, failure } = admitInput(this.loaded.plan, input);
    const from = { at: START, data, trace: [] };
    return failure ? this.failedAt(from, failure) : this.goOn({ position: from });
  }

  async arrive({
    position,
    unfinished,
    failure,
    isHalted,
    stepsTaken,
    cutOff = [],
    usage,
  }: CarriedOver): Promise<RunResult> {
    const standing = { position, unfinished, failure };
    this.stepsTaken = stepsTaken;
    this.cutOff = cutOff;
    this.usage = usage;
    return this.goOn(isHalted ? await this.wait(standing, position) : standing);
  }

  /** Walks and waits in turn, until the run completes or fails for good. */
  private async goOn(from: Standing | RunResult): Promise<RunResult> {
    let next = from;
    while ("position" in next) next = await this.advance(next);
    return next;
  }

  private async advance(from: Standing): Promise<Standing | RunResult> {
    const { id, interruption } = this;
    const { ending, isBreak, unfinished } = await this.walk(from);
    const { data, trace } = ending;
    if (ending.status === "completed") {
      const result = this.fitted(completion(id, ending), from.unfinished);
      const dates = datePathsIn(withResultDates(this.loaded.plan, result).data);
      return { ...result, ...(dates && { dates }) };
    }
    if (ending.status === "failed") {
      const { failure } = ending;
      if (!unfinished || interruption.reason || !isResumable(failure)) {
        return this.fitted({ id, status: "failed", data, trace, error: failure }, unfinished);
      }
      return this.wait({ position: from.position, unfinished, failure }, ending);
    }
    const { position } = ending;
    if (!isBreak) return this.wait({ position }, ending, from.unfinished);
    const past = from.unfinished && { ...from.unfinished, notes: [], isPastHalt: true };
    const standing = { position, unfinished: past };
    return (await this.move(standing, false)) ?? standing;
  }

  /** The history is what keeps a resume's notes. */
  private async walk({ position, unfinished }: Standing): Promise<Walked> {
    const { plan, program } = this.loaded;
    const { maxSteps = 100_000, traceLimit = 10_000 } = this.options;
    // A resource that fails ends this walk, and only a cancellation ends the run.
    const interruption = new Interruption();
    const stopListening = this.interruption.listen((reason) => interruption.interrupt(reason));
    const notes = [...(unfinished?.notes ?? [])];
    const write = (...more: Note[]): Promise<void> => Promise.resolve(void notes.push(...more));
    const progress = unfinished && new Progress(plan, unfinished.notes, { write }, interruption);
    let isBreak = false;
    // A new history would know nothing of a stray, nor of a finished step that is yet to be reached.
    const isBreakDue = (): boolean =>
      (isBreak =
        workflowInfo().continueAsNewSuggested &&
        !interruption.reason &&
        !(progress && this.mailbox.isCalledOff) &&
        straysIn(run, []).every(({ deadline }) => deadline <= Date.now()) &&
        (progress?.hasCaughtUp ?? true) &&
        !progress?.outdated.hasItemsAhead);
    const run: Run = {
      engine: new TemporalEngine(plan.workflow.id, program.limits, interruption, this.pacer, {
        onStray: (path) => addStray(run, path, new Promise(() => undefined), 0),
        onCutOff: (place) => (this.cutOff = onceEach([...this.cutOff, place])),
      }),
      masker: this.masker,
      onStep: () => {
        const overflow = overflowBy(0);
        if (overflow) interruption.interrupt(overflow);
      },
      graceMs: 0,
      maxSteps,
      traceLimit,
      keepers: progress && [callingOff(this.mailbox), progress],
      served: unfinished && !unfinished.isPastHalt ? unfinished.served : [],
      isBreakDue,
      stepsTaken: this.stepsTaken,
      usage: this.usage,
    };
    const scope = { run, interruption, error: undefined };
    const input = unfinished?.isPastHalt ? {} : unfinished?.input;
    const ending = await walk(perform, plan, position, scope, input);
    if (unfinished || ending.status === "halted") await awaitStrays(plan, ending, scope);
    stopListening();
    this.stepsTaken = run.stepsTaken;
    this.usage = run.usage;
    return { ending, isBreak, unfinished: unfinished && settled({ ...unfinished, notes }) };
  }

  /** Waits until a resume is taken, or the run is cancelled. `last` is the resume that led here. */
  private async wait(
    standing: Standing,
    { data, trace }: Pick<Position, "data" | "trace">,
    last = standing.unfinished,
  ): Promise<Standing | RunResult> {
    const { id, mailbox, interruption } = this;
    const { position, failure } = standing;
    const state = failure
      ? ({ status: "failed", error: failure, resumable: true } as const)
      : ({ status: "halted", waiting: waitsAt(this.loaded.plan, position) } as const);
    const result = this.fitted({ id, data, trace, ...state }, last);
    if (!isWaiting(result)) return result;
    mailbox.show(result, position);
    const isMoveDue = (): boolean => workflowInfo().continueAsNewSuggested;
    for (;;) {
      await condition(() => mailbox.requests.length > 0 || !!interruption.reason || isMoveDue());
      if (interruption.reason) return this.stoppedAt(position, interruption.reason);
      const next =
        mailbox.requests.length > 0 ? await this.admit(standing) : await this.move(standing, true);
      if (next) return next;
    }
  }

  /** Answers the oldest resume. As on one machine, it is held to the manifests of today. */
  private async admit({ position, unfinished: stopped }: Standing): Promise<Standing | undefined> {
    const { mailbox, interruption } = this;
    const [request] = mailbox.requests;
    if (!request) return undefined;
    try {
      const loaded = await loadProgram(interruption.signal, this.loaded);
      const unfinished = admitResume(loaded.plan, position, request, stopped);
      const isChanged = loaded.program.digest !== this.loaded.program.digest;
      const misfit = isChanged ? misfitAhead(loaded.plan, position, unfinished.input) : undefined;
      if (misfit !== undefined) throw changed(this.masker.learn(unfinished.input).message(misfit));
      mailbox.requests.shift();
      mailbox.answer(request);
      mailbox.show(undefined);
      this.loaded = loaded;
      this.masker = new Masker(loaded.plan.secrets);
      this.stepsTaken = 0;
      if (!stopped) this.cutOff = [];
      return { position, unfinished };
    } catch (error) {
      if (interruption.reason) return undefined;
      const unserved = unservedIn(error);
      const refusal = unserved ? new ResumeError("changed-workflow", unserved.message) : error;
      if (!(refusal instanceof ResumeError)) throw error;
      mailbox.requests.shift();
      mailbox.answer(request, refusal);
      return undefined;
    }
  }

  /** Continues as new. It returns only where it cannot: with a failure, or nothing for "not now". */
  private async move(from: Standing, isHalted: boolean): Promise<RunResult | undefined> {
    const { mailbox, options, stepsTaken } = this;
    const { plan, program } = this.loaded;
    const beside = {
      program,
      cutOff: this.cutOff,
      usage: this.usage,
      unfinished: from.unfinished,
      failure: from.failure && summaryOf(from.failure),
    };
    const { maxPayloadBytes } = program.limits;
    const { position, failure } = positionWithin(plan, from.position, beside, maxPayloadBytes);
    if (failure) return this.failedAt(position, failure);
    if (!(await mailbox.prepareToMove())) return undefined;
    if (this.interruption.reason) return this.stoppedAt(from.position, this.interruption.reason);
    const { answers, taken } = mailbox;
    const carriedOver: CarriedOver = { ...beside, position, isHalted, stepsTaken, answers, taken };
    return continueAsNew({}, options, carriedOver);
  }

  private stoppedAt(position: Position, reason: Reason): RunResult {
    const { failure } = interrupted(placeIn(this.loaded.plan, position.at), reason);
    return this.failedAt(position, failure);
  }

  private failedAt({ data, trace }: Pick<Position, "data" | "trace">, error: Failure): RunResult {
    return this.fitted({ id: this.id, status: "failed", data, trace, error });
  }

  private fitted(result: RunResult, resume?: Unfinished): RunResult {
    const { plan, program } = this.loaded;
    const cutOff = onceEach([...(resume?.cutOff ?? []), ...this.cutOff]);
    const named = withStepsNamed(result, { cutOff, rolledBack: resume?.rolledBack ?? [] });
    const told = this.masker.result({ ...named, ...(this.usage && { usage: this.usage }) });
    // A failed result becomes the details of a failure, which Temporal shows to all who look.
    const data = told.status === "failed" ? this.masker.value(told.data) : told.data;
    return resultWithin(plan, { ...told, data }, program.limits.maxPayloadBytes);
  }
}

interface Walked {
  readonly ending: Ending;
  /** True where it halted only to move to a new history. */
  readonly isBreak: boolean;
  /** What would be left of its resume, had that failed. */
  readonly unfinished?: Unfinished;
}

/** A resume stops between steps: the worker would hear of it too late to spare a running cell. */
function callingOff(mailbox: Mailbox): Keeper {
  const reason = { kind: "cancelled", message: "was cancelled" } as const;
  return {
    around: (plan, scope, step) => (mailbox.isCalledOff ? interrupted(plan, reason) : step(scope)),
    startOver: () => Promise.resolve(undefined),
  };
}
