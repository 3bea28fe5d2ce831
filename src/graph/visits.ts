import { START } from "../manifest/workflow.js";
import { WITHIN, type Parts } from "./parts.js";

type Data = Readonly<Record<string, unknown>>;
type Status = "completed" | "halted" | "failed";

/** The result of `run` or `resume` fits this. */
export interface Run {
  id: string;
  status: Status;
  data: Data;
  trace: readonly TracedStep[];
  error?: { message: string };
  inputs?: Inputs;
  /** The cell that `run` blames, its step, and the key under which it gave the wrong value. */
  blame?: { id: string; message: string; path?: readonly string[]; key?: string };
  /** In words, what was cut because it is large. */
  leftOut?: readonly string[];
  /** Present where it is a scenario's: its name, why it does not pass, and the cells behind that. */
  scenario?: { name: string; fault?: string; suspects?: readonly string[] };
}

export interface TracedStep {
  cell: string;
  path?: readonly string[];
  status: Status;
  label?: string;
  next?: string;
  ms: number;
  changes: Data;
  error?: { message: string };
  usage?: { turns?: number; inputTokens?: number; outputTokens?: number; costUsd?: number };
  steps?: readonly TracedStep[];
}

/**
 * What a run was given, which no trace holds: under START its input, and under the name of each
 * edge to `halt` that it took, the input of the resume.
 */
export type Inputs = Readonly<Record<string, Data>>;

/** The input of a resume, under each edge to `halt` at which this trace waits. */
export function inputsOfResume(trace: Run["trace"], input: Data): Inputs {
  const waiting = (steps: Run["trace"] = []): string[] => {
    const own = haltsIn(steps).get(steps.length - 1);
    const halted = steps.filter(({ status }) => status === "halted");
    return own === undefined ? halted.flatMap((step) => waiting(step.steps)) : [own];
  };
  return Object.fromEntries(waiting(trace).map((name) => [name, input]));
}

/** By the index of each step that left for `halt`, a name for that one time. */
function haltsIn(steps: Run["trace"]): Map<number, string> {
  const halting = [...steps.entries()].filter(([, { next }]) => next === "halt");
  return new Map(halting.map(([at, { path }], turn) => [at, JSON.stringify([path, turn])]));
}

/** One step of a run, at its part of the picture. */
export interface Visit {
  readonly id: string;
  /** Of the ids in its workflow. */
  readonly prefix: string;
  readonly step: TracedStep;
  readonly before: Moment;
  /** What a resume has just brought. */
  readonly resumedWith?: Data;
  /** True for one call of a cell that runs for each item. It follows the visit of the whole step. */
  readonly isItem?: boolean;
}

/** The map at one time, as a change to an earlier one, so that a long run is not copied at each step. */
interface Moment {
  readonly earlier?: Moment;
  readonly set?: Data;
  /** One item of a list comes under a key of its own. */
  readonly item?: { readonly of: string; readonly as: string; readonly index: number };
  /** Where a workflow that is used as a cell begins, the only keys that it is given. */
  readonly only?: readonly string[];
}

/** In the order in which the steps began. Those that the manifest has since lost are left out. */
export function visitsOf(run: Run, parts: Parts): Visit[] {
  const visits: Visit[] = [];
  const inputs = run.inputs ?? inputsLeftIn(run);

  function visit(step: TracedStep, prefix: string, before: Moment, resumedWith?: Data): void {
    const own = { id: prefix + step.cell, prefix, step, before };
    const part = parts.find(own.id);
    if (!part) return;
    visits.push({ ...own, resumedWith });
    const { each } = part.instance.sheet.contracts?.find(({ node }) => node === step.cell) ?? {};
    const inner = part.kind === "workflow" ? parts.inside(part)[0]?.instance.sheet : undefined;
    const only = inner?.contracts?.[0]?.reads.map(({ key }) => key);
    const enter = ({ steps = [] }: TracedStep, earlier: Moment): void =>
      follow(steps, own.id + WITHIN, { earlier, only });
    if (!each && inner) {
      enter(step, before);
      return;
    }
    // A join's members, like a list's items, are all given the same map.
    for (const member of step.steps ?? []) {
      const item = each && { ...each, index: Number(member.path?.at(-1)) };
      const moment = { earlier: before, item };
      if (!each) visit(member, prefix, before);
      else if (inner) enter(member, moment);
      else visits.push({ ...own, step: member, before: moment, isItem: true });
    }
  }

  function follow(steps: Run["trace"], prefix: string, first: Moment): void {
    const halts = haltsIn(steps);
    // Where the earliest steps have been dropped, what they overwrote is not known.
    let moment = steps[0]?.cell === START ? first : {};
    steps.forEach((step, at) => {
      const resumedWith = inputs[halts.get(at - 1) ?? ""];
      if (resumedWith) moment = { earlier: moment, set: resumedWith };
      visit(step, prefix, moment, run.inputs && resumedWith);
      moment = { earlier: moment, set: step.changes };
    });
  }

  follow(run.trace, "", { set: inputs[START] });
  return visits;
}

/** Where the inputs were not kept: the keys that no step set were there since the last resume. */
function inputsLeftIn({ data, trace }: Run): Inputs {
  const set = new Set(trace.flatMap(({ changes }) => Object.keys(changes)));
  const rest = Object.entries(data).filter(([key]) => !set.has(key));
  const resumes = [...haltsIn(trace.slice(0, -1)).values()];
  return { [resumes.at(-1) ?? START]: Object.fromEntries(rest) };
}

/** The map as a step found it. */
export function dataBefore({ before }: Visit): Map<string, unknown> {
  const history: Moment[] = [];
  for (let at: Moment | undefined = before; at; at = at.earlier) history.push(at);
  const map = new Map<string, unknown>();
  for (const { set = {}, item, only } of history.reverse()) {
    const list = item && map.get(item.of);
    if (item && Array.isArray(list) && item.index in list) map.set(item.as, list[item.index]);
    if (only) for (const key of map.keys()) if (!only.includes(key)) map.delete(key);
    for (const [key, value] of Object.entries(set)) map.set(key, value);
  }
  return map;
}

/** The step of the cell that is to blame. */
export function blamedAmong(visits: readonly Visit[], { blame }: Run): Visit | undefined {
  const path = blame?.path && JSON.stringify(blame.path);
  if (!blame || !path) return undefined;
  return visits.findLast(({ step }) => {
    if (JSON.stringify(step.path) !== path) return false;
    return blame.key === undefined || Object.hasOwn(step.changes, blame.key);
  });
}

/** Tells a run from every other, and from itself before a resume, which keeps its id. */
export function identifyRun({ id, status, trace }: Run): string {
  return `${id} ${status} ${trace.length}`;
}
