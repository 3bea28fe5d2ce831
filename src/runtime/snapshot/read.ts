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

/** After that and before a workflow's file, it names the symbol of the ids that the file defines. */
export const IDS_IN = "ids in ";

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
  /** A place in the file that has this index among those behind the snapshot. A run needs no offsets. */
  | ["span", number]
  | ["number" | "pattern", string]
  /** A piece of JSON Schema, with what it needs of its document. */
  | ["enforcer", Stored, Stored]
  | ["undefined"];

/** These are known by their identity. */
export const VARIABLES = [INPUT, OUTPUT, TRANSITION];

/** Undefined unless this very build of the library made one of these very texts. */
export function snapshotIn(manifests: Manifests, id: string): CheckedWorkflow | undefined {
  const text = entryIn(manifests, id);
  const [, names, json] = text?.split("\n") ?? [];
  if (names === undefined || json === undefined) return undefined;
  const files = filesBehind(names, manifests);
  if (text !== sealed([names, json], files, manifests)) return undefined;
  const snapshot = revived(JSON.parse(json) as Stored[], files, manifests) as Snapshot;
  for (const [workflow, output] of snapshot.outputs) rememberOutput(workflow, output);
  return snapshot;
}

function entryIn(manifests: Manifests, name: string): string | undefined {
  const text: unknown = Reflect.get(manifests, Symbol.for(SNAPSHOT_PREFIX + name));
  return typeof text === "string" ? text : undefined;
}

/** With a digest on a line before them: of themselves, of these files' texts and of the library. */
export function sealed(lines: string[], files: readonly string[], manifests: Manifests): string {
  const build = typeof MYCELIUM_BUILD === "string" ? MYCELIUM_BUILD : "source";
  const texts = files.map((file) => `\0${file}\0${String(manifests[file])}`);
  return [`${build}-${hashOf([...lines, ...texts]).toString(16)}`, ...lines].join("\n");
}

/** Files and ids, each as JSON, in which there is no tab. */
export function lineOfNames(names: Iterable<string>): string {
  return [...new Set(names)].map((name) => JSON.stringify(name)).join("\t");
}

/**
 * All files but the workflows that are known to have none of these names. So branches that change
 * unrelated workflows change different lines of a bundle, and git can merge them.
 */
export function filesBehind(names: string, manifests: Manifests): string[] {
  const used = new Set(names.split("\t"));
  const isUnrelated = (file: string): boolean => {
    const text = entryIn(manifests, IDS_IN + file);
    const [, defined] = text?.split("\n") ?? [];
    if (defined === undefined || defined.split("\t").some((name) => used.has(name))) return false;
    return text === sealed([defined], [file], manifests);
  };
  return Object.keys(manifests)
    .filter((file) => !isUnrelated(file))
    .sort();
}

/** The first of the shared values. */
function revived(shared: readonly Stored[], files: string[], manifests: Manifests): unknown {
  const values: unknown[] = [];
  const spans = files.map((file) => {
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
