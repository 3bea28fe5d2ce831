import type { JsonObject } from "../../schema/value.js";

/** What one of the project's types or validators says, as far as JSON Schema can say it. */
export interface Description {
  readonly schema: JsonObject;
  /** What could not be carried over, each as "path: what". */
  readonly notCarried: readonly string[];
}

/** Code has a `Date` here, and the data of a run has its text. */
export const DATE = { type: "string", format: "date-time", "x-date": true } as const;

/** Under this keyword, the hooks of a library's converter list what a schema leaves unsaid. */
export const NOT_CARRIED = "x-not-carried";

/** Why a source gives no schema. Its message is a sentence for the user. */
export class UnusableSource extends Error {}

export function noteAt(path: readonly (string | number)[], what: string): string {
  return path.length > 0 ? `${path.join(".").replaceAll(".[]", "[]")}: ${what}` : what;
}
