// What is said of a scenario: to the user, and to the worker of a cell that had a part in it.
import type { Failure } from "../../journal/events.js";
import { SCENARIO_CHECK } from "../../journal/scenario-check.js";
import type { ScenarioReport } from "../../journal/scenarios.js";
import { indent, listed, wellFormed } from "../../syntax/words.js";
import type { NextStep } from "../../system/refusal.js";
import { idWord, shellWord } from "../../system/shell-word.js";

const MARKS = { passing: "✓", failing: "✗", waiting: "·" };
const MOST_DETAILED = 3;
const LONGEST_VALUE = 300;

export function describeScenario(report: ScenarioReport): string {
  const { state, name, file, line, message } = report;
  const heading = `${MARKS[state]} scenario ${JSON.stringify(name)}`;
  if (state === "passing") return heading;
  if (state === "waiting") return `${heading} cannot run yet. ${message}`;
  return `${heading} (${file}:${line})\n${indent(accountOf(report))}`;
}

/** What is wrong, and the cells that made it so. */
export function accountOf({ message, detail, suspects = [] }: ScenarioReport): string {
  const short = (text: string): string =>
    text.length > LONGEST_VALUE ? `${wellFormed(text.slice(0, LONGEST_VALUE))}…` : text;
  const first = suspects
    .slice(0, MOST_DETAILED)
    .flatMap(({ id, calls: [call] }) => [
      `  ${id}`,
      ...(call ? [`    was given ${short(call.given)}`, `    and gave  ${short(call.gave)}`] : []),
    ]);
  const rest = suspects.slice(MOST_DETAILED).map(({ id }) => id);
  return [
    message,
    detail,
    suspects.length > 0 && "These cells made it, from the last back:",
    ...first,
    rest.length > 0 && `  and before them ${listed(rest)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Such as "2/3 scenarios pass, and 1 cannot run yet.". */
export function sumOfScenarios(reports: readonly Pick<ScenarioReport, "state">[]): string[] {
  const count = (state: string): number => reports.filter((it) => it.state === state).length;
  const waiting = count("waiting") > 0 ? `, and ${count("waiting")} cannot run yet` : "";
  return reports.length > 0
    ? [`${count("passing")}/${reports.length} scenarios pass${waiting}.`]
    : [];
}

/** How to hand the first failure that cells had a part in to their workers. */
export function adviceOnScenarios(
  reports: readonly Pick<ScenarioReport, "name" | "suspects">[],
): NextStep[] {
  const { name = "", suspects = [] } = reports.find((it) => it.suspects?.length) ?? {};
  return [...new Set(suspects.map(({ workflow }) => workflow))].map((workflow) => {
    const ids = suspects.filter((it) => it.workflow === workflow).map(({ id }) => id);
    const others = ids.length > 1 ? ", then if need be the cells before it" : "";
    return {
      command: `mycelium work ${idWord(workflow)} --scenario ${shellWord(name)}`,
      why: `if the scenario is right: hands ${ids[0]} to a worker${others}`,
    };
  });
}

export function failureOfScenario({ name, message, detail }: ScenarioReport): Failure {
  const summary = `The scenario ${JSON.stringify(name)} fails. ${message}`;
  return { check: SCENARIO_CHECK, summary, detail };
}

/** For the worker of one suspect. It names no other cell. */
export function failureForWorker(report: ScenarioReport, cell: string): Failure {
  const { wrong, culprit, suspects = [] } = report;
  const [call, ...more] = suspects.find(({ id }) => id === cell)?.calls ?? [];
  const detail = [
    "A scenario runs the whole workflow on the fakes, and its result is right by definition.",
    wrong &&
      `It wants ${JSON.stringify(wrong.key)} to be ${wrong.wanted}, and got ${wrong.actual}.`,
    ...more.map(
      ({ given, gave }) => `In another call this cell was given ${given} and gave ${gave}.`,
    ),
    culprit !== cell &&
      "This cell had a part in that, but the fault may lie elsewhere. If its contract asks for what it gave, change nothing: never make up for another cell, nor single out this input.",
  ];
  return {
    ...failureOfScenario(report),
    input: call?.given,
    output: call?.gave,
    detail: detail.filter(Boolean).join("\n"),
  };
}
