import { workflowsWithin } from "../../manifest/workflow.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { JsonSchemaPart, LinearPattern } from "../../schema/json-schema/part.js";
import type { Span } from "../../syntax/source.js";
import { catalogOf, checkedWorkflowNamed, type Manifests } from "../checked-workflow.js";
import { own, put, type Data } from "../data.js";
import { CompileError } from "../errors.js";
import { outputOf } from "../steps/outputs.js";
import {
  filesBehind,
  IDS_IN,
  lineOfNames,
  sealed,
  SNAPSHOT_PREFIX,
  VARIABLES,
  type Snapshot,
  type Stored,
} from "./read.js";

/** What a run has no use for. */
const EMPTIED_IN_A_WORKFLOW = { problems: [], constraints: [], scenarios: undefined };
const EMPTIED_IN_A_CELL = { examples: [], helpers: undefined };

/** A value is code, as where a JSON Schema refers to a named schema. */
class NotData extends Error {}

/**
 * Each by what follows the prefix in its symbol's name. A workflow that has errors, or that cannot
 * be stored, has no snapshot, and is read from its texts.
 */
export function snapshotsOf(texts: Manifests): Map<string, string> {
  const catalog = catalogOf(texts);
  const entries = new Map<string, string>();
  const manifests = { ...texts };
  for (const file of catalog.manifests()) {
    const document = catalog.documentIn(file);
    if (document?.kind !== "workflows") continue;
    const ids = [document, ...document.definitions].map(({ id }) => id.name);
    const text = sealed([lineOfNames([file, ...ids])], [file], texts);
    entries.set(IDS_IN + file, text);
    Reflect.set(manifests, Symbol.for(SNAPSHOT_PREFIX + IDS_IN + file), text);
  }
  for (const { id } of catalog.workflows()) {
    try {
      const checked = checkedWorkflowNamed(id, catalog);
      const consulted = catalog.namesBehind(checked.workflow);
      if (!consulted) continue;
      const names = lineOfNames([id, ...consulted, ...checked.outputKeys.keys()]);
      const files = filesBehind(names, manifests);
      const outputs = new Map(workflowsWithin(checked.workflow).map((it) => [it, outputOf(it)]));
      const json = jsonOf({ ...checked, outputs }, files, texts);
      entries.set(id, sealed([names, json], files, texts));
    } catch (error) {
      if (!(error instanceof CompileError || error instanceof NotData)) throw error;
    }
  }
  return entries;
}

function jsonOf(snapshot: Snapshot, files: readonly string[], manifests: Manifests): string {
  const emptied = new Map<unknown, object>();
  for (const workflow of snapshot.outputs.keys()) {
    emptied.set(workflow, EMPTIED_IN_A_WORKFLOW);
    for (const step of workflow.steps.values())
      if (step.kind === "cell") emptied.set(step.cell, EMPTIED_IN_A_CELL);
  }
  const [met, shared] = [new Set<object>(), new Map<object, number>([[snapshot, 0]])];
  const share = (value: object): number => {
    if (!shared.has(value)) shared.set(value, shared.size);
    return shared.get(value) ?? 0;
  };

  function store(value: unknown): Stored {
    if (value === undefined) return ["undefined"];
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      if (Object.is(value, -0)) return ["number", "-0"];
      return Number.isFinite(value) ? value : ["number", String(value)];
    }
    if (typeof value !== "object") throw new NotData();
    const variable = VARIABLES.findIndex((it) => it === value);
    if (variable >= 0) return ["variable", variable];
    if (isSpan(value, manifests)) {
      const at = files.indexOf(value.source.file);
      if (at < 0) throw new NotData();
      return ["span", at];
    }
    if (met.has(value) || shared.has(value)) return ["shared", share(value)];
    met.add(value);
    return contentsOf(value);
  }

  function contentsOf(value: object): Stored {
    if (Array.isArray(value)) return [value.map(store)];
    if (value instanceof Map) return ["map", [...value].map(store)];
    if (value instanceof LinearPattern) return ["pattern", value.written];
    if (value instanceof JsonSchemaPart) {
      const { context, targets, named, keyPatterns, hasScopes } = value.around;
      const around = { context, targets, named, keyPatterns, hasScopes };
      return ["enforcer", store(value.node), store(around)];
    }
    if (!isPlainObject(value)) throw new NotData();
    const stored: Data = {};
    for (const [key, item] of Object.entries({ ...value, ...emptied.get(value) })) {
      const isResolve = key === "resolve" && typeof item === "function";
      if (isResolve) stored[key] = ["resolve", share((item as () => object)())];
      else if (item !== undefined) put(stored, key, store(item));
    }
    return stored as Stored;
  }

  const storeAll = (): Stored[] => {
    met.clear();
    const all = [];
    // Storing one may add others.
    for (const value of shared.keys()) all.push(contentsOf(value));
    return all;
  };
  // The first time only finds what is shared.
  storeAll();
  return JSON.stringify(storeAll());
}

function isSpan(value: object, manifests: Manifests): value is Span {
  const { source, start } = value as Partial<Span>;
  if (typeof start !== "number" || typeof source?.text !== "string") return false;
  return own(manifests, source.file) === source.text;
}
