import * as z from "zod";
import { isPlainObject } from "../../schema/json-equality.js";
import { preview, type Data } from "../data.js";
import { ResumeError } from "../errors.js";
import type { Pause, Position } from "../steps/result.js";
import type { Failure, TraceEntry } from "../types.js";
import { holderShape, type Holder } from "./holder.js";
import type { Note, Unfinished } from "./notes.js";
import type { HaltedRun } from "./store.js";

/** A run that only waits has version 1. One that holds more has 2, which an earlier release refuses. */
const HALTED_RUN_VERSION = 2;

/** A halted run, as the runtime knows it. */
export interface SavedRun extends Pick<HaltedRun, "id" | "workflow" | "revision" | "digest"> {
  /** Where it halted. */
  readonly position: Position;
  readonly unfinished?: Unfinished;
  /** Present from the start of a resume until it lets go, so also where its process has died. */
  readonly holder?: Holder & { readonly token: string };
  /** True until the steps before its first halt are known to be committed. */
  readonly isUnconfirmed?: boolean;
}

// z.record would rebuild the map, and lose a key named __proto__.
const data = z.custom<Data>(isPlainObject);
const place = { cell: z.string(), id: z.string().optional(), path: z.array(z.string()) };
const usage = z.record(z.string(), z.number());
const failure = z.custom<Failure>((value) =>
  z.validate(z.object({ ...place, kind: z.string(), message: z.string() }), value),
);

const traceEntry: z.ZodType<TraceEntry> = z.looseObject({
  ...place,
  status: z.enum(["completed", "halted", "failed"]),
  ms: z.number(),
  changes: data,
});

const pause: z.ZodType<Pause> = z.lazy(() =>
  z.discriminatedUnion("kind", [
    z.object({
      kind: z.literal("cell"),
      result: data,
      reason: z.unknown().optional(),
      usage: usage.optional(),
    }),
    z.object({ kind: z.literal("workflow"), position }),
    z.object({
      kind: z.literal(["join", "each"]),
      members: z.array(z.object({ entry: traceEntry, pause: pause.optional() })),
    }),
  ]),
);

const position = z.object({
  at: z.string(),
  data,
  trace: z.array(traceEntry),
  error: failure.optional(),
  pause: pause.optional(),
});

const extras = { steps: z.array(traceEntry).optional(), usage: usage.optional() };
const outcome = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("completed"),
    label: z.string().optional(),
    target: z.string().optional(),
    changes: data,
    ...extras,
  }),
  z.object({ status: z.literal("halted"), pause, changes: data, ...extras }),
  z.object({ status: z.literal("failed"), failure, member: z.string().optional(), ...extras }),
]);

const visit = { place: z.object(place), turns: z.array(z.int()) };
const given = z.array(z.tuple([z.string(), z.number()])).optional();
const finish = { ...visit, outcome, ms: z.number(), uses: z.array(z.string()), given };
const note: z.ZodType<Note> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("began"), ...visit }),
  z.object({ kind: z.literal("finished"), ...finish }),
  z.object({ kind: z.literal("dropped"), ...visit }),
  z.object({ kind: z.literal("used"), usage }),
  z.object({ kind: z.literal("committing") }),
  z.object({ kind: z.literal("committed"), resource: z.string() }),
  z.object({ kind: z.literal("alive"), at: z.number() }),
]);

const unfinished = z.object({
  input: data,
  served: z.array(z.array(z.string())),
  notes: z.array(note),
  cutOff: z.array(z.object(place)),
  rolledBack: z.array(z.object(place)),
  usage: usage.optional(),
});

const haltedRun = z.object({
  version: z.literal([1, HALTED_RUN_VERSION]),
  id: z.string(),
  workflow: z.string(),
  revision: z.int().min(1),
  digest: z.string(),
  // A store may keep each field in a column, so all that is new lies within this one.
  position: position.extend({
    unfinished: unfinished.optional(),
    holder: holderShape.extend({ token: z.string() }).optional(),
    isUnconfirmed: z.boolean().optional(),
  }),
  appended: z.array(note).optional(),
});

export function storedFormOf(run: SavedRun): HaltedRun {
  const { id, workflow, revision, digest, position, ...more } = run;
  const header = { id, workflow, revision, digest };
  if (!more.unfinished && !more.isUnconfirmed) return { version: 1, ...header, position };
  return { version: HALTED_RUN_VERSION, ...header, position: { ...position, ...more } };
}

function savedRunOf(stored: z.output<typeof haltedRun>): SavedRun {
  const { id, workflow, revision, digest, appended = [] } = stored;
  const { unfinished, holder, isUnconfirmed, ...position } = stored.position;
  const seenAt = appended.findLast((it) => it.kind === "alive")?.at;
  return {
    id,
    workflow,
    revision,
    digest,
    position,
    isUnconfirmed,
    unfinished: unfinished && { ...unfinished, notes: [...unfinished.notes, ...appended] },
    holder: holder && { ...holder, seenAt: seenAt ?? holder.seenAt },
  };
}

/** What a store gave back, checked. */
export function readHaltedRun(id: string, stored: unknown): SavedRun {
  if (stored === undefined) throw new ResumeError("unknown-run", `No run ${id} is halted.`);
  const version = isPlainObject(stored) ? stored.version : undefined;
  if (typeof version === "number" && version > HALTED_RUN_VERSION) {
    throw new ResumeError(
      "newer-format",
      `Update Mycelium: the run ${id} has version ${version}, and this release reads up to ${HALTED_RUN_VERSION}.`,
    );
  }
  const parsed = haltedRun.safeParse(stored);
  if (parsed.success) return savedRunOf(parsed.data);
  const at = parsed.error.issues[0]?.path.join(".") ?? "";
  throw new ResumeError("unreadable", `The saved run ${id} is damaged${at && ` at "${at}"`}.`);
}

/** The top-level keys whose values JSON would lose or change, each with the reason. */
export function unsavableKeys({ data, trace, pause }: Position): Map<string, string> {
  const found = new Map<string, string>();
  for (const map of [data, ...mapsOfTrace(trace), ...mapsOfPause(pause)]) {
    for (const [key, value] of Object.entries(map)) {
      const culprit = value === undefined ? undefined : nonJsonIn(value, []);
      if (culprit !== undefined) found.set(key, culprit);
    }
  }
  return found;
}

function mapsOfTrace(trace: readonly TraceEntry[]): Data[] {
  return trace.flatMap(({ changes, steps = [] }) => [changes, ...mapsOfTrace(steps)]);
}

function mapsOfPause(pause: Pause | undefined): Data[] {
  switch (pause?.kind) {
    case undefined:
      return [];
    case "cell":
      return [pause.result, { "mycelium/halt": pause.reason }];
    case "workflow":
      return [pause.position.data, ...mapsOfPause(pause.position.pause)];
    case "join":
      return pause.members.flatMap((member) => mapsOfPause(member.pause));
    case "each":
      // The trace may have cut these short.
      return pause.members.flatMap((item) => [
        ...mapsOfTrace([item.entry]),
        ...mapsOfPause(item.pause),
      ]);
  }
}

function nonJsonIn(value: unknown, holders: readonly unknown[]): string | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (Number.isFinite(value)) return undefined;
  if (holders.includes(value)) return "itself";
  if (!Array.isArray(value) && !isPlainObject(value)) return preview(value);
  const items: unknown[] = Array.isArray(value)
    ? value
    : Object.values(value).filter((item) => item !== undefined);
  const within = [...holders, value];
  for (const item of items) {
    const culprit = nonJsonIn(item, within);
    if (culprit !== undefined) return culprit;
  }
  return undefined;
}
