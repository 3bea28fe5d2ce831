// Which cells get a second worker, as flags, settings and unfinished work say.
import { labelOf, type Agent } from "../../agents/agent.js";
import { secondNamedFor, type AgentFlags, type CellAgents } from "../../agents/choose.js";
import { settingFor } from "../../agents/settings.js";
import type { CrossCheckScope } from "../../journal/cross-check.js";
import { owesCrossCheck } from "../../journal/jobs.js";
import { SECOND } from "../../journal/roles.js";
import type { BuildContext } from "../../project/build-context.js";
import { listed } from "../../syntax/words.js";

type ScopeOf = (cell: string, first: Agent) => CrossCheckScope | undefined;

/** Unless a flag or a setting says no, one that was asked for, or has begun, goes on until the merge. */
export function crossCheckIn(
  { project: { settings }, journal, cells, warn }: BuildContext,
  options: AgentFlags & { readonly crossCheck?: boolean },
): ScopeOf {
  // As of now, so that a cell keeps its scope for the whole launch.
  const begun = new Map(
    journal
      .read()
      .allJobs()
      .filter((job) => job.end?.result !== "merged")
      .filter((job) => job.start.crossCheck === "always" || owesCrossCheck(job))
      .map(({ start }) => [start.cell, start.crossCheck]),
  );
  return (cell, { isPerson, isScript }) => {
    const set =
      options.crossCheckWith === undefined ? settingFor(settings, cell, "crossCheck") : {};
    const wish = options.crossCheck ?? set;
    if (wish === false) return undefined;
    const isModel = !isPerson && !isScript;
    const isNamed = secondNamedFor(settings, options, cell).agent !== undefined;
    const isAsked = wish === true || (isNamed && !isModel);
    const language = cells.get(cell)?.language;
    if (language && isAsked)
      warn(
        `no cell is cross-checked: the gate cannot call one in ${language.name}, to compare its answers.`,
      );
    if (language) return undefined;
    return isAsked ? "always" : (begun.get(cell) ?? (isModel ? "open-points" : undefined));
  };
}

/** What `work` says as it starts, since a second worker is paid for too. */
export function announcementsOf(
  cellAgents: CellAgents,
  scopeOf: (cell: string) => CrossCheckScope | undefined,
): string[] {
  const groups = new Map<string, string[]>();
  for (const [cell, agents] of cellAgents) {
    const second = agents.find(({ role }) => role === SECOND);
    if (!second) continue;
    const which = scopeOf(cell) === "always" ? "that is built" : "that has open points";
    const words = `a second worker, ${labelOf(second)}, writes each cell ${which}`;
    groups.set(words, [...(groups.get(words) ?? []), cell]);
  }
  return [...groups].map(([words, cells]) => {
    const among = cells.length < cellAgents.size ? ` among ${listed(cells, 3)}` : "";
    return `The cross-check is on: ${words}${among}. --no-cross-check turns it off.`;
  });
}
