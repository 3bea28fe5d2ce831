import { codeDigestOf, sharedDigestOf } from "../gate/verification.js";
import type { FileReader } from "../git/committed-files.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellsOfProject } from "../project/cells.js";
import { digestOfScenario, scenariosOf } from "../project/scenarios.js";
import { remembering } from "../syntax/remembering.js";
import { locationOf } from "../syntax/source.js";
import type { ScenarioStatus } from "./status-shape.js";
import { passingCodeOf, type View } from "./vouching.js";

/** A result holds while the scenario, the workflows and the code that it came to are as they were. */
export function scenarioStatuses(workflow: Workflow, view: View): ScenarioStatus[] {
  const { project, ledger, saved } = view;
  const cells = cellsOfProject(project);
  const digestsOf = remembering((id: string): string[] => {
    const cell = cells.get(id);
    if (!cell) return [];
    // A cell that a scenario has blamed does not pass, and may be on a branch alone.
    const unlanded = view.unlanded.map(
      (work): FileReader =>
        (file) =>
          work.readerFor(cell)(file) ?? saved(file),
    );
    const passing = passingCodeOf(cell, view)?.read;
    return (passing ? [passing] : [saved, ...unlanded]).map((read) => codeDigestOf(cell, read));
  });
  return scenariosOf(project, workflow).map((scenario) => {
    const { name, span } = scenario.scenario;
    const plays = ledger.playsOf(workflow.id, name);
    const digest = plays.length > 0 && digestOfScenario(scenario);
    const { report } =
      plays.findLast(
        (play) =>
          play.digest === digest &&
          play.shared === sharedDigestOf(play, saved) &&
          play.code.every(([id, code]) => digestsOf(id).includes(code)),
      ) ?? {};
    const line = locationOf(span).range.start.line + 1;
    if (!report)
      return {
        name,
        line,
        state: "pending",
        reason: plays.length > 0 ? "not run since a change" : "not run yet",
      };
    const { state, message = "verified", suspects } = report;
    return {
      name,
      line,
      state: state === "waiting" ? "pending" : state,
      reason: message,
      suspects,
    };
  });
}
