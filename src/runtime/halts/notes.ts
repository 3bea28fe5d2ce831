// What a resume writes down as it goes, and what the next one makes of it.
import type { Data } from "../data.js";
import type { Completed, Halted, Path } from "../steps/result.js";
import type { Failure, Place, TraceEntry, Usage } from "../types.js";

/**
 * One taking of a step. For each name in its path, it says how often the workflow or join around
 * it had taken that step before, so that the turns of a loop are told apart.
 */
export interface Visit {
  readonly place: Place;
  readonly turns: readonly number[];
}

/** A failure is an outcome only where an edge or a join has gone on from it. */
export type Outcome =
  | (Omit<Completed, "label" | "target"> & Partial<Pick<Completed, "label" | "target">>)
  | Halted
  | {
      readonly status: "failed";
      readonly failure: Failure;
      readonly member?: string;
      readonly steps?: readonly TraceEntry[];
      readonly usage?: Usage;
    };

/** Keys, each with a hash of its value. */
export type Given = readonly (readonly [string, number])[];

export interface Finish extends Visit {
  readonly kind: "finished";
  readonly outcome: Outcome;
  readonly ms: number;
  /** The transactions that must commit before the step counts as finished. */
  readonly uses: readonly string[];
  /** What it read of the results of steps that may be taken again. */
  readonly given?: Given;
}

export type Note =
  /** Of cells only. */
  | (Visit & { readonly kind: "began" })
  | Finish
  /** The step failed or starts over, so nothing in it counts. */
  | (Visit & { readonly kind: "dropped" })
  /** By the whole run so far. */
  | { readonly kind: "used"; readonly usage: Usage }
  | { readonly kind: "committing" }
  | { readonly kind: "committed"; readonly resource: string }
  | { readonly kind: "alive"; readonly at: number };

/** A resume that has come neither to an ending nor to the next halt. */
export interface Unfinished {
  readonly input: Data;
  /** The waiting steps that it is for. */
  readonly served: readonly Path[];
  readonly notes: readonly Note[];
  readonly cutOff: readonly Place[];
  readonly rolledBack: readonly Place[];
  readonly usage?: Usage;
  /** True where the run's position has moved on from the halt, as it may on Temporal. */
  readonly isPastHalt?: boolean;
}

/** The latest note on a visit, and the visits inside it. */
export interface Branch {
  note?: Note & { kind: "began" | "finished" };
  readonly inner: Map<string, Branch>;
}

export function branchAt(root: Branch, { place, turns }: Visit): Branch {
  return place.path.reduce((outer, name, depth) => {
    const key = `${turns[depth] ?? 0} ${name}`;
    const branch = outer.inner.get(key) ?? { inner: new Map() };
    outer.inner.set(key, branch);
    return branch;
  }, root);
}

export function treeOf(notes: readonly Note[]): Branch {
  const root: Branch = { inner: new Map() };
  for (const note of notes) {
    if (!("place" in note)) continue;
    const branch = branchAt(root, note);
    branch.note = note.kind === "dropped" ? undefined : note;
    if (note.kind === "dropped") branch.inner.clear();
  }
  return root;
}

/** Once a resume has stopped: keeps the steps that stay finished, and names the cells that do not. */
export function settled(unfinished: Unfinished): Unfinished {
  const { notes } = unfinished;
  const committed = notes.flatMap((note) => (note.kind === "committed" ? note.resource : []));
  // A commit that was begun and not confirmed may have gone through.
  const isInDoubt = notes.some(({ kind }) => kind === "committing");
  const kept: Finish[] = [];
  const [cutOff, rolledBack] = [[...unfinished.cutOff], [...unfinished.rolledBack]];
  const visit = ({ note, inner }: Branch): void => {
    if (note?.kind === "finished" && note.uses.every((name) => committed.includes(name))) {
      kept.push({ ...note, uses: [] });
    } else if (inner.size > 0) inner.forEach(visit);
    else if (note) (note.kind === "began" || isInDoubt ? cutOff : rolledBack).push(note.place);
  };
  visit(treeOf(notes));
  const usage = notes.findLast((note) => note.kind === "used")?.usage ?? unfinished.usage;
  const named = { cutOff: onceEach(cutOff), rolledBack: onceEach(rolledBack) };
  return { ...unfinished, notes: kept, ...named, usage };
}

export function onceEach(places: readonly Place[]): Place[] {
  return [...new Map(places.map((place) => [JSON.stringify(place.path), place])).values()];
}
