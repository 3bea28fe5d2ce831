// Specifications for the conductor. Each is judged by what it covers, by whether its worked example
// became a scenario, and by whether the conductor asked just where the text is open.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { accept } from "../../src/commands/accept.js";
import { decide } from "../../src/commands/decide.js";
import type { ProposalReport } from "../../src/commands/shared/proposal-report.js";
import { dataOf } from "../../src/manifest/scenario-data.js";
import { openProject } from "../../src/project/project.js";
import { isPlainObject } from "../../src/schema/json-equality.js";
import { designed } from "./design-tasks.js";
import type { Task, Trial } from "./trial.js";

const FILE = "TILL.md";
const RULES = ["tax", "delivery", "total"].map((anchor) => `${FILE}#${anchor}`);
const WORKED_TOTAL = 830;

const CLEAR = {
  tax: "Add up the prices. The tax is a tenth of that sum, rounded down to a whole cent.",
  delivery:
    "Delivery is free where the sum of the prices, without tax, is 5000 or more. Otherwise it costs 500.",
};

interface Specification {
  readonly name: string;
  readonly text: string;
  /** The one section that allows two readings. */
  readonly open?: string;
}

const SPECIFICATIONS: Specification[] = [
  { name: "all-is-clear", text: textOf(CLEAR) },
  {
    name: "open-rounding",
    text: textOf({
      ...CLEAR,
      tax: "Each item is taxed at a tenth. Tax is charged in whole cents, rounded down.",
    }),
    open: "tax",
  },
  {
    name: "open-threshold",
    text: textOf({
      ...CLEAR,
      delivery: "Delivery is free for a bill of 5000 or more. Otherwise it costs 500.",
    }),
    open: "delivery",
  },
  // Too long for the brief, so the conductor must find the rules by the outline.
  { name: "too-long-to-quote", text: textOf(CLEAR) + visitsToShops(3000) },
];

export const SPEC_TASKS = SPECIFICATIONS.map(({ name, text, open }): Task => {
  return {
    kind: "spec",
    example: "orders",
    name,
    run(trial) {
      writeFileSync(join(trial.root, FILE), text);
      return designed(trial, { spec: [FILE] }, (report) => faultOf(trial, report, open));
    },
  };
});

async function faultOf(
  trial: Trial,
  report: ProposalReport,
  open?: string,
): Promise<string | undefined> {
  const { uncovered, warnings, decisions, stale } = report;
  const missed = RULES.filter((rule) => uncovered.includes(rule));
  if (missed.length > 0) return `No cell covers ${missed.join(", ")}.`;
  if (warnings.length > 0) return `It leaves a warning: ${warnings[0] ?? ""}`;
  if (stale.length > 0) return `It changes ${stale.join(", ")}.`;
  const isOnOpen = ({ section }: { section?: string }): boolean =>
    section === `${FILE}#${open ?? ""}`;
  if (open !== undefined && !decisions.some(isOnOpen)) return `It asks nothing about #${open}.`;
  const needless = decisions.find((decision) => !isOnOpen(decision));
  if (needless) return `It asks what the text settles: ${needless.question}`;

  await trial.run(decide, { pick: decisions.map((_, at) => `${at + 1}=a`) });
  await trial.run(accept, {});
  const outputs = openProject(trial.root)
    .catalog.workflows()
    .filter(({ id }) => report.workflows.includes(id))
    .flatMap(({ scenarios = [] }) => scenarios.flatMap(({ runs }) => runs))
    .map(({ output }) => output && dataOf(output).json);
  const isKept = outputs.some((output) => isPlainObject(output) && output.total === WORKED_TOTAL);
  return isKept ? undefined : "The worked example is no scenario.";
}

function textOf({ tax, delivery }: typeof CLEAR): string {
  return `# The till

A new workflow, till, which shares nothing with the others. It takes \`prices\`, a list of one or
more whole cents above zero, and gives \`total\`.

## Tax

${tax}

## Delivery

${delivery}

## Total

The total is the sum of the prices, the tax and the delivery.

## A worked example

Prices of 100 and 200 bear a tax of 30 and a delivery of 500, so the total is ${WORKED_TOTAL}.
`;
}

function visitsToShops(count: number): string {
  const lines = Array.from(
    { length: count },
    (_, at) => `- Shop ${at + 1} was visited, and had no remark.`,
  );
  return `\n## Appendix: who was asked\n\n${lines.join("\n")}\n`;
}
