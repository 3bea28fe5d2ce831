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
  /** Present where it is a scenario's: its name, and why it does not pass. */
  scenario?: { name: string; fault?: string };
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

/** One step of a run, at its part of the picture. */
export interface Visit {
  readonly id: string;
  /** Of the ids in its workflow. */
  readonly prefix: string;
  readonly step: TracedStep;
  /** The step whose data this one was given. */
  readonly after?: Visit;
  /** The only keys that it was given, where it begins a workflow that is used as a cell. */
  readonly given?: readonly string[];
  /** True for one call of a cell that runs for each item. It follows the visit of the whole step. */
  readonly isItem?: boolean;
}

/** In the order in which the steps began. Those that the manifest has since lost are left out. */
export function visitsOf({ trace }: Run, parts: Parts): Visit[] {
  const visits: Visit[] = [];
  function follow(steps: Run["trace"], prefix: string, from: Origin, isAbreast = false): void {
    for (const step of steps) {
      const visit = { id: prefix + step.cell, prefix, step, ...from };
      const part = parts.find(visit.id);
      if (part) visits.push(visit);
      const items = part?.node?.each === undefined ? undefined : (step.steps ?? []);
      if (part?.kind === "workflow") {
        const contract = part.instance.sheet.contracts?.find(({ node }) => node === step.cell);
        const given = contract?.reads.map(({ key }) => key);
        for (const { steps: inner = [] } of items ?? [step])
          follow(inner, visit.id + WITHIN, { after: from.after, given });
      } else if (items)
        for (const item of items) visits.push({ ...visit, step: item, isItem: true });
      else if (part) follow(step.steps ?? [], prefix, from, part.strategy === "parallel");
      if (!isAbreast) from = { after: visit };
    }
  }
  follow(trace, "", {});
  return visits;
}

type Origin = Pick<Visit, "after" | "given">;

/** The map as a step left it. A trace holds no input: that is what the run ended with and never set. */
export function dataAfter(visit: Visit, { data, trace }: Run): Map<string, unknown> {
  const set = new Set(trace.flatMap(({ changes }) => Object.keys(changes)));
  const history: Visit[] = [];
  for (let at: Visit | undefined = visit; at; at = at.after) history.push(at);
  const map = new Map(Object.entries(data).filter(([key]) => !set.has(key)));
  for (const { given, step } of history.reverse()) {
    if (given) for (const key of map.keys()) if (!given.includes(key)) map.delete(key);
    for (const [key, value] of Object.entries(step.changes)) map.set(key, value);
  }
  return map;
}

/** Tells a run from every other, and from itself before a resume, which keeps its id. */
export function identifyRun({ id, status, trace }: Run): string {
  return `${id} ${status} ${trace.length}`;
}
