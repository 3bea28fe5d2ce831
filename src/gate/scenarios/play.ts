import { inputsOfResume, type Inputs } from "../../graph/visits.js";
import type { ScenarioResult, Suspect } from "../../journal/scenarios.js";
import type { Catalog } from "../../manifest/catalog.js";
import { dataOf, sourceOfResult } from "../../manifest/scenario-data.js";
import { START, type Scenario, type ScenarioRun } from "../../manifest/workflow.js";
import { asJson, maskedInputs, maskedJson } from "../../runtime/as-json.js";
import { blameOf } from "../../runtime/blame.js";
import { messageOf, own, put } from "../../runtime/data.js";
import { memoryStore } from "../../runtime/halts/store.js";
import { Runner } from "../../runtime/local/runner.js";
import { needsOf } from "../../runtime/local/supplies.js";
import { prepare } from "../../runtime/prepare.js";
import { KnownSecrets } from "../../runtime/secrets/known-secrets.js";
import { Masker } from "../../runtime/secrets/masker.js";
import { abridgedEntry } from "../../runtime/steps/abridged-entry.js";
import type { Plan } from "../../runtime/steps/plan.js";
import type { CellFunction, Data, RunResult, Supplies } from "../../runtime/types.js";
import { abridged } from "../../schema/abridge.js";
import type { JsonObject } from "../../schema/value.js";
import type { Form } from "../../syntax/form.js";
import { mismatchOf, shown, type Mismatch } from "./judge.js";
import type { Played, PlayedRun, Request } from "./protocol.js";
import { cellsBehind, type TakenRun } from "./suspects.js";

/** What the test file has imported of the project. */
export interface Code extends Pick<Supplies, "cells" | "functions"> {
  readonly fakes: Readonly<Record<string, ((fixture?: string) => unknown) | undefined>>;
}

/** A cell whose file has room for fakes is made from them. */
type Instantiate = (tracer: undefined, fakes: Data) => CellFunction | Promise<CellFunction>;

interface Call {
  readonly id: string;
  readonly masker: Masker;
  readonly input: unknown;
  output?: unknown;
  thrown?: string;
}

interface Engine {
  readonly plan: Plan;
  readonly runner: Runner;
  readonly masker: Masker;
}

interface Ended extends Engine {
  readonly result: RunResult;
  readonly inputs: Inputs;
}

const MOST_CALLS_SHOWN = 3;
const MOST_CALLS_KEPT = 200;
const MOST_BYTES = 4000;

/** One scenario's runs, on one set of fakes. */
export class Play {
  private readonly fakes = new Map<string, Promise<unknown>>();
  private readonly engines = new Map<string, Engine>();
  private readonly store = memoryStore();
  private readonly secrets = new KnownSecrets();
  private readonly taken: (TakenRun & Ended)[] = [];
  private readonly calls: Call[] = [];
  /** The first thing that a run came to and cannot have. An error edge must not hide it. */
  private obstacle?: ScenarioResult;

  constructor(
    private readonly scenario: Scenario,
    private readonly catalog: Catalog,
    private readonly code: Code,
    private readonly request: Request,
  ) {}

  async toItsEnd(): Promise<Played> {
    let result: ScenarioResult = { state: "passing" };
    for (const [at, run] of this.scenario.runs.entries()) {
      const fault = await this.take(run).catch((error: unknown): ScenarioResult => {
        const maskers = [...this.engines.values()].map(({ masker }) => masker);
        const message = maskers.reduce((text, it) => it.message(text), messageOf(error));
        return { state: "failing", message };
      });
      if (!fault) continue;
      result = { ...fault, run: at };
      break;
    }
    return {
      ...result,
      runs: this.taken.map((run, at) => told(run, at === result.run && !!result.culprit)),
      received: this.calls.slice(0, MOST_CALLS_KEPT).map(({ id, input, masker }) => {
        return { id, input: masker.learn(input).value(input) as JsonObject };
      }),
      reached: [...new Set(this.calls.map(({ id }) => id))],
    };
  }

