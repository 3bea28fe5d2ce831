import * as z from "zod";
import { awaitsPerson } from "../design/proposal.js";
import { Proposals } from "../design/store.js";
import { excerptOf } from "../gate/verdict.js";
import { Journal } from "../journal/journal.js";
import { describeSpending } from "../journal/usage.js";
import { workflowNamed } from "../project/selection.js";
import type { Coverage } from "../project/specifications.js";
import { adviceOn, warningsOn } from "../status/advice.js";
import { describeHistory } from "../status/attempt-history.js";
import { notableCounts } from "../status/situation.js";
import {
  statusSchema,
  type CellStatus,
  type ConductorStatus,
  type ScenarioStatus,
  type Status,
} from "../status/status-shape.js";
import { readStatus } from "../status/status.js";
import { describeVouching } from "../status/vouching-words.js";
import { counted, listed } from "../syntax/words.js";
import type { NextStep } from "../system/refusal.js";
import { defineCommand } from "./command.js";
import { MARKS, table } from "./shared/table.js";
import { projectFor } from "./shared/targets.js";

/** The status of more may be cut short for a model, which then sees only the first of them. */
const MANY_CELLS = 50;
const MANY_SECTIONS = 100;
const BY_URGENCY = ["failing", "working", "pending", "passing"];

export const status = defineCommand({
  name: "status",
  title: "Show Status",
  summary: "Show where each cell stands, and what to do next",
  input: z.object({ workflow: z.string().optional().describe("by default, every workflow") }),
  positionals: ["workflow"],
  examples: ["mycelium", "mycelium status checkout --json"],
  data: statusSchema,
  needsTrust: true,
  readsOnly: true,

  async run({ workflow }, { cwd, warn, hasLittleRoom }) {
    const project = projectFor(workflow, cwd);
    const only = workflow === undefined ? undefined : workflowNamed(project, workflow, cwd);
    const data = await readStatus(project, only);
    warningsOn(data).forEach(warn);
    const next = [...adviceOn(data), ...adviceOnProposals(data)];
    return {
      data: hasLittleRoom && data.totals.cells > MANY_CELLS ? urgentFirst(data) : data,
      next,
    };
  },

  describe({ workflows, totals, usage, specs = [] }) {
    // A sub-workflow shows in its parent's tree.
    const shown = workflows.filter(({ isPart, errors }) => !isPart || errors > 0);
    const within = (id: string, conductors: readonly ConductorStatus[] = []): ScenarioStatus[] =>
      workflows
        .filter((it) => it.id === id || conductors.some(({ workflow }) => workflow === it.id))
        .flatMap(({ scenarios = [] }) => scenarios);
    const sections = shown.map(({ id, file, errors, cells, conductors, prompts }) => {
      const faults = errors === 0 ? "" : `, ${counted(errors, "error")}`;
      const unbuilt = prompts.map(({ id, kind }) => [`  · ${id}`, kind, "needs no worker"]);
      const lines = conductors ? describeTree(conductors, cells) : describeCells(cells);
      return [
        `${id} (${file}${faults})`,
        ...lines,
        ...table(unbuilt),
        ...describeScenarios(within(id, conductors)),
      ].join("\n");
    });
    const sum = [`${totals.passing}/${totals.cells} cells`, ...notableCounts([totals])].join(", ");
    const spent = describeSpending(usage);
    return [
      ...sections,
      ...specs.map(describeCoverage),
      spent ? `${sum}\nIn all: ${spent}` : sum,
    ].join("\n\n");
  },
});

function urgentFirst(data: Status): Status {
  const rankOf = ({ state }: CellStatus): number => BY_URGENCY.indexOf(state);
  const workflows = data.workflows.map((workflow) => {
    return {
      ...workflow,
      cells: workflow.cells.toSorted((one, other) => rankOf(one) - rankOf(other)),
    };
  });
  return { ...data, workflows };
}

/** Of a long specification, only the sections that no cell covers are listed. */
function describeCoverage({ file, fault, sections }: Coverage): string {
  if (fault !== undefined) return `${file} (a specification): ${fault}`;
  const open = sections.filter(({ cells }) => cells.length === 0);
  const rows = (sections.length > MANY_SECTIONS ? open : sections).map(({ citation, cells }) =>
    cells.length > 0
      ? [`  ${MARKS.passing} ${citation}`, cells.join(", ")]
      : [`  ${MARKS.pending} ${citation}`, "no cell covers it"],
  );
  const covered = `${sections.length - open.length} of ${counted(sections.length, "section")}`;
  return [`${file} (cells cover ${covered})`, ...table(rows)].join("\n");
}

/** The cells of the first conductor, then each of its children with its own tree. */
function describeTree(
  [top, ...rest]: readonly ConductorStatus[],
  cells: readonly CellStatus[],
): string[] {
  const children = rest.filter(({ parent }) => parent === top?.branch);
  return [
    ...describeCells(cells.filter(({ id }) => top?.cells.includes(id))),
    ...children.flatMap((child) => [
      `  ${MARKS[child.state]} ${child.workflow} (${child.branch}): ${child.reason}`,
      ...describeTree([child, ...rest], cells).map((line) => `  ${line}`),
    ]),
  ];
}

function describeScenarios(scenarios: readonly ScenarioStatus[]): string[] {
  const rows = scenarios.map(({ name, state, reason }) => {
    return [`  ${MARKS[state]} scenario ${JSON.stringify(name)}`, state, reason];
  });
  return table(rows).flatMap((row, at) => {
    const ids = scenarios[at]?.suspects?.map(({ id }) => id) ?? [];
    return ids.length > 0 ? [row, `      Made by ${listed(ids)}.`] : row;
  });
}

function describeCells(cells: readonly CellStatus[]): string[] {
  const rows = cells.map((cell) => {
    const { id, state, reason, usage } = cell;
    const [spent, vouching] = [describeSpending(usage), describeVouching(cell)];
    const words = vouching ? `${reason}; ${vouching}` : reason;
    return [`  ${MARKS[state]} ${id}`, state, spent ? `${words} (${spent})` : words];
  });
  return table(rows).flatMap((row, index) => [
    row,
    ...detailsOf(cells[index]).map((line) => `      ${line}`),
  ]);
}

/** Where a person finds the cell that waits for them, or what was tried and what the gate said. */
function detailsOf(cell: CellStatus | undefined): string[] {
  const { phase, briefFile, folder } = cell?.worker ?? {};
  return phase === "waiting" && briefFile && folder
    ? [`brief:    ${briefFile}`, `worktree: ${folder}`]
    : [
        ...describeHistory(cell?.history ?? []),
        ...(cell?.failure ? excerptOf(cell.failure) : []),
        ...(cell?.warnings ?? []).flatMap((warning) => `Warning: ${warning}`.split("\n")),
      ];
}

function adviceOnProposals({ journal }: Status): NextStep[] {
  const open = new Proposals(new Journal(journal)).all().findLast(awaitsPerson);
  const why = "shows a design that waits for your decision";
  return open ? [{ command: `mycelium proposals ${open.id}`, why }] : [];
}
