/** The data of a scenario's run, in which each `$result` is a gap until the runs before it have ended. */
import { valueOf } from "../schema/read-value.js";
import { toJson, type Json } from "../schema/value.js";
import { entriesOf, itemsOf, type Form } from "../syntax/form.js";
import { keyIn, pathIn, RESULT_TAG } from "./copies.js";
import type { ScenarioRun } from "./workflow.js";

export interface Gap {
  /** Where it is in the data. */
  readonly at: readonly string[];
  /** What `$result` says. */
  readonly path: readonly string[];
}

export interface ScenarioData {
  /** Holds anything in place of a gap. */
  readonly json: Json;
  readonly gaps: readonly Gap[];
}

export function dataOf(form: Form): ScenarioData {
  return { json: toJson(valueOf(form)), gaps: gapsIn(form).map(({ at, path }) => ({ at, path })) };
}

export function gapsIn(form: Form, at: readonly string[] = []): (Gap & { span: Form })[] {
  if (form.kind === "tagged" && form.tag === RESULT_TAG) {
    return [{ at, path: pathIn(form.form) ?? [], span: form.form }];
  }
  return [
    ...(itemsOf(form) ?? []).flatMap((item, position) => gapsIn(item, [...at, String(position)])),
    ...entriesOf(form).flatMap(({ key, value }) => gapsIn(value, [...at, keyIn(key) ?? ""])),
  ];
}

/**
 * Which of the runs before it a `$result` reads: the one that it names, else the latest that has its
 * key. Where there is none, the position is -1.
 */
export function sourceOfResult(
  path: readonly string[],
  before: readonly Pick<ScenarioRun, "name">[],
  has: (run: number, key: string) => boolean,
): { run: number; keys: readonly string[] } {
  const [first = "", ...rest] = path;
  const named = rest.length > 0 ? before.findIndex(({ name }) => name === first) : -1;
  if (named >= 0) return { run: named, keys: rest };
  return { run: before.findLastIndex((_, at) => has(at, first)), keys: path };
}
