// What the gate and the process that plays scenarios tell each other, through two files.
import type { Run } from "../../graph/visits.js";
import type { ScenarioResult } from "../../journal/scenarios.js";
import type { JsonObject } from "../../schema/value.js";

export const REQUEST_FILE = "request.json";
/** A line for each scenario, as it ends. */
export const RESULTS_FILE = "results";

export interface Request {
  readonly manifests: Readonly<Record<string, string>>;
  readonly scenarios: readonly { readonly workflow: string; readonly name: string }[];
  /** For each cell that may not be called: why, as in "is not written yet". */
  readonly unready: Readonly<Record<string, string>>;
  /** For each cell with fakes in its own file: their names. */
  readonly fakesInFile: Readonly<Record<string, readonly string[]>>;
  readonly fakesFile: string;
}

/** With its secrets masked. */
export interface Played extends ScenarioResult {
  readonly runs: readonly PlayedRun[];
  readonly received: readonly { readonly id: string; readonly input: JsonObject }[];
  /** The cells that it called, or came to. */
  readonly reached: readonly string[];
}

export interface PlayedRun extends Run {
  readonly workflow: string;
}