  private async take(run: ScenarioRun): Promise<ScenarioResult | undefined> {
    const engine = this.engineFor(run.workflow.name);
    const { runner, masker } = engine;
    const { data: input, borrowed } = this.filled(run.input);
    const wanted = this.filled(run.output).data;
    masker.learn(input);
    const halted = run.resumes === undefined ? undefined : this.taken[run.resumes];
    const at = this.scenario.runs[run.resumes ?? -1]?.at?.name;
    const waiting = halted?.result.status === "halted" ? halted.result.waiting : [];
    const result = await (halted
      ? runner.resume(halted.result.id, input, {
          at: waiting.find(({ path }) => path.includes(at ?? ""))?.path,
        })
      : runner.run(input));
    const taken = {
      ...engine,
      result,
      trace: result.trace,
      inputs: halted
        ? { ...halted.inputs, ...inputsOfResume(halted.result.trace, input) }
        : { [START]: input },
      borrowed: [...borrowed, ...(halted?.borrowed ?? [])],
    };
    this.taken.push(taken);
    if (this.obstacle) return this.obstacle;
    const mismatch = mismatchOf(run, wanted, taken);
    return mismatch && this.failure(mismatch, result);
  }

  private failure({ message, keys, sign, wrong }: Mismatch, result: RunResult): ScenarioResult {
    const error = result.status === "failed" ? result.error : undefined;
    // A cell that takes an edge to `error` may only have been given a wrong value.
    const isCrash = !wrong && error && (error.kind !== "error-edge" || error.cause !== undefined);
    const culprit = isCrash ? blameOf(result)?.id : undefined;
    const behind = cellsBehind(this.taken, keys);
    const own = this.taken.at(-1)?.plan.workflow.id ?? "";
    const all = new Map([...(culprit === undefined ? [] : [[culprit, own] as const]), ...behind]);
    const suspects = [...all].map(([id, workflow]) => {
      return { id, workflow, calls: this.callsOf(id, sign) };
    });
    return { state: "failing", message, wrong, culprit, suspects };
  }

  /** The latest, with those first that threw, or gave the wrong value itself. */
  private callsOf(cell: string, sign: string | undefined): Suspect["calls"] {
    const calls = this.calls
      .filter(({ id }) => id === cell)
      .reverse()
      .map(({ input, output, thrown, masker }) => {
        masker.learn(input, output);
        const gave =
          thrown === undefined ? shown(masker.value(output)) : `a throw: ${masker.message(thrown)}`;
        const isTelling = thrown !== undefined || (sign !== undefined && gave.includes(sign));
        return { given: shown(masker.value(input)), gave, isTelling };
      });
    return calls
      .toSorted((one, other) => Number(other.isTelling) - Number(one.isTelling))
      .slice(0, MOST_CALLS_SHOWN)
      .map(({ given, gave }) => ({ given, gave }));
  }

  /** The data, with each `$result` taken from the runs so far. */
  private filled(form: Form | undefined): { data: Data; borrowed: TakenRun["borrowed"] } {
    const { json, gaps } = form ? dataOf(form) : { json: {}, gaps: [] };
    const holder = { json };
    const results = this.taken.map(({ result }) => asJson(result.data) as Data);
    const before = this.scenario.runs.slice(0, results.length);
    const borrowed = gaps.map(({ at, path }) => {
      const { run, keys } = sourceOfResult(
        path,
        before,
        (it, key) => own(results[it] ?? {}, key) !== undefined,
      );
      const value = partAt(results[run], keys);
      if (value === undefined) throw new Error(`No earlier run has a result ${path.join(".")}.`);
      const place = ["json", ...at];
      put(partAt(holder, place.slice(0, -1)) as Data, place.at(-1) ?? "", value);
      return { into: at[0] ?? "", run, key: keys[0] ?? "" };
    });
    return { data: holder.json as Data, borrowed };
  }

