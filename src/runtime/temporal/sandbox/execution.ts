import { condition, continueAsNew, workflowInfo } from "@temporalio/workflow";
import { START } from "../../../manifest/workflow.js";
import { ResumeError } from "../../errors.js";
import { admitResume, waitsAt } from "../../halts/waiting.js";
import { Masker } from "../../secrets/masker.js";
import { admitInput } from "../../steps/input.js";
import type { Interruption, Reason } from "../../steps/interruption.js";
import { interrupted, placeIn, type Position } from "../../steps/result.js";
import { perform } from "../../steps/step.js";
import { walk, type Ending } from "../../steps/walk.js";
import type { Data, Failure, RunResult } from "../../types.js";
import type { Answer, Program, StartOptions } from "../protocol.js";
import { TemporalEngine } from "./engine.js";
import type { Mailbox } from "./mailbox.js";
import { loadProgram, unservedIn, type Loaded } from "./program.js";
import { positionWithin, resultWithin } from "./results.js";

/** The server terminates an execution at 51,200 events or 50 MB. We fail it, with its trace, first. */
const MOST_EVENTS = 48_000;
const MOST_HISTORY_BYTES = 42_000_000;

/** What a run takes along to a new history. */
export interface CarriedOver {
  readonly program: Program;
  readonly position: Position;
  readonly isHalted: boolean;
  readonly stepsTaken: number;
  readonly answers: readonly Answer[];
}

/** The part of a run that one history holds. */
export class Execution {
  private readonly id = workflowInfo().workflowId;
  private stepsTaken = 0;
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
    return failure ? this.failedAt(from, failure) : this.goOn(from, false);
  }

  arrive({ position, isHalted, stepsTaken }: CarriedOver): Promise<RunResult> {
    this.stepsTaken = stepsTaken;
    return this.goOn(position, isHalted);
  }

  /** Walks and waits in turn, until the run completes or fails. */
  private async goOn(from: Position, isHalted: boolean): Promise<RunResult> {
    let next = isHalted ? await this.wait(from, from.data) : { position: from };
    while ("position" in next) {
      const { ending, isBreak } = await this.walk(next.position, next.input);
      const { data, trace } = ending;
      if (ending.status === "failed") return this.failedAt(ending, ending.failure);
      if (ending.status === "completed") {
        return this.fitted({ id: this.id, status: "completed", data, trace });
      }
      const { position } = ending;
      next = isBreak
        ? ((await this.move(position, false)) ?? { position })
        : await this.wait(position, data);
    }
    return next;
  }

  private async walk(from: Position, input?: Data): Promise<{ ending: Ending; isBreak: boolean }> {
    const { interruption, masker, stepsTaken } = this;
    const { plan, program } = this.loaded;
    const { maxSteps = 100_000, traceLimit = 10_000 } = this.options;
    const engine = new TemporalEngine(plan.workflow.id, program.limits, interruption);
    const onStep = (): void => guardHistory(interruption);
    const run = { engine, masker, onStep, graceMs: 0, maxSteps, traceLimit, stepsTaken };
    let isBreak = false;
    const isBreakDue = (): boolean =>
      (isBreak = workflowInfo().continueAsNewSuggested && !interruption.reason);
    const scope = { run, interruption, error: undefined };
    const ending = await walk(perform, plan, from, scope, input, isBreakDue);
    this.stepsTaken = run.stepsTaken;
    return { ending, isBreak };
  }

  /** Stays halted until a resume is taken, or the run is cancelled. */
  private async wait(position: Position, data: Data): Promise<Onward | RunResult> {
    const { id, mailbox, interruption } = this;
    const waiting = waitsAt(this.loaded.plan, position);
    const halted = this.fitted({ id, status: "halted", data, trace: position.trace, waiting });
    if (halted.status !== "halted") return halted;
    mailbox.show(halted);
    const isMoveDue = (): boolean => workflowInfo().continueAsNewSuggested;
    for (;;) {
      await condition(() => mailbox.requests.length > 0 || !!interruption.reason || isMoveDue());
      if (interruption.reason) return this.stoppedAt(position, interruption.reason);
      const next =
        mailbox.requests.length > 0 ? await this.admit(position) : await this.move(position, true);
      if (next) return next;
    }
  }

  /** Answers the oldest resume. As on one machine, it is held to the manifests of today. */
  private async admit(position: Position): Promise<Onward | undefined> {
    const { mailbox, interruption } = this;
    const [request] = mailbox.requests;
    if (!request) return undefined;
    try {
      const loaded = await loadProgram(interruption.signal, this.loaded);
      const input = admitResume(loaded.plan, position, request.input);
      mailbox.requests.shift();
      mailbox.answer(request);
      mailbox.show(undefined);
      this.loaded = loaded;
      this.masker = new Masker(loaded.plan.secrets);
      this.stepsTaken = 0;
      return { position, input };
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
  private async move(from: Position, isHalted: boolean): Promise<RunResult | undefined> {
    const { mailbox, options, stepsTaken } = this;
    const { program } = this.loaded;
    const { position, failure } = positionWithin(
      this.loaded.plan,
      from,
      program,
      program.limits.maxPayloadBytes,
    );
    if (failure) return this.failedAt(position, failure);
    if (!(await mailbox.prepareToMove())) return undefined;
    if (this.interruption.reason) return this.stoppedAt(from, this.interruption.reason);
    const carriedOver: CarriedOver = {
      program,
      position,
      isHalted,
      stepsTaken,
      answers: mailbox.answers,
    };
    return continueAsNew({}, options, carriedOver);
  }

  private stoppedAt(position: Position, reason: Reason): RunResult {
    const { failure } = interrupted(placeIn(this.loaded.plan, position.at), reason);
    return this.failedAt(position, failure);
  }

  private failedAt({ data, trace }: Pick<Position, "data" | "trace">, error: Failure): RunResult {
    return this.fitted({ id: this.id, status: "failed", data, trace, error });
  }

  private fitted(result: RunResult): RunResult {
    const { plan, program } = this.loaded;
    const told = this.masker.result(result);
    // A failed result becomes the details of a failure, which Temporal shows to all who look.
    const data = told.status === "failed" ? this.masker.value(told.data) : told.data;
    return resultWithin(plan, { ...told, data }, program.limits.maxPayloadBytes);
  }
}

interface Onward {
  readonly position: Position;
  /** That of a resume. */
  readonly input?: Data;
}

/** A run moves only between its outermost steps, so a loop inside one can fill a history. */
function guardHistory(interruption: Interruption): void {
  const { historyLength, historySize } = workflowInfo();
  if (historyLength < MOST_EVENTS && historySize < MOST_HISTORY_BYTES) return;
  const message = "would overfill Temporal's history: move its loop to the outermost workflow";
  interruption.interrupt({ kind: "step-limit", message });
}
