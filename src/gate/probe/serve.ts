// The probe's end of its talk with the gate.
import { existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Bell } from "./bell.js";
import { REPORTS_FILE, requestFile, type Report, type Request } from "./protocol.js";

/** Makes this process a probe. Each report is written at once, so that the gate knows which call never ended. */
export function reporterIn(folder: string): (report: Report) => void {
  // What the cell leaves unhandled is seen by its calls, and must not end the search.
  for (const event of ["unhandledRejection", "uncaughtException"]) {
    process.removeAllListeners(event).on(event, () => undefined);
  }
  for (const level of ["log", "info", "debug", "warn", "error"] as const) {
    console[level] = () => undefined;
  }
  const reports = openSync(join(folder, REPORTS_FILE), "a");
  return (report) => writeFileSync(reports, `${JSON.stringify(report)}\n`);
}

/** They go on until the gate ends the process. */
export async function* requestsIn(
  folder: string,
  bell = new Bell(),
): AsyncGenerator<Request, never> {
  for (let number = 0; ; number++) {
    const file = join(folder, requestFile(number));
    for (const since = performance.now(); !existsSync(file);)
      await bell.sleep(performance.now() - since);
    yield JSON.parse(readFileSync(file, "utf8")) as Request;
  }
}