  private engineFor(id: string): Engine {
    const known = this.engines.get(id);
    if (known) return known;
    const workflow = this.catalog.workflowNamed(id);
    if (!workflow) throw new Error(`No workflow has the id ${id}.`);
    const plan = prepare(workflow, this.catalog);
    const [needs, masker] = [needsOf(plan), new Masker(plan.secrets, this.secrets)];
    // The engine tells of a call just before it makes it.
    let next: { input: unknown; returns?: string } = { input: {} };
    const watched = (cell: string): CellFunction => {
      return async (...args) => {
        const { input, returns } = next;
        const call: Call = { id: cell, input, masker };
        this.calls.push(call);
        try {
          const output = await this.call(cell, args);
          call.output = asJson(returns === undefined ? output : { [returns]: output });
          return output;
        } catch (error) {
          call.thrown = messageOf(error);
          throw error;
        }
      };
    };
    const supplies = {
      cells: Object.fromEntries([...needs.cells.keys()].map((cell) => [cell, watched(cell)])),
      resources: Object.fromEntries(
        [...needs.resources.keys()].map((name) => [name, { open: () => this.fake(name) }]),
      ),
      functions: this.code.functions,
    };
    const runner = new Runner(plan, supplies, this.store, {
      masker,
      onCall: ({ step }, input) =>
        (next = { input: asJson(input), returns: step.cell.returns?.name }),
    });
    this.engines.set(id, { plan, runner, masker });
    return { plan, runner, masker };
  }

  private async call(id: string, args: never[]): Promise<unknown> {
    const why = own(this.request.unready, id) as string | undefined;
    if (why !== undefined)
      this.stop({ state: "waiting", message: `It comes to ${id}, which ${why}.` });
    const code = own(this.code.cells, id) as CellFunction;
    const names = own(this.request.fakesInFile, id) as string[] | undefined;
    if (!names) return code(...args);
    const fakes = await Promise.all(
      names.map(async (name) => [name, await this.fake(name)] as const),
    );
    return (await (code as Instantiate)(undefined, Object.fromEntries(fakes)))(...args);
  }

  private fake(name: string): Promise<unknown> {
    const make = this.code.fakes[name];
    // A resource that has no fake is in nobody's way until it is used.
    const lacking = (): unknown =>
      new Proxy(
        {},
        {
          get: (_, key) => {
            if (key === "then" || typeof key === "symbol") return undefined;
            const message = `It uses the resource ${name}, which has no fake. Add one to ${this.request.fakesFile}.`;
            return () => this.stop({ state: "failing", message });
          },
        },
      );
    const fake =
      this.fakes.get(name) ?? Promise.resolve(this.scenario.fixture).then(make ?? lacking);
    this.fakes.set(name, fake);
    return fake;
  }

  private stop(obstacle: ScenarioResult): never {
    this.obstacle ??= obstacle;
    throw new Error(obstacle.message);
  }
}

function partAt(whole: unknown, keys: readonly string[]): unknown {
  return keys.reduce(
    (it, key) => (it && typeof it === "object" ? own(it as Data, key) : undefined),
    whole,
  );
}

function told({ result, plan, masker, inputs }: Ended, isCellAtFault: boolean): PlayedRun {
  const blame = isCellAtFault ? blameOf(result) : undefined;
  const { id, status, data, trace } = maskedJson(result, masker) as RunResult;
  return {
    workflow: plan.workflow.id,
    id,
    status,
    data: abridged(data, 10 * MOST_BYTES),
    trace: trace.map((entry) => abridgedEntry(entry, MOST_BYTES, masker)),
    inputs: maskedInputs(inputs, masker, 10 * MOST_BYTES),
    blame: blame && { id: blame.id, message: blame.message, path: blame.path, key: blame.key },
    ...(result.status === "failed" && { error: { message: result.error.message } }),
  };
}
