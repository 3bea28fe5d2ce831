// What `verify` says of a cell or a file, at the place where a reviewer would look.
import type { Finding } from "../../analysis/finding.js";
import { accountOf, adviceOnScenarios } from "../../gate/scenarios/words.js";
import { excerptOf, type IntegrationReport } from "../../gate/verdict.js";
import type { CellVerdict } from "../../gate/verify.js";
import type { Failure } from "../../journal/events.js";
import type { ScenarioReport } from "../../journal/scenarios.js";
import type { ProjectCell } from "../../project/cells.js";
import type { OutdatedFile } from "../../scaffold/outdated.js";
import { locationOf, type Location } from "../../syntax/source.js";
import type { NextStep, Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";

/** A finding, and what mends it. */
export interface Fault extends Finding {
  readonly next?: readonly NextStep[];
}

const WORK = { command: "mycelium work --commit", why: "builds each cell that does not pass" };

export function unwrittenCell(cell: ProjectCell): Fault {
  const message = `${cell.id} is not written yet, in ${cell.files.source}. Run "mycelium work ${idWord(cell.id)}".`;
  return { ...inManifest(cell), severity: "error", code: "unwritten-cell", message, next: [WORK] };
}

export function staleCell(cell: ProjectCell): Fault {
  const id = idWord(cell.id);
  const confirm = { command: `mycelium confirm ${id}`, why: "says that its code is still right" };
  const message = `The contract of ${cell.id} has changed since its code was written. Change ${cell.files.source}, or run "mycelium work ${id}". If the code is still right, run "${confirm.command}".`;
  const next = [WORK, confirm];
  return { ...inManifest(cell), severity: "error", code: "stale-cell", message, next };
}

export function uncheckedTypes(why: string): Fault {
  const message = `The cells' ${why}`;
  return { ...at("package.json"), severity: "error", code: "unchecked-types", message };
}

export function outdatedFile({ file, role, state }: OutdatedFile): Fault {
  const command = role === "bundle" ? "mycelium bundle" : "mycelium scaffold";
  const [fault, remedy] = {
    missing: ["is missing", "Run"],
    stale: ["is not what the manifests give", "Run"],
    leftover: [
      role === "types"
        ? "has the types of a workflow that is gone"
        : "is no cell's contract any more",
      "Run",
    ],
    replaced: ["is still imported, though its cell's contract now has another file", "Run"],
    foreign: ["was not written by Mycelium, which needs that name", "Move it aside, run"],
  }[state];
  return {
    ...at(file),
    severity: "error",
    code: `stale-${role}`,
    message: `${file} ${fault}. ${remedy} "${command}", and commit the result.`,
    next: [{ command, why: "writes the generated files anew" }],
  };
}

export function faultsOfVerdict(cell: ProjectCell, { failure, warnings }: CellVerdict): Fault[] {
  const { source, test } = cell.files;
  const said = warnings.map((warning): Fault => {
    const message = `${cell.id}: ${warning}`;
    return { ...at(source), severity: "warning", code: "gate-warning", message };
  });
  if (!failure) return said;
  const next = [{ command: `mycelium test ${idWord(cell.id)}`, why: "shows the whole failure" }];
  const message = `${cell.id}: ${wordsOf(failure)}`;
  const place = placeIn(failure, [source, test]) ?? at(source);
  return [{ ...place, severity: "error", code: "failing-cell", message, next }, ...said];
}

export function faultsOfIntegration({ workflow, file, failure }: IntegrationReport): Fault[] {
  if (!failure) return [];
  const next = [{ command: `mycelium test ${idWord(workflow)}`, why: "shows the whole failure" }];
  const place = placeIn(failure, [file]) ?? at(file);
  const message = wordsOf(failure);
  return [{ ...place, severity: "error", code: "failing-workflow", message, next }];
}

export function faultsOfScenario(report: ScenarioReport): Fault[] {
  const { state, name, file, line, message } = report;
  const subject = `The scenario ${JSON.stringify(name)}`;
  if (state === "passing") return [];
  if (state === "waiting") {
    const words = `${subject} cannot run yet. ${message}`;
    return [{ ...at(file, line), severity: "warning", code: "waiting-scenario", message: words }];
  }
  const [words, next] = [`${subject} fails. ${accountOf(report)}`, adviceOnScenarios([report])];
  return [{ ...at(file, line), severity: "error", code: "failing-scenario", message: words, next }];
}

export function faultOfRefusal({ code, message, location, next }: Refusal, file: string): Fault {
  return { ...(location ?? at(file)), severity: "error", code, message, next };
}

function wordsOf(failure: Failure): string {
  return [failure.summary, ...excerptOf(failure)].join("\n");
}

/** The first place in one of these files that a compiler or a runner names. */
function placeIn(
  { summary, detail = "" }: Failure,
  files: readonly string[],
): Location | undefined {
  const places = files.flatMap((file) =>
    `${summary}\n${detail}`
      .split(file)
      .slice(1)
      .flatMap((rest) => {
        const [, line, column] = /^[:(](\d+)(?:[:,](\d+))?/.exec(rest) ?? [];
        return line ? at(file, Number(line), Number(column ?? 1)) : [];
      }),
  );
  return places[0];
}

function inManifest({ contracts: [{ step }] }: ProjectCell): Location {
  return locationOf(step.span);
}

function at(file: string, line = 1, column = 1): Location {
  const start = { line: Math.max(line - 1, 0), character: Math.max(column - 1, 0) };
  return { file, range: { start, end: start } };
}
