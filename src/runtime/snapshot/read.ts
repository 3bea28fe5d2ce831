// A bundle holds each workflow as it was read and checked, so that an application does neither as it starts.
// A snapshot only saves time: the manifests' texts decide, and one that is not theirs is passed over.
import { INPUT, OUTPUT, TRANSITION } from "../../manifest/predicate.js";
import type { Workflow } from "../../manifest/workflow.js";
import {
  JsonSchemaPart,
  LinearPattern,
  type Node,
  type Surroundings,
} from "../../schema/json-schema/part.js";
import type { MapSchema } from "../../schema/schema.js";
import type { CheckedWorkflow, Manifests } from "../checked-workflow.js";
import { put } from "../data.js";
import { hashOf } from "../halts/hash.js";
import { rememberOutput } from "../steps/outputs.js";

/** The digest of the library's source, which the build puts in. */
declare const MYCELIUM_BUILD: string | undefined;

/** With a workflow's id, it names the symbol under which the manifests hold its snapshot. */
export const SNAPSHOT_PREFIX = "mycelium/checked/";

export interface Snapshot extends CheckedWorkflow {
  /** Of the workflow and of each one inside it. */
  readonly outputs: ReadonlyMap<Workflow, MapSchema | undefined>;
}

/** A value as JSON. An array says by its first item what it stands for. */
export type Stored =
  | null
  | boolean
  | number
  | string
  | { [key: string]: Stored }
  | [list: Stored[]]
  | ["map", Stored[]]
  /** By its place among the shared values. A `resolve` is a function that gives that value. */
  | ["shared" | "resolve" | "variable", number]
  /** A place in the file that has this index among the sorted ones. A run needs no offsets. */
  | ["span", number]
  | ["number" | "pattern", string]
  /** A piece of JSON Schema, with what it needs of its document. */
  | ["enforcer", Stored, Stored]
  | ["undefined"];

/** These are known by their identity. */
export const VARIABLES = [INPUT, OUTPUT, TRANSITION];

/** Undefined unless this very build of the library made one of these very texts. */
export function snapshotIn(manifests: Manifests, id: string): CheckedWorkflow | undefined {
  const text: unknown = Reflect.get(manifests, Symbol.for(SNAPSHOT_PREFIX + id));
  if (typeof text !== "string") return undefined;
  const json = text.slice(text.indexOf(" ") + 1);
  if (text !== sealed(json, manifests)) return undefined;
  const snapshot = revived(JSON.parse(json) as Stored[], manifests) as Snapshot;
  for (const [workflow, output] of snapshot.outputs) rememberOutput(workflow, output);
  return snapshot;
}

/** With a digest before it: of itself, of the texts and of the library. */
export function sealed(json: string, manifests: Manifests): string {
  const build = typeof MYCELIUM_BUILD === "string" ? MYCELIUM_BUILD : "source";
  const texts = filesOf(manifests).map((file) => `\0${file}\0${String(manifests[file])}`);
  return `${build}-${hashOf([json, ...texts]).toString(16)} ${json}`;
}

export function filesOf(manifests: Manifests): string[] {
  return Object.keys(manifests).sort();
}

/** The first of the shared values. */
function revived(shared: readonly Stored[], manifests: Manifests): unknown {
  const values: unknown[] = [];
  const spans = filesOf(manifests).map((file) => {
    return { source: { file, text: manifests[file] }, start: 0, end: 0 };
  });
  const sharedAt = (at: number): unknown => (values[at] ??= revive(shared[at] ?? null));

  function revive(stored: Stored): unknown {
    if (typeof stored !== "object" || stored === null) return stored;
    if (!Array.isArray(stored)) {
      for (const key in stored) {
        const value = stored[key];
        if (typeof value === "object") put(stored, key, revive(value));
      }
      return stored;
    }
    switch (stored[0]) {
      case "map":
        return new Map(stored[1].map(revive) as [unknown, unknown][]);
      case "shared":
        return sharedAt(stored[1]);
      case "resolve":
        return () => sharedAt(stored[1]);
      case "variable":
        return VARIABLES[stored[1]];
      case "span":
        return spans[stored[1]];
      case "number":
        return Number(stored[1]);
      case "pattern":
        return new LinearPattern(stored[1]);
      case "enforcer":
        return new JsonSchemaPart(revive(stored[1]) as Node, revive(stored[2]) as Surroundings);
      case "undefined":
        return undefined;
      default:
        return stored[0].map(revive);
    }
  }
  return sharedAt(0);
}
