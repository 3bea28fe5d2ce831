import * as z from "zod";
import { describeSpending } from "../../journal/usage.js";
import { abridgedReport, MOST_BYTES } from "../../run/abridge.js";
import {
  runReport,
  type ReportedFailure,
  type ReportedStep,
  type RunReport,
} from "../../run/messages.js";
import type { RunSummary } from "../../run/summary.js";
import { MOST_QUOTED_BYTES } from "../../runtime/blame.js";
import { isIndex, nameOf } from "../../runtime/steps/result.js";
import { abridged } from "../../schema/abridge.js";
import { inQuotes } from "../../syntax/spelling.js";
import { counted } from "../../syntax/words.js";
import type { NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Shell } from "../command.js";
import { table } from "./table.js";

/** Empty where the workflow has errors, and so nothing ran. */
export const runData = z.union([runReport, z.strictObject({})]);
export type RunData = z.output<typeof runData>;

type Row = readonly [step: string, edge: string, time: string, note: string];

const MARKS = { completed: "✓", halted: "‖", failed: "✗" } as const;
const MOST_ROWS = 200;
const MOST_ITEMS = 10;
const MOST_WAITS = 50;
const LONGEST_NOTE = 400;

export function describeRun(data: RunData): string {
  const run = runReport.safeParse(data).data;
  if (!run) return "The workflow has errors, so nothing was run.";
  const parts = [
    tableOfSteps(run.trace.flatMap((entry) => rowsOf(entry, 0))),
    verdictOf(run),
    ...linesOnUnfinished(run),
  ];
  if (run.usage) parts.push(`In all: ${describeSpending(run.usage)}`);
  if (run.trace.length > 0) parts.push(describeValue(run.data));
  if (run.leftOut) parts.push(`Left out for their size: ${run.leftOut.join("; ")}.`);
  if (run.blame) {
    const { id, briefFile } = run.blame;
    parts.push(`To blame: ${id}.${briefFile ? ` The brief for mending it is ${briefFile}` : ""}`);
  }
  return parts.filter((part) => part !== "").join("\n\n");
}

/** A report as a caller can take it: whole for a script, and abridged for a model. */
export function fittedTo({ hasLittleRoom }: Shell, report: RunReport): RunReport {
  return hasLittleRoom ? abridgedReport(report, MOST_BYTES.shown) : report;
}

export function describeValue(value: unknown): string {
  const short = abridged(value, MOST_BYTES.shown);
  const text = JSON.stringify(short, null, 2);
  return short === value ? text : `${text}\nThis is a summary. --json gives more.`;
}

export function describeFailure({ kind, message, stack = [] }: ReportedFailure): string {
  return [`Failed (${kind}): ${abridged(message, MOST_BYTES.shown)}`, ...stack].join("\n  ");
}

function rowsOf(entry: ReportedStep, depth: number): Row[] {
  const { cell, path, status, label, next, ms, changes, error, usage, steps = [] } = entry;
  const edge = [label, next && `→ ${next}`].filter(Boolean).join(" ");
  const keys = Object.keys(changes).map((key) => `+${key}`);
  // A failure that ends the run is told in full below the table.
  const failure = error && (next === undefined || next === "error" ? error.kind : error.message);
  const row = [
    `${"  ".repeat(depth)}${MARKS[status]} ${isIndex(path.at(-1)) ? nameOf(path.slice(-2)) : cell}`,
    edge,
    `${ms.toFixed(1)} ms`,
    [
      abridged(failure?.split("\n")[0] ?? keys.join(" "), LONGEST_NOTE),
      usage && `(${describeSpending(usage)})`,
    ]
      .filter(Boolean)
      .join(" "),
  ] as const;
  const last = steps.at(-1)?.path.at(-1);
  const shown = isIndex(last) ? notableOf(steps) : steps;
  const hidden = isIndex(last) ? Number(last) + 1 - shown.length : 0;
  const more = `${"  ".repeat(depth + 1)}… ${counted(hidden, "more item")}`;
  const inner = shown.flatMap((step) => rowsOf(step, depth + 1));
  return hidden > 0 ? [row, ...inner, [more, "", "", ""]] : [row, ...inner];
}

