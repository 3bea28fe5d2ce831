import { resolve } from "node:path";
import { projectAt } from "../../../project/project.js";
import { watchSources } from "../../../run/changes.js";
import { messageOf } from "../../../runtime/data.js";
import { Refusal } from "../../../system/refusal.js";
import type { Context, Outcome } from "../../command.js";
import { describeRun, type RunData } from "../../terms/run.js";
import { resumeRun, startRun, type RunRequest } from "./perform.js";

/** Runs at each change, in a fresh process, until it is stopped. The result is the last one. */
export async function watchRuns(options: RunRequest, context: Context): Promise<Outcome<RunData>> {
  const { cwd, signal, report } = context;
  const inputs = options.input === undefined ? [] : [resolve(cwd, options.input)];
  const changes = await watchSources(projectAt(cwd), inputs, signal);
  let last: Outcome<RunData> = { ok: false, data: {} };
  let halted: string | undefined;

  const attempt = async (): Promise<Outcome<RunData>> => {
    try {
      if (halted !== undefined) return await resumeRun(halted, {}, context);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "cannot-run") throw error;
      report(`${error.message}\nA new run begins.`);
    }
    return startRun(options, context);
  };

  try {
    for (;;) {
      try {
        last = await attempt();
        if ("id" in last.data) halted = needsNoInput(last.data) ? last.data.id : undefined;
        for (const line of linesOf(last)) report(line);
      } catch (error) {
        last = { ok: false, data: {} };
        report(messageOf(error));
      }
      report(`Watching for changes${halted ? ", to resume the run" : ""}. Ctrl+C stops.`);
      const files = await changes.next();
      if (files.length === 0) return last;
      report(`\nChanged: ${files.join(", ")}`);
    }
  } finally {
    await changes.close();
  }
}

function needsNoInput(run: RunData): boolean {
  return "id" in run && (run.waiting?.every(({ keys }) => keys.length === 0) ?? false);
}

function linesOf({ data, findings = [], next = [] }: Outcome<RunData>): string[] {
  return [
    ...findings.map(({ file, range: { start }, code, message }) => {
      return `${file}:${start.line + 1}:${start.character + 1} error ${code}\n  ${message}`;
    }),
    describeRun(data),
    ...next.map(({ command, why }) => `Next: ${command}  (${why})`),
  ];
}