/** The first items of a list, and the first that failed or wait. */
function notableOf(items: readonly ReportedStep[]): ReportedStep[] {
  const withStatus = (wanted: string): ReportedStep[] =>
    items.filter(({ status }) => status === wanted).slice(0, MOST_ITEMS);
  const notable = new Set(Object.keys(MARKS).flatMap(withStatus));
  return items.filter((item) => notable.has(item));
}

function tableOfSteps(all: readonly Row[]): string {
  const rows = all.slice(-MOST_ROWS);
  const widest = Math.max(...rows.map(([, , time]) => time.length));
  const lines = table(
    rows.map(([step, edge, time, note]) => [step, edge, time.padStart(widest), note]),
  );
  if (all.length > rows.length) lines.unshift(`… ${all.length - rows.length} earlier steps`);
  return lines.map((line) => line.trimEnd()).join("\n");
}

function verdictOf({ id, exit, error, waiting }: RunReport): string {
  if (error) return describeFailure(error);
  if (!waiting)
    return exit === undefined ? "Completed." : `Completed, by the exit ${inQuotes(exit)}.`;
  const waits = waiting.slice(0, MOST_WAITS).map(({ path, reason, keys }) => {
    const why =
      reason === undefined || reason === true
        ? ""
        : ` (${JSON.stringify(abridged(reason, MOST_QUOTED_BYTES))})`;
    const wanted = keys.length > 0 ? `, for ${keys.map(inQuotes).join(", ")}` : "";
    return `It waits at ${nameOf(path)}${why}${wanted}.`;
  });
  if (waiting.length > waits.length)
    waits.push(`It waits at ${waiting.length - waits.length} more.`);
  return [`Halted as run ${id}.`, ...waits].join("\n");
}

/** Names the steps that a resume left unfinished. */
export function linesOnUnfinished(run: Pick<RunReport, "cutOff" | "rolledBack">): string[] {
  const namesOf = (steps: RunReport["cutOff"] = []): string =>
    steps.map(({ path }) => nameOf(path)).join(", ");
  const [cutOff, rolledBack] = [namesOf(run.cutOff), namesOf(run.rolledBack)];
  return [
    cutOff && `Cut off, and may have had an effect: ${cutOff}.`,
    rolledBack && `Rolled back, and to be run again: ${rolledBack}.`,
  ].filter(Boolean);
}

export function resumingAgain(id: string): NextStep {
  return { command: `mycelium resume ${id}`, why: "goes on, and repeats no finished step" };
}

export function nextAfter(report: RunReport): NextStep[] {
  return [...(report.resumable ? [resumingAgain(report.id)] : []), ...waysOn(report)];
}

function waysOn({ id, waiting, blame }: RunReport): NextStep[] {
  if (blame) {
    const command = `mycelium replay ${id} ${idWord(blame.id)}`;
    return [
      {
        command: `${command} --save`,
        why: "makes its input an example, which its next worker must meet",
      },
      { command, why: "only runs that cell again, on the fakes" },
    ];
  }
  if (!waiting) return [];
  const [first, second] = waiting;
  const item = second && first?.path.some(isIndex) ? first : undefined;
  const keys = (item ? item.keys : waiting.flatMap((wait) => wait.keys)).map((key) =>
    JSON.stringify(key),
  );
  const at = item ? ` --at ${idWord(nameOf(item.path))}` : "";
  if (keys.length === 0) return [{ command: `mycelium resume ${id}`, why: "goes on with the run" }];
  const why = `goes on, with ${keys.join(", ")} from that file`;
  return [{ command: `mycelium resume ${id}${at} --input input.json`, why }];
}

/** A run in one line: its id, when it began, what it is of, how it ended, and what it took. */
export function rowOfRun(run: RunSummary): string[] {
  const { id, workflow, trigger, startedAt, status, exit, ms, usage, message = "" } = run;
  const taken = [ms === undefined ? "" : `${(ms / 1000).toFixed(1)} s`, describeSpending(usage)];
  return [
    id.slice(0, 8),
    startedAt.replace(/\.\d+Z$/, "Z"),
    trigger === undefined ? workflow : `${workflow} (${trigger})`,
    exit === undefined ? status : `${status} (${exit})`,
    [taken.filter(Boolean).join(", "), message.split("\n")[0]].filter(Boolean).join("; "),
  ];
}
